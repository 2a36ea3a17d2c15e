// The methods with an index, against the fastest C++ planners.
import path from 'node:path';
import { seededRandom } from '../../dist/src/base/random.js';
import {
  asScenario,
  fastest,
  geometricMean,
  linesOf,
  ours,
  pathmill,
  race,
  randomQueries,
  readCsv,
  sample,
  save,
  scratch,
  show,
  table,
  times,
} from './context.js';
import { gppcEntry, routingKit } from './peers.js';

/** A map on which a peer was stopped counts in no mean. */
function withMeans(rows) {
  const counted = rows.filter(({ stopped }) => !stopped);
  const means = rows[0].ratios.map((_, i) => times(geometricMean(counted.map(({ ratios }) => ratios[i]))));
  return [
    ...rows.map(({ name, stopped, figures, ratios }) => [
      stopped ? `${name} (in no mean)` : name,
      ...figures.map(show),
      ...ratios.map(times),
    ]),
    ['Geometric mean', ...rows[0].figures.map(() => ''), ...means],
  ];
}

export function gridIndexes({ grids, rounds, peers }) {
  const millions = [];
  const rows = grids.map((grid) => {
    const { name, file, queries } = grid;
    const index = ['--index', `${name}.index`];
    const { summary } = ours(file, sample(queries, 1), '--algorithm', 'hub-cells', ...index);
    const entries = ['warthog-jps2', 'warthog-jpsplus', 'sgch'].map((peer) => gppcEntry(peers[peer], file));
    const stopped = peers.sgch && !entries[2];
    // About two seconds of jump point search, so that the time to warm up does not count for much.
    const pace = ours(file, randomQueries(grid, 2000), '--algorithm', 'jps').time;
    const some = randomQueries(grid, Math.min(200_000, 1000 * Math.ceil(2000 / pace)));
    const scenario = asScenario(grid, some);
    const [jps2, plus, sgch] = entries.map((entry) => entry && (() => ({ ...entry(scenario), entry })));
    const { jps, hub, cells, paths, ...theirs } = race(rounds, {
      jps: () => ours(file, some, '--algorithm', 'jps', '--paths'),
      hub: () => ours(file, some, '--algorithm', 'hub', ...index),
      cells: () => ours(file, some, '--algorithm', 'hub-cells', ...index),
      paths: () => ours(file, some, '--algorithm', 'hub-cells', '--paths', ...index),
      jps2,
      plus,
      sgch,
    });
    const [warthog, best] = [fastest(theirs.jps2, theirs.plus), fastest(...Object.values(theirs))];
    if (best && !stopped) millions.push(millionQueries(grid, best.entry));
    return {
      name,
      stopped,
      figures: [jps.time, warthog?.time, hub.time, summary.seconds.prepare, cells.time, paths.time, best?.time],
      ratios: [
        warthog?.time / jps.time,
        best?.time / fastest(hub, cells, jps).time,
        best?.time / fastest(paths, jps).time,
      ],
    };
  });
  table(
    'Grids with an index, µs a query',
    [
      'Map',
      '`jps`',
      "Warthog's quicker",
      '`hub`',
      '`hub-cells` build, s',
      '`hub-cells`',
      'With `--paths`',
      'Best entry',
      '`jps` ratio',
      'Our best, costs',
      'Our best, paths',
    ],
    withMeans(rows),
  );
  if (millions.length === 0) return;
  table(
    'A million distinct queries, seconds',
    ['Map', '`auto`', '`auto --paths`', "Best entry's build and searches", 'Ratio, costs', 'Ratio, paths'],
    withMeans(millions),
  );
}

/** Our whole process against the entry's build and searches, on the same million queries. */
function millionQueries(grid, entry) {
  const queries = randomQueries(grid, 1e6);
  const args = ['run', grid.file, queries, '--algorithm', 'auto'];
  const { costs, paths, them } = race(1, {
    costs: () => ({
      time: pathmill([...args, '-o', 'report.csv']).seconds,
      costs: linesOf(path.join(scratch, 'report.csv'))
        .slice(1)
        .map((row) => +row.split(',')[6]),
    }),
    paths: () => ({ time: pathmill([...args, '--paths', '-o', '/dev/null']).seconds }),
    them: () => entry(asScenario(grid, queries)),
  });
  // Microseconds a query are seconds a million.
  const theirs = them.build + them.time;
  return {
    name: grid.name,
    figures: [costs.time, paths.time, theirs],
    ratios: [theirs / costs.time, theirs / paths.time],
  };
}

