import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { readCrs } from '../../dist/src/formats/crs/read-crs.js';
import { transformBetween } from '../../dist/src/formats/crs/transform.js';
import { projJsonOf, wktOf } from '../../dist/src/formats/crs/write-crs.js';
import { cutLine } from '../../dist/src/formats/reports/antimeridian.js';
import { WGS84 } from '../../dist/src/map/crs.js';
import { greatCircle } from '../../dist/src/map/sphere.js';
import { cellQueries, geoJson, library, near, trips } from '../support/folder.js';
import { lacks } from '../support/programs.js';

const noGdal = lacks('ogrinfo', 'The checks of coordinate systems against GDAL');
const gdal = (here, line) => execFileSync('bash', ['-c', line], { cwd: here.cwd, encoding: 'utf8' });
const path = (...numbers) => [numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]]))];
const raster = (x, y, side, values = '1 1 1') =>
  `ncols 3\nnrows 1\nxllcorner ${x}\nyllcorner ${y}\ncellsize ${side}\n${values}\n`;

/** A code, a longitude and a latitude, and where PROJ puts them. */
const PLACES = [
  [2263, [-73.99, 40.75], [987020.7, 212522.0]],
  [27700, [-1.5, 52.5], [434039.5, 289239.3]],
  [28992, [5.1, 52.1], [135321.2, 456900.4]],
  [31467, [9, 50], [3500074.5, 5540407.1]],
  [23032, [9, 50], [500082.6, 5538832.4]],
  [25832, [9, 50], [500000.0, 5538630.7]],
  [2154, [2.3, 48.8], [648583.3, 6855774.7]],
  [3857, [10, 60], [1113194.9, 8399737.9]],
  [3994, [170, -45], [5889463.0, -4225897.1]],
  [3413, [-40, 75], [142402.0, -1627662.1]],
  [5514, [15, 50], [-703011.9, -1058147.3]],
  [3035, [10, 52], [4321000.0, 3210000.0]],
  [4230, [9, 50], [9.001153, 50.00081]],
  [2100, [23, 38], [412051.6, 4205998.8]],
];

test.each(PLACES)('EPSG:%s agrees with PROJ, also as it is written again', (code, place, wanted) => {
  const crs = readCrs(`EPSG:${code}`);
  const json = projJsonOf(crs);
  for (const own of [crs, readCrs(wktOf(crs)), ...(json ? [readCrs(JSON.stringify(json))] : [])]) {
    expect(own.epsg).toBe(code);
    expect(greatCircle(...transformBetween(own, WGS84)(...wanted), ...place)).toBeLessThan(10);
  }
});

test.skipIf(noGdal)('a system is known by each of its definitions, with or without heights', () => {
  const here = library();
  for (const [code, place, wanted] of PLACES.slice(0, 5)) {
    const line = ['wkt1', 'wkt_esri', 'wkt2', 'projjson'].map(
      (form) => `gdalsrsinfo -o ${form} EPSG:${code}+5703; echo @`,
    );
    for (const text of gdal(here, line.join(';')).split('@', 4))
      expect(greatCircle(...transformBetween(readCrs(text), WGS84)(...wanted), ...place), text).toBeLessThan(10);
  }
});

