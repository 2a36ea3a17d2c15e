// Random maps under each kind of movement, and naive answers for them.

import { seededRandom } from '../../dist/src/base/random.js';
import { distancesFrom } from './oracle.js';

function randomFloor(random, side, terrain) {
  const [width, height, walls] = [1 + random(side), 1 + random(side), random(50)];
  const costs = Array.from({ length: width * height }, () =>
    random(100) < walls ? 0 : terrain[random(terrain.length)],
  );
  // Straight walls line their corners up.
  for (let count = random(3); count > 0; count--) {
    const [first, step] = [random(costs.length), random(2) ? 1 : width];
    for (let i = 0, length = random(side); i < length && first + i * step < costs.length; i++)
      costs[first + i * step] = 0;
  }
  return { width, height, costs };
}

const costIn = ({ width, height, costs }, x, y) =>
  x >= 0 && y >= 0 && x < width && y < height ? costs[y * width + x] : 0;

/** Whether the line between two points is open, where whole numbers are the corners of cells. */
function isOpen(floor, [x1, y1], [x2, y2]) {
  const free = (x, y) => costIn(floor, Math.floor(x), Math.floor(y)) > 0;
  const around = (x, y) => [-1e-7, 1e-7].flatMap((dy) => [-1e-7, 1e-7].map((dx) => free(x + dx, y + dy)));
  const isDouble = (x, y) => ['true,false,false,true', 'false,true,true,false'].includes(String(around(x, y)));
  const crossings = (from, to) => Array.from({ length: 40 }, (_, line) => (line - from) / (to - from));
  const shares = [0, 1, ...crossings(x1, x2), ...crossings(y1, y2)]
    .filter((t) => t >= 0 && t <= 1)
    .sort((a, b) => a - b);
  const at = (share) => [x1 + share * (x2 - x1), y1 + share * (y2 - y1)];
  if (shares.slice(1).some((share, i) => !around(...at((share + shares[i]) / 2)).includes(true))) return false;
  if (shares.some((share) => share > 1e-9 && share < 1 - 1e-9 && isDouble(...at(share)))) return false;
  return !(isDouble(x1, y1) && (x2 < x1 || y2 < y1)) && !(isDouble(x2, y2) && (x1 < x2 || y1 < y2));
}

/** The visibility graph of every point of the lattice. */
export function anyAngleProblem(seed, side = 9) {
  const random = seededRandom(seed);
  const unit = [1, 0.3][random(2)];
  const floor = randomFloor(random, side, [unit]);
  const anchor = ['centre', 'corner'][random(2)];
  const inset = anchor === 'centre' ? 0.5 : 0;
  const places = floor.costs.flatMap((cost, cell) =>
    cost > 0 ? [[cell % floor.width, Math.floor(cell / floor.width)]] : [],
  );
  const turns = [];
  for (let y = 1; y < floor.height; y++)
    for (let x = 1; x < floor.width; x++)
      if ([0, 1, 2, 3].filter((i) => costIn(floor, x - (i & 1), y - (i >> 1)) > 0).length > 2) turns.push([x, y]);
  const ends = places.map(([x, y]) => [x + inset, y + inset]);
  // An end is a start or a goal, and no route passes through it.
  const points = [...ends, ...ends, ...turns];
  const length = (a, b) => unit * Math.hypot(a[0] - b[0], a[1] - b[1]);
  const arcs = points.flatMap((a, i) =>
    i >= ends.length && i < 2 * ends.length
      ? []
      : points.flatMap((b, j) => (j >= ends.length && isOpen(floor, a, b) ? [[i, j, length(a, b)]] : [])),
  );
  return {
    arrays: { ...floor, moves: 'any', anchor },
    places,
    costsFrom: (start) => distancesFrom({ size: points.length, arcs }, start).slice(ends.length, 2 * ends.length),
    /** Infinity unless every part is open and every vertex between the ends is a turn. */
    costOfPath(path) {
      const line = path.map(([x, y]) => [x + inset, y + inset]);
      const turnsAt = ([x, y], i) =>
        (x - line[i][0]) * (line[i + 2][1] - y) !== (y - line[i][1]) * (line[i + 2][0] - x);
      if (!line.slice(1, -1).every(turnsAt)) return Infinity;
      return line
        .slice(1)
        .reduce((sum, point, i) => sum + (isOpen(floor, line[i], point) ? length(line[i], point) : Infinity), 0);
    },
  };
}

export function centreOf(hex, [x, y]) {
  if (!hex) return [x, y];
  const shift = (line) => (line % 2 === Number(hex.startsWith('odd')) ? 0.5 : 0);
  return hex.endsWith('r') ? [x + shift(y), y * Math.sqrt(0.75)] : [x * Math.sqrt(0.75), y + shift(x)];
}

