// A* and Dijkstra against other planners, on one thread, and the gain from a second.
import {
  command,
  execute,
  geometricMean,
  linesOf,
  ours,
  pathmill,
  race,
  sample,
  save,
  show,
  table,
  times,
} from './context.js';
import { gppcEntry, ngraphGrid, ngraphRoads, pathFindingJs, routingKit } from './peers.js';

export function gridAStar({ grids, rounds, peers }) {
  const rows = grids.map(({ name, file, queries }) => {
    const [many, few] = [sample(queries, 500), sample(queries, 30)];
    const warthog = gppcEntry(peers['warthog-astar'], file);
    const native = race(rounds, {
      us: () => ours(file, many),
      warthog: warthog && (() => warthog(many)),
    });
    const npm = race(1, {
      us: () => ours(file, few),
      pf: () => pathFindingJs(file, few),
      ngraph: () => ngraphGrid(file, few),
    });
    const ratios = [native.warthog?.time / native.us.time, npm.pf.time / npm.us.time, npm.ngraph.time / npm.us.time];
    return { cells: [name, show(native.us.time), show(native.warthog?.time), ...ratios.map(times)], ratios };
  });
  const means = [0, 1, 2].map((peer) => times(geometricMean(rows.map(({ ratios }) => ratios[peer]))));
  table(
    'A* on grids, µs a query',
    ['Map', 'pathmill', 'Warthog A*', 'Against Warthog', 'Against PathFinding.js', 'Against ngraph.path'],
    [...rows.map(({ cells }) => cells), ['Geometric mean', '', '', ...means]],
  );
}

export function roadSearch({ roads, rounds, peers }) {
  const rows = roads.map(({ name, file, queries }) => {
    const some = sample(queries, 250);
    const kit = routingKit(peers, file);
    const { dijkstra, theirs, astar, nba } = race(rounds, {
      dijkstra: () => ours(file, some, '--algorithm', 'dijkstra'),
      theirs: kit && (() => kit.dijkstra(some)),
      astar: () => ours(file, some),
      nba: ngraphRoads(file, some),
    });
    return [
      name,
      show(dijkstra.time),
      show(theirs?.time),
      times(theirs?.time / dijkstra.time),
      show(astar.time),
      show(nba?.time),
      times(nba?.time / astar.time),
    ];
  });
  table(
    'Roads, µs a query',
    ['Map', '`dijkstra`', 'RoutingKit Dijkstra', 'Ratio', '`astar`', 'ngraph.path NBA*', 'Ratio'],
    rows,
  );
}

export function otherGrids({ grids, rounds }) {
  const rows = grids.map(({ name, file, queries }) => {
    // Hills of cost 2 and 3, some tens of cells across.
    const hill = (x, y) => '.SG'[Math.floor(1.5 + 1.49 * Math.sin(x / 23 + Math.sin(y / 31)) * Math.cos(y / 19))];
    const hilly = save(
      'hilly.map',
      linesOf(file)
        .map((row, y) => (y < 4 ? row : row.replace(/\./g, (_, x) => hill(x, y))))
        .join('\n'),
    );
    const perExpansion =
      (map, ...options) =>
      () => {
        const { time, summary } = ours(map, sample(queries, 500), ...options);
        return { time: (1000 * time) / summary.expanded.mean };
      };
    const { uniform, four, terrain } = race(rounds, {
      uniform: perExpansion(file),
      four: perExpansion(file, '--moves', 4),
      terrain: perExpansion(hilly, '--terrain', 'S=2,G=3'),
    });
    return {
      cells: [name, ...[uniform, four, terrain].map(({ time }) => show(time))],
      ratios: [uniform.time / four.time, uniform.time / terrain.time],
    };
  });
  const means = [0, 1].map((i) => times(geometricMean(rows.map(({ ratios }) => ratios[i]))));
  table(
    'A* under other rules, ns an expansion',
    ['Map', 'Uniform, 8 moves', '4 moves', 'Terrain', 'Rate with 4 moves', 'Rate on terrain'],
    [...rows.map(({ cells, ratios }) => [...cells, ...ratios.map(times)]), ['Geometric mean', '', '', '', ...means]],
  );
}

