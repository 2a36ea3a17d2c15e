import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { answers, rowsOf, warmFolder } from '../support/folder.js';
import { framed, message, osmPbf, osmXml, pbfBlock, pbfHeader, restriction, sketch } from '../support/osm.js';
import { randomExtract } from '../support/osm-town.js';

const MILLI = (6_371_008.8 * Math.PI) / 180_000;
const millis = (rows) => answers(rows).map((cost) => (typeof cost === 'number' ? Math.round(cost / MILLI) : cost));
const town = randomExtract(3, { side: 5 });
const STREET = sketch(
  [
    [0, 0],
    [1, 0],
    [2, 0],
    [3, 0],
  ],
  [[[1, 2, 3, 4]]],
);

test('every form of an extract gives the same bytes, in any order', () => {
  const backward = Object.fromEntries(['nodes', 'ways', 'relations'].map((kind) => [kind, town[kind].toReversed()]));
  const files = {
    'a.osm': osmXml(town),
    'b.osm.gz': gzipSync(osmXml(backward)),
    'c.xml': osmXml(town).replaceAll('"', "'"),
    'd.osm.pbf': osmPbf(town),
    'e.PBF': osmPbf(town, true),
    'f.osm.pbf': Buffer.concat([
      pbfHeader(),
      pbfBlock({ ...backward, nodes: [] }),
      pbfBlock({ nodes: backward.nodes }),
      osmPbf(town),
    ]),
  };
  const here = warmFolder(files);
  const reports = Object.keys(files).map(
    (name) => here.exits(0, `matrix ${name} --paths --edges --sum metres --algorithm ch`).stdout,
  );
  expect(rowsOf(reports[0]).filter(({ status }) => status === 'ok').length).toBeGreaterThan(500);
  expect(new Set(reports).size).toBe(1);
});

test('a large file is decoded on threads, with the same result', () => {
  const random = seededRandom(1);
  const buildings = (block) =>
    pbfBlock({
      nodes: Array.from({ length: 8000 }, (_, i) => ({
        id: 1000 + 8000 * block + i,
        lon: random(1e9) / 1e7,
        lat: random(8e8) / 1e7,
      })),
    });
  const blocks = [osmPbf(town), ...Array.from({ length: 70 }, (_, block) => buildings(block))];
  const here = warmFolder({ 'm.osm.pbf': Buffer.concat(blocks), 'small.osm.pbf': osmPbf(town) });
  expect(fs.statSync(here.at('m.osm.pbf')).size).toBeGreaterThan(2 ** 22);
  expect(here.exits(0, 'matrix m.osm.pbf --workers 3').stdout).toBe(
    here.exits(0, 'matrix small.osm.pbf --workers 1').stdout,
  );
  blocks[40].fill(7, 500, 600);
  here.write('m.osm.pbf', Buffer.concat(blocks));
  expect(here.refusal('inspect m.osm.pbf --workers 3')).toMatch(/m.osm.pbf: the block at byte \d+ is damaged/);
});

test("ids are OSM's, and an edge is a stretch of a way", () => {
  const extract = sketch(
    [
      [0, 0],
      [1, 0],
      [2, 0],
      [3, 0],
      [4, 0],
      [2, 1],
    ],
    [[[1, 2, 3, 4, 5]], [[3, 6]]],
  );
  const renamed = (id) => [-id, 2 ** 40 + id][id % 2];
  for (const node of extract.nodes) node.id = renamed(node.id);
  for (const way of extract.ways) Object.assign(way, { id: -way.id, refs: way.refs.map(renamed) });
  const here = warmFolder({
    'm.pbf': osmPbf(extract),
    'q.csv': 'start_lon,start_lat,goal_lon,goal_lat\n0.0005,0,0.003,0\n',
    'ids.csv': 'start,goal\n-4,-2\n',
  });
  const ids = (...numbers) => JSON.stringify(numbers.map((id) => String(renamed(id))));
  expect(here.rows('run m.pbf q.csv --paths --edges')[0]).toMatchObject({
    start: String(renamed(1)),
    goal: '-4',
    path: ids(2, 3, 4),
    edges: '["-1:1","-1:2"]',
  });
  expect(here.rows('run m.pbf ids.csv --paths')[0].path).toBe(ids(4, 3, 2));
});