describe('lengths', () => {
  test('metres are metres in a map of feet, and its length is feet', async () => {
    const [from, to] = [PLACES[0][2], [PLACES[0][2][0], PLACES[0][2][1] + 3280.8333]];
    const here = library({
      'm.geojson': geoJson([[[from, to], { highway: 'path' }]], 'EPSG:2263'),
      'q.csv': trips('-73.99,40.75,-73.99,40.7545'),
    });
    const [row] = await here.rows('run', {
      map: 'm.geojson',
      queries: 'q.csv',
      profile: 'foot',
      sum: ['metres', 'length'],
    });
    expect([row.cost, row.metres, row.length].map(Number)).toEqual(near([360, 500, 1640], 2));
  });

  test('Mercator is corrected for lines and cells, and UTM is taken as it is', async () => {
    const here = library({
      'far.geojson': geoJson([path(1113195, 8399738, 1115195, 8399738)], 'EPSG:3857'),
      'utm.geojson': geoJson([path(500000, 5500000, 500100, 5500000)], 'EPSG:32632'),
      'm.asc': raster(1113195, 8399738, 100),
      'q.csv': cellQueries('1113200,8399750,1113450,8399750'),
      'c.csv': 'x,y,cost\n1113350,8399750,3\n',
    });
    expect(await here.answers('matrix', { map: 'far.geojson' })).toEqual(near([0, 1000, 1000, 0], 2));
    expect(await here.answers('matrix', { map: 'utm.geojson' })).toEqual([0, 100, 100, 0]);
    const onRaster = { map: 'm.asc', queries: 'q.csv', mapCrs: 'EPSG:3857' };
    expect(await here.answers('run', onRaster)).toEqual(near([100], 0.5));
    expect(await here.answers('run', { ...onRaster, changes: 'c.csv' })).toEqual(near([200], 1));
    await expect(here.call('run', { ...onRaster, mapCrs: 'EPSG:4087' })).rejects.toThrow(/on the ground.*gdalwarp/);
  });

  test.each([
    'LOCAL_CS["Hall",UNIT["metre",1]]',
    'ENGCRS["Hall",EDATUM["Hall"],CS[Cartesian,2],LENGTHUNIT["metre",1]]',
  ])('the plane %s is never degrees', async (crs) => {
    const here = library({ 'm.geojson': geoJson([path(0.5, 0.5, 10.5, 0.5)], crs), 'q.csv': trips('0.5,0.5,1,0.5') });
    expect(await here.answers('matrix', { map: 'm.geojson' })).toEqual([0, 10, 10, 0]);
    await expect(here.call('run', { map: 'm.geojson', queries: 'q.csv' })).rejects.toThrow(/not tied to the Earth/);
  });
});

describe('points', () => {
  const [[, , older], [, , newer]] = PLACES.filter(([code]) => code === 23032 || code === 25832);
  const road = geoJson([path(newer[0], newer[1] - 500, newer[0], newer[1] + 500)], 'EPSG:25832');

  test('are brought into the system of the map, however they state theirs', async () => {
    const here = library({
      'm.geojson': road,
      'layer.geojson': geoJson([[older]], 'EPSG:23032'),
      'xy.csv': `x,y\n${older}\n`,
      'wkt.csv': `wkt\nSRID=23032;POINT(${older.join(' ')})\n`.replace(/SRID.*/, '"$&"'),
      'lonlat.csv': 'lon,lat\n9,50\n',
      'end.csv': `x,y\n${newer[0]},${newer[1] + 500}\n`,
    });
    for (const sources of ['layer.geojson', 'wkt.csv', 'lonlat.csv'])
      expect(await here.answers('matrix', { map: 'm.geojson', sources, targets: 'end.csv' })).toEqual(near([500], 6));
    expect(
      await here.answers('matrix', { map: 'm.geojson', sources: 'xy.csv', targets: 'lonlat.csv', crs: 'EPSG:23032' }),
    ).toEqual(near([0], 6));
  });

  test('on a datum whose shift is not known are refused, unless the map is on it too', async () => {
    const here = library({
      'm.geojson': geoJson([path(500000, 4400000, 500000, 4401000)], 'EPSG:26713'),
      'p.csv': 'x,y\n-105,39.755\n',
      'q.csv': 'lon,lat\n-105,39.755\n',
    });
    expect(await here.answers('matrix', { map: 'm.geojson', sources: 'p.csv', crs: 'EPSG:4267' })).toEqual([0]);
    await expect(here.call('matrix', { map: 'm.geojson', sources: 'q.csv' })).rejects.toThrow(
      /datums is not known.*ogr2ogr/,
    );
  });

  test('in degrees work on a raster, whose system may be in its .aux.xml with a scale', async () => {
    const here = library({
      'm.asc': raster(newer[0] - 50, newer[1] - 50, 100),
      'm.asc.aux.xml':
        '<PAMDataset><SRS>EPSG:25832</SRS><PAMRasterBand band="1"><Scale>3</Scale></PAMRasterBand></PAMDataset>',
      'bare.asc': raster(0, 0, 100),
      'q.csv': trips('9,50,9.0028,50'),
    });
    expect(await here.answers('run', { map: 'm.asc', queries: 'q.csv' })).toEqual([600]);
    await expect(here.call('run', { map: 'bare.asc', queries: 'q.csv' })).rejects.toThrow(/--map-crs/);
  });

  test('--map-crs does not overrule a file', async () => {
    await expect(
      library({ 'm.geojson': road }).call('matrix', { map: 'm.geojson', mapCrs: 'EPSG:32633' }),
    ).rejects.toThrow(/says that it is in/);
  });

  test.each([
    ['a plane', 10, 'local'],
    ['the sphere', 1e-4, undefined],
  ])('join the floor of their z on %s', async (_, unit, crs) => {
    const floor = (z, cost) => [
      [
        [0, 0, z],
        [unit, 0, z],
      ],
      { cost },
    ];
    const here = library({
      'm.geojson': geoJson([floor(0, 1), floor(4, 2), floor(8, 3)], crs),
      'q.csv': `start_x,start_y,start_z,goal_x,goal_y,goal_z\n${[0, 4.5, 7, ''].map((z) => `0,0,${z},${unit},0,${z}`).join('\n')}`,
    });
    expect(await here.answers('run', { map: 'm.geojson', queries: 'q.csv', cost: 'cost', verify: 4 })).toEqual([
      1, 2, 3, 1,
    ]);
  });
});

