import { describe, expect, test } from 'vitest';
import { answers, cellQueries, folder, mapText, rowsOf, warmFolder } from '../support/folder.js';
import { anyAngleProblem, latticeProblem } from '../support/movement.js';

const table = (header, rows) => `${header}\n${rows.map((row) => `${row}\n`).join('')}`;
const tableOf = ({ width, height, costs }) =>
  Array.from({ length: height }, (_, y) => `${costs.slice(y * width, (y + 1) * width)}\n`).join('');

/** A problem as files, and the options that go with them. */
function asFiles({ arrays, places }) {
  const { moves, hex, anchor, turnCost, links = [], floors = {} } = arrays;
  const axes = (end) => ['x', 'y', ...(places[0].length > 2 ? ['floor'] : [])].map((axis) => end + axis);
  const files = {
    'm.csv': tableOf(arrays),
    ...Object.fromEntries(Object.values(floors).map((floor, i) => [`floor${i}.csv`, tableOf(floor)])),
    'l.csv': table(
      [...axes('from_'), ...axes('to_'), 'cost'],
      links.map(({ from, to, cost }) => [from, to, cost]),
    ),
    'p.csv': table(
      ['id', ...axes('')],
      places.map((place, i) => [i, place]),
    ),
    't.csv': table(['id', ...axes('')], [[0, places[0]]]),
    'q.csv': table(
      [...axes('start_'), ...axes('goal_')],
      places.flatMap((start) => places.map((goal) => [start, goal])),
    ),
  };
  const options = [
    `--cells costs --moves ${moves}`,
    hex && `--hex ${hex}`,
    anchor && `--anchor ${anchor}`,
    turnCost && `--turn-cost ${turnCost}`,
    links.length > 0 && '--links l.csv',
    ...Object.keys(floors).map((name, i) => `--floor=${name}=floor${i}.csv`),
  ];
  return { files, options: options.filter(Boolean).join(' ') };
}

const isLarge = ({ arrays, places }) =>
  places.length > 12 &&
  [arrays, ...Object.values(arrays.floors ?? {})].every(({ width, height }) => width > 2 && height > 2);
function firstWith(make, wanted) {
  for (let seed = 1; ; seed++) if (isLarge(make(seed, 6)) && wanted(make(seed, 6).arrays)) return make(seed, 6);
}
const hasFloors = ({ floors }) => Object.keys(floors).length > 0;
const CASES = {
  'any angle': () => firstWith(anyAngleProblem, ({ anchor }) => anchor === 'centre'),
  'any angle from corners': () => firstWith(anyAngleProblem, ({ anchor }) => anchor === 'corner'),
  hexagons: () => firstWith(latticeProblem, (arrays) => arrays.hex && !arrays.turnCost && !hasFloors(arrays)),
  'turn costs': () =>
    firstWith(latticeProblem, (arrays) => arrays.moves === 8 && arrays.turnCost && !hasFloors(arrays)),
  'turn costs, links and floors': () =>
    firstWith(latticeProblem, (arrays) => arrays.turnCost && arrays.links.length > 5 && hasFloors(arrays)),
};
const close = (costs) => costs.map((cost) => (cost === Infinity ? 'unreachable' : expect.closeTo(cost, 7)));

