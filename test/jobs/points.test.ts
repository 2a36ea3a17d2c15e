import { expect, test } from 'vitest';
import { cellQueries, geoJson, library, mapText, near, trips } from '../support/folder.js';

const street = geoJson([
  [
    [
      [0, 0],
      [0.002, 0],
    ],
  ],
]);

test.each(['', 'NA', 'null', 'NaN', '\\N'])('a place that is %j is missing, and the run goes on', async (blank) => {
  const here = library({
    'm.geojson': street,
    'e.csv': 'from,to,cost\na,b,1\n',
    'm.map': mapText('..'),
    'points.csv': trips(`0,0,${blank},${blank}`, `0,${blank},0,0`, '0,0,0,0'),
    'ids.csv': `start,goal\na,${blank}\n${blank},b\na,a\n`,
    'cells.csv': cellQueries(`0,0,${blank},0`, `${blank},0,0,0`, '0,0,0,0'),
  });
  for (const [map, queries] of [
    ['m.geojson', 'points.csv'],
    ['e.csv', 'ids.csv'],
    ['m.map', 'cells.csv'],
  ])
    expect(await here.answers('run', { map, queries, algorithm: 'auto', verify: 3 })).toEqual([
      'goal_missing',
      'start_missing',
      0,
    ]);
});

test('every command takes a table of points with a blank one', async () => {
  const here = library({ 'm.geojson': street, 'p.csv': 'id,lon,lat\nb,,\na,0.001,0\n' });
  const [map, sources] = ['m.geojson', 'p.csv'];
  for (const algorithm of ['auto', 'ch', 'hub'])
    expect(await here.answers('matrix', { map, sources, algorithm })).toEqual([
      'start_missing',
      'start_missing',
      'goal_missing',
      0,
    ]);
  expect(await here.answers('matrix', { map, sources, nearest: 1 })).toEqual(['start_missing', 0]);
  expect((await here.rows('reach', { map, sources, within: [1] })).map(({ status }) => status)).toEqual([
    'start_missing',
    'ok',
  ]);
  expect(await here.answers('field', { map, targets: sources })).toEqual(near([111.2, 111.2]));
  const { statuses } = await here.call('whatif', { map, sources, eachEdge: true, output: here.at('out') });
  expect(statuses).toMatchObject({ start_missing: 1, goal_missing: 1 });
  expect(here.notes).toContainEqual(expect.stringMatching(/1 point\(s\) have no place, the first on line 2/));
});
