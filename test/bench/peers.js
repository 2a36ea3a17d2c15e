// Runs other planners on the same queries. Each returns its microseconds a query and its costs.
import fs from 'node:fs';
import path from 'node:path';
import createGraph from 'ngraph.graph';
import ngraph from 'ngraph.path';
import PF from 'pathfinding';
import { execute, linesOf, mean, readCsv, save, scratch } from './context.js';

const scenarioRows = (file) =>
  linesOf(file)
    .slice(1)
    .map((line) => line.split(/\s+/).slice(4, 8).map(Number));
const wallRows = (file) =>
  linesOf(file)
    .slice(4)
    .map((row) => [...row].map((letter) => +!'.GS'.includes(letter)));
const wordsAfter = (file, letter) =>
  linesOf(file)
    .filter((line) => line[0] === letter)
    .map((line) => line.split(/\s+/).slice(1).map(Number));
const lengthOf = (points) =>
  points.slice(1).reduce((sum, [x, y], i) => sum + Math.hypot(x - points[i][0], y - points[i][1]), 0);

/** `prepare` does what is not timed, and returns the search. */
function timeEach(queries, prepare, costOf) {
  const results = queries.map((query) => {
    const search = prepare(query);
    const began = performance.now();
    const route = search();
    return [1000 * (performance.now() - began), route.length > 0 ? costOf(route) : Infinity];
  });
  return { time: mean(results.map(([time]) => time)), costs: results.map(([, cost]) => cost) };
}

export function pathFindingJs(map, scenario) {
  const grid = new PF.Grid(wallRows(map));
  const finder = new PF.AStarFinder({ diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles });
  const prepare = (query) => {
    const copy = grid.clone();
    return () => finder.findPath(...query, copy);
  };
  return timeEach(scenarioRows(scenario), prepare, lengthOf);
}

export function ngraphGrid(map, scenario) {
  const walls = wallRows(map);
  const graph = createGraph();
  const id = (x, y) => y * walls[0].length + x;
  const free = (x, y) => walls[y]?.[x] === 0;
  for (const [y, row] of walls.entries()) {
    for (const x of row.keys()) {
      if (free(x, y)) graph.addNode(id(x, y), [x, y]);
      for (const [dx, dy] of [
        [-1, 0],
        [0, -1],
        [-1, -1],
        [1, -1],
      ]) {
        if (free(x, y) && free(x + dx, y + dy) && free(x + dx, y) && free(x, y + dy))
          graph.addLink(id(x, y), id(x + dx, y + dy));
      }
    }
  }
  const octile = ({ data: a }, { data: b }) => {
    const dx = Math.abs(a[0] - b[0]);
    const dy = Math.abs(a[1] - b[1]);
    return Math.max(dx, dy) + (Math.SQRT2 - 1) * Math.min(dx, dy);
  };
  const finder = ngraph.aStar(graph, { distance: octile, heuristic: octile });
  const prepare =
    ([sx, sy, gx, gy]) =>
    () =>
      finder.find(id(sx, sy), id(gx, gy));
  return timeEach(scenarioRows(scenario), prepare, (nodes) => lengthOf(nodes.map(({ data }) => data)));
}

/**
 * NBA* with the same scaled straight-line heuristic as ours. Returns the contestant, or nothing without coordinates.
 */
export function ngraphRoads(map, queries) {
  const coordinates = map.replace('.gr', '.co');
  if (!fs.existsSync(coordinates)) return undefined;
  const graph = createGraph();
  for (const [node, x, y] of wordsAfter(coordinates, 'v')) graph.addNode(node, { x, y });
  const straight = ({ data: a }, { data: b }) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
  let scale = Infinity;
  for (const [from, to, cost] of wordsAfter(map, 'a')) {
    graph.addLink(from, to, Math.min(cost, graph.getLink(from, to)?.data ?? cost));
    const length = straight(graph.getNode(from), graph.getNode(to));
    if (length > 0) scale = Math.min(scale, cost / length);
  }
  const finder = ngraph.nba(graph, {
    oriented: true,
    distance: (_a, _b, link) => link.data,
    heuristic: (a, b) => scale * straight(a, b),
  });
  const costOf = (nodes) => nodes.slice(1).reduce((sum, node, i) => sum + graph.getLink(node.id, nodes[i].id).data, 0);
  return () =>
    timeEach(
      readCsv(queries),
      ({ start, goal }) =>
        () =>
          finder.find(+start, +goal),
      costOf,
    );
}

