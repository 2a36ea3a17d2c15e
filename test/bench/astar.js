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
      unpruned: () => ours(file, many, '--tie-break', 'goal'),
      warthog: warthog && (() => warthog(many)),
    });
    const npm = race(1, {
      us: () => ours(file, few),
      pf: () => pathFindingJs(file, few),
      ngraph: () => ngraphGrid(file, few),
    });
    const ratios = [
      native.warthog?.time / native.us.time,
      native.warthog?.time / native.unpruned.time,
      npm.pf.time / npm.us.time,
      npm.ngraph.time / npm.us.time,
    ];
    return { cells: [name, show(native.us.time), show(native.warthog?.time), ...ratios.map(times)], ratios };
  });
  const means = [0, 1, 2, 3].map((peer) => times(geometricMean(rows.map(({ ratios }) => ratios[peer]))));
  table(
    'A* on grids, µs a query',
    [
      'Map',
      'pathmill',
      'Warthog A*',
      'Against Warthog',
      'The same, `--tie-break goal`',
      'Against PathFinding.js',
      'Against ngraph.path',
    ],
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

export function weighted({ grids, rounds }) {
  const rows = grids.map(({ name, file, queries }) => {
    const some = sample(queries, 500);
    const run =
      (...options) =>
      () => ({ ...ours(file, some, ...options), costs: undefined });
    const { exact, inflated } = race(rounds, { exact: run(), inflated: run('--weight', 1.5) });
    const share = inflated.summary.expanded.total / exact.summary.expanded.total;
    return [name, show(exact.time), show(inflated.time), share.toFixed(2), times(exact.time / inflated.time)];
  });
  table('Weighted A*, µs a query', ['Map', 'Exact', '`--weight 1.5`', 'Its share of the expansions', 'Ratio'], rows);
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
