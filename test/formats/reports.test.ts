import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadMap } from '../../dist/src/index.js';
import { cellQueries, dataset, firstRows, library, mapText, rowsOf, warmFolder } from '../support/folder.js';
import { lacks } from '../support/programs.js';

const FORMATS = ['tsv', 'jsonl', 'json', 'parquet', 'geojson'];
const FILES = {
  'e.csv': 'from,to,cost,metres\n007,b,1.5,10\nb,c,2,20\n',
  'n.csv': 'id,lon,lat\n007,7,43\nb,7.001,43\nc,7.001,43.001\n',
  'q.csv': 'id,start,goal,note\n01,007,c,"say ""é""\tthen, \\ go"\n02,c,007,\n',
};
const RUN = 'run e.csv q.csv --nodes n.csv --sum metres --keep note';
const bytesOf = (here, name) => fs.readFileSync(here.at(name));

test.each([
  ['run', { queries: 'trips.csv', paths: true }],
  ['matrix', { sources: dataset('town.homes.csv'), nearest: 2 }],
  ['reach', { sources: dataset('town.stops.csv'), within: [30] }],
  ['field', { targets: dataset('town.homes.csv') }],
  ['loads', { queries: 'trips.csv' }],
])('%s writes every format, the same on any number of workers, and diff reads it', async (job, given) => {
  const here = library({ 'trips.csv': firstRows('town.trips.csv', 200) });
  const options = { map: await loadMap(dataset('town.osm.gz'), { edges: true }), ...given };
  await here.call(job, { ...options, output: 'plain.csv' });
  for (const format of FORMATS) {
    await here.call(job, { ...options, output: `one.${format}` });
    await here.call(job, { ...options, workers: 2, output: `two.${format}` });
    expect(bytesOf(here, `one.${format}`).equals(bytesOf(here, `two.${format}`)), format).toBe(true);
    expect(await here.call('diff', { old: 'plain.csv', new: `one.${format}`, sameRoutes: true }), format).toMatchObject(
      { changed: 0 },
    );
  }
});

test('a well-known format that is not written is refused, and any other name is CSV', () => {
  const here = warmFolder(FILES);
  expect(here.refusal(`${RUN} -o r.xlsx`)).toMatch(/xlsx/);
  here.exits(0, `${RUN} -o r.out`);
  expect(rowsOf(here.read('r.out'))).toHaveLength(2);
});

describe.skipIf(lacks('duckdb', 'The tests with DuckDB'))('DuckDB', () => {
  test.each(['jsonl', 'json', 'parquet'])('reads %s with its types, nulls and ids', (format) => {
    const here = warmFolder(FILES);
    here.exits(0, `${RUN} -o r.${format}`);
    const query = `select id, start, cost, metres, note, typeof(cost) as real, typeof(expanded) as whole from 'r.${format}'`;
    const types = { real: 'DOUBLE', whole: expect.stringMatching(/INT/) };
    expect(
      JSON.parse(execFileSync('duckdb', ['-json', '-c', query], { cwd: here.cwd, encoding: 'utf8' })),
    ).toMatchObject([
      { id: '01', start: '007', cost: 3.5, metres: 30, note: 'say "é"\tthen, \\ go', ...types },
      { id: '02', start: 'c', cost: null, metres: null },
    ]);
  });

  test('finds the routes of a GeoParquet file', () => {
    const here = warmFolder(FILES);
    here.exits(0, `${RUN} --paths -o r.parquet`);
    const query = "select geometry::varchar as line from 'r.parquet'";
    expect(JSON.parse(execFileSync('duckdb', ['-json', '-c', query], { cwd: here.cwd, encoding: 'utf8' }))).toEqual([
      { line: 'LINESTRING (7 43, 7.001 43, 7.001 43.001)' },
      { line: null },
    ]);
  });
});

