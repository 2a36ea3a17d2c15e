// The methods with an index, against the fastest C++ planners, and `auto` against the named methods.
import path from 'node:path';
import { seededRandom } from '../../dist/src/map/random.js';
import {
  geometricMean,
  linesOf,
  ours,
  pathmill,
  race,
  readCsv,
  sample,
  save,
  saveLines,
  scratch,
  show,
  table,
  times,
} from './context.js';
import { gppcEntry, routingKit } from './peers.js';

/** For each grid, the best entry's seconds of build and µs a query, once `gridIndexes` has run. */
const bestEntries = new Map();
const fastest = (...results) => results.filter(Boolean).sort((a, b) => a.time - b.time)[0];

export function gridIndexes({ grids, rounds, peers }) {
  const rows = grids.map(({ name, file, queries }) => {
    const index = ['--index', `${name}.index`];
    const { summary } = ours(file, sample(queries, 1), '--algorithm', 'hub', ...index);
    const [jps2, plus, sgch] = ['warthog-jps2', 'warthog-jpsplus', 'sgch'].map((peer) => gppcEntry(peers[peer], file));
    // The queries come round again until about a second has passed, so that the time to warm up does not
    // count for much.
    const repeats = Math.min(20, Math.ceil(500 / ours(file, sample(queries, 50), '--algorithm', 'jps').time) * 2);
    const [some, many] = [sample(queries, 1000, repeats), sample(queries, 1000, 20)];
    const scans = race(rounds, {
      jps: () => ours(file, some, '--algorithm', 'jps', '--paths'),
      jps2: jps2 && (() => jps2(some)),
      plus: plus && (() => plus(some)),
    });
    const { hub, paths, entry } = race(rounds, {
      hub: () => ours(file, many, '--algorithm', 'hub', ...index),
      paths: () => ours(file, many, '--algorithm', 'hub', '--paths', ...index),
      entry: sgch && (() => sgch(many)),
    });
    const [warthog, best] = [fastest(scans.jps2, scans.plus), fastest(scans.jps2, scans.plus, entry)];
    bestEntries.set(name, best);
    const [forCosts, forPaths] = [fastest(hub, scans.jps), fastest(paths, scans.jps)];
    return {
      cells: [name, scans.jps.time, warthog?.time, summary.seconds.prepare, hub.time, paths.time, best?.time],
      ratios: [warthog?.time / scans.jps.time, best?.time / forCosts.time, best?.time / forPaths.time],
    };
  });
  const header = [
    'Map',
    '`jps`',
    "Warthog's quicker",
    '`hub` build, s',
    '`hub`',
    '`hub --paths`',
    'Best entry',
    '`jps` ratio',
    'Our best, costs',
    'Our best, paths',
  ];
  const means = [0, 1, 2].map((i) => times(geometricMean(rows.map(({ ratios }) => ratios[i]))));
  table('Grids with an index, µs a query', header, [
    ...rows.map(({ cells: [name, ...figures], ratios }) => [name, ...figures.map(show), ...ratios.map(times)]),
    ['Geometric mean', ...Array(6).fill(''), ...means],
  ]);
}

export function roadIndexes({ roads, rounds, peers }) {
  const rows = roads.map(({ name, file, queries }) => {
    const kit = routingKit(peers.routingkit, file);
    const [one, many, index] = [sample(queries, 1), sample(queries, 1000, 200), ['--index', `${name}.index`]];
    const builds = race(rounds, {
      us: () => ({ time: ours(file, one, '--algorithm', 'ch').summary.seconds.prepare }),
      them: kit?.contract,
    });
    const { peak, summary } = pathmill(['run', file, queries, '--algorithm', 'hub', ...index, '-o', 'report.csv'], {
      peak: true,
    });
    const { ch, hub, them } = race(rounds, {
      ch: () => ours(file, many, '--algorithm', 'ch', ...index),
      hub: () => ours(file, many, '--algorithm', 'hub', ...index),
      them: kit && (() => kit.query(many)),
    });
    const figures = [builds.us.time, builds.them?.time, ch.time, hub.time, them?.time].map(show);
    return [
      name,
      ...figures,
      times(builds.them?.time / builds.us.time),
      times(them?.time / ch.time),
      times(them?.time / hub.time),
      show(summary.index.bytes / 1e6),
      show(peak / 1e6),
    ];
  });
  const header = [
    'Map',
    '`ch` build, s',
    "RoutingKit's, s",
    '`ch`',
    '`hub`',
    "RoutingKit's CH",
    'Build ratio',
    '`ch` ratio',
    '`hub` ratio',
    '`hub` index, MB',
    'Peak in its build, MB',
  ];
  table('Roads with an index, µs a query', header, rows);
}