test('no road is invented across a missing node, and what is broken is counted', () => {
  const extract = sketch(
    [
      [0, 0],
      [1, 0],
      [2, 0],
      [3, 0],
      [3, 1],
    ],
    [
      [[1, 2, 2, 99, 3, 4]],
      [[98, 4, 97]],
      [[5, 4], { oneway: 'yes' }],
      [[1, 5], { highway: 'steps' }],
      [[2, 3], { access: 'no' }],
    ],
    [
      restriction(7, { restriction: 'only_left_turn' }, 1, 4, 3),
      restriction(8, { restriction: 'no_left_turn' }, 1, 4, 55),
      restriction(9, { restriction: 'no_left_turn' }, 1, 1, 3),
      restriction(10, { restriction: 'no_wheelies' }, 1, 4, 3),
      restriction(11, { restriction: 'no_u_turn' }, 1, 4, 1),
    ],
  );
  const here = warmFolder({ 'm.osm': osmXml(extract), 'q.csv': 'start,goal\n1,2\n2,3\n5,3\n99,1\n' });
  const { stdout, stderr } = here.exits(0, 'run m.osm q.csv --cost metres');
  expect(millis(rowsOf(stdout))).toEqual([1, 'unreachable', 2, 'start_off_map']);
  expect(stderr).toMatch(
    /broken ways: 1 cut at a missing node \(way 1\); 1 without two nodes in the extract \(way 2\)/,
  );
  expect(stderr).toMatch(
    /closed step \(relation 7\).*end to end \(relation 9\).*outside the extract \(relation 8\).*members \(relation 10\)/,
  );
  const shown = here.exits(0, 'inspect m.osm').stdout;
  expect(shown).toMatch(
    /ways kept +2,.*\nways dropped +1 closed to it by an access tag; 1 of a kind.*\nrestrictions applied +1\n/,
  );
});

test('what editors and Overpass add to XML is understood', () => {
  const here = warmFolder({
    'm.osm': `<osm><way id="1"><nd ref="1" lat="0" lon="0"/><nd ref="2" lat="0" lon="0.001"/><tag k="highway" v="road"/></way>
      <way id="2" action="delete"><nd ref="2"/><nd ref="3"/><tag k="highway" v="road"/></way><node id="3" lat="0" lon="0.002"/></osm>`,
    'q.csv': 'start,goal\n1,2\n1,3\n',
  });
  expect(millis(here.rows('run m.osm q.csv --cost metres'))).toEqual([1, 'goal_off_map']);
});

const blob = (write) => Buffer.concat([pbfHeader(), framed('OSMData', message(write))]);
test.each([
  ['m.osm', osmXml(STREET).slice(0, -30), /bad XML/],
  [
    'm.osm',
    osmXml(STREET).replace('</osm>', '<remark>runtime error: Query timed out</remark></osm>'),
    /cut this extract short/,
  ],
  ['m.osm', '<osmChange></osmChange>', /starts with <osm>/],
  ['m.osm', osmXml(STREET).replace('ref="2"', 'ref="two"'), /line 7: "two" cannot be an id/],
  [
    'm.osm',
    osmXml({ ...STREET, nodes: [] }),
    /no way here is for the profile car: 1 without two nodes.*needs its nodes/,
  ],
  ['m.pbf', osmPbf(STREET).subarray(0, -5), /cut short/],
  ['m.pbf', 'from,to,cost\na,b,1\n', /not an OpenStreetMap PBF/],
  ['m.pbf', pbfHeader(['HistoricalInformation']), /history/],
  ['m.pbf', Buffer.concat([pbfHeader(), framed('OSMData', Buffer.alloc(0), 2 ** 30)]), /claims 1073741824 bytes/],
  ['m.pbf', Buffer.concat([pbfHeader(), Buffer.from([127, 255, 255, 255])]), /claims 2147483647 bytes/],
  ['m.pbf', blob((pbf) => pbf.writeVarintField(2, 2 ** 31)), /claims 2147483648 bytes/],
  ['m.pbf', blob((pbf) => pbf.writeBytesField(6, Buffer.alloc(9))), /LZ4/],
  ['m.bin', osmPbf(STREET), /ends in .pbf/],
])('%s that is bad in way %# is refused', (name, content, cause) => {
  expect(warmFolder({ [name]: content }).refusal(`inspect ${name}`)).toMatch(cause);
});

