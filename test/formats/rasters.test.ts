import { execFileSync } from 'node:child_process';
import { deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { createGrid, createPlanner, loadMap } from '../../dist/src/index.js';
import { answers, cellQueries, library, warmFolder } from '../support/folder.js';
import { grids } from '../support/oracle.js';
import { lacks } from '../support/programs.js';

/** Each cell's cost per unit of length, where 0 is a wall. */
async function costsIn(files, name, options = {}) {
  const map = await loadMap(warmFolder(files).at(name), options);
  const unit = map.frame?.resolution ?? 1;
  return Array.from(map.island, (island, cell) =>
    island ? Number(((map.cost?.[cell] ?? map.minCost) / unit).toFixed(6)) : 0,
  );
}

const HEADER = 'ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4100000\ncellsize 30\nNODATA_value 255\n';
const ASC = `${HEADER}1 255 2.5\n0 -3 4\n`;
const COSTS = [1, 0, 2.5, 0, 0, 4];

describe('an ESRI grid', () => {
  test.each([
    ASC,
    `\ufeff${ASC.toUpperCase().replaceAll('\n', '\r\n\r\n').replaceAll(' ', '\t ')}`,
    `${HEADER}1 255\n2,5 nan -inf\n4`,
    ASC.replace(
      'xllcorner 500000\nyllcorner 4100000\ncellsize 30',
      'dx 30\ndy 30\nyllcenter 4100015\nxllcenter 500015',
    ),
  ])('%j has its costs and its place', async (text) => {
    expect(await costsIn({ 'm.txt': text }, 'm.txt')).toEqual(COSTS);
    expect((await loadMap(warmFolder({ 'm.asc': text }).at('m.asc'))).frame).toEqual({
      resolution: 30,
      x: 500_000,
      y: 4_100_000,
    });
  });

  test.each(['', '-'])('with a NODATA of %s3.40282e+38 has no data at the largest float', async (sign) => {
    const text = ASC.replace('255', `${sign}3.40282e+38`).replace('255', `${sign}3.4028234663852886e+38`);
    expect(await costsIn({ 'm.asc': text }, 'm.asc', { terrain: '0=wall,-3=wall,*=2' })).toEqual([2, 0, 2, 0, 0, 2]);
  });

  test.each([
    ['WGS_1984_UTM_Zone_33N', 32_633],
    ['WGS_1984_UTM_Zone_5S', 32_705],
    ['ETRS_1989_UTM_Zone_32N', 25_832],
    ['NAD_1983_UTM_Zone_10N', 26_910],
    ['Site_Grid', undefined],
  ])('whose .prj names %s has the code %s', async (name, epsg) => {
    const here = warmFolder({ 'm.asc': ASC, 'm.prj': `PROJCS["${name}",GEOGCS["GCS"],UNIT["Meter",1.0]]` });
    expect((await loadMap(here.at('m.asc'))).crs.epsg).toBe(epsg);
  });

  test('of classes is priced by --terrain, as a table is', async () => {
    const files = { 'm.asc': ASC, 't.csv': '1,nan,2.5\n0,-3,4\n' };
    for (const name of Object.keys(files)) {
      expect(await costsIn(files, name, { terrain: '0=7,4=wall,*=2' })).toEqual([2, 0, 2, 7, 2, 0]);
      expect(await costsIn(files, name, { terrain: '4=9', cells: 'costs' })).toEqual(COSTS.with(5, 9));
      await expect(costsIn(files, name, { terrain: '4=9' })).rejects.toThrow(/the value 1 has no cost/);
    }
  });

  test.each([
    [{ 'm.asc': ASC.slice(0, -3) }, /ends after 5 cells/],
    [{ 'm.asc': `${ASC}1` }, /line 9.*more cells/],
    [{ 'm.asc': ASC.replace('2.5', 'high') }, /line 7.*"high"/],
    [{ 'm.asc': ASC.replace('cellsize 30', 'dx 30\ndy 20') }, /gdalwarp -tr 20 20/],
    [{ 'm.asc': ASC.replace('ncols 3', 'ncols 300000000') }, /past the limit/],
    [{ 'm.asc': ASC, 'm.prj': 'GEOGCS["WGS 84"]' }, /in degrees/],
    [{ 'm.asc': ASC.replace('500000', '7').replace('4100000', '43').replace('30', '0.001') }, /seems to be in degrees/],
  ])('%j is refused', (files, cause) => expect(costsIn(files, 'm.asc')).rejects.toThrow(cause));
});

describe.skipIf(lacks('gdal_translate', 'The tests of GeoTIFFs'))('a GeoTIFF from GDAL', () => {
  const translated = (options, text = ASC) => {
    const here = warmFolder({ 'm.asc': text, 't.csv': 'x,y\n500075,4100015\n' });
    execFileSync('gdal_translate', ['-q', '-a_srs', 'EPSG:32632', ...options.split(' '), 'm.asc', 'm.tif'], {
      cwd: here.cwd,
    });
    return here;
  };

  test.each([
    '-co COMPRESS=LZW -co PREDICTOR=3',
    '-co TILED=YES -co COMPRESS=DEFLATE -ot Float64',
    '-co COMPRESS=ZSTD -co BIGTIFF=YES',
    '-co COMPRESS=PACKBITS -co ENDIANNESS=BIG',
    '-mo AREA_OR_POINT=Point',
    '-co PROFILE=BASELINE',
    '-co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG -ot Float64',
    '-of COG',
  ])('with %s is the same map', async (options) => {
    const here = translated(options);
    expect(await loadMap(here.at('m.tif'))).toEqual({
      ...(await loadMap(here.at('m.asc'))),
      crs: expect.objectContaining({ epsg: 32_632 }),
    });
  });

  test('of whole numbers in several bands needs --band, and its surface lies on the same ground', () => {
    const here = translated('-ot Int16 -b 1 -b 1', ASC.replace('2.5', '2'));
    expect(here.refusal('field m.tif --targets t.csv -o f.tif')).toMatch(/2 band.*--band/);
    here.exits(0, 'field m.tif --band 2 --targets t.csv -o f.tif');
    const gdal = (...args) => execFileSync(args[0], args.slice(1), { cwd: here.cwd, encoding: 'utf8' });
    expect(gdal('gdalsrsinfo', '-o', 'epsg', 'f.tif').trim()).toBe('EPSG:32632');
    expect(Number(gdal('gdallocationinfo', '-valonly', '-geoloc', 'f.tif', 500_089, 4_100_059))).toBe(90);
    here.write('q.csv', cellQueries('500075,4100015,500075,4100045'));
    here.exits(0, 'run m.tif q.csv --band 1 -o r.geojson');
    expect(gdal('ogrinfo', '-al', 'r.geojson')).toMatch(/32632[\s\S]*LINESTRING \(500075 4100015,500075 4100045\)/);
  });

  const row = (values) => `ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value 255\n${values}\n`;
  const masked = '-ot Byte -a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK';

  test.each([
    ['-a_scale 0.5 -a_offset 1', '2 255 5'],
    [`${masked} YES`, '2 255 8'],
    [`${masked} YES -of COG`, '2 255 8'],
    ['-a_scale 0.5 -a_offset 1 -co PROFILE=BASELINE', '2 255 5'],
    ['-ot Int64', '2 255 8'],
    ['-ot UInt64 -a_nodata 255 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co ENDIANNESS=BIG', '2 255 8'],
    ['-ot UInt16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG', '2 255 8'],
    ['-ot Byte -a_nodata none -b 1 -b mask -co ALPHA=YES', '2 255 8'],
  ])('with %s has the cells %s', async (options, cells) => {
    const here = translated(options, row('2 255 8'));
    here.write('same.asc', row(cells));
    expect(await loadMap(here.at('m.tif'), { band: 1 })).toEqual({
      ...(await loadMap(here.at('same.asc'))),
      name: 'm',
      crs: expect.objectContaining({ epsg: 32_632 }),
    });
  });

  test.each([
    [`${masked} NO`, /m\.tif\.msk.*gdal_translate/],
    ['-co PROFILE=BASELINE -co TFW=YES --config GDAL_PAM_ENABLED NO', /m\.tfw.*gdal_translate/],

    ['-a_srs EPSG:4326 -a_ullr 7 44 10 42', /in degrees/],
    ['-a_ullr 0 100 30 0', /10 by 50/],
    ['-a_ullr 0 0 30 20', /north at the top/],
  ])('with %s is refused', (options, cause) =>
    expect(loadMap(translated(options, ASC.replace('2.5', '2')).at('m.tif'))).rejects.toThrow(cause),
  );
});

test('an image is priced by its colours or its greys', async () => {
  const data = Uint8Array.of(255, 255, 255, 255, 0, 0, 0, 255, 0, 255, 0, 255, 9, 9, 9, 0);
  const files = {
    'm.png': encode({ width: 2, height: 2, data }),
    'g.pgm': 'P2 2 1 1000\n0 700',
    'bad.tif': 'no image',
  };
  expect(await costsIn(files, 'm.png', { terrain: '#0F0=3,transparent=wall' })).toEqual([1, 0, 3, 0]);
  expect(await costsIn(files, 'm.png', { terrain: '#000000=5,*=2' })).toEqual([2, 5, 2, 2]);
  expect(await costsIn(files, 'g.pgm', { cells: 'costs' })).toEqual([0, 700]);
  await expect(costsIn(files, 'm.png')).rejects.toThrow(/0,1 is #00ff00/);
  await expect(costsIn(files, 'm.png', { terrain: 'S=3' })).rejects.toThrow(/takes colours/);
  await expect(costsIn(files, 'bad.tif')).rejects.toThrow(/TIFF is damaged/);
});

describe('a Tiled map', () => {
  const ids = [1, 0x80000002, 0x60000003, 0];
  const bytes = Buffer.from(Uint32Array.from(ids).buffer);
  const tileset = `<tileset name="land"><tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
    <tile id="2"><properties><property name="cost" value="5"/></properties><objectgroup><object><properties><property name="cost" value="9"/></properties></object></objectgroup></tile></tileset>`;
  const tmx = (data, more = '') => ({
    'sets/land.tsx': tileset,
    'm.tmx': `<?xml version="1.0"?><map orientation="orthogonal" width="2" height="2" infinite="0"><tileset firstgid="1" source="sets/land.tsx"/>${more}
      <group name="Level"><layer name="ground" visible="0">${data}</layer></group><objectgroup name="things"/></map>`,
  });
  const csv = `<data encoding="csv">\n${ids.join(',\n')}\n</data>`;
  // A zstd frame of one raw block.
  const zstd = Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 16, (16 << 3) | 1, 0, 0]), bytes]);

  test.each([
    csv,
    `<data>${ids.map((id) => (id ? `<tile gid="${id}"/>` : '<tile/>')).join('\n')}</data>`,
    ...Object.entries({ '': bytes, zlib: deflateSync(bytes), gzip: gzipSync(bytes), zstd }).map(
      ([method, packed]) => `<data encoding="base64" compression="${method}">\n ${packed.toString('base64')}\n</data>`,
    ),
  ])('has its costs from %j', async (data) => expect(await costsIn(tmx(data), 'm.tmx')).toEqual([1, 0, 5, 1]));

  test('takes walls and prices from options, and a tileset in either form', async () => {
    expect(await costsIn(tmx(csv), 'm.tmx', { walls: ['level'] })).toEqual([0, 0, 0, 1]);
    expect(await costsIn(tmx(csv), 'm.tmx', { terrain: '0=2,land:1=3' })).toEqual([2, 3, 5, 1]);
    const layers = [{ layers: [{ encoding: 'base64', data: bytes.toString('base64') }] }, { data: [3, 3, 1, 0] }];
    const map = {
      orientation: 'orthogonal',
      width: 2,
      height: 2,
      tilewidth: 8,
      layers,
      tilesets: [{ firstgid: 1, source: 't.tsx' }],
    };
    expect(await costsIn({ 'm.json': JSON.stringify(map), 't.tsx': tileset }, 'm.json')).toEqual([5, 0, 5, 1]);
  });

  test.each([
    [(text) => text.replace('orthogonal', 'staggered'), {}, /"staggered"/],
    [(text) => text.replace('infinite="0"', 'infinite="1"'), {}, /untick Infinite/],
    [(text) => text.replace('height="2"', 'height="3"'), {}, /"ground".*4 tiles/],
    [(text) => text.replace('sets/', ''), {}, /land\.tsx/],
    [(text) => text, { walls: ['rocks'] }, /no layer "rocks".*"ground"/],
  ])('is refused in way %#', (edit, options, cause) =>
    expect(costsIn({ ...tmx(csv), 'm.tmx': edit(tmx(csv)['m.tmx']) }, 'm.tmx', options)).rejects.toThrow(cause),
  );
});

