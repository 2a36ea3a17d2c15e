// Ids, codes and kept values mean the same in every format, and wherever they stand in a file.
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { answers, cellQueries, geoJson, library, near, trips, warmFolder } from '../support/folder.js';
import { lacks } from '../support/programs.js';
import { WRITERS } from '../support/writers.js';

const ROADS = 'id,from,to,cost\nab,a,b,1\nbc,b,c,1\n';
const between = (files, pairs, options) =>
  library({ ...files, 'q.csv': `start,goal\n${pairs.join('\n')}\n` }).answers('run', {
    map: Object.keys(files)[0],
    queries: 'q.csv',
    ...options,
  });

test.each(['csv', 'parquet', 'gpkg'])('ids past 2^53 stay apart in %s', async (format) => {
  const [a, b] = [617_700_169_958_293_503n, 617_700_169_958_293_504n];
  const here = library();
  await WRITERS[format](here.at(`m.${format}`), [{ properties: { from: a, to: b, cost: 1 } }]);
  expect((await here.rows('matrix', { map: `m.${format}` })).map(({ target }) => BigInt(target))).toEqual([a, b, a, b]);
});

test('a header among the rows is skipped if it is the same, also by workers', () => {
  const rows = 'a,b\n'.repeat(150_000);
  const here = warmFolder({
    'e.csv': ROADS,
    'q.csv': `start,goal\n${rows}Start,Goal\nb,c\n`,
    'other.csv': `start,goal\n${rows}goal,start\n`,
  });
  here.exits(0, 'run e.csv q.csv -o r.csv --summary s.json');
  expect(JSON.parse(here.read('s.json'))).toMatchObject({ queries: 150_001, statuses: { ok: 150_001 } });
  expect(here.refusal('run e.csv other.csv -o r.csv')).toMatch(/line 150002: this is a second header/);
});

test('a late row decides what a code means in the rows above it', async () => {
  const filler = Array.from({ length: 300 }, (_, i) => `x${i},y${i},1,`).join('\n');
  const withLast = (code) => between({ 'e.csv': `from,to,cost,oneway\na,b,1,N\n${filler}\nc,d,1,${code}\n` }, ['a,b']);
  expect([await withLast('FT'), await withLast('Y')]).toEqual([['unreachable'], [1]]);
});

test.each(['1,n/a\n0,1\n', '1,\n0,1\n'])("a bad cell does not make a title of the grid's first row in %j", (text) =>
  expect(library({ 'g.csv': text }).call('inspect', { map: 'g.csv', cells: 'costs' })).rejects.toThrow(/line 1/),
);

test('a first column of numbers names points, unless it repeats', async () => {
  const names = async (points) =>
    (await library({ 'e.csv': ROADS, 'p.csv': points }).rows('matrix', { map: 'e.csv', sources: 'p.csv' }))
      .map(({ target }) => target)
      .slice(0, 2);
  expect([await names('stop,node\n20,a\n30,b\n'), await names('zone,node\n20,a\n20,b\n')]).toEqual([
    ['20', '30'],
    ['a', 'b'],
  ]);
});

test('a column of volumes is used, unless --volume is none', async () => {
  const here = library({ 'e.csv': ROADS, 'q.csv': 'start,goal,Demand\na,b,7\n' });
  const loads = async (volume) => (await here.rows('loads', { map: 'e.csv', queries: 'q.csv', volume }))[0].load;
  expect([await loads(), await loads('none')]).toEqual(['7', '1']);
});

test("TNTP's header gives the order of its columns, and its trips are queries", async () => {
  const here = library({
    'n.tntp':
      '<NUMBER OF LINKS> 2\n<END OF METADATA>\n~ term_node init_node free_flow_time length ;\n2 1 3 9 ;\n1 2 inf 9 ;\n',
    'n_trips.tntp': '<NUMBER OF ZONES> 2\n<END OF METADATA>\nOrigin 1\n 2 : 100.0;\nOrigin 2\n 1 : 30.0;\n',
  });
  expect(await here.answers('run', { map: 'n.tntp', queries: 'n_trips.tntp' })).toEqual([3, 'unreachable']);
  expect(await here.rows('loads', { map: 'n.tntp', queries: 'n_trips.tntp' })).toMatchObject([
    { from: '1', load: '100' },
  ]);
});

