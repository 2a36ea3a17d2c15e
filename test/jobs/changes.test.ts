import { expect, test } from 'vitest';
import { library, near, rowsOf } from '../support/folder.js';
import { osmXml, sketch } from '../support/osm.js';

const MILLI = 111.195;
// A street of the nodes 1 to 4, and a crescent from 2 by 5 and 6 to 3.
const CRESCENT = osmXml(
  sketch(
    [
      [0, 0],
      [1, 0],
      [2, 0],
      [3, 0],
      [1, 1],
      [2, 1],
    ],
    [[[1, 2, 3, 4]], [[2, 5, 6, 3]]],
  ),
);

test.each([
  ['2,3,closed,', [5, 3].map((count) => count * MILLI)],
  ['2,3,closed,\n5,6,closed,', ['unreachable', 3 * MILLI]],
  ['2,3,closed,\n6,5,closed,', [5, 3].map((count) => count * MILLI)],
  ['2,3,closed,\n2,5,10,\n6,3,,2\n2,5,20,', [5 * MILLI + 20, 3 * MILLI]],
])('on an extract, %j changes only the ways between those consecutive nodes', async (rows, wanted) => {
  const here = library({
    'm.osm': CRESCENT,
    'q.csv': 'start,goal\n1,4\n4,1\n',
    'c.csv': `from,to,cost,factor\n${rows}\n`,
  });
  expect(await here.answers('run', { map: 'm.osm', queries: 'q.csv', changes: 'c.csv', cost: 'metres' })).toEqual(
    near(wanted),
  );
});

test('nodes that are not consecutive are refused', () =>
  expect(
    library({ 'm.osm': CRESCENT, 'c.csv': 'from,to,cost\n2,6,closed\n' }).call('inspect', {
      map: 'm.osm',
      changes: 'c.csv',
    }),
  ).rejects.toThrow(/line 2.*consecutive/));

test.each([false, true])('--each-edge closes both rows of a street, with --undirected %s', async (undirected) => {
  const here = library({
    'e.csv': 'id,from,to,cost\nab,a,b,1\nba,b,a,1\nbc,b,c,1\n',
    'q.csv': 'start,goal\na,c\nb,a\n',
  });
  await here.call('whatif', { map: 'e.csv', queries: 'q.csv', eachEdge: true, undirected, output: here.at('out') });
  expect(rowsOf(here.read('out/scenarios.csv')).map(({ scenario, lost }) => `${scenario} ${lost}`)).toEqual([
    'ab 2',
    'bc 1',
  ]);
});

test('a column called name holds the scenarios', async () => {
  const here = library({
    'e.csv': 'id,from,to,cost\nab,a,b,1\nac,a,c,1\n',
    'q.csv': 'start,goal\na,c\n',
    'c.csv': 'name,edge,cost\nA,ab,closed\nB,ac,closed\n',
  });
  await here.call('whatif', { map: 'e.csv', queries: 'q.csv', changes: 'c.csv', output: here.at('out') });
  expect(rowsOf(here.read('out/scenarios.csv')).map(({ scenario, lost }) => `${scenario} ${lost}`)).toEqual([
    'A 0',
    'B 1',
  ]);
});
