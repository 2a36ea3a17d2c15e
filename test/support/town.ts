// Seeded random towns with points beside their streets, and slow answers that share no code with the product: each
// street is cut at its points, and the result is searched naively.
import { seededRandom } from '../../dist/src/base/random.js';
import { distancesFrom } from './oracle.js';

const RADIUS = 6_371_008.8;
const DEGREE = Math.PI / 180;
const vector = ([lon, lat]) => [
  Math.cos(lat * DEGREE) * Math.cos(lon * DEGREE),
  Math.cos(lat * DEGREE) * Math.sin(lon * DEGREE),
  Math.sin(lat * DEGREE),
];
const straight = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));
const mixed = (a, b, t) => a.map((value, i) => value + t * (b[i] - value));

const PLANE = { axes: ['x', 'y'], place: (point) => point, lift: (point) => point, gap: straight, between: mixed };
const sphere = (lon, lat) => ({
  axes: ['lon', 'lat'],
  place: ([x, y]) => [
    ((lon + 180 + x / (RADIUS * DEGREE * Math.cos(lat * DEGREE))) % 360) - 180,
    lat + y / (RADIUS * DEGREE),
  ],
  lift: vector,
  gap: (a, b) => 2 * RADIUS * Math.asin(straight(a, b) / 2),
  between: (a, b, t) => mixed(a, b, t).map((value, _, all) => value / Math.hypot(...all)),
});
/** Towns are about 500 m wide, so the last lies across the date line. */
export const SURFACES = { 'a plane': PLANE, 'the far north': sphere(15, 84), 'the date line': sphere(179.997, -17) };

/** With `negative`, costs are shifted by a height for each node, so that some are below 0 and no cycle is. */
export function randomTown(seed, surface, { negative = false, side = 5, count = 12 } = {}) {
  const random = seededRandom(seed);
  const near = ([x, y], spread) => [x + spread * (random(1e6) / 1e6 - 0.5), y + spread * (random(1e6) / 1e6 - 0.5)];
  const corners = Array.from({ length: side * side }, (_, n) =>
    near([100 * (n % side), 100 * Math.floor(n / side)], 40),
  );
  const heights = corners.map(() => (negative ? random(40) : 0));
  const keep = 5 + random(5);
  const pairs = corners
    .flatMap((_, n) => [n % side < side - 1 && [n, n + 1], n + side < corners.length && [n, n + side]])
    .filter((ends) => ends && random(10) < keep);
  const streets = [];
  const addStreet = ([a, b], bends) => {
    const middle = mixed(corners[a], corners[b], 0.5);
    const line = [corners[a], ...Array.from({ length: bends }, () => near(middle, 70)), corners[b]].map(surface.place);
    // One-way, two-way in one row, a row for each direction, and a second row the same way.
    const forms = [[0], ['both'], [0, 1], [0, 0]][random(4)].map((form) => (form === 'both' && negative ? 1 : form));
    const rows = forms.map((form, i) => {
      const [from, to] = form === 1 ? [b, a] : [a, b];
      const cost = [1 + random(30), 1 + random(900)][Number(random(6) === 0)] + i / 2 + heights[from] - heights[to];
      return {
        id: `s${streets.length}-${i}`,
        from,
        to,
        cost,
        toll: random(50),
        twoWay: form === 'both',
        turned: form === 1,
      };
    });
    streets.push({ a, b, line, rows });
  };
  for (const ends of pairs) {
    addStreet(random(2) ? ends : ends.toReversed(), random(3));
    if (random(8) === 0) addStreet(ends, 2);
    if (random(12) === 0) addStreet([ends[0], ends[0]], 2);
  }
  // Few streets, so that several points share one. Some points are exactly at a node.
  const busy = Array.from({ length: 5 }, () => streets[random(streets.length)]);
  const points = Array.from({ length: count }, () => {
    const { a, b } = busy[random(busy.length)];
    return surface.place(random(8) === 0 ? corners[a] : near(mixed(corners[a], corners[b], random(100) / 100), 40));
  });

  const edges = streets.flatMap(({ line, rows }) =>
    rows.map(({ id, from, to, cost, toll, twoWay, turned }) => {
      const wkt = (turned ? line.toReversed() : line).map((point) => point.join(' ')).join(', ');
      return `${id},n${from},n${to},${cost},${toll},${!twoWay},"LINESTRING (${wkt})"`;
    }),
  );
  const [x, y] = surface.axes;
  const files = {
    'e.csv': ['id,from,to,cost,toll,directed,geometry', ...edges].join('\n'),
    'n.csv': [`id,${x},${y}`, ...corners.map((corner, n) => `n${n},${surface.place(corner)}`)].join('\n'),
    'p.csv': [`id,${x},${y}`, ...points.map((point, i) => `p${i},${point}`)].join('\n'),
    'q.csv': [
      `start_${x},start_${y},goal_${x},goal_${y}`,
      ...points.flatMap((start) => points.map((goal) => [start, goal])),
    ].join('\n'),
  };
  return {
    files,
    points,
    streets,
    answers: (snap, changed) => solve(surface, corners.length, streets, points, snap, changed),
  };
}

