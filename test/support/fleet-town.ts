// A random town with turn bans, speeds, stops and an area to avoid, and a naive search of it that shares no code with ours.
import { seededRandom } from '../../dist/src/base/random.js';

const [SIDE, OWN_SPEED, TURN_ROUND, DAY] = [4, 36, 7, 86_400];
const TIMES = [0, 25_200, 25_230, 25_300];
export const clock = (time) => new Date(1000 * time).toISOString().slice(11, 19);
/** The town lies on the equator, where a degree is as long in every direction. */
const metres = (a, b) => (Math.hypot(b.x - a.x, b.y - a.y) * Math.PI * 6_371_008.8) / 180;

/** With `isTimed` there is a speed for each of four times. With `turnsAnywhere` the profile allows U-turns at every junction. */
export function fleetTown(seed, { isTimed = false, turnsAnywhere = false } = {}) {
  const random = seededRandom(seed);
  const nodes = [];
  const addNode = (x, y, isJunction) => {
    const [east, north] = [x, y].map((value) => Number((value + (random(300) - 150) / 1e6).toFixed(7)));
    return nodes[nodes.push({ id: nodes.length + 1, x: east, y: north, isJunction }) - 1];
  };
  for (let i = 0; i < SIDE ** 2; i++) addNode(0.002 * (i % SIDE), 0.002 * Math.floor(i / SIDE), true);
  const ways = nodes.slice().flatMap((from, i) =>
    [i % SIDE < SIDE - 1 && nodes[i + 1], i + SIDE < SIDE ** 2 && nodes[i + SIDE]]
      .filter((to) => to && random(8) > 0)
      .map((to) => {
        const inner = Array.from({ length: random(3) }, (_, k) => (k + 1) / 3).map((share) =>
          addNode(from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)),
        );
        return { line: [from, ...inner, to], isOneWay: random(5) === 0 };
      }),
  );
  for (const [i, way] of ways.entries()) way.id = i + 1;
  const waysAt = (node) => ways.filter(({ line }) => line.includes(node));
  const junctions = nodes.filter((node) => node.isJunction && waysAt(node).length > 0);
  const bans = Array.from({ length: 6 }, () => junctions[random(junctions.length)]).flatMap((via) => {
    const [from, to] = [0, 1].map(() => waysAt(via)[random(waysAt(via).length)]);
    return from === to ? [] : { from, via, to };
  });
  const segments = ways.flatMap((way) =>
    way.line.slice(1).flatMap((b, i) => {
      const own = { way, a: way.line[i], b, isForward: true, speeds: TIMES.map(() => OWN_SPEED) };
      return way.isOneWay ? own : [own, { ...own, a: b, b: own.a, isForward: false }];
    }),
  );

  const rows = Array.from({ length: 40 }, (_, row) => {
    const one = segments[random(segments.length)];
    const speed = () => [0, ''][random(isTimed ? 9 : 25)] ?? 5 + random(60);
    const speeds = isTimed ? TIMES.map(speed) : [speed()];
    const kind = row % 3;
    for (const other of segments)
      if (kind === 0 ? other === one : other.way === one.way && (kind === 1 || other.isForward === one.isForward))
        other.speeds = TIMES.map((_, i) => (speeds.at(isTimed * i) === '' ? OWN_SPEED : speeds.at(isTimed * i)));
    const direction = kind === 2 ? (one.isForward ? 'forward' : 'backward') : '';
    return [...(kind === 0 ? ['', '', one.a.id, one.b.id] : [one.way.id, direction, '', '']), ...speeds].join();
  });
  const [west, south] = [0, 1].map(() => random(6000) / 1e6);
  const isAvoided = ({ a, b }) =>
    [0, 1, (west - a.x) / (b.x - a.x), (south - a.y) / (b.y - a.y)]
      .filter((t) => t >= 0 && t <= 1)
      .some((t) => Math.abs(a.x + t * (b.x - a.x) - west) + Math.abs(a.y + t * (b.y - a.y) - south) < 0.0005);
  for (const { way } of segments.filter(isAvoided))
    for (const own of segments) if (own.way === way) own.speeds = TIMES.map(() => 0);
  const diamond = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
    [1, 0],
  ].map(([x, y]) => `${west + x / 2000} ${south + y / 2000}`);

  const forwards = segments.filter(({ isForward }) => isForward);
  const stops = Array.from({ length: 9 }, (_, i) => {
    const node = junctions[random(junctions.length)];
    if (i > 6) return { name: `p${i}`, node, x: node.x, y: node.y, heading: '', approach: '' };
    const { a, b, way } = forwards[random(i < 3 ? 2 : forwards.length)];
    const [share, side] = [0.25 + (i + random(5) * 10) / 100, random(2) ? 1 : -1];
    const node2 = { x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y) };
    const [x, y] = [node2.x + side * (b.y - a.y) * 0.01, node2.y - side * (b.x - a.x) * 0.01];
    const [heading, approach] = [random(4) ? '' : random(360), random(3) ? '' : 'kerb'];
    return { name: `p${i}`, node: node2, x, y, a, b, way, share, side, heading, approach };
  });

  const pieces = segments.flatMap((segment) => {
    const on = stops.filter(({ a, b }) =>
      segment.isForward ? a === segment.a && b === segment.b : a === segment.b && b === segment.a,
    );
    const cuts = on.sort((p, q) => (segment.isForward ? p.share - q.share : q.share - p.share)).map(({ node }) => node);
    return [...cuts, segment.b].map((b, i) => ({ ...segment, a: cuts[i - 1] ?? segment.a, b }));
  });
  const isBack = (from, to) => to.way === from.way && to.isForward !== from.isForward;
  const leaving = (node) => pieces.filter(({ a }) => a === node);
  const turnCost = (from, to) => {
    if (bans.some((ban) => ban.from === from.way && ban.via === from.b && ban.to === to.way)) return Infinity;
    if (!isBack(from, to)) return 0;
    return from.b.isJunction && (turnsAnywhere || leaving(from.b).length === 1) ? TURN_ROUND : Infinity;
  };
  const travel = ({ a, b, speeds }, from) => {
    if (speeds.every((speed) => speed === 0)) return Infinity;
    let [time, left] = [from, metres(a, b)];
    for (;;) {
      const period = TIMES.findLastIndex((start) => start <= time % DAY);
      const end = time - (time % DAY) + (TIMES[period + 1] ?? DAY);
      if (left <= ((end - time) * speeds[period]) / 3.6) return time + (3.6 * left) / speeds[period];
      [time, left] = [end, left - ((end - time) * speeds[period]) / 3.6];
    }
  };
  const allows = ({ a, b, way, side, heading, approach }, { isForward }) => {
    if (!way) return true;
    const bearing = (Math.atan2(b.x - a.x, b.y - a.y) * 180) / Math.PI + (isForward ? 0 : 180);
    return (
      (heading === '' || Math.cos(((bearing - heading) * Math.PI) / 180) > 0) &&
      (approach === '' || way.isOneWay || side > 0 === isForward)
    );
  };
  /** From the earliest time at the end of each of some pieces, or from a stop, to the same at the next stop. */
  const leg = (arrivals, from, to, depart) => {
    const times = new Map();
    const offer = (piece, time) => time < (times.get(piece) ?? Infinity) && times.set(piece, time);
    for (const piece of leaving(from.node).filter((own) => allows(from, own))) {
      if (!arrivals) offer(piece, travel(piece, depart));
      for (const [last, time] of arrivals ?? []) {
        const hasOtherWay = leaving(from.node).some((own) => !isBack(last, own) && turnCost(last, own) < Infinity);
        if (turnCost(last, piece) < Infinity && !(isBack(last, piece) && hasOtherWay))
          offer(piece, travel(piece, time + turnCost(last, piece)));
      }
    }
    for (let hasChanged = true; hasChanged; ) {
      hasChanged = false;
      for (const [last, time] of times)
        for (const piece of leaving(last.b))
          if (turnCost(last, piece) < Infinity && offer(piece, travel(piece, time + turnCost(last, piece))))
            hasChanged = true;
    }
    return [...times].filter(([piece]) => piece.b === to.node && allows(to, piece));
  };
  const tour = (all, depart, turnsAtStops) => {
    let [arrivals, time] = [undefined, depart];
    for (let i = 1; i < all.length && time < Infinity; i++) {
      if (all[i].node === all[i - 1].node) continue;
      arrivals = leg(turnsAtStops ? undefined : arrivals, all[i - 1], all[i], time);
      time = Math.min(...arrivals.map(([, own]) => own));
    }
    return time - depart;
  };

  const tag = (key, value) => `<tag k="${key}" v="${value}"/>`;
  const member = (type, { id }, role) => `<member type="${type}" ref="${id}" role="${role}"/>`;
  const xml = [
    ...nodes.map(({ id, x, y }) => `<node id="${id}" lon="${x.toFixed(7)}" lat="${y.toFixed(7)}"/>`),
    ...ways.map(
      ({ id, line, isOneWay }) =>
        `<way id="${id}">${line.map((node) => `<nd ref="${node.id}"/>`).join('')}${tag('highway', 'residential')}${tag('oneway', isOneWay ? 'yes' : 'no')}</way>`,
    ),
    ...bans.map(
      ({ from, via, to }, i) =>
        `<relation id="${i + 1}">${member('way', from, 'from')}${member('node', via, 'via')}${member('way', to, 'to')}${tag('type', 'restriction')}${tag('restriction', 'no_left_turn')}</relation>`,
    ),
  ];
  const files = {
    'm.osm': `<osm>\n${xml.join('\n')}\n</osm>\n`,
    'van.yaml': `extends: car\nspeeds: { residential: ${OWN_SPEED} }\nu_turns_anywhere: ${turnsAnywhere}\nturn_seconds: { left: 0, right: 0, back: ${TURN_ROUND} }\n`,
    'speeds.csv': `way,direction,from,to,${isTimed ? TIMES.map(clock) : 'speed'}\n${rows.join('\n')}\n`,
    'avoid.csv': `wkt\n"POLYGON ((${diamond}))"\n`,
    'stops.csv': `name,lon,lat,heading,approach\n${stops.map(({ name, x, y, heading, approach }) => [name, x.toFixed(14), y.toFixed(14), heading, approach]).join('\n')}\n`,
  };
  const options = { map: 'm.osm', profile: 'van.yaml', speeds: 'speeds.csv', avoid: 'avoid.csv', snap: 'edge' };
  return { files, options, stops, tour, random };
}
