// Seeded random extracts, and slow answers that share no code with the product: a search over single OSM nodes that
// carries its last steps along as text.
import { seededRandom } from '../../dist/src/base/random.js';
import { restriction } from './osm.js';

const METRES_PER_DEGREE = (6_371_008.8 * Math.PI) / 180;
const KMH = { residential: 25, primary: 60 };

/** At the equator, where degrees are as good as square. With `local`, some ways are for local traffic only. */
export function randomExtract(seed, { side = 4, local = false } = {}) {
  const random = seededRandom(seed);
  const nodes = [];
  const addNode = (x, y) => {
    const [lon, lat] = [x, y].map((value) => Math.round(10_000 * value + random(3000)) / 1e7);
    const tags = local
      ? undefined
      : [{ barrier: 'bollard' }, { highway: 'traffic_signals' }, { highway: 'turning_circle' }][random(25)];
    return nodes.push({ id: nodes.length + 1, lon, lat, tags });
  };
  for (let n = 0; n < side * side; n++) addNode(n % side, Math.floor(n / side));
  const ways = [];
  for (let line = 0; line < 2 * side; line++) {
    const at = (i) => (line < side ? [i, line] : [line - side, i]);
    const corner = (i) => 1 + at(i)[0] + side * at(i)[1];
    for (let from = 0, to = 0; from < side - 1; from = to) {
      to = Math.min(side - 1, from + 1 + Number(random(3) === 0));
      if (random(7) === 0) continue;
      const refs = [corner(from)];
      for (let i = from; i < to; i++) refs.push(...(random(2) ? [addNode(...at(i + 0.5))] : []), corner(i + 1));
      const tags = { highway: random(4) ? 'residential' : 'primary', oneway: ['yes', '-1'][random(8)] ?? 'no' };
      if (local && random(3) === 0) tags.access = 'destination';
      ways.push({ id: ways.length + 1, refs: random(2) ? refs : refs.reverse(), tags });
    }
  }

  const relations = [];
  const sequences = [];
  for (let id = 1; id <= (local ? 0 : 14); id++) {
    const chain = [ways[random(ways.length)]];
    const lines = [random(2) ? chain[0].refs : chain[0].refs.toReversed()];
    for (let length = 2 + random(2) * random(3); chain.length < length; ) {
      const end = lines.at(-1).at(-1);
      const onward = ways.filter(
        (way) => [way.refs[0], way.refs.at(-1)].includes(end) && (length === 2 || !chain.includes(way)),
      );
      if (onward.length === 0) break;
      chain.push(onward[random(onward.length)]);
      lines.push(chain.at(-1).refs[0] === end ? chain.at(-1).refs : chain.at(-1).refs.toReversed());
    }
    const ends = lines.map((line) => line.at(-1));
    // A chain that closes a ring could also be read from its other side.
    if (chain.length < 2 || (chain.length > 2 && ends.includes(lines[0][0]))) continue;
    const only = random(4) === 0;
    const via = chain.length === 2 ? ends[0] : chain.slice(1, -1).map((way) => way.id);
    relations.push(
      restriction(id, { restriction: only ? 'only_straight_on' : 'no_left_turn' }, chain[0].id, via, chain.at(-1).id),
    );
    sequences.push({
      only,
      nodes: [lines[0].at(-2), ends[0], ...lines.slice(1, -1).flatMap((line) => line.slice(1)), lines.at(-1)[1]],
    });
  }
  const used = [...new Set(ways.flatMap(({ refs }) => refs))];
  return { nodes, ways, relations, used, ...oracle(nodes, ways, sequences) };
}

function oracle(nodes, ways, sequences) {
  const vector = (a, b) => [nodes[b - 1].lon - nodes[a - 1].lon, nodes[b - 1].lat - nodes[a - 1].lat];
  const steps = ways.flatMap(({ refs, tags }) =>
    refs.slice(1).flatMap((b, i) => {
      const metres = METRES_PER_DEGREE * Math.hypot(...vector(refs[i], b));
      const step = { metres, seconds: (3.6 * metres) / KMH[tags.highway], isLocal: 'access' in tags };
      return [
        tags.oneway !== '-1' && { ...step, from: refs[i], to: b },
        tags.oneway !== 'yes' && { ...step, from: b, to: refs[i] },
      ].filter(Boolean);
    }),
  );
  const stepOf = (a, b) => steps.find(({ from, to }) => from === a && to === b);
  const rules = sequences.filter((rule) => rule.nodes.slice(1).every((node, i) => stepOf(rule.nodes[i], node)));
  const endsWith = (trail, part) => String(trail.slice(-part.length)) === String(part);

  /** The seconds for going on to `next` after the nodes in `trail`, or Infinity. */
  function turn(trail, next) {
    const [before, here] = trail.slice(-2);
    if (here === undefined) return 0;
    for (let length = 2; length <= trail.length; length++) {
      const begun = rules.filter((rule) => rule.nodes.length > length && endsWith(trail, rule.nodes.slice(0, length)));
      if (begun.some((rule) => !rule.only && rule.nodes.length === length + 1 && rule.nodes[length] === next))
        return Infinity;
      const demanded = begun.filter(({ only }) => only).map((rule) => rule.nodes[length]);
      if (demanded.length > 0 && !demanded.includes(next)) return Infinity;
    }
    const { barrier, highway } = nodes[here - 1].tags ?? {};
    const isDeadEnd = barrier || !steps.some(({ from, to }) => from === here && to !== before);
    const isDemanded = rules.some((rule) => rule.only && endsWith([before, here, next], rule.nodes));
    if (next === before) return isDeadEnd || isDemanded || highway === 'turning_circle' ? 20 : Infinity;
    if (barrier) return Infinity;
    const neighbours = new Set(steps.flatMap(({ from, to }) => (from === here ? to : to === here ? from : [])));
    const [[ax, ay], [bx, by]] = [vector(before, here), vector(here, next)];
    const rightAngles = Math.atan2(ax * by - ay * bx, ax * bx + ay * by) / (Math.PI / 2);
    return (
      (highway === 'traffic_signals' ? 5 : 0) +
      (neighbours.size > 2 ? Math.round(50 * Math.min(2, rightAngles ** 2)) / 10 : 0)
    );
  }
  const costOfStep = (trail, step, unit) => {
    const seconds = turn(trail, step.to);
    return step[unit] + (unit === 'seconds' || seconds === Infinity ? seconds : 0);
  };

  return {
    steps,
    /** The least cost to each node that can be reached. */
    costsFrom(start, unit) {
      const best = new Map([[String(start), 0]]);
      const costs = new Map([[start, 0]]);
      for (const trails = [[start]]; trails.length > 0; ) {
        const trail = trails.shift();
        for (const step of steps.filter(({ from }) => from === trail.at(-1))) {
          const cost = best.get(String(trail)) + costOfStep(trail, step, unit);
          let next = [...trail, step.to];
          while (next.length > 2 && !rules.some((rule) => String(rule.nodes.slice(0, next.length)) === String(next)))
            next = next.slice(1);
          if (!(cost < (best.get(String(next)) ?? Infinity))) continue;
          best.set(String(next), cost);
          costs.set(step.to, Math.min(cost, costs.get(step.to) ?? Infinity));
          trails.push(next);
        }
      }
      return costs;
    },
    /** Infinity if the path breaks a rule. */
    costOfPath: (path, unit) =>
      path
        .slice(1)
        .reduce(
          (sum, node, i) =>
            sum + (stepOf(path[i], node) ? costOfStep(path.slice(0, i + 1), stepOf(path[i], node), unit) : Infinity),
          0,
        ),
  };
}
