import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { createPlanner, loadMap } from '../../dist/src/index.js';
import { loadMap as readMap } from '../../dist/src/pipeline/inputs.js';
import { mapText, warmFolder } from '../support/folder.js';
import { contents, queryRows } from './support.js';

describe('grids', () => {
  test.each([
    [
      'm.map',
      mapText('.GS', '@OT'),
      {},
      [
        [1, 1, 1],
        [0, 0, 0],
      ],
    ],
    [
      'm.txt',
      'Type Octile\r\nWidth 3\r\nHeight 1\r\nMAP\r\n\r\nSWG \r\n\r\n',
      { terrain: 'S=3, W=0.5,G=wall' },
      [[3, 0.5, 0]],
    ],
    [
      'm.csv',
      'Floor 2\n0,1\n\n0,0\n',
      { cells: 'walls' },
      [
        [1, 0],
        [1, 1],
      ],
    ],
    [
      'm.csv',
      '1,5;0\n2;3\n',
      { cells: 'costs' },
      [
        [1.5, 0],
        [2, 3],
      ],
    ],
    ['m.txt', '1.0e+00\n2\n', { cells: 'costs' }, [[1], [2]]],
    [
      'm.json',
      '[[1, 2], [0, 3]]',
      { cells: 'marked' },
      [
        [1, 0],
        [1, 1],
      ],
    ],
  ])('%s %j', async (name, text, options, rows) => expect(await contents(name, text, options)).toEqual(rows));

  test.each([
    ['m.map', mapText('..', '.x'), {}, /line 6: the letter "x".*--terrain/],
    ['m.map', mapText('..', '.'), {}, /line 6: the row has 1 cells/],
    ['m.map', `${mapText('..')}..\n`, {}, /line 6.*more rows/],
    ['m.map', 'height 2\nwidth 1\nmap\n.', {}, /ends after 1 rows/],
    ['m.map', 'height 16385\nwidth 16384\nmap\n', {}, /line 3.*past the limit/],
    ['m.map', mapText('.'), { terrain: 'S=0' }, /--terrain/],
    ['m.map', mapText('.'), { cost: 'time' }, /--cost does not apply/],
    ['m.csv', '0,1\n0,2\n', { cells: 'walls' }, /line 2: cell 1,1 is 2/],
    ['m.txt', '0 0 0\n# # 0\n', { cells: 'walls' }, /line 2/],
    ['m.csv', '#REF!,1,1\n1,1,1\n', { cells: 'costs' }, /line 1/],
    ['m.csv', '0,1,2,3,4\n1,1,1,1,1\n', { cells: 'costs' }, /column numbers/],
    ['m.csv', ',0,1\n0,1,1\n1,1,1\n', { cells: 'costs' }, /line 1/],
    ['m.json', '[[0, 1], [0]]', { cells: 'walls' }, /row 1 has 1 cells/],
    ['m.json', '[[0]]', {}, /--cells/],
  ])('%s %j is refused', (name, text, options, message) =>
    expect(contents(name, text, options)).rejects.toThrow(message),
  );

  test('both dialects of scenario give the same queries, and only for their map', async () => {
    const here = warmFolder({
      'm.map': mapText('.@.', '...'),
      'new.scen': 'version 1\n3\tmaps/my maps/m.map\t3\t2\t0\t0\t2\t0\t4.00000000\n0\tm.map\t3\t2\t0\t0\t2\t1\t0\n',
      'old.scen': 'version 1.0\r\n3 m.map 3 2 0 0 2 0 4.00\r\n0 m.map 3 2 0 0 2 1 0\r\n',
      'other.scen': 'version 1\n0 m.map 2 3 0 0 1 1 1\n',
      'mixed.scen': 'version 1\n0 m.map 3 2 0 0 1 1 1\n0 n.map 3 2 0 0 1 1 1\n',
    });
    const rows = async (name, options) => queryRows(await readMap(here.at('m.map'), options), here.at(name));
    for (const name of ['new.scen', 'old.scen'])
      expect(await rows(name)).toEqual(['1,0,0,2,0,4,3', '2,0,0,2,1,unreachable,0']);
    for (const options of [{ moves: 4 }, { terrain: '@=1' }, { clearance: 1 }])
      expect((await rows('new.scen', options))[0]).toBe('1,0,0,2,0,3');
    await expect(rows('other.scen')).rejects.toThrow(/line 2.*2 x 3 cells, but the map is 3 x 2/);
    await expect(rows('mixed.scen')).rejects.toThrow(/line 3: a run has one map/);
  });
});

