// `auto` against the named methods, on maps that its constants were not fitted to.
import { seededRandom } from '../../dist/src/base/random.js';
import { fastest, findMaps, pathmill, race, randomQueries, saveLines, show, table } from './context.js';

const FITTED = [
  '16room_000',
  'Aftershock',
  'Berlin_0_512',
  'brc202d',
  'maze512-8-0',
  'random512-20-0',
  'bremen_time',
  'rome',
];

/** A lattice of two-way streets, and a graph with no geometry and so no hierarchy. */
function generatedMaps() {
  const random = seededRandom(1);
  const side = 150;
  const street = (i, node = i >> 1) =>
    i & 1 ? [node, (node + side) % side ** 2] : [node, node % side === side - 1 ? node : node + 1];
  const header = 'from,to,cost,directed';
  return [
    {
      name: 'lattice',
      file: saveLines('lattice.csv', header, 2 * side ** 2, (i) => [...street(i), 10 + random(90), false]),
    },
    {
      name: 'random graph',
      most: 10_000,
      file: saveLines('tangle.csv', header, 60_000, () => [random(20_000), random(20_000), 10 + random(90), true]),
    },
  ];
}

export function auto({ folder, rounds }) {
  const { grids, roads } = findMaps(folder);
  const maps = [...grids, ...roads].filter(({ name }) => !FITTED.includes(name));
  const rows = [...maps, ...generatedMaps()].map((map) => {
    /** Each method's seconds a query on the last batch, or at least that if it was stopped. */
    const paces = {};
    const cells = [100, 10_000, 1e6].map((count) => {
      if (count > map.most) return 'not run';
      const queries = randomQueries(map, count);
      // A method is stopped once it can no longer be the best.
      let limit = Infinity;
      const whole = (method) => () => {
        // Even at four times its last pace, it would have no chance.
        if (method !== 'auto' && (paces[method] * count) / 4 > limit) return undefined;
        const timeout = method === 'auto' ? undefined : Math.ceil(1000 * limit);
        const result = pathmill(['run', map.file, queries, '--algorithm', method, '-o', 'report.csv'], { timeout });
        if (count > 100 && (result || ['astar', 'bidirectional'].includes(method)))
          paces[method] = (result?.summary.seconds.queries ?? limit) / count;
        limit = Math.min(limit, result?.seconds ?? Infinity);
        return result && { time: result.seconds, name: result.summary.algorithm };
      };
      const methods = [
        'auto',
        'hub',
        ...(grids.includes(map) ? ['hub-cells', 'jps'] : map.name === 'random graph' ? [] : ['cch']),
        'ch',
        'bidirectional',
        'astar',
      ];
      const { auto: chosen, ...others } = race(
        count < 1e6 ? Math.min(2, rounds) : 1,
        Object.fromEntries(methods.map((method) => [method, whole(method)])),
      );
      const best = fastest(...Object.values(others));
      return `${chosen.name}, ${show(chosen.time)} s: ${best && best.time < chosen.time ? `${(chosen.time / best.time).toFixed(2)} of ${best.name}` : 'the best'}`;
    });
    return [map.name, ...cells];
  });
  table(
    "`auto`, whole process: its choice, its time, and that as a multiple of the best named method's",
    ['Map', '100 queries', '10,000', '1,000,000'],
    rows,
  );
}

/** Where every subgoal sees the others, a hierarchy is slow to build and gains nothing. */
export function openGround({ rounds }) {
  const random = seededRandom(1);
  const pillars = Array.from({ length: 12 }, () => [random(500), random(500)]);
  const shapes = {
    'A round room': (x, y) => Math.hypot(x - 255.5, y - 255.5) < 255,
    'A hall with 12 pillars': (x, y) =>
      !pillars.some(([left, top]) => x >= left && x < left + 9 && y >= top && y < top + 9),
  };
  const rows = Object.entries(shapes).map(([name, isFree], number) => {
    const file = saveLines(`open-${number}.map`, 'type octile\nheight 512\nwidth 512\nmap', 512, (y) =>
      Array.from({ length: 512 }, (_, x) => (isFree(x, y) ? '.' : '@')).join(''),
    );
    const queries = randomQueries({ name: `open-${number}`, file }, 100_000);
    let indexes = 0;
    const whole = (method) => () => {
      const { seconds, summary } = pathmill([
        'run',
        file,
        queries,
        '--algorithm',
        method,
        '--index',
        `open-${number}-${indexes++}.index`,
        '-o',
        'report.csv',
      ]);
      return { time: seconds, name: summary.algorithm };
    };
    const { auto: chosen, ...named } = race(
      rounds,
      Object.fromEntries(['auto', 'astar', 'jps', 'hub'].map((method) => [method, whole(method)])),
    );
    const best = fastest(...Object.values(named));
    return [
      name,
      `${chosen.name}, ${show(chosen.time)}`,
      `${best.name}, ${show(best.time)}`,
      (chosen.time / best.time).toFixed(2),
      show(named.hub.time),
    ];
  });
  table(
    '`auto --index` with its build and 100,000 queries, seconds',
    ['Map of 512 x 512', '`auto`', 'Best named', 'Multiple', '`hub`'],
    rows,
  );
}