describe.each(Object.keys(CASES))('%s', (name) => {
  const problem = CASES[name]();
  const { files, options } = asFiles(problem);
  const all = problem.places.map((_, start) => problem.costsFrom(start));

  test('run, matrix, reach and field agree with the oracle', () => {
    const here = warmFolder(files);
    const rows = (args) => here.rows(`${args} ${options}`);
    for (const method of [
      '--workers 2 --verify 50',
      '--algorithm auto --index i',
      '--algorithm auto --index i --paths',
    ])
      expect(answers(rows(`run m.csv q.csv ${method}`))).toEqual(close(all.flat()));
    expect(answers(rows('matrix m.csv --sources p.csv'))).toEqual(close(all.flat()));
    expect(answers(rows('field m.csv --targets t.csv'))).toEqual(close(all.map((costs) => costs[0])));
    const counts = (costs) => String(costs.filter((cost) => cost <= 2.777).length);
    expect(rows('reach m.csv --sources p.csv --within 2.777').map(({ targets }) => targets)).toEqual(all.map(counts));
    expect(rows('reach m.csv --sources t.csv --within 2.777 --inbound')[0].targets).toBe(
      counts(all.map((costs) => costs[0])),
    );
    const nearest = all.flatMap((costs) =>
      costs
        .filter(Number.isFinite)
        .sort((a, b) => a - b)
        .slice(0, 3),
    );
    expect(answers(rows('matrix m.csv --sources p.csv --nearest 3'))).toEqual(close(nearest));
  });

  test('what flows into a cell flows out, unless a trip ends there', () => {
    const [header, ...trips] = files['q.csv'].trim().split('\n');
    const here = warmFolder({ ...files, 'q.csv': table(header, trips.slice(0, all.length)) });
    const balance = problem.places.map(() => 0);
    const numberOf = (row, end) =>
      problem.places.findIndex(
        (place) => String(place) === String(['x', 'y', 'floor'].flatMap((axis) => row[`${end}_${axis}`] ?? [])),
      );
    for (const row of here.rows(`loads m.csv q.csv ${options}`)) {
      balance[numberOf(row, 'to')] += Number(row.load);
      balance[numberOf(row, 'from')] -= Number(row.load);
    }
    const arrivals = all[0].map((cost) => Number(cost < Infinity));
    expect(balance).toEqual(arrivals.with(0, 1 - arrivals.reduce((a, b) => a + b)));
  });

  test('whatif gives the costs of a run on the changed map', () => {
    const closed = problem.places.filter((_, i) => i % 7 === 3);
    const axes = ['x', 'y', 'floor'].slice(0, closed[0].length);
    const here = warmFolder({
      ...files,
      'c.csv': table(
        [...axes, 'cost'],
        closed.map((place) => [place, 'closed']),
      ),
    });
    here.exits(0, `whatif m.csv q.csv --changes c.csv -o out ${options}`);
    const found = close(all.flat());
    const changed = rowsOf(here.read('out/changes.csv'));
    for (const row of changed)
      found[row.id - 1] = row.status === 'ok' ? expect.closeTo(Number(row.cost), 7) : row.status;
    expect(changed.length).toBeGreaterThan(0);
    expect(answers(here.rows(`run m.csv q.csv --changes c.csv ${options}`))).toEqual(found);
  });

  test('the other commands take it', () => {
    const here = warmFolder(files);
    const output = (args) => here.exits(0, `${args} ${options}`).stdout;
    const far = all[0].indexOf(Math.max(...all[0].filter(Number.isFinite)));
    const trip = `--start ${problem.places[0]} --goal ${problem.places[far]}`;
    expect(output(`draw m.csv ${trip}`)).toMatch(/S[\s\S]*G|G[\s\S]*S/);
    const stretches = here.rows(`explain m.csv ${trip} --output-format csv ${options}`);
    expect(Number(stretches.at(-1).cost)).toBeCloseTo(all[0][far], 6);
    output('generate m.csv --count 20 --by length -o g.csv');
    output('run m.csv g.csv --paths -o run.csv');
    output('loads m.csv g.csv -o loads.csv');
    output('field m.csv --targets t.csv -o field.csv');
    for (const report of ['run', 'loads', 'field']) {
      output(`draw m.csv --report ${report}.csv --points t.csv -o ${report}.png`);
      here.exits(0, `diff ${report}.csv ${report}.csv`);
    }
    output('field m.csv --targets t.csv -o surface.png');
    output('study m.csv g.csv --heuristics zero,euclidean,landmarks:2 -o study');
    expect(output('audit m.csv')).not.toMatch(/overestimates/);
    expect(output('inspect m.csv')).toMatch(/movement/);
  });
});

const LINKS = 'from_x,from_y,to_x,to_y,cost';
const room = (files = {}) =>
  warmFolder({ 'm.map': mapText('...', '.@.', '...'), 'q.csv': cellQueries([0, 0, 2, 2]), ...files });