test("an edge of Nav2's route graph runs one way between its nodes, in metres", async () => {
  const graph = geoJson([
    [[0, 0], { id: 1 }],
    [[3, 4], { id: 2 }],
    [[3, 5.5], { id: 3 }],
    [
      [
        [0, 0],
        [1, 1],
      ],
      { id: 4, startid: 1, endid: 2, cost: 99 },
    ],
    [
      [
        [0, 0],
        [1, 1],
      ],
      { id: 5, startid: 2, endid: 3, cost: 20, overridable: false },
    ],
  ]);
  expect(await between({ 'g.geojson': graph }, ['1,2', '2,1', '1,3'])).toEqual([5, 'unreachable', 25]);
});

test('GraphML is read in the encoding that it declares', async () => {
  const text =
    '<?xml version="1.0" encoding="ISO-8859-1"?><graphml><graph edgedefault="directed"><edge source="Zürich" target="b"/></graph></graphml>';
  expect(await between({ 'g.graphml': Buffer.from(text, 'latin1') }, ['Zürich,b'], { unweighted: true })).toEqual([1]);
});

test.each(['EPSG:6933', 'EPSG:4087'])('a projection of the world that cannot be computed, as %s, is refused', (crs) =>
  expect(
    between(
      {
        'm.geojson': geoJson(
          [
            [
              [
                [0, 6e6],
                [1000, 6e6],
              ],
            ],
          ],
          crs,
        ),
      },
      ['a,b'],
    ),
  ).rejects.toThrow(/ogr2ogr/),
);

test.each([
  ['r.kml', '<?xml version="1.0"?>\n<kml xmlns="http://www.opengis.net/kml/2.2"></kml>', /KML.*ogr2ogr/],
  ['r.gpx', '<?xml version="1.0"?>\n<gpx version="1.1"></gpx>', /GPX.*ogr2ogr/],
])('%s is named, with the command that converts it', (name, text, message) =>
  expect(between({ [name]: text }, ['a,b'])).rejects.toThrow(message),
);

test.each(['geojson', 'parquet'])('--keep gives the point of a feature in %s as text', async (format) => {
  const here = library({ 'e.csv': ROADS, 'n.csv': 'id,lon,lat\na,1,2\nb,1.001,2\nc,1.002,2\n' });
  const sources = `p.${format}`;
  await WRITERS[format](here.at(sources), [
    { properties: { id: 'home' }, geometry: { type: 'Point', coordinates: [1, 2] } },
  ]);
  await here.call('matrix', { map: 'e.csv', nodes: 'n.csv', sources, keep: ['geometry'], output: 'r.jsonl' });
  expect(Object.values(JSON.parse(here.read('r.jsonl')))).toContain('POINT (1 2)');
});

