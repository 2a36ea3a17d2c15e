import fs from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { answers, rowsOf, warmFolder } from '../support/folder.js';

// A street from 0 to 400 along y = 0, a stub beside it, and a one-way dead end that leaves it.
const town = {
  'e.csv': 'from,to,cost,directed\na,b,100,0\nb,c,100,0\nc,d,200,0\ns,t,20,0\nc,end,50,1\n',
  'n.csv': 'id,x,y\na,0,0\nb,100,0\nc,200,0\nd,400,0\ns,100,10\nt,120,10\nend,200,50\n',
  'p.csv': 'id,x,y\nwest,10,3\nmid,150,-2\neast,390,0\nnorth,300,1\nstub,110,9\ntrap,200,45\nsea,9000,0\n',
};
const MAP = 'e.csv --nodes n.csv';

test('a row has the nearer nodes, the nodes passed and the distances to the spots used', () => {
  const here = warmFolder({
    ...town,
    'q.csv': 'id,sx,sy,gx,gy\nalong,10,3,40,0\nmoved,110,9,390,0\nstays,105,9,115,9\nlost,0,0,9000,0\n',
  });
  const { stdout, stderr } = here.exits(0, `run ${MAP} q.csv --paths --summary s.json`);
  expect(
    rowsOf(stdout).map((row) => [row.start, row.goal, row.cost, row.start_snap_distance, row.path].join(' ')),
  ).toEqual(['a a 30 3 []', 'b d 280 9 ["c"]', 's t 10 1 []', 'a   0 ']);
  expect(stderr).toMatch(
    /7 snapped, 1 of them moved.*1 off the map\n.*9 for the start of query moved \(110,9\).*\ncut off +1 off the map, blocked, or with no route.*: the goal of query lost/,
  );
  expect(JSON.parse(here.read('s.json')).snaps).toMatchObject({
    points: 8,
    moved: 1,
    farthest: { 0: { distance: 9 }, 1: { distance: 3 } },
  });
});

test('a matrix moves its points off fragments, and names those that stay cut off', () => {
  const here = warmFolder(town);
  const summary = (options) =>
    here.exits(0, `matrix ${MAP} --sources p.csv --wide --summary s.json ${options}`.trim()) &&
    JSON.parse(here.read('s.json'));
  const named = ({ cutOff }) => cutOff.points.map(({ name }) => name);
  expect(named(summary(''))).toEqual(['trap', 'sea']);
  expect(summary('--move-limit 50')).toMatchObject({
    statuses: { ok: 36, unreachable: 0 },
    snaps: { points: 7, moved: 2, offMap: 1, farthest: { 0: { name: 'trap', distance: 45 } } },
  });

  expect(named(summary('--snap edge'))).toEqual(['stub', 'trap', 'sea']);
  expect(named(summary('--snap-limit 20 --move-limit 20'))).toEqual(['trap', 'sea']);
  expect(here.exits(0, `matrix ${MAP} --sources p.csv --wide --snap edge`).stderr).toMatch(
    /cut off +3 .*: stub \(110,9\), trap/,
  );
});

test('a part with a thousand vertices is no fragment, however many of them are nodes', () => {
  const shore = (y, count) => `"LINESTRING (${Array.from({ length: count }, (_, x) => `${x} ${y}`)})"`;
  const across = (count) => {
    const here = warmFolder({
      'e.csv': `from,to,cost,directed,wkt\na,b,1499,0,${shore(0, 1500)}\nc,d,1,0,${shore(5, count)}\n`,
      'q.csv': 'sx,sy,gx,gy\n10,0,20,5\n',
    });
    return answers(here.rows('run e.csv q.csv'));
  };
  expect([across(999), across(1000)]).toEqual([[10], ['unreachable']]);
});

test('one network gives the same costs as a table and as lines', () => {
  const lines = [
    [
      [0, 0],
      [0.002, 0.001],
      [0.004, 0],
    ],
    [
      [0.004, 0],
      [0.004, 0.003],
      [0, 0.003],
      [0, 0],
    ],
  ];
  const features = lines.map((coordinates, i) => ({
    type: 'Feature',
    properties: { cost: 100 + i, oneway: i === 1 },
    geometry: { type: 'LineString', coordinates },
  }));
  const wkt = (line) => `"LINESTRING (${line.map((point) => point.join(' '))})"`;
  const here = warmFolder({
    'r.geojson': JSON.stringify({ features }),
    'e.csv': `from,to,cost,directed,geometry\na,b,100,0,${wkt(lines[0])}\nb,a,101,1,${wkt(lines[1])}\n`,
    'p.csv': 'lon,lat\n0.001,0.0006\n0.003,0.0004\n0.0041,0.002\n0.001,0.0031\n',
  });
  const [table, network] = ['e.csv', 'r.geojson'].map((map) =>
    answers(here.rows(`matrix ${map} --cost cost --sources p.csv`)),
  );
  expect(table).toEqual(network.map((cost) => expect.closeTo(cost, 6)));
});