test.each([
  ['--moves any --turn-cost 1', {}, /takes none of/],
  ['--moves any --corners always', {}, /takes no --corners/],
  ['--moves any --terrain @=3', {}, /all cost the same/],
  ['--moves any --heuristic fastmap', {}, /no list of steps/],
  ['--moves any --changes c.csv', { 'c.csv': 'x,y,cost\n0,1,3\n' }, /c\.csv.*2.*"closed" or 1/],
  ['--moves seven', {}, /--moves must be/],
  ['--anchor corner', {}, /needs --moves any/],
  ['--hex odd-q', {}, /needs --moves 6/],
  ['--heuristic hex', {}, /needs --moves 6/],
  ['--turn-cost 1 --algorithm jps', {}, /no turn costs/],
  [
    '--moves 4',
    { 'q.csv': 'start_x,start_y,start_floor,goal_x,goal_y,goal_floor\n0,0,0,1,0,up\n' },
    /floors "0" and "up".*--floor/,
  ],
  ['--changes c.csv', { 'c.csv': 'x,y,floor,cost\n0,1,up,closed\n' }, /no floor "up"/],
  ['--floor m.map', {}, /NAME=FILE/],
  ['--floor 0=m.map', {}, /itself is floor 0/],
  ['--floor a=m.map --floor a=m.map', {}, /two floors are named "a"/],
  ['--floor a=e.csv', { 'e.csv': 'from,to,cost\na,b,1\n' }, /e\.csv/],
  ['--floor a=m.map --links l.csv', { 'l.csv': `${LINKS}\n0,0,0,1,1\n` }, /need the column from_floor/],
  ['--floor a=m.map', { 'q.csv': 'start_x,start_y,goal_x,goal_y,floor\n0,0,1,0,b\n' }, /2.*no floor "b".*"0", "a"/],
  ['--floor a=m.map', { 'q.csv': 'start_x,start_y,goal_x,goal_y,goal_floor\n0,0,1,0,a\n' }, /no column start_floor/],
  ['--links l.csv', { 'l.csv': `${LINKS}\n0,0,1,1,2\n` }, /l\.csv.*2.*1,1 is a wall/],
  ['--links l.csv', { 'l.csv': `${LINKS}\n0,0,3,0,2\n` }, /3,0 is not a cell/],
  ['--links l.csv', { 'l.csv': `${LINKS}\n0,0,1,0,-2\n` }, /costs 0 or more/],
  ['--links l.csv', { 'l.csv': `${LINKS}\n0,0,1,0,\n` }, /l\.csv.*2/],
  ['--links l.csv', { 'l.csv': `${LINKS}\n0,0,1,0,2\n0,0,1,0,closed\n` }, /3.*given twice/],
  ['--links l.csv', { 'l.csv': `${LINKS},two_way\n0,0,1,0,2,yes\n` }, /"two_way" is not read/],
  ['--links l.csv', { 'l.csv': `${LINKS},to_floor\n0,0,1,0,2,upper\n` }, /no floor "upper"/],
])('%s is refused', (options, files, cause) =>
  expect(room(files).refusal(`run m.map q.csv ${options}`)).toMatch(cause),
);

test('links as a spreadsheet saves them', () => {
  const here = room({
    'l.csv': 'Aisles\r\n\r\nFrom X;From Y;To X;To Y;Cost\r\n0;0;1;0;CLOSED\r\n;;;;\r\n0;0;0;1;0,5\r\n',
  });
  expect(answers(here.rows('run m.map q.csv --links l.csv'))).toEqual([3.5]);
});

test('a tour pays for turning at a stop only if it may not turn there for nothing', () => {
  const here = room({ 's.csv': 'tour,sequence,x,y\na,1,0,0\na,2,2,0\na,3,2,2\na,4,2,1\n' });
  const total = (options) => Number(here.rows(`run m.map s.csv --tour tour --turn-cost 0.5${options}`).at(-1).total);
  expect([total(''), total(' --no-turn-at-stops')]).toEqual([5, 6.5]);
});

test('headings in a table, and a goal in a rack', () => {
  const here = room({
    'q.csv': 'start_x,start_y,start_heading,goal_x,goal_y\n0,0,270,1,1\n',
    'p.csv': 'x,y\n1,1\n2,2\n',
  });
  expect(here.rows('run m.map q.csv --turn-cost 2 --snap nearest')).toMatchObject([
    { cost: '5', start_snap_distance: '0', goal_snap_distance: '1' },
  ]);
  expect(here.rows('matrix m.map --sources p.csv --snap nearest')[1]).toMatchObject({
    cost: '3',
    source_snap_distance: '1',
  });
});

test('a suite finds its floors beside it, and an index knows its links', () => {
  const links = (cost) => `from_floor,to_floor,${LINKS}\n0,up,0,0,0,0,${cost}\n`;
  const here = folder({
    'site/m.map': mapText('..'),
    'site/l.csv': links(4),
    'site/q.csv': 'start_x,start_y,start_floor,goal_x,goal_y,goal_floor\n1,0,0,1,0,UP\n',
    'site/s.yaml':
      'jobs:\n  - { name: a, map: m.map, queries: q.csv, floor: [up=m.map], links: l.csv, algorithm: hub, index: i }\n',
  });
  for (const cost of [4, 7]) {
    here.write('site/l.csv', links(cost));
    here.exits(0, 'suite site/s.yaml -o out');
    expect(rowsOf(here.read('out/a.csv'))).toMatchObject([{ goal_floor: 'up', cost: String(cost + 2) }]);
  }
});
