import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellQueries, geoJson, library, mapText, near, trips } from '../support/folder.js';
import { osmXml, sketch } from '../support/osm.js';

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

const MILLI = 111.195;
const extract = (nodes, ways) => osmXml(sketch(nodes, ways));

test('a point moves off a fragment only within --move-limit, and is otherwise named', async () => {
  const here = library({
    'm.osm': extract(
      [
        [0, 0],
        [10, 0],
        [30, 0],
        [10, 1],
        [10, 4],
      ],
      [[[1, 2, 3]], [[2, 4], { maxheight: '1.5' }], [[4, 5]]],
    ),
    'q.csv': trips('0,0,0.01,0.004'),
    'p.csv': 'id,lon,lat\na,0,0\nb,0.03,0\nshop,0.01,0.004\n',
  });
  const job = { map: 'm.osm', queries: 'q.csv', cost: 'metres' };
  expect(await here.answers('run', job)).toEqual(['unreachable']);
  expect(await here.answers('run', { ...job, moveLimit: 450 })).toEqual(near([10 * MILLI]));
  const summaries = [
    await here.call('run', job),
    await here.call('matrix', { map: 'm.osm', sources: 'p.csv' }),
    await here.call('whatif', { ...job, eachEdge: true, output: here.at('out') }),
  ];
  expect(summaries.map(({ cutOff }) => cutOff.points.map(({ place }) => place))).toEqual(Array(3).fill(['0.01,0.004']));
});

test('every method adds the walk to the street to the cost that a naive sum gives', async () => {
  const place = fc.tuple(fc.integer({ min: -2, max: 22 }), fc.integer({ min: -2, max: 2 }));
  const walks = fc.asyncProperty(fc.array(place, { minLength: 8, maxLength: 30 }), async (places) => {
    const here = library({
      'm.osm': extract(
        [
          [0, 0],
          [1, 0],
          [2, 0],
        ],
        [[[1, 2]], [[2, 3]]],
      ),
      'p.csv': `lon,lat\n${places.map(([x, y]) => `${x / 1e4},${y / 1e4}`).join('\n')}`,
    });
    const spotOf = ([x]) => Math.max(0, Math.min(20, x));
    const walkOf = (own) => Math.hypot(own[0] - spotOf(own), own[1]);
    const wanted = places.map((a) =>
      places.map((b) =>
        String(a) === String(b) ? 0 : ((walkOf(a) + Math.abs(spotOf(a) - spotOf(b)) + walkOf(b)) * MILLI) / 10,
      ),
    );
    const job = { map: 'm.osm', sources: 'p.csv', profile: 'foot', sum: ['metres'], verify: 20 };
    const expectRows = async (options, metres) => {
      const rows = await here.rows('matrix', { ...job, ...options });
      expect(rows.map((row) => Number(row.metres))).toEqual(near(metres));
      expect(rows.map((row) => Number(row.cost))).toEqual(near(metres.map((length) => length * 0.72)));
    };
    for (const algorithm of ['tree', 'ch', 'astar']) await expectRows({ algorithm }, wanted.flat());
    for (const algorithm of ['tree', 'auto'])
      await expectRows(
        { algorithm, nearest: 3 },
        wanted.flatMap((row) => row.toSorted((a, b) => a - b).slice(0, 3)),
      );
    const counts = await here.rows('reach', { ...job, sum: undefined, targets: 'p.csv', within: [50] });
    expect(counts.map((row) => Number(row.targets))).toEqual(
      wanted.map((row) => row.filter((length) => length * 0.72 <= 50).length),
    );
  });
  await fc.assert(walks, { numRuns: 3 });
});