describe('a profile', () => {
  test.each(['car', 'bike', 'foot', 'any'])('%s reads back as it is printed', (name) => {
    const here = warmFolder({ 'm.osm': osmXml(town) });
    here.exits(0, `profile ${name} -o mine.yaml`);
    expect(here.exits(0, 'profile mine.yaml').stdout).toBe(here.read('mine.yaml'));
    expect(here.rows('matrix m.osm --profile mine.yaml')).toEqual(here.rows(`matrix m.osm --profile ${name}`));
  });

  test('in a file changes speeds, and is found beside a suite', () => {
    const here = warmFolder({
      'in/m.osm': osmXml(STREET),
      'in/slow.yaml': 'Extends: Car\nspeeds: { residential: 3.6 }\ntop-speed: 90',
      'in/q.csv': 'start,goal\n1,4\n',
      'in/suite.yaml': 'jobs: [{ name: slow, map: m.osm, queries: q.csv, profile: slow.yaml }]',
    });
    here.exits(0, 'suite in/suite.yaml -o out');
    expect(millis(rowsOf(here.read('out/slow.csv')))).toEqual([3]);
  });

  test.each([
    ['height: 4', /which profile it extends/],
    ['extends: boat', /extends must be one of/],
    ['extends: car\nhieght: 4', /"hieght"/],
    ['extends: car\nheight: 4 m', /height must be a number/],
    ['extends: car\nspeeds: { primary: -1 }', /speeds: primary/],
    ['extends: car\nspeeds: { residental: 5 }', /"residental"/],
    ['extends: car\nimplied: { track: closed }', /must be a tag/],
    ['extends: car\nbarriers: { gate: ajar }', /"ajar"/],
  ])('%j is refused', (text, cause) => {
    const stderr = warmFolder({ 'm.osm': osmXml(STREET), 'p.yaml': text }).refusal('inspect m.osm --profile p.yaml');
    expect([stderr, stderr]).toEqual([expect.stringContaining('p.yaml'), expect.stringMatching(cause)]);
  });
});

test('an index keeps the network until the extract, the profile or the cost changes', () => {
  const here = warmFolder({
    'm.osm': osmXml({ ...STREET, ways: [...STREET.ways, { id: 9, refs: [8, 9], tags: { highway: 'road' } }] }),
    'p.yaml': 'extends: car',
    'q.csv': 'start,goal\n1,3\n',
  });
  const run = (options = '') => {
    const { stdout } = here.exits(
      0,
      `run m.osm q.csv --profile p.yaml --algorithm ch --paths --index m.index --summary s.json${options}`,
    );
    const { index, notes } = JSON.parse(here.read('s.json'));
    return { stdout, notes, isImported: index.built.includes('network') };
  };
  const first = run();
  expect(first).toMatchObject({ isImported: true, notes: [expect.stringMatching(/broken ways/)] });
  expect(run()).toEqual({ ...first, isImported: false });
  here.write('p.yaml', 'extends: foot');
  expect(run().stdout).not.toBe(first.stdout);
  expect(millis(rowsOf(run(' --cost metres').stdout))).toEqual([2]);
  here.write('m.osm', here.read('m.osm').replace('lon="0.002"', 'lon="0.003"'));
  expect(millis(rowsOf(run(' --cost metres').stdout))).toEqual([3]);
});