/** Any mix of hexagons, turn costs, links and floors. A state is a cell and the bearing by which it was entered. */
export function latticeProblem(seed, side = 6) {
  const random = seededRandom(seed);
  const pick = (items) => items[random(items.length)];
  const terrain = pick([[1], [1, 3], [0.2, 0.7]]);
  const floors = Array.from({ length: pick([1, 1, 2, 3]) }, () => randomFloor(random, side, terrain));
  const [moves, turnCost] = [pick([4, 6, 8]), pick([0, 0, 3, 0.4])];
  const hex = moves === 6 ? pick(['odd-r', 'even-r', 'odd-q', 'even-q']) : undefined;
  const names = ['0', 'upper', '-1'];
  const cells = floors.flatMap(({ width, costs }, level) =>
    costs.flatMap((cost, cell) => (cost > 0 ? [{ x: cell % width, y: Math.floor(cell / width), level, cost }] : [])),
  );
  const places = cells.map(({ x, y, level }) => (floors.length > 1 ? [x, y, names[level]] : [x, y]));
  /** By the numbers of its two cells: the cost and the bearing of each step. */
  const steps = new Map();
  for (const [i, a] of cells.entries()) {
    for (const [j, b] of cells.entries()) {
      const [[x1, y1], [x2, y2]] = [a, b].map(({ x, y }) => centreOf(hex, [x, y]));
      const length = Math.hypot(x2 - x1, y2 - y1);
      if (a.level !== b.level || i === j || length > (moves === 8 ? 1.5 : 1.01)) continue;
      const isClear = hex || (costIn(floors[a.level], a.x, b.y) > 0 && costIn(floors[a.level], b.x, a.y) > 0);
      const bearing = Math.round((Math.atan2(x2 - x1, y1 - y2) * 180) / Math.PI + 360) % 360;
      steps.set(`${i} ${j}`, { cost: isClear ? ((hex ? 1 : length) * (a.cost + b.cost)) / 2 : Infinity, bearing });
    }
  }
  const links = new Map();
  for (let count = cells.length > 1 ? pick([0, 2, 12]) : 0; count > 0; count--) {
    const key =
      steps.size > 0 && random(2) ? pick([...steps.keys()]) : `${random(cells.length)} ${random(cells.length)}`;
    const [from, to] = key.split(' ').map(Number);
    if (from === to) continue;
    const cost = pick([Infinity, Infinity, 0, 0.1, 1, 9]);
    links.set(key, { from: places[from], to: places[to], cost: cost === Infinity ? 'closed' : cost });
    steps.set(key, { ...steps.get(key), cost });
  }
  const turn = (from, to) =>
    from === undefined || to === undefined ? 0 : (turnCost * (180 - Math.abs(180 - Math.abs(from - to)))) / 90;
  const leaving = cells.map(() => []);
  for (const [key, step] of steps) leaving[key.split(' ')[0]].push({ ...step, to: Number(key.split(' ')[1]) });
  /** With a `goalHeading`, each cost includes the turn to it. */
  function costsFrom(start, heading, goalHeading) {
    const best = new Map([[`${start} ${heading}`, 0]]);
    const costs = cells.map(() => Infinity);
    for (const open = [[start, heading, 0]]; open.length > 0; ) {
      const [cell, facing, cost] = open.shift();
      costs[cell] = Math.min(costs[cell], cost + turn(facing, goalHeading));
      for (const { to, bearing, cost: own } of leaving[cell]) {
        // Before and after a link that is no step, the traveller faces along some step.
        const aligned =
          bearing === undefined && facing !== undefined ? Math.min(...BEARINGS.map((other) => turn(facing, other))) : 0;
        for (const next of bearing === undefined && turnCost > 0 ? BEARINGS : [bearing]) {
          const total = cost + own + aligned + turn(facing, bearing);
          if (!(total < (best.get(`${to} ${next}`) ?? Infinity) - 1e-12)) continue;
          best.set(`${to} ${next}`, total);
          open.push([to, next, total]);
        }
      }
    }
    return costs;
  }
  const BEARINGS = Array.from({ length: moves }, (_, i) => (360 * i) / moves + (hex?.endsWith('r') ? 30 : 0));
  const others = Object.fromEntries(floors.slice(1).map((floor, i) => [names[i + 1], floor]));
  return {
    arrays: { ...floors[0], moves, hex, turnCost, links: [...links.values()], floors: others },
    places,
    costsFrom,
    costOfPath(path) {
      const numbers = path.map((place) => places.findIndex((own) => String(own) === String(place)));
      const taken = numbers.slice(1).map((to, i) => steps.get(`${numbers[i]} ${to}`) ?? { cost: Infinity });
      return taken.reduce((sum, { cost, bearing }, i) => sum + cost + turn(taken[i - 1]?.bearing, bearing), 0);
    },
  };
}
