// From an extract and a sheet of stops to answers that people can read.
import fs from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { dataset, mapText, rowsOf, warmFolder } from '../support/folder.js';
import { osmPbf, osmXml } from '../support/osm.js';

const road = (tags) => ({ highway: 'residential', ...tags });
/** One street of three edges with two side streets, and then a numbered road. */
const EXTRACT = {
  nodes: [1, 2, 3, 4, 5, 6, 7].map((id) => ({
    id,
    lon: 10 + [0, 0, 1, 2, 3, 4, 1, 2][id] / 100,
    lat: id > 5 ? 50.01 : 50,
  })),
  ways: [
    { id: 10, refs: [1, 2, 3, 4], tags: road({ name: "Rue d'Été <b>" }) },
    { id: 11, refs: [4, 5], tags: road({ ref: 'D 7' }) },
    { id: 12, refs: [2, 6], tags: road() },
    { id: 13, refs: [3, 7], tags: road() },
  ],
};
const STOPS = 'name,lon,lat\nwest,10,50\neast,10.04,50\n';

test.each([
  ['a.osm', osmXml],
  ['a.osm.pbf', osmPbf],
])('the worst closures in %s have the names of their streets, each street once', (name, write) => {
  const here = warmFolder({ [name]: write(EXTRACT), 's.csv': STOPS });
  const { stderr } = here.exits(0, `whatif ${name} --sources s.csv --each-edge -o out`);
  expect(stderr).toMatch(/Extra seconds\n10:1 and 2 more +Rue d'Été <b> 10,50 .*\n11:1 +D 7 10.03,50 /);
  expect(here.read('out/report.html')).not.toContain('Été <b>');
  expect(rowsOf(here.read('out/scenarios.csv'))).toHaveLength(4);
});

test("a table's column of names gives its streets theirs", () => {
  const here = warmFolder({ 'e.csv': 'from,to,cost,Street Name\na,b,1,High Street\n', 'q.csv': 'start,goal\na,b\n' });
  expect(here.exits(0, 'whatif e.csv q.csv --each-edge -o out').stderr).toMatch(/\n1 +High Street +1 +1 /);
});

test('--sources stands for a trip between each two points, or to each of --targets', () => {
  const stops = rowsOf(fs.readFileSync(dataset('town.stops.csv'), 'utf8')).slice(0, 6);
  const sheet = (some) => `id,lon,lat\n${some.map(({ id, lon, lat }) => [id, lon, lat]).join('\n')}\n`;
  const here = warmFolder({ 's.csv': sheet(stops), 't.csv': sheet(stops.slice(4)) });
  for (const [given, targets, hasLoops] of [
    [[], stops, false],
    [['--targets', 't.csv'], stops.slice(4), true],
  ]) {
    const trips = stops.flatMap((a) =>
      targets.filter((b) => hasLoops || a !== b).map((b) => `${a.id} to ${b.id},${[a.lon, a.lat, b.lon, b.lat]}`),
    );
    here.write('q.csv', `id,start_lon,start_lat,goal_lon,goal_lat\n${trips.join('\n')}\n`);
    const whatif = ['whatif', dataset('town.osm.gz'), '--each-edge', 20];
    here.exits(0, [...whatif, 'q.csv', '-o', 'listed']);
    here.exits(0, [...whatif, '--sources', 's.csv', ...given, '-o', 'paired']);
    expect(rowsOf(here.read('paired/changes.csv')).length).toBeGreaterThan(20);
    expect(here.read('paired/changes.csv')).toBe(here.read('listed/changes.csv'));
  }
});

test('whatif and draw speak of the stops, and not of the ends of trips', () => {
  const here = warmFolder({ 'a.osm': osmXml(EXTRACT), 's.csv': `${STOPS}north,10.01,50.01\nswapped,50,10\n` });
  const { stderr } = here.exits(0, 'whatif a.osm --sources s.csv --each-edge -o out');
  expect(stderr).toMatch(/10:2 and 2 more .*\(cuts off east\) +4 +4 /);
  expect(stderr).toMatch(/points +3 snapped.*\ncut off +1 .*: swapped \(50,10\)/s);
  expect(here.exits(0, 'draw a.osm --points s.csv -o a.png').stderr).toMatch(/s.csv: 1 point.* off the map/);
});

test.each([
  ['s.csv', /expected the columns.*give --sources instead/],
  ['', /Give a file of queries.*give --sources instead/],
  ['s.csv --sources s.csv', /not both/],
  ['s.csv --targets s.csv', /--targets needs --sources/],
  ['--sources s.csv --volume name', /counts as 1/],
  ['--sources one.csv', /one.csv: one point makes no trip/],
  ['--sources many.csv', /limited to 20 million trips/],
])('whatif MAP %s is refused', (args, message) => {
  const here = warmFolder({
    'a.osm': osmXml(EXTRACT),
    's.csv': STOPS,
    'one.csv': 'node\n1\n',
    'many.csv': `node\n${'1\n'.repeat(5000)}`,
  });
  expect(here.refusal(`whatif a.osm ${args} --each-edge -o out`.split(/ +/))).toMatch(message);
});

test('a summary gives the units that the map has', () => {
  const here = warmFolder({
    'a.osm': osmXml(EXTRACT),
    's.csv': `${STOPS}off,10.005,50.001\n`,
    'e.csv': 'from,to,cost\na,b,1\n',
  });
  expect(here.exits(0, 'matrix a.osm --sources s.csv').stderr).toMatch(/max [\d.]+ seconds\n.*\n.*111.2 m for off/);
  expect(here.exits(0, 'matrix a.osm --sources s.csv --cost metres').stderr).toMatch(/max 2,859 metres\n/);
  expect(here.exits(0, 'matrix e.csv').stderr).toMatch(/max 1\n/);
});

test('--points marks each point where it lies', () => {
  const here = warmFolder({ 'a.map': mapText('....', '....'), 'p.csv': 'x,y\n3,1\n' });
  here.exits(0, 'draw a.map --points p.csv -o a.png');
  const { data, width, palette } = decode(fs.readFileSync(here.at('a.png')));
  const colourAt = (x, y) => palette[data[(32 * y + 16) * width + 32 * x + 16]].slice(0, 3);
  expect([colourAt(3, 1), colourAt(2, 1)]).toEqual([
    [20, 20, 20],
    [255, 255, 255],
  ]);
  expect(here.refusal('draw a.map --points p.csv')).toMatch(/needs a picture/);
});

test('a suite gives a note on a map once, however many jobs read it', () => {
  const broken = { ...EXTRACT, ways: [...EXTRACT.ways, { id: 14, refs: [98, 99], tags: road() }] };
  const job = (name) => `  - { name: ${name}, command: matrix, map: a.osm, sources: s.csv }\n`;
  const here = warmFolder({ 'a.osm': osmXml(broken), 's.csv': STOPS, 'suite.yaml': `jobs:\n${job('a')}${job('b')}` });
  expect(here.exits(0, 'suite suite.yaml -o out').stderr.match(/broken ways/g)).toHaveLength(1);
});