/** Picks the places that the map's own queries use: a cell as `x,y`, or a node. */
function placePicker({ file, queries }) {
  const random = seededRandom(1);
  const places = file.endsWith('.map')
    ? linesOf(file)
        .slice(4)
        .flatMap((row, y) => [...row].flatMap((letter, x) => (letter === '.' ? [`${x},${y}`] : [])))
    : [...new Set(linesOf(file).flatMap((line) => (line[0] === 'a' ? [line.split(' ')[1]] : [])))];
  if (places.length === 0) throw new Error(`no places for ${queries}`);
  return () => places[random(places.length)];
}

export function randomQueries(map, count) {
  const pick = placePicker(map);
  const seen = new Set();
  const distinct = () => {
    for (let tries = 0; ; tries++) {
      const query = `${pick()},${pick()}`;
      if (seen.size < seen.add(query).size || tries === 9) return query;
    }
  };
  return saveLines(
    'random.csv',
    map.file.endsWith('.map') ? 'start_x,start_y,goal_x,goal_y' : 'start,goal',
    count,
    distinct,
  );
}

export function matrices({ roads, rounds, peers }) {
  const rows = roads.map((road) => {
    const pick = placePicker(road);
    const [sources, targets, large] = [2000, 2000, 10_000].map((length) => Array.from({ length }, pick));
    const [from, to, all] = Object.entries({ sources, targets, large }).map(([name, ids]) =>
      save(`${name}.csv`, `id,node\n${ids.map((id, i) => `p${i},${id}`).join('\n')}`),
    );
    const kit = peers['pinned-targets'] && routingKit(peers.routingkit, road.file);
    kit?.contract();
    const args = ['matrix', road.file, '--algorithm', 'ch', '--wide', '--index', `${road.name}-matrix.index`];
    const { us, them } = race(rounds, {
      us() {
        const { seconds } = pathmill([
          ...args,
          '--sources',
          from,
          '--targets',
          to,
          '--workers',
          1,
          '-o',
          'report.csv',
        ]).summary;
        const costs = readCsv(path.join(scratch, 'report.csv')).flatMap((row) =>
          targets.map((_, i) => (row[`p${i}`] === '' ? Infinity : +row[`p${i}`])),
        );
        return { time: seconds.search, costs };
      },
      them: kit && (() => kit.matrix(peers['pinned-targets'], sources, targets)),
    });
    const { peak, seconds } = pathmill(['matrix', road.file, '--sources', all, '--wide', '-o', '/dev/null'], {
      peak: true,
    });
    return [road.name, show(us.time), show(them?.time), times(them?.time / us.time), show(seconds), show(peak / 1e6)];
  });
  table(
    'Matrices',
    [
      'Map',
      '2,000 x 2,000, s',
      'Pinned targets, s',
      'Ratio',
      '10,000 x 10,000 `--wide`, whole process, s',
      'Its peak, MB',
    ],
    rows,
  );
}

export function auto({ grids, roads, rounds }) {
  const millions = [];
  const rows = [...grids, ...roads].map((map) => {
    const isGrid = grids.includes(map);
    const paces = {};
    const cells = [100, 10_000, 1e6].map((count) => {
      const queries = randomQueries(map, count);
      // A method is stopped once it can no longer be the best.
      let limit = Infinity;
      const whole =
        (...method) =>
        () => {
          // Even at twice its pace on the last batch, it would have no chance.
          if (method[1] !== 'auto' && (paces[method[1]] * count) / 2 > limit) return undefined;
          const timeout = method[1] === 'auto' ? undefined : Math.ceil(1000 * limit);
          const result = pathmill(['run', map.file, queries, ...method, '-o', 'report.csv'], { timeout });
          if (count > 100)
            paces[method[1]] =
              method[1] === 'astar' && !result ? limit / count / 2 : result?.summary.seconds.queries / count / 2;
          limit = Math.min(limit, result?.seconds ?? Infinity);
          return result && { time: result.seconds, name: result.summary.algorithm };
        };
      const named = ['hub', ...(isGrid ? ['jps'] : []), 'ch', 'astar'].map((name) => [
        name,
        whole('--algorithm', name),
      ]);
      const { auto: chosen, ...others } = race(count < 1e6 ? Math.min(2, rounds) : 1, {
        auto: whole('--algorithm', 'auto'),
        ...Object.fromEntries(named),
      });
      const entry = bestEntries.get(map.name);
      if (count === 1e6 && entry) millions.push([map.name, chosen.time, entry.build + entry.time]);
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
  const mean = ['Geometric mean', '', '', times(geometricMean(millions.map(([, us, them]) => them / us)))];
  const lines = millions.map(([name, us, them]) => [name, show(us), show(them), times(them / us)]);
  table(
    'A million distinct queries, seconds',
    ['Map', '`auto`, whole process', "Best entry's build and searches", 'Ratio'],
    lines.length > 0 ? [...lines, mean] : [],
  );
}