describe('a ROS map', () => {
  const ros = (more, free = 0.2, yaw = 0) => ({
    'm.pgm': 'P2 5 1 255\n255 205 128 50 0\n',
    'm.yaml': `image: m.pgm\nresolution: 0.5\norigin: [3, 4, ${yaw}]\nnegate: 0\noccupied_thresh: 0.8\nfree_thresh: ${free}\n${more}`,
  });

  test('in the modes scale and raw has the costs of a costmap', async () => {
    const half = Number((1 + 254 / 252).toFixed(6));
    expect(await costsIn(ros('mode: scale'), 'm.yaml')).toEqual([1, 1, half, 0, 0]);
    expect(await costsIn(ros('mode: raw'), 'm.yaml')).toEqual([0, 0, 0, half, 1]);
  });

  test('says so if its unknown cells are free', () => {
    const said = (free) => warmFolder(ros('', free)).exits(0, 'inspect m.yaml').stderr;
    expect([0.25, 0.196].map((free) => said(free).includes('unknown cells is free'))).toEqual([true, false]);
  });

  test('that is turned has its routes and areas turned', () => {
    const turned = (right, up) => [
      3 + right * Math.cos(2) - up * Math.sin(2),
      4 + right * Math.sin(2) + up * Math.cos(2),
    ];
    const here = warmFolder({
      ...ros('', 0.6, 2),
      'q.csv': cellQueries([turned(0.1, 0.1), turned(1.4, 0.4)]),
      's.csv': `x,y\n${turned(0.1, 0.1)}`,
    });
    const rows = here.rows('run m.yaml q.csv --paths');
    expect([answers(rows), JSON.parse(rows[0].path)[1]]).toEqual([
      [1],
      turned(0.75, 0.25).map((value) => expect.closeTo(value, 8)),
    ]);
    const [ring] = JSON.parse(here.exits(0, 'reach m.yaml --sources s.csv --within 0.1 --output-format geojson').stdout)
      .features[0].geometry.coordinates.flat()
      .flatMap((part) => (Array.isArray(part[0]) ? [part] : []));
    expect(ring).toContainEqual(turned(0.5, 0.5).map((value) => expect.closeTo(value, 6)));
  });

  test('is inflated as a naive search for the nearest wall says, also after a change', () =>
    fc.assert(
      fc.asyncProperty(
        grids({ terrains: [[1]] }),
        fc.constantFrom(1, 2.5, 40),
        async ({ width, height, costs }, inflation) => {
          const rules = { width, height, inflation, inflationScaling: 0.4 };
          const gap = (a, b) => Math.hypot((a % width) - (b % width), Math.floor(a / width) - Math.floor(b / width));
          const wanted = costs.map((cost, cell) => {
            const distance = Math.min(...costs.flatMap((other, wall) => (other ? [] : gap(cell, wall))));
            return (
              cost && 1 + (distance <= Math.ceil(inflation) ? Math.floor(252 * Math.exp(-0.4 * distance)) / 126 : 0)
            );
          });
          const grid = createGrid({ ...rules, costs });
          expect(costs.map((cost, cell) => cost && (grid.cost?.[cell] ?? grid.minCost))).toEqual(
            wanted.map((cost) => expect.closeTo(cost, 9)),
          );
          const open = await (await createPlanner(grid)).withChanges(
            costs.map((_, cell) => ({ x: cell % width, y: Math.floor(cell / width), factor: 1 })),
          );
          expect(open.route([0, 0], [width - 1, height - 1]).cost).toBe(
            (await createPlanner(grid)).route([0, 0], [width - 1, height - 1]).cost,
          );
        },
      ),
    ));
});

