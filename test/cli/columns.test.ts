import { expect, test } from 'vitest';
import { answers, dataset, folder, mapText } from '../support/folder.js';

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
      folder({ ...roads, 'q.csv': text }).rows(['run', 'e.csv', 'q.csv', '--nodes', 'n.csv', '--columns', columns]),
    ),
  ).toEqual([3]),
);

test('--columns names the id, the reference and the cells of a grid', () => {
  const here = folder({ 'm.map': mapText('...'), 'q.csv': 'id,pick,a,b,c,d,best\n1,box,0,0,2,0,3\n' });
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
  expect(folder({ ...roads, 'q.csv': 'O,D\na,c\n' }).refusal(args)).toMatch(message),
);

test("a matrix's tables each take the named columns that they have", () => {
  const here = folder({ ...roads, 's.csv': 'id,depot,E,N\n1,west,10,50\n', 't.csv': 'shop,at\nmill,c\n' });
  const rows = here.rows(
    'matrix e.csv --nodes n.csv --sources s.csv --targets t.csv --columns id=depot,lon=E,lat=N,id=shop,node=at',
  );
  expect(rows).toEqual([
    { source: 'west', target: 'mill', status: 'ok', cost: '3', source_snap_distance: '0', target_snap_distance: '' },
  ]);
});