/** The directions in which a street may be travelled, the cheapest first. */
function waysOf({ rows }, backward) {
  return rows.filter(({ twoWay, turned }) => twoWay || turned === backward).toSorted((a, b) => a.cost - b.cost);
}

/** By a ternary search of every segment. */
function nearestSpot(surface, streets, point) {
  const target = surface.lift(point);
  const spots = streets.flatMap((street) => {
    const line = street.line.map(surface.lift);
    const lengths = line.slice(1).map((end, i) => surface.gap(line[i], end));
    const total = (some) => some.reduce((sum, length) => sum + length, 0);
    return lengths.map((_, i) => {
      const at = (t) => surface.between(line[i], line[i + 1], t);
      let [low, high] = [0, 1];
      for (let round = 0; round < 50; round++) {
        const third = (high - low) / 3;
        if (surface.gap(at(low + third), target) < surface.gap(at(high - third), target)) high -= third;
        else low += third;
      }
      const share = (total(lengths.slice(0, i)) + surface.gap(line[i], at(low))) / total(lengths);
      const node = share < 1e-5 ? street.a : share > 1 - 1e-5 ? street.b : undefined;
      return { street, share, node, distance: surface.gap(at(low), target) };
    });
  });
  return spots.toSorted((a, b) => a.distance - b.distance)[0];
}

/** The town with its streets cut at `spots`, each of which gets its node. Arcs are `[tail, head, cost, share, row]`. */
function cutAt(nodeCount, streets, spots) {
  let size = nodeCount;
  const arcs = streets.flatMap((street) => {
    const inner = [...new Set(spots)]
      .filter((spot) => spot.street === street && spot.node === undefined)
      .sort((a, b) => a.share - b.share);
    for (const [i, spot] of inner.entries())
      spot.node = spot.share - inner[i - 1]?.share < 1e-7 ? inner[i - 1].node : size++;
    const stops = [{ node: street.a, share: 0 }, ...inner, { node: street.b, share: 1 }];
    return stops.slice(1).flatMap((to, i) => {
      const [from, part] = [stops[i], to.share - stops[i].share];
      if (from.node === to.node && part < 1e-6) return [];
      return [
        ...waysOf(street, false).map((row) => [from.node, to.node, part * row.cost, part, row]),
        ...waysOf(street, true).map((row) => [to.node, from.node, part * row.cost, part, row]),
      ];
    });
  });
  return { size, arcs };
}

/** For each pair of points in turn, its cost and the two snap distances. `changed` gives a row's cost once the points have snapped. */
function solve(surface, nodeCount, streets, points, snap, changed = ({ cost }) => cost) {
  const plain = cutAt(nodeCount, streets, []);
  const reaches = Array.from({ length: nodeCount }, (_, node) =>
    distancesFrom(plain, node).map((cost) => cost < Infinity),
  );
  const together = (a, b) => reaches[a][b] && reaches[b][a];
  const sizeOf = (node) => {
    const held = streets.filter(({ a, b }) => together(node, a) && together(node, b));
    return (
      held.length &&
      reaches.filter((_, other) => together(node, other)).length +
        held.reduce((sum, { line }) => sum + line.length - 2, 0)
    );
  };
  const sizes = reaches.map((_, node) => sizeOf(node));
  const main = [...sizes.keys()].filter((node) => sizes[node] === Math.max(...sizes));
  const leadsOut = (node) => main.some((other) => reaches[node][other]);
  const leadsIn = (node) => main.some((other) => reaches[other][node]);
  const exits = (street) =>
    [
      [street.b, false],
      [street.a, true],
    ]
      .filter(([, backward]) => waysOf(street, backward).length > 0)
      .map(([node]) => node);
  const entries = (street) => exits(street).map((node) => (node === street.a ? street.b : street.a));

  const nearest = points.map((point) => nearestSpot(surface, streets, point));
  const [starts, goals] = [
    [leadsOut, exits],
    [leadsIn, entries],
  ].map(([leads, endsOf]) =>
    nearest.map((spot, i) => {
      const isFree = (spot.node === undefined ? endsOf(spot.street) : [spot.node]).some(leads);
      if (isFree || snap === 'edge') return spot;
      const moved = nearestSpot(
        surface,
        streets.filter((street) => endsOf(street).some(leads)),
        points[i],
      );
      // The tests give a snap limit of 1,000.
      return moved.distance - spot.distance <= 200 ? moved : spot;
    }),
  );
  const town = cutAt(nodeCount, streets, [...nearest, ...starts, ...goals]);
  const after = { ...town, arcs: town.arcs.map(([tail, head, , part, row]) => [tail, head, part * changed(row)]) };
  return points.flatMap((_, i) => {
    const before = distancesFrom(town, nearest[i].node);
    const [direct, moved] = [nearest[i], starts[i]].map(({ node }) => distancesFrom(after, node));
    return points.map((_, j) => {
      const [start, goal, costs] =
        before[nearest[j].node] < Infinity ? [nearest[i], nearest[j], direct] : [starts[i], goals[j], moved];
      return {
        cost: costs[goal.node],
        snaps: [start.distance, goal.distance],
        isMoved: start !== nearest[i] || goal !== nearest[j],
      };
    });
  });
}
