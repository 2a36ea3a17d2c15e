// Seeded random maps, and slow answers for them that share no code with the product.
import fc from 'fast-check';
import { expect } from 'vitest';
import { createGraph, createGrid } from '../../dist/src/index.js';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1959), numRuns: Number(process.env.RUNS ?? 60) });

/** Bellman-Ford over a list of `[tail, head, cost]`. */
export function distancesFrom({ size, arcs }, source) {
  const distance = Array(size).fill(Infinity);
  // A cycle of cost 0 can be negative by rounding.
  const noise = arcs.some(([, , cost]) => cost < 0) ? 1e-12 : 0;
  distance[source] = 0;
  for (let round = 0, changed = true; changed && round < size; round++) {
    changed = false;
    for (const [tail, head, cost] of arcs) {
      if (distance[tail] + cost >= distance[head] - noise) continue;
      distance[head] = distance[tail] + cost;
      changed = true;
    }
  }
  return distance;
}

export function gridProblem({ width, height, costs, moves = 8, corners = 'never' }) {
  const at = (x, y) => (x >= 0 && x < width && y >= 0 && y < height ? costs[y * width + x] : 0);
  const placeOf = (node) => [node % width, Math.floor(node / width)];
  const open = [...costs.keys()].filter((node) => costs[node] > 0);
  const arcs = open.flatMap((node) => {
    const [x, y] = placeOf(node);
    return [0, 1, 2, 3, 5, 6, 7, 8].flatMap((k) => {
      const [dx, dy] = [(k % 3) - 1, Math.floor(k / 3) - 1];
      const walls = Number(!at(x + dx, y)) + Number(!at(x, y + dy));
      const cutsTooMuch = dx && dy && (moves === 4 || walls > ['never', 'one', 'always'].indexOf(corners));
      if (!at(x + dx, y + dy) || cutsTooMuch) return [];
      return [[node, node + dy * width + dx, Math.hypot(dx, dy) * 0.5 * (at(x, y) + at(x + dx, y + dy))]];
    });
  });
  const map = createGrid({ width, height, costs, moves, corners });
  return { map, size: costs.length, open, arcs, placeOf, nodeOf: ([x, y]) => y * width + x };
}

export function graphProblem({ size, arcs, points, geographic, allowNegative }) {
  const open = [...Array(size).keys()];
  // A loop at each node makes it known even if no other arc touches it.
  const all = [...open.map((node) => [node, node, 1]), ...arcs];
  const placeOf = (node) => `n${node}`;
  const map = createGraph({
    from: all.map(([tail]) => placeOf(tail)),
    to: all.map(([, head]) => placeOf(head)),
    cost: all.map(([, , cost]) => cost),
    nodes: points && { id: open.map(placeOf), x: points.map(([x]) => x), y: points.map(([, y]) => y), geographic },
    allowNegative,
  });
  return { map, size, open, arcs, placeOf, nodeOf: (id) => Number(id.slice(1)) };
}

const evenly = (min, max) => fc.noBias(fc.integer({ min, max }));
const exactly = (item, length) => fc.array(item, { minLength: length, maxLength: length });

export const grids = ({
  side = 14,
  terrains = [[1], [2.5], [1, 0.25, 3.5], [...Array(15).fill(1.1), 0.3, 4]],
  moves = [4, 8],
  corners = ['never', 'one', 'always'],
} = {}) =>
  fc
    .record({
      width: evenly(1, side),
      height: evenly(1, side),
      walls: fc.constantFrom(0, 4, 12, 25, 38),
      terrain: fc.constantFrom(...terrains),
      moves: fc.constantFrom(...moves),
      corners: fc.constantFrom(...corners),
    })
    .chain(({ walls, terrain, ...grid }) =>
      exactly(evenly(0, 99), grid.width * grid.height).map((rolls) => ({
        ...grid,
        costs: rolls.map((roll) => (roll < walls ? 0 : terrain[roll % terrain.length])),
      })),
    );

