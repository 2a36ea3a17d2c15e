import { expect, test } from 'vitest';
import { answers, dataset, mapText, warmFolder } from '../support/folder.js';

const roads = {
  'e.csv': 'link_id,from,to,cost\nslow,a,b,9\nfast,a,b,2\n,b,c,1\n',
  'n.csv': 'id,lon,lat\na,10,50\nb,10.01,50\nc,10.02,50\n',
};

test.each([
  ['O,D\na,c', 'start=O,goal=D'],
  ['Trips in March\nHome, town;Work place\na;c', 'Start=home, town,GOAL=work_place'],
  ['start,goal,first\nc,c,a', 'start=first'],
  ['goal,start\na,c', 'start=goal,goal=start'],
  ['a,b\na,c', 'start=a,goal=b'],
  ['start,N,E,goal\nc,50,10,c', 'start_lon=E,start-lat=N'],
])('%j with --columns %s', (text, columns) =>
  expect(
    answers(
      warmFolder({ ...roads, 'q.csv': text }).rows(['run', 'e.csv', 'q.csv', '--nodes', 'n.csv', '--columns', columns]),
    ),
  ).toEqual([3]),
);

test('--columns names the id, the reference and the cells of a grid', () => {
  const here = warmFolder({ 'm.map': mapText('...'), 'q.csv': 'id,pick,a,b,c,d,best\n1,box,0,0,2,0,3\n' });
  const { stderr } = here.exits(
    1,
    'run m.map q.csv --columns id=pick,start_x=a,start_y=b,goal_x=c,goal_y=d,reference=best',
  );
  expect(stderr).toMatch(/query box \(0,0,2,0\) costs 2, but its reference is 3/);
});

test.each([
  ['run e.csv q.csv', /found "O", "D".*--columns/],
  ['run e.csv q.csv --columns start=O,goal=X', /found "O", "D", but expected "O", "X"/],
  ['run e.csv q.csv --columns start=O,goal=O', /would both be "O"/],
  ['run e.csv q.csv --columns origin=O', /The roles are id, start/],
  ['run e.csv q.csv --columns node=O', /queries has no node/],
  ['matrix e.csv --sources q.csv --columns node=O,id=name', /no table of points has "name"/],
  [`run ${dataset('maze.map.scen')} --columns id=a`, /only to a table of queries/],
])('%s names its fault', (args, message) =>
  expect(warmFolder({ ...roads, 'q.csv': 'O,D\na,c\n' }).refusal(args)).toMatch(message),
);

test("a matrix's tables each take the named columns that they have", () => {
  const here = warmFolder({ ...roads, 's.csv': 'id,depot,E,N\n1,west,10,50\n', 't.csv': 'shop,at\nmill,c\n' });
  const rows = here.rows(
    'matrix e.csv --nodes n.csv --sources s.csv --targets t.csv --columns id=depot,lon=E,lat=N,id=shop,node=at',
  );
  expect(rows).toEqual([
    { source: 'west', target: 'mill', status: 'ok', cost: '3', source_snap_distance: '0', target_snap_distance: '' },
  ]);
});

test('--keep copies columns as text, under other names where the report has theirs', () => {
  const here = warmFolder({ ...roads, 'q.csv': 'start,goal,Trips,Cost,note,start_x\na,c,007,1.50,"=1,2",5\n' });
  const args = 'run e.csv q.csv --keep trips --keep cost --keep note --keep start_x --keep Trips';
  expect(here.exits(0, args).stdout).toBe(
    `id,start,goal,status,cost,expanded,generated,reopened,Trips,query_Cost,note,start_x\n1,a,c,ok,3,2,3,0,007,1.50,"'=1,2",5\n`,
  );
  here.shell(`pathmill ${args} -o kept.csv; pathmill run e.csv q.csv -o plain.csv`);
  here.exits(0, 'diff plain.csv kept.csv');
  expect(here.refusal('run e.csv q.csv --keep volume')).toMatch(/line 1: --keep "volume" is not a column/);
});