describe.skipIf(lacks('duckdb', 'Tests of Parquet from DuckDB'))('Parquet from DuckDB', () => {
  const duckdb = (here, sql) =>
    execFileSync('duckdb', ['-csv', '-noheader', '-c', sql], { cwd: here.cwd, encoding: 'utf8' });

  test('--keep gives back each value with its type', async () => {
    const values = `12345678901234567.89::DECIMAL(19,2) d, TIMESTAMP '2025-02-08 10:07:00.123456' t, DATE '2025-02-08' "day",
      617700169958293503 i, 1.5::DOUBLE f, TIME '01:02:03.000456' clock, true b, '007' s, NULL::INTEGER n, '\\xAA\\x00'::BLOB bytes`;
    const here = library({ 'e.csv': ROADS });
    duckdb(here, `COPY (SELECT 'a' "start", 'b' goal, ${values}) TO 'q.parquet'`);
    const keep = ['d', 't', 'day', 'i', 'f', 'clock', 'b', 's', 'n', 'bytes'];
    await here.call('run', { map: 'e.csv', queries: 'q.parquet', keep, output: 'r.parquet' });
    const shown = (file, names) => duckdb(here, `SELECT ${names} FROM '${file}'`);
    for (const names of [
      keep.map((name) => `"${name}"`),
      ['typeof(d)', 'typeof(t)', 'typeof("day")', 'typeof(b)', 'typeof(bytes)'],
    ])
      expect(shown('r.parquet', names)).toBe(shown('q.parquet', names));
  });

  test('a time and an interval cost their seconds', async () => {
    const here = library({ 'q.csv': 'start,goal\na,b\n' });
    duckdb(
      here,
      `COPY (SELECT 'a' "from", 'b' "to", TIME '00:01:30' clock, INTERVAL '1 day 1.5 seconds' span) TO 'm.parquet'`,
    );
    const by = (cost) => here.answers('run', { map: 'm.parquet', queries: 'q.csv', cost });
    expect([await by('clock'), await by('span')]).toEqual([[90], [86_401.5]]);
  });

  test("Overture's nested rules, beside a plain column of WKB", async () => {
    const wkb = Buffer.concat([
      Buffer.from('010200000002000000', 'hex'),
      Buffer.from(Float64Array.of(0, 0, 0.001, 0).buffer),
    ]);
    const here = library({ 'q.csv': 'start,goal\na,b\nb,a\n' });
    duckdb(
      here,
      `COPY (SELECT 's' id, unhex('${wkb.toString('hex')}') geometry, 'road' subtype, 'primary' "class",
        [{connector_id: 'a', "at": 0.0::DOUBLE}, {connector_id: 'b', "at": 1.0::DOUBLE}] connectors,
        [{access_type: 'denied', "when": {heading: 'backward', mode: NULL::VARCHAR[]}, "between": NULL::DOUBLE[]}] access_restrictions) TO 'm.parquet'`,
    );
    expect(await here.answers('run', { map: 'm.parquet', queries: 'q.csv' })).toEqual(near([111.195, 'unreachable']));
  });
});

describe.skipIf(lacks('ogr2ogr', 'Tests of layers from GDAL'))('layers from GDAL', () => {
  const converted = (name, rows, ...options) => {
    const here = library({ 'in.csv': rows });
    execFileSync(
      'ogr2ogr',
      [name, 'in.csv', '-a_srs', 'EPSG:32632', '-oo', 'AUTODETECT_TYPE=YES', '-oo', 'KEEP_GEOM_COLUMNS=NO', ...options],
      { cwd: here.cwd, stdio: 'ignore' },
    );
    return here;
  };

  test("a GeoPackage's arc has its length, and its feature its own id", async () => {
    const here = converted('m.gpkg', 'WKT,fid\n"CIRCULARSTRING (500000 0,500100 100,500200 0)",41\n');
    here.write('q.csv', cellQueries('500000,0,500200,0'));
    const rows = await here.rows('run', { map: 'm.gpkg', queries: 'q.csv', edges: true });
    expect([answers(rows), rows[0].edges]).toEqual([near([100 * Math.PI], 0.1), '["41"]']);
  });

  test('a .prj beside a CSV gives its system', async () => {
    const here = converted(
      'm.csv',
      'WKT,id\n"LINESTRING (500000 0,500100 0)",a\n',
      '-lco',
      'GEOMETRY=AS_WKT',
      '-lco',
      'CREATE_CSVT=YES',
    );
    here.write('q.csv', trips([9, 0, 9.0005, 0]));
    expect(await here.answers('run', { map: 'm.csv', queries: 'q.csv' })).toEqual(near([55.64]));
  });

  test("a shapefile has Esri's pair of costs under names that are cut, and its own encoding", async () => {
    const rows = 'WKT,id,FT_TRAVELTIME,TF_TRAVELTIME\n"LINESTRING (500000 0,500100 0)",Süd,2,7\n';
    const here = converted('m.shp', rows, '-lco', 'ENCODING=CP437');
    here.write('m.cpg', 'OEM 437');
    const found = await here.rows('matrix', { map: 'm.shp', cost: 'FT_TRAVELTIME', edges: true });
    expect([answers(found), found[1].edges]).toEqual([[0, 2, 7, 0], '["Süd"]']);
  });
});