describe.skipIf(lacks('ogrinfo', 'The tests with GDAL'))('GDAL', () => {
  const gdal = (here, program, ...args) => execFileSync(program, args, { cwd: here.cwd, encoding: 'utf8' });

  test('reads routes, and finds every area valid', () => {
    const here = warmFolder(FILES);
    here.exits(0, `${RUN} -o r.geojson`);
    const listing = gdal(here, 'ogrinfo', '-al', 'r.geojson');
    for (const line of [
      'Feature Count: 2',
      'start (String) = 007',
      'cost (Real) = (null)',
      'LINESTRING (7 43,7.001 43.0,7.001 43.001)',
    ])
      expect(listing).toContain(line);
    here.exits(
      0,
      `reach ${dataset('town.osm.gz')} --sources ${dataset('town.homes.csv')} --within 20,90 --margin 30 -o a.geojson`,
    );
    here.write('s.csv', 'x,y\n0,0\n');
    here.write('m.map', mapText('....', '.@..', '..@.', '...@'));
    here.exits(0, 'reach m.map --sources s.csv --within 1,9 --corners always -o cells.geojson');
    for (const layer of ['a', 'cells']) {
      const sql = `select min(ST_IsValid(geometry)) as valid from ${layer}`;
      expect(gdal(here, 'ogrinfo', `${layer}.geojson`, '-dialect', 'sqlite', '-sql', sql)).toContain(
        'valid (Integer) = 1',
      );
    }
  });

  test.each(['asc', 'tif'])('places a cost surface as .%s where the map is', (format) => {
    const here = warmFolder({
      'm.pgm': 'P2\n3 2\n255\n254 254 254\n254 0 254\n',
      'm.yaml':
        'image: m.pgm\nresolution: 0.5\norigin: [10, 20, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.19\n',
      't.csv': 'x,y\n10.25,20.25\n',
    });
    here.exits(0, `field m.yaml --targets t.csv -o f.${format}`);
    const at = (x, y) => Number(gdal(here, 'gdallocationinfo', '-valonly', '-geoloc', `f.${format}`, x, y));
    const { noDataValue } = JSON.parse(gdal(here, 'gdalinfo', '-json', `f.${format}`)).bands[0];
    expect([at(10.1, 20.1), at(11.4, 20.9), at(11.4, 20.1), at(10.7, 20.1)]).toEqual([0, 1.5, 2, Number(noDataValue)]);
  });
});

test('a path has its cells on either side of column and row 10,000', () => {
  const line = '.'.repeat(10_003);
  const here = warmFolder({
    'wide.map': mapText(line),
    'tall.map': mapText(...line),
    'wide.csv': cellQueries('0,0,10002,0'),
    'tall.csv': cellQueries('0,0,0,10002'),
  });
  const pathOn = (name) => JSON.parse(here.rows(`run ${name}.map ${name}.csv --paths`)[0].path);
  expect(pathOn('wide')).toEqual([...line].map((_, x) => [x, 0]));
  expect(pathOn('tall')).toEqual([...line].map((_, y) => [0, y]));
});

test('--round leaves a cost that is too large to have that many decimals', () => {
  const here = warmFolder({ 'e.csv': 'from,to,cost\na,b,1000000000000000.5\n', 'q.csv': 'start,goal\na,b\n' });
  for (const decimals of [1, 12])
    expect(here.rows(`run e.csv q.csv --round ${decimals}`)[0].cost).toBe('1000000000000000.5');
});

test('a route that goes nowhere is drawn alike from its path and from its line', async () => {
  const here = library({ 'm.map': mapText('....', '....'), 'q.csv': cellQueries('1,1,1,1') });
  await here.call('draw', { map: 'm.map', output: 'bare.png' });
  for (const format of ['csv', 'geojson']) {
    await here.call('run', { map: 'm.map', queries: 'q.csv', paths: true, output: `r.${format}` });
    await here.call('draw', { map: 'm.map', report: `r.${format}`, output: `${format}.png` });
  }
  expect(bytesOf(here, 'csv.png')).toEqual(bytesOf(here, 'geojson.png'));
  expect(bytesOf(here, 'csv.png')).not.toEqual(bytesOf(here, 'bare.png'));
});