export function roadIndexes({ roads, rounds, peers }) {
  const [builds, queries, millions] = [[], [], []];
  for (const road of roads) {
    const { name, file } = road;
    const kit = routingKit(peers, file);
    const [one, many, index] = [sample(road.queries, 1), randomQueries(road, 200_000), ['--index', `${name}.index`]];
    const { us, contract, order } = race(rounds, {
      us: () => ({ time: ours(file, one, '--algorithm', 'ch').summary.seconds.prepare }),
      contract: kit?.contract,
      order: kit?.order,
    });
    const { peak, summary } = pathmill(
      ['run', file, one, '--algorithm', 'hub', '--index', `${name}-hub.index`, '-o', 'report.csv'],
      { peak: true },
    );
    builds.push([
      name,
      ...[us.time, contract?.time, order?.time].map(show),
      times(fastest(contract, order)?.time / us.time),
      show(summary.index.bytes / 1e6),
      show(peak / 1e6),
    ]);

    const { ch, hub, plain, tree, perfect } = race(rounds, {
      ch: () => ours(file, many, '--algorithm', 'ch', ...index),
      hub: () => ours(file, many, '--algorithm', 'hub', ...index),
      plain: kit && (() => kit.query('ch', many)),
      tree: order && (() => kit.query('cch', many)),
      perfect: order && (() => kit.query('cch-perfect', many)),
    });
    const best = fastest(plain, tree, perfect);
    queries.push([
      name,
      ...[ch, hub, plain, fastest(tree, perfect)].map((result) => show(result?.time)),
      times(best?.time / ch.time),
      times(best?.time / hub.time),
    ]);

    const million = randomQueries(road, 1e6);
    const whole = (build, kind) =>
      build &&
      (() => {
        const { time, costs } = kit.query(kind, million);
        return { time: build.time + time, costs };
      });
    const { mine, ...theirs } = race(1, {
      mine: () => ({
        time: pathmill(['run', file, million, '--algorithm', 'auto', '-o', 'report.csv']).seconds,
        costs: linesOf(path.join(scratch, 'report.csv'))
          .slice(1)
          .map((row) => +row.split(',')[4]),
      }),
      ch: whole(contract, 'ch'),
      cch: whole(order, fastest(tree, perfect) === tree ? 'cch' : 'cch-perfect'),
    });
    const quicker = fastest(...Object.values(theirs));
    millions.push([name, show(mine.time), show(quicker?.time), times(quicker?.time / mine.time)]);
  }
  table(
    'Road indexes, seconds to build',
    ['Map', '`ch`', "RoutingKit's CH", 'Its CCH', 'Against the quicker', '`hub` index, MB', 'Peak in its build, MB'],
    builds,
  );
  table(
    'Roads with an index, µs a query',
    ['Map', '`ch`', '`hub`', "RoutingKit's CH", 'Its CCH', '`ch` against the quicker', '`hub` against the quicker'],
    queries,
  );
  table(
    'A million distinct road queries, seconds',
    ['Map', '`auto`', "RoutingKit's build and searches", 'Ratio'],
    millions,
  );
}

/** Picks nodes of a DIMACS graph at random. */
export function nodePicker({ file }) {
  const random = seededRandom(1);
  const nodes = [...new Set(linesOf(file).flatMap((line) => (line[0] === 'a' ? [line.split(' ')[1]] : [])))];
  return () => nodes[random(nodes.length)];
}

export function matrices({ roads, rounds, peers }) {
  const rows = roads.map((road) => {
    const pick = nodePicker(road);
    const [sources, targets, large] = [2000, 2000, 10_000].map((length) => Array.from({ length }, pick));
    const [from, to, all] = Object.entries({ sources, targets, large }).map(([name, ids]) =>
      save(`${name}.csv`, `id,node\n${ids.map((id, i) => `p${i},${id}`).join('\n')}`),
    );
    const kit = routingKit(peers, road.file);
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
      them: kit && (() => kit.matrix(sources, targets)),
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