test('a matrix keeps the columns of each side that has them', () => {
  const here = warmFolder({ ...roads, 's.csv': 'node,people\na,40\n', 't.csv': 'node,jobs,people\nc,7,0\n' });
  expect(here.exits(0, 'matrix e.csv --sources s.csv --targets t.csv --keep people --keep jobs').stdout).toBe(
    'source,target,status,cost,source_people,target_people,target_jobs\na,c,ok,3,40,0,7\n',
  );
});

test('--edges tells parallel edges apart, numbers those without an id, and lists a line once', () => {
  const line = (properties, ...lons) => ({
    type: 'Feature',
    properties,
    geometry: { type: 'LineString', coordinates: lons.map((lon) => [lon, 0]) },
  });
  const here = warmFolder({
    ...roads,
    'q.csv': 'a,c\nc,a\na,a',
    'g.gr': 'a 1 2 5\na 1 2 4\na 2 3 1\n',
    'g.csv': '1,3',
    'r.geojson': JSON.stringify({
      features: [line({ link_id: 'main' }, 0, 0.001, 0.002), null, line({}, 0.004, 0.003, 0.002)],
    }),
    'p.csv': 'start_lon,start_lat,goal_lon,goal_lat\n0.0005,0,0.0035,0\n0.0005,0,0.0001,0\n',
    's.json': JSON.stringify({
      defaults: { edges: true },
      jobs: [{ map: 'e.csv', queries: 'q.csv' }, { map: dataset('maze.map.scen') }],
    }),
  });
  const edges = (args) => here.rows(`${args} --edges`).map((row) => row.edges && JSON.parse(row.edges));
  for (const algorithm of ['astar', 'hub', 'auto'])
    expect(edges(`run e.csv q.csv --algorithm ${algorithm}`)).toEqual([['fast', '3'], '', []]);
  expect(edges('run g.gr g.csv')).toEqual([['2', '3']]);
  expect(edges('run r.geojson p.csv')).toEqual([['main', '3'], ['main']]);
  expect(edges('matrix e.csv')[2]).toEqual(['fast', '3']);
  expect(here.refusal(['run', dataset('maze.map.scen'), '--edges'])).toMatch(/a grid has no edges/);
  here.exits(0, 'suite s.json -o out');
  expect(here.read('out/q.csv')).toContain('fast');
});

test('a repeated --columns adds to the first', () => {
  const here = warmFolder({ 'e.csv': 'from,to,cost\na,b,7\n', 'q.csv': 'start,goal,O,D\nb,a,a,b\n' });
  expect(here.rows('run e.csv q.csv --columns start=O --columns goal=D')[0].cost).toBe('7');
});

test.each([
  [0, ['3', '0', '-2'], '12'],
  [1, ['2.7', '0.2', '-1.6'], '12.3'],
  [3, ['2.65', '0.15', '-1.55'], '12.346'],
])('--round %i shortens the costs and sums of every kind of report', (decimals, costs, toll) => {
  const here = warmFolder({
    'e.csv': 'from,to,cost,toll\na,b,2.5,12.3456\nb,c,0.15,0\nd,c,-1.55,0\n',
    'q.csv': 'start,goal\na,c\nb,c\nd,c\n',
    's.csv': 'node\na\nb\nd\n',
    't.csv': 'id,node\nc,c\n',
  });
  const rules = `--allow-negative --sum toll --round ${decimals}`;
  for (const command of [
    'run e.csv q.csv',
    'matrix e.csv --sources s.csv --targets t.csv',
    'field e.csv --targets t.csv',
  ]) {
    const rows = here.rows(`${command} ${rules}`).filter(({ node }) => node !== 'c');
    expect([rows.map(({ cost }) => cost), rows[0].toll]).toEqual([costs, toll]);
  }
  const wide = here.exits(0, `matrix e.csv --sources s.csv --targets t.csv --wide --output-format json ${rules}`);
  expect(JSON.parse(wide.stdout)).toMatchObject({ cost: costs.map((cost) => [+cost]), toll: [[+toll], [0], [0]] });
});