test('--layer leaves the other layers of a Tiled map out', () => {
  const layers = [
    { name: 'Water', data: [0, 1, 0] },
    { name: 'Roads', data: [2, 2, 2] },
  ];
  const tiles = [
    { id: 0, properties: [{ name: 'collides', value: true }] },
    { id: 1, properties: [{ name: 'cost', value: 2 }] },
  ];
  const here = warmFolder({
    'm.tmj': JSON.stringify({
      orientation: 'orthogonal',
      width: 3,
      height: 1,
      tilesets: [{ firstgid: 1, tiles }],
      layers,
    }),
    'q.csv': '0,0,2,0\n',
  });
  expect(['', ' --layer roads'].map((option) => here.rows(`run m.tmj q.csv${option}`)[0].cost)).toEqual(['', '4']);
});

test('a field names the same cut-off targets as a raster and as a table', async () => {
  const here = library({
    'm.map': 'type octile\nheight 3\nwidth 6\nmap\n....@.\n....@@\n......\n',
    't.csv': 'id,x,y\nopen,0,0\nsealed,5,0\nwall,4,0\nbeyond,9,9\n',
  });
  for (const output of ['f.csv', 'f.tif']) {
    const { cutOff, statuses } = await here.call('field', { map: 'm.map', targets: 't.csv', output });
    expect(cutOff.points.map(({ name }) => name)).toEqual(['sealed', 'wall', 'beyond']);
    expect(statuses.ok).toBe(15);
  }
});