describe('graphs', () => {
  test.each([
    ['g.gr', 'c roads\np sp 3 4\na 1 2 5\na 1 2 3\na 2 2 0\na 2 7 16777217\n', ['1>2 3', '2>7 16777217']],
    ['g.gr', 'a 0 1 2.5', ['0>1 2.5']],
    [
      'g.json',
      '{"A": [["B", 1], [7, 2]], "B": {"A": 3}, "__proto__": [["A", 4]]}',
      ['A>7 2', 'A>B 1', 'B>A 3', '__proto__>A 4'],
    ],
  ])('%s %j', async (name, text, arcs) => expect(await contents(name, text)).toEqual(arcs));

  test.each([
    ['g.gr', 'p sp 3 2\na 1 2 5\n', /promises 2 arcs/],
    ['g.gr', 'p sp 3 1\na 1 2\n', /line 2: the cost is missing/],
    ['g.gr', 'a 1 2 3 4\n', /line 1: "4" is left over/],
    ['g.gr', 'p sp 100000001 1\n', /line 1.*past the limit/],
    ['g.gr.gz', gzipSync('a 1 2 3\n'.repeat(99)).subarray(0, 30), /bad gzip/],
    ['g.json', '{"A": [["B", 1]],\n "A": []}', /line 2: "A" is listed twice/],
    ['g.json', '{"A": ["B"]}', /edges of "A"/],
    ['g.json', '{"A": [],\n\n}', /line 3: this is not JSON/],
  ])('%s %j is refused', (name, text, message) => expect(contents(name, text)).rejects.toThrow(message));

  test("the nodes' id is the column that the edges use, and OSMnx's x and y are degrees", async () => {
    const here = warmFolder({
      'e.csv': 'u,v,cost,reverse_cost,t,reverse_t\n1,2,1,9,3,30\n2,3,2,9,4,40\n',
      'n.csv': 'id,osmid,y,x\n0,1,60,10.006\n1,2,60.004,10\n2,3,60.02,10\n',
    });
    const planner = await createPlanner(await loadMap(here.at('e.csv'), { nodes: here.at('n.csv'), sum: ['t'] }), {
      paths: true,
      snap: 'node',
    });
    expect(planner.route([10, 60.02], [10, 60])).toMatchObject({ path: ['3', '2', '1'], cost: 18, sums: { t: 70 } });
  });

  test('JSON past its limit is refused unread', async () => {
    const file = warmFolder().write('g.json', '{"A": []}'.padEnd(70_000));
    fs.truncateSync(file, 2 ** 29);
    await expect(loadMap(file, { format: 'adjacency' })).rejects.toThrow(/256 MiB/);
  });

  test('a .gr finds its .co, knows its lone nodes, and takes .p2p queries', async () => {
    const here = warmFolder({
      'g.gr': 'p sp 3 1\na 1 2 5\n',
      'g.co.gz': gzipSync('p aux sp co 2\nv 1 0 0\nv 2 -3 4\n'),
      'g.p2p': 'p aux sp p2p 1\nq 1 3\n',
      'cut.p2p': 'p aux sp p2p 2\nq 1 3\n',
    });
    const loaded = await readMap(here.at('g.gr'));
    const planner = await createPlanner(loaded.map, { snap: 'node' });
    expect([planner.route([0, 1], [-3, 3]).cost, planner.route(1, 3).status, planner.route(1, 4).status]).toEqual([
      5,
      'unreachable',
      'goal_off_map',
    ]);
    expect(await queryRows(loaded, here.at('g.p2p'))).toEqual(['1,1,3']);
    await expect(queryRows(loaded, here.at('cut.p2p'))).rejects.toThrow(/promises 2 queries/);
  });

  test.each([
    ['id,lon,lat\na,10,95\n', /n.csv, line 2.*not on Earth/],
    ['id,x,y\na,1,1\na,1,2\n', /line 3: node "a" was already given/],
    ['id,x,y\n1.0,1,1\n', /no coordinates for 2 of the edges' 2 nodes.*"1.0"/],
    ['id,x,y\na,1,\n', /line 2: y is blank/],
  ])('the nodes %j are refused', (nodes, message) =>
    expect(contents('e.csv', 'a,b,1', { nodes: 'n.csv' }, { 'n.csv': nodes })).rejects.toThrow(message),
  );
});

describe('GeoJSON', () => {
  const line = (properties, ...lons) => ({
    type: 'Feature',
    properties,
    geometry: { type: 'LineString', coordinates: lons.map((lon) => [lon, 0, 99]) },
  });
  const text = (...features) => JSON.stringify({ type: 'FeatureCollection', features });
  const [forward, backward] = ['(0 0)>(1 0) 111195.08', '(1 0)>(0 0) 111195.08'];

  test.each([
    [{}, [forward, backward]],
    [{ oneway: 'yes' }, [forward]],
    [{ ONEWAY: true }, [forward]],
    [{ oneway: 'T', fclass: 'primary' }, [backward]],
    [{ cost: -1, reverse_cost: 5 }, [backward]],
    [{ oneway: -1 }, [backward]],
    [{ junction: 'roundabout', oneway: null }, [forward]],
    [{ highway: 'motorway', oneway: 'no' }, [forward, backward]],
    [{ other_tags: '"lanes"=>"2","oneway"=>"yes"' }, [forward]],
  ])('direction from %j', async (properties, arcs) =>
    expect(await contents('r.geojson', text(line(properties, 0, 1)))).toEqual(arcs),
  );

  test('the way back can have its own cost, as pgRouting and OSMnx give it', async () => {
    const arcs = ['(0 0)>(1 0) 5', '(1 0)>(0 0) 50'];
    expect(await contents('r.geojson', text(line({ cost: 5, reverse_cost: 50 }, 0, 1)), { cost: 'cost' })).toEqual(
      arcs,
    );
    const twins = text(
      line({ u: 1, v: 2, oneway: false, t: 5 }, 0, 1),
      line({ u: 2, v: 1, oneway: false, t: 50 }, 1, 0),
    );
    expect(await contents('r.geojson', twins, { cost: 't' })).toEqual(arcs);
  });

  test('lines join inside each other, and share a property out by length', async () => {
    const file = warmFolder().write(
      'r.json',
      text(
        line({ time: 30, toll: '3' }, 0, 1, 3),
        { type: 'Feature', geometry: null },
        line({ time: 4, toll: 0 }, 1, -1),
      ),
    );
    const notes = [];
    const planner = await createPlanner(
      await loadMap(file, { cost: 'time', sum: ['toll', 'metres'], onNote: (note) => notes.push(note) }),
    );
    const route = planner.route({ lon: 3, lat: 0 }, '(-1 0)');
    expect([route.cost, route.sums.toll, route.sums.metres]).toEqual([
      expect.closeTo(24),
      expect.closeTo(2),
      expect.closeTo(444_780.32),
    ]);
    expect(notes).toEqual([expect.stringMatching(/skipped 1 feature/)]);
  });

  test.each([
    [text(line({ time: 1 }, 0, 1), line({}, 1, 2)), { cost: 'time' }, /feature 2: time is blank/],
    [text(line({ time: 1 }, 0, 1)), { cost: 'secs' }, /columns are "time"/],
    [text(line({ oneway: 'T' }, 0, 1)), {}, /oneway must be.*--undirected/],
    [text(line({}, 500_000, 500_001)), {}, /not on Earth/],
    ['{"crs": {"properties": {"name": "EPSG:3857"}}, "features": []}', {}, /no LineString/],
  ])('refusal %#', (content, options, message) =>
    expect(contents('r.geojson', content, options)).rejects.toThrow(message),
  );
});

describe('a ROS map', () => {
  const yaml = (changes = {}) =>
    Object.entries({
      image: 'm.img',
      resolution: 0.5,
      origin: '[-1, 2, 0]',
      negate: 0,
      occupied_thresh: 0.65,
      free_thresh: 0.196,
      ...changes,
    })
      .map(([key, value]) => `${key}: ${value}`)
      .join('\n');
  const greys = [254, 205, 0, 255, 254, 206];
  const pgm = Buffer.concat([Buffer.from('P5\n# a comment\n3 2\n255\n'), Buffer.from(greys)]);
  const png = (data, more) => encode({ width: 3, height: 2, data: Uint8Array.from(data), ...more });
  const free = [
    [0.5, 0, 0],
    [0.5, 0.5, 0.5],
  ];

  test.each([
    ['binary PGM', pgm, {}, free],
    ['plain PGM', `P2 3 2 1000 ${greys.map((grey) => Math.floor(grey / 0.255)).join(' ')}`, {}, free],
    ['grey PNG', png(greys, { channels: 1 }), {}, free],
    [
      'colour PNG',
      png(
        greys.flatMap((grey) => [grey, grey, grey]),
        { channels: 3 },
      ),
      {},
      free,
    ],
    [
      'indexed PNG',
      png([0, 1, 1, 0, 0, 0], {
        channels: 1,
        palette: [
          [255, 255, 255],
          [9, 9, 9],
        ],
      }),
      {},
      free,
    ],
    [
      'transparency',
      png(
        greys.flatMap((grey, i) => [grey, i === 0 ? 0 : 255]),
        { channels: 2 },
      ),
      {},
      [[0, 0, 0], free[1]],
    ],
    ['a higher threshold', pgm, { free_thresh: 0.25 }, [[0.5, 0.5, 0], free[1]]],
    [
      'negate',
      pgm,
      { negate: true },
      [
        [0, 0, 0.5],
        [0, 0, 0],
      ],
    ],
  ])('with %s', async (_, image, changes, rows) =>
    expect(await contents('m.yaml', yaml(changes), {}, { 'm.img': image })).toEqual(rows),
  );

  test('has queries, costs, paths and clearance in metres, with y up', async () => {
    const file = warmFolder({ 'm.img': pgm }).write('m.yaml', yaml());
    const planner = await createPlanner(await loadMap(file), { paths: true });
    expect(planner.route([-0.9, 2.9], [0.4, 2])).toMatchObject({
      cost: 1.5,
      path: [
        [-0.75, 2.75],
        [-0.75, 2.25],
        [-0.25, 2.25],
        [0.25, 2.25],
      ],
    });
    expect(planner.route([-1.01, 2], [0, 2]).status).toBe('start_off_map');
    expect((await loadMap(file, { clearance: 0.3 })).freeCount).toBe(1);
  });

  test.each([
    [{ mode: 'grey' }, pgm, /mode.*trinary/],
    [{ resolution: 'fine' }, pgm, /resolution must be a number/],
    [{}, pgm.subarray(0, -1), /m.img: the image is cut short/],
    [{}, 'BM', /only PGM and PNG/],
    [{}, 'P5 99999 99999 255 ', /past the limit/],
  ])('refuses %j', (changes, image, message) =>
    expect(contents('m.yaml', yaml(changes), {}, { 'm.img': image })).rejects.toThrow(message),
  );
});