test('lines that cannot be read, or lie elsewhere, stop points but not ids', () => {
  const here = warmFolder({
    'bad.csv': 'from,to,cost,geometry\na,b,100,curved\n',
    'far.csv': 'from,to,cost,geometry\na,b,100,"LINESTRING (500000 0, 500100 0)"\n',
    'n.csv': 'id,x,y\na,0,0\nb,100,0\n',
    'ids.csv': 'a,b',
    'q.csv': 'sx,sy,gx,gy\n10,0,40,0\n',
  });
  for (const [map, cause] of [
    ['bad.csv', /line 2: "curved" is not a line.*--geometry none/],
    ['far.csv', /far from their nodes/],
  ]) {
    expect(answers(here.rows(`run ${map} ids.csv --nodes n.csv`))).toEqual([100]);
    expect(here.refusal(`run ${map} q.csv --nodes n.csv`)).toMatch(cause);
    expect(answers(here.rows(`run ${map} q.csv --nodes n.csv --geometry none`))).toEqual([30]);
  }
});

test('swapped axes are noticed', () => {
  const here = warmFolder({ ...town, 'q.csv': 'sx,sy,gx,gy\n0,300,0,390\n', 'p.csv': 'x,y\n0,300\n' });
  for (const args of [`run ${MAP} q.csv`, `matrix ${MAP} --sources p.csv`])
    expect(here.exits(0, args).stderr).toMatch(/axes swapped/);
});

test("a picture's route follows the line from spot to spot", () => {
  const here = warmFolder({ 'e.csv': 'from,to,cost,geometry\na,b,300,"LINESTRING (0 0, 0 100, 100 100, 100 0)"\n' });
  expect(here.exits(0, 'draw e.csv --start 1,50 --goal 50,99 -o r.png').stderr).toMatch(/ok, cost 100/);
  const { data, width } = decode(fs.readFileSync(here.at('r.png')));
  const layerAt = (x, y) => data[Math.floor(24 + (100 - y) * 11.52) * width + Math.floor(24 + x * 11.52)];
  // Colours are numbered in the order that they are drawn.
  const [ROAD, ROUTE, GOAL, START] = [1, 2, 3, 4];
  expect([
    layerAt(0, 25),
    layerAt(0, 50),
    layerAt(0, 75),
    layerAt(25, 100),
    layerAt(50, 100),
    layerAt(75, 100),
  ]).toEqual([ROAD, START, ROUTE, ROUTE, GOAL, ROAD]);
});

test.each([
  ['a vertex more', '100 0, 30 0, 0 0'],
  ['a rounded vertex', '100 0, 50 0.04, 0 0'],
])('two rows are one street if the way back has %s', (_, back) => {
  const edges = `from,to,cost,wkt\na,b,100,"LINESTRING (0 0, 50 0, 100 0)"\nb,a,100,"LINESTRING (${back})"\n`;
  const here = warmFolder({ 'e.csv': edges, 'q.csv': 'sx,sy,gx,gy\n40,-1,60,-1\n60,-1,40,-1\n' });
  expect(answers(here.rows('run e.csv q.csv')).map(Math.round)).toEqual([20, 20]);
});

test.each([
  'MULTILINESTRING ((0 0, 10 0), (20 0, 30 0), (10 0, 20 0))',
  'MULTILINESTRING ((10 0, 20 0), (30 0, 20 0), (0 0, 10 0))',
  'LINESTRING(0 0 5 1,30 0 5 2)',
])('%s is one straight line', (line) => {
  const here = warmFolder({ 'e.csv': `from,to,cost,wkt\na,b,30,"${line}"\n`, 'q.csv': 'sx,sy,gx,gy\n5,1,25,1\n' });
  expect(answers(here.rows('run e.csv q.csv'))).toEqual([20]);
});

test('a node that no line places is noted', () => {
  const here = warmFolder({ 'e.csv': 'from,to,cost,wkt\na,b,1,\nb,c,1,"LINESTRING (0 0, 9 0)"\n' });
  expect(here.exits(0, 'inspect e.csv').stderr).toMatch(/no coordinates for 1 of the edges' 3 nodes, such as "a"/);
});

test('a matrix blames the one target on an island, and not its sources', () => {
  const here = warmFolder({ ...town, 's.csv': 'node\na\n', 't.csv': 'node\ns\n' });
  expect(here.exits(0, `matrix ${MAP} --sources s.csv --targets t.csv`).stderr).toMatch(/cut off +1 .*: s \(s\)\n/);
});

test('a route that is gone counts as lost, though its point now snaps elsewhere', () => {
  const header = 'id,start,goal,status,cost,start_snap_distance,goal_snap_distance\n';
  const here = warmFolder({ 'old.csv': `${header}1,a,b,ok,5,9,0\n`, 'new.csv': `${header}1,s,b,unreachable,,1,0\n` });
  here.exits(1, 'diff old.csv new.csv -o changes.csv');
  expect(here.read('changes.csv')).toMatch(/lost/);
});