/** Directed, with parallel arcs, loops and zero costs, and with coordinates in other units than the costs. */
export const graphs = ({ most = 40, units = [1, 0.1, 1e-7, 2 ** 33] } = {}) =>
  fc
    .record({
      size: evenly(1, most),
      density: evenly(1, 4),
      least: evenly(0, 1),
      unit: fc.constantFrom(...units),
      twoWay: fc.boolean(),
    })
    .chain(({ size, density, least, unit, twoWay }) =>
      fc.record({
        size: fc.constant(size),
        arcs: exactly(fc.tuple(evenly(0, size - 1), evenly(0, size - 1), evenly(least, 9)), size * density).map(
          (arcs) => arcs.flatMap(([a, b, cost]) => [[a, b, cost * unit], ...(twoWay ? [[b, a, cost * unit]] : [])]),
        ),
        points: exactly(fc.tuple(evenly(-170, 170), evenly(-80, 80)), size),
        geographic: fc.boolean(),
      }),
    );

/** Negative costs without a negative cycle: ordinary ones, shifted by a height for each node. */
export const negativeGraphs = () =>
  graphs({ most: 20 }).map(({ size, arcs, points }) => ({
    size,
    arcs: arcs.map(([a, b, cost]) => [
      a,
      b,
      (Math.min(9, Math.round(cost)) + points[a][1] - points[b][1]) / (size % 2 ? 1 : 10),
    ]),
    allowNegative: true,
  }));

export const problems = () => fc.oneof(grids().map(gridProblem), graphs().map(graphProblem));

/** A few starts, each with its true distances to every open node. */
export function* answersOf(problem, starts = 4) {
  const { open } = problem;
  for (const start of open.filter((_, i) => i % Math.ceil(open.length / starts) === 0)) {
    const distance = distancesFrom(problem, start);
    for (const goal of open) yield { start, goal, best: distance[goal], distance };
  }
}

export const isClose = (found, wanted) =>
  found === wanted || Math.abs(found - wanted) <= 1e-9 * Math.abs(wanted) + 1e-12;

/** A route must join its ends by arcs that exist, and add up to its cost. */
export function expectLegal(problem, route, start, goal) {
  if (!problem.cheapest) {
    problem.cheapest = new Map(
      problem.arcs.toSorted((a, b) => b[2] - a[2]).map(([tail, head, cost]) => [`${tail} ${head}`, cost]),
    );
  }
  const nodes = route.path.map(problem.nodeOf);
  const total = nodes.slice(1).reduce((sum, head, i) => sum + problem.cheapest.get(`${nodes[i]} ${head}`), 0);
  const simple = new Set(nodes).size === nodes.length;
  if (nodes[0] !== start || nodes.at(-1) !== goal || !simple || !isClose(route.cost, total)) {
    expect.fail(`${start} to ${goal}: the path ${nodes} adds up to ${total}, and its cost is given as ${route.cost}`);
  }
}

export function expectExact(problem, planner) {
  for (const { start, goal, best } of answersOf(problem)) {
    const route = planner.route(problem.placeOf(start), problem.placeOf(goal));
    if (route.status !== (best === Infinity ? 'unreachable' : 'ok') || !isClose(route.cost ?? Infinity, best)) {
      expect.fail(`${start} to ${goal} costs ${best}, but the answer is ${route.status} ${route.cost}`);
    }
    if (route.path) expectLegal(problem, route, start, goal);
  }
}

/** Rows of `.` and `#`. */
export function drawn(rows, rules = {}) {
  return createGrid({
    width: rows[0].length,
    height: rows.length,
    costs: [...rows.join('')].map((letter) => Number(letter === '.')),
    ...rules,
  });
}

/** A graph or a grid as a file, with the options to read it by, and how reports and point files name its nodes. */
export function asFile(sample) {
  if (sample.arcs) {
    const loops = Array.from({ length: sample.size }, (_, node) => [node, node, 1]);
    return {
      problem: graphProblem(sample),
      text: ['from,to,cost', ...loops, ...sample.arcs].join('\n'),
      options: { allowNegative: true },
      columns: 'node',
      nameOf: String,
      nodeIn: (row, name = 'node') => Number(row[name]),
    };
  }
  const { width, height, costs, moves, corners } = sample;
  const problem = gridProblem(sample);
  return {
    problem,
    text: Array.from({ length: height }, (_, y) => costs.slice(y * width, (y + 1) * width)).join('\n'),
    options: { cells: 'costs', moves, corners },
    columns: 'x,y',
    nameOf: (node) => problem.placeOf(node).join(),
    nodeIn: (row, name) => problem.nodeOf(['x', 'y'].map((axis) => Number(row[name ? `${name}_${axis}` : axis]))),
  };
}