describe('outputs', () => {
  test
    .skipIf(noGdal)
    .each(['EPSG:2263', '+proj=aea +lat_1=40 +lat_2=42 +lat_0=40 +lon_0=-74 +datum=WGS84 +units=us-ft'])(
    'carry the system %s',
    async (system) => {
      const here = library({ 'm.asc': raster(987000, 212000, 100), 'p.csv': 'x,y\n987050,212050\n' });
      gdal(here, `gdal_translate -q -a_srs '${system}' m.asc m.tif`);
      const placeOf = (file) =>
        gdal(here, `echo 0.5 0.5 | gdaltransform -t_srs EPSG:4326 -output_xy ${file}`).split(' ').map(Number);
      const wanted = near(placeOf('m.tif'), 2e-5);
      for (const output of ['f.tif', 'f.asc', 'f.geojson'])
        await here.call('field', { map: 'm.tif', targets: 'p.csv', output });
      const { features } = JSON.parse(gdal(here, 'ogr2ogr -f GeoJSON -t_srs EPSG:4326 /vsistdout/ f.geojson'));
      expect([placeOf('f.tif'), placeOf('f.asc'), features[0].geometry.coordinates]).toEqual([wanted, wanted, wanted]);
    },
  );

  test('GeoParquet names a projected system, and is read back in it', async () => {
    const here = library({ 'm.geojson': geoJson([path(987000, 212000, 987000, 213000)], 'EPSG:2263') });
    await here.call('matrix', { map: 'm.geojson', paths: true, output: 'r.parquet' });
    expect((await here.call('inspect', { map: 'r.parquet' })).facts.system).toMatch(/EPSG:2263/);
  });

  test('a line is cut at 180 degrees', () => {
    expect(cutLine([179, 0, -179, 0, 179, 0])).toEqual(
      [
        [179, 0, 180, 0],
        [-180, 0, -179, 0, -180, -0],
        [180, -0, 179, 0],
      ].map((line) => near(line)),
    );
    expect(cutLine([179, 1, 180, 1, -180, 1, 181, 1])).toEqual([
      [179, 1, 180, 1, 180, 1],
      [-180, 1, -179, 1],
    ]);
  });

  test('an area is cut there too, and follows a very long line', async () => {
    const here = library({ 'm.geojson': geoJson([path(60, 40, 170, 40, -100, 40)]), 'p.csv': 'lon,lat\n60,40\n' });
    await here.call('reach', {
      map: 'm.geojson',
      sources: 'p.csv',
      within: [1e8],
      margin: 50_000,
      output: 'a.geojson',
    });
    const { coordinates } = JSON.parse(here.read('a.geojson')).features[0].geometry;
    const vertices = coordinates.flat(2);
    expect(coordinates).toHaveLength(2);
    expect(vertices.filter(([lon]) => Math.abs(lon) > 180 || (lon > -99 && lon < 59))).toEqual([]);
    // The top of the first great circle.
    expect(Math.max(...vertices.map(([, lat]) => lat))).toBeCloseTo(55.64 + 0.45, 1);
  });
});