describe('--profile on records', () => {
  const lines = (wrap) => {
    const features = town.ways.map(({ refs, tags }) => ({
      type: 'Feature',
      properties: wrap(tags),
      geometry: { type: 'LineString', coordinates: refs.map((id) => [town.nodes[id - 1].lon, town.nodes[id - 1].lat]) },
    }));
    return JSON.stringify({ type: 'FeatureCollection', features });
  };

  test.each(['car', 'foot'])("gives lines an extract's times by %s", (profile) => {
    const here = warmFolder({
      'm.osm': osmXml({ nodes: town.nodes.map((node) => ({ ...node, tags: undefined })), ways: town.ways }),
      'flat.geojson': lines((tags) => tags),
      'packed.geojson': lines((tags) => ({ tags })),
      'geofabrik.geojson': lines(({ highway, oneway }) => ({
        fclass: highway,
        maxspeed: 0,
        oneway: { yes: 'F', no: 'B' }[oneway] ?? 'T',
      })),
      'p.csv': ['lon,lat', ...town.nodes.map(({ lon, lat }) => [lon + 1e-5, lat + 2e-5])].join('\n'),
    });
    const times = (map) => answers(here.rows(`matrix ${map} --sources p.csv --snap edge --profile ${profile}`));
    const wanted = times('m.osm').map((cost) => (typeof cost === 'number' ? expect.closeTo(cost, 3) : cost));
    for (const name of ['flat', 'packed', 'geofabrik']) expect(times(`${name}.geojson`)).toEqual(wanted);
  });

  test("reads OSMnx's rows, with their lists", () => {
    const here = warmFolder({
      'e.csv': `u,v,oneway,highway,length\n1,2,True,residential,250\n2,3,False,"['residential', 'steps']",50\n3,2,False,"['residential', 'steps']",50\n`,
      'q.csv': 'start,goal\n1,2\n2,1\n2,3\n',
    });
    expect(answers(here.rows('run e.csv q.csv --profile car'))).toEqual([36, 'unreachable', 'goal_off_map']);
    expect(answers(here.rows('run e.csv q.csv --profile foot'))).toEqual([180, 180, 60]);
    expect(answers(here.rows('run e.csv q.csv --profile foot --cost metres'))).toEqual([250, 250, 50]);
  });

  test('reads the names that a shapefile has cut', () => {
    const here = warmFolder({
      'e.csv': 'u,v,highway,oneway,motor_vehi,oneway_bic,length\n1,2,road,yes,no,no,9\n1,3,road,no,,,9\n',
      'q.csv': 'start,goal\n1,2\n2,1\n',
    });
    const costs = (profile) => answers(here.rows(`run e.csv q.csv --cost metres --profile ${profile}`));
    expect([costs('car'), costs('bike')]).toEqual([
      ['goal_off_map', 'start_off_map'],
      [9, 9],
    ]);
  });

  test("reads GMNS's allowed_uses, and refuses a table with no word on access", () => {
    const here = warmFolder({
      'e.csv': 'from_node_id,to_node_id,length,allowed_uses\na,b,1,WALK;BIKE\na,b,2,"auto, bike"\na,b,3,\nb,c,1,all\n',
      'plain.csv': 'from,to,cost\na,c,1\n',
      'q.csv': 'start,goal\na,c\n',
    });
    expect(
      ['car', 'foot', 'any'].flatMap((profile) => answers(here.rows(`run e.csv q.csv --profile ${profile}`))),
    ).toEqual([3, 2, 2]);
    expect(here.refusal('run plain.csv q.csv --profile car')).toMatch(/--profile needs/);
  });
});