const OCTILE = `export default (map) => (node, goal) => {
  const dx = Math.abs(map.x(node) - map.x(goal));
  const dy = Math.abs(map.y(node) - map.y(goal));
  return Math.max(dx, dy) + (Math.SQRT2 - 1) * Math.min(dx, dy);
};`;

/** The loop that studies run on. */
export function studyLoop({ grids, roads, rounds, peers }) {
  const rows = grids.map(({ name, file, queries }) => {
    const some = sample(queries, 500);
    const warthog = gppcEntry(peers['warthog-astar'], file);
    const { tied, module, weighted, theirs } = race(rounds, {
      tied: () => ours(file, some, '--tie-break', 'goal'),
      module: () => ours(file, some, '--tie-break', 'goal', '--heuristic', save('octile.mjs', OCTILE)),
      weighted: () => ({ ...ours(file, some, '--weight', 1.5), costs: undefined }),
      theirs: warthog && (() => warthog(some)),
    });
    const [exact, inflated] = [tied, weighted].map(({ time, summary }) => (1000 * time) / summary.expanded.mean);
    return { name, values: [theirs?.time / tied.time, theirs?.time / module.time, exact, inflated] };
  });
  const means = {
    name: 'Geometric mean',
    values: [0, 1, 2, 3].map((i) => geometricMean(rows.map(({ values }) => values[i]))),
  };
  table(
    'A* with `--tie-break goal`',
    ['Map', 'Against Warthog', 'The same from a module', 'ns an expansion', 'The same at `--weight 1.5`'],
    [...rows, means].map(({ name, values }) => [name, ...values.map((value, i) => (i < 2 ? times : show)(value))]),
  );
  if (peers.earlier) againstEarlierLoop(grids, rounds, peers.earlier);
  const onRoads = roads.map(({ name, file, queries }) => {
    const some = sample(queries, 250);
    const { plain, tied } = race(rounds, {
      plain: () => ours(file, some),
      tied: () => ours(file, some, '--tie-break', 'goal'),
    });
    return [name, show(plain.time), show(tied.time), (tied.time / plain.time).toFixed(2)];
  });
  table('The same on roads, µs a query', ['Map', 'Plain A*', '`--tie-break goal`', 'Multiple'], onRoads);
}

function againstEarlierLoop(grids, rounds, main) {
  const variants = [
    ['--heuristic', 'landmarks', '--tie-break', 'goal'],
    ['--weight', 1.5],
  ];
  const rows = grids.map(({ name, file, queries }) => {
    const searching = (options, build) => () => {
      const args = ['run', file, sample(queries, 500), ...options, '--workers', 1, '-o', 'report.csv'];
      return { time: pathmill(args, { main: build }).summary.seconds.threads };
    };
    const speeds = variants.map((options) => {
      const { mine, earlier } = race(rounds, { mine: searching(options), earlier: searching(options, main) });
      return earlier.time / mine.time;
    });
    return [name, ...speeds];
  });
  const means = ['Geometric mean', ...[1, 2].map((i) => geometricMean(rows.map((row) => row[i])))];
  table(
    'Against an earlier build, time of the searches',
    ['Map', 'With landmarks', 'At `--weight 1.5`'],
    [...rows, means].map(([name, ...speeds]) => [name, ...speeds.map(times)]),
  );
}

export function scaling({ longest, rounds }) {
  const on = (workers) => () => ({
    time: pathmill(['run', longest.queries, '--workers', workers, '-o', 'report.csv']).seconds,
  });
  // Two runs that share nothing show how much a second core can give on this machine.
  const both = '"$@" -o a.csv & "$@" -o b.csv && wait $!';
  const alone = [process.execPath, command, 'run', longest.queries, '--workers', 1, '--quiet'];
  const { one, two, apart } = race(rounds, {
    one: on(1),
    two: on(2),
    apart: () => ({ time: execute('sh', ['-c', both, 'sh', ...alone]).seconds / 2 }),
  });
  table(
    'Whole process, seconds',
    ['Map', '1 worker', '2 workers', 'Ratio', 'Two separate runs at once, per run', 'Their ratio'],
    [
      [
        longest.name,
        show(one.time),
        show(two.time),
        times(one.time / two.time),
        show(apart.time),
        times(one.time / apart.time),
      ],
    ],
  );
}