/** An entry of the Grid-based Path Planning Competition. Returns nothing if it takes too long to preprocess. */
export function gppcEntry(program, map, limitSeconds = 30) {
  if (!program) return undefined;
  fs.mkdirSync(path.join(scratch, 'index_data'), { recursive: true });
  const build = execute(program, ['-pre', map], { timeout: 1000 * limitSeconds })?.seconds;
  if (build === undefined) return undefined;
  return (scenario) => {
    const { seconds } = execute(program, ['-run', map, scenario]);
    const [header, ...lines] = linesOf(path.join(scratch, 'result.csv')).map((line) => line.split(','));
    const [length, time] = ['path_length', 'time_cost'].map((name) => header.indexOf(name));
    const rows = lines.map((fields) => ({ path_length: fields[length], time_cost: fields[time] }));
    const ends = scenarioRows(scenario);
    const isTrivial = ([sx, sy, gx, gy]) => sx === gx && sy === gy;
    const costs = rows.map((row, i) => (+row.path_length > 0 || isTrivial(ends[i]) ? +row.path_length : Infinity));
    return { time: mean(rows.map((row) => row.time_cost / 1000)), costs, build, seconds };
  };
}

/**
 * RoutingKit, through its own `run_dijkstra` in `folder` and through `driver`, a program that calls its library.
 *
 * The driver works in the current folder, on RoutingKit's raw vectors `first_out`, `head`, `weight`, `x`, `y`, `sources`
 * and `targets`. It writes `distance`, and prints the seconds of the step that its argument names, without any reading
 * or writing: `contract`, `order` (nested dissection and customization), `matrix` (pinning and searches), or the queries
 * of `ch`, `cch` (by its elimination tree) or `cch-perfect` (by the CH that perfect witness search derives from it).
 * `scenarios` is the order, and then for each scenario a customization and the queries. It reads `changes`: for each in
 * turn, its scenario, its arc and its new weight.
 */
export function routingKit({ routingkit: folder, 'routingkit-driver': driver }, map) {
  if (!folder || !driver) return undefined;
  const arcs = wordsAfter(map, 'a')
    .map((arc, edge) => [...arc, edge])
    .sort((a, b) => a[0] - b[0]);
  const least = arcs.reduce((low, [from, to]) => Math.min(low, from, to), Infinity);
  const saveNodes = (name, ids) =>
    save(
      name,
      Uint32Array.from(ids, (id) => id - least),
    );
  const firstOut = new Uint32Array(arcs.reduce((most, [from, to]) => Math.max(most, from, to), 0) - least + 2);
  for (const [from] of arcs) firstOut[from - least + 1]++;
  for (let node = 1; node < firstOut.length; node++) firstOut[node] += firstOut[node - 1];
  save('first_out', firstOut);
  saveNodes(
    'head',
    arcs.map(([, to]) => to),
  );
  save(
    'weight',
    Uint32Array.from(arcs, ([, , cost]) => cost),
  );
  const coordinates = map.replace('.gr', '.co');
  const points = fs.existsSync(coordinates) && wordsAfter(coordinates, 'v').sort((a, b) => a[0] - b[0]);
  if (points)
    for (const [axis, name] of ['x', 'y'].entries())
      save(
        name,
        Float32Array.from(points, (point) => point[axis + 1]),
      );

  const distances = () =>
    Array.from(new Uint32Array(new Uint8Array(fs.readFileSync(path.join(scratch, 'distance'))).buffer), (cost) =>
      cost >= 2 ** 31 - 1 ? Infinity : cost,
    );
  const saveEnds = (queries) => {
    const rows = readCsv(queries);
    saveNodes(
      'sources',
      rows.map(({ start }) => start),
    );
    saveNodes(
      'targets',
      rows.map(({ goal }) => goal),
    );
    return rows.length;
  };
  const seconds = (step) => +execute(driver, [step]).stdout;
  return {
    dijkstra(queries) {
      saveEnds(queries);
      const { stdout } = execute(path.join(folder, 'run_dijkstra'), [
        'first_out',
        'head',
        'weight',
        'sources',
        'targets',
        'distance',
      ]);
      return { time: +/avg running time : (\d+)/.exec(stdout)[1], costs: distances() };
    },
    contract: () => ({ time: seconds('contract') }),
    /** Its order comes from coordinates, so a map without them has no customizable hierarchy. */
    order: points ? () => ({ time: seconds('order') }) : undefined,
    query(kind, queries) {
      const count = saveEnds(queries);
      return { time: (1e6 * seconds(kind)) / count, costs: distances() };
    },
    /** `changes` has a scenario, an edge's number from 0 and a weight for each change in turn. */
    scenarios(queries, changes) {
      const arcOf = new Uint32Array(arcs.length);
      for (const [arc, [, , , edge]] of arcs.entries()) arcOf[edge] = arc;
      saveEnds(queries);
      save(
        'changes',
        changes.map((value, i) => (i % 3 === 1 ? arcOf[value] : value)),
      );
      return { time: seconds('scenarios'), costs: distances() };
    },
    matrix(sources, targets) {
      saveNodes('sources', sources);
      saveNodes('targets', targets);
      return { time: seconds('matrix'), costs: distances() };
    },
  };
}
