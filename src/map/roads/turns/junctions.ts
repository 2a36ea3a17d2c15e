// What turns cost on real roads: by their angle, at signals, and turning round.

import { RADIANS, wrapDegrees } from '../../sphere.js';
import { LOCAL_ONLY } from '../edge-table.js';
import type { Restriction, Roads, TurnCosts, TurnRules } from './roads.js';

/** What stands at a node. A signal may face one direction of its edges only. At a `BORDER` the map ends, and not the road. */
export const [SIGNAL_FORWARD, SIGNAL_BACKWARD, TURNING_PLACE, GATE, BARRIER, BORDER] = [1, 2, 4, 8, 16, 32];

/** A node that more streets leave is no real junction, and its turns would grow with their square. Turning there is free. */
const MOST_STREETS = 64;

export interface JunctionRules {
  /** In seconds. `left` and `right` are for a right angle. */
  seconds: Record<'left' | 'right' | 'back' | 'signal', number>;
  /** If this is false, a route may turn round only at dead ends and turning places. */
  turnsRoundAnywhere: boolean;
  /** Turning round is also allowed where one of these demands it. */
  restrictions: Restriction[];
}

/** `kinds` says what stands at each node. `counted` says which of a graph's measures are seconds. */
export function junctionRules(
  roads: Roads,
  kinds: Uint8Array,
  rules: JunctionRules,
  counted: Pick<TurnCosts, 'addsToCost' | 'addsToMeasures'>,
): TurnRules {
  const { head, firstLeaving, leaving } = roads;
  const junctions = new Junctions(roads, kinds, rules);
  const areCounted = counted.addsToCost || counted.addsToMeasures.length > 0;
  const mattersAfter = (row: number): boolean => {
    if (junctions.isHub(head[row])) return (kinds[head[row]] & BARRIER) !== 0;
    for (let i = firstLeaving[head[row]]; i < firstLeaving[head[row] + 1]; i++) {
      const cost = junctions.cost(row, leaving[i]);
      if (areCounted ? cost > 0 : cost === Infinity) return true;
    }
    return false;
  };
  const [gates, barriers]: number[][] = [[], []];
  for (let node = 0; node < kinds.length; node++) {
    if (kinds[node] & GATE) gates.push(node);
    if (kinds[node] & BARRIER) barriers.push(node);
  }
  return {
    costs: { ...counted, mattersAfter, cost: (from, to) => junctions.cost(from, to) },
    gates,
    barriers,
    restrictions: rules.restrictions,
  };
}

class Junctions {
  /** In degrees clockwise from north, at each row's tail and at its head. NaN where that is unknown. */
  private readonly bearings: Float32Array;
  /** How many streets meet at each node, up to 3. */
  private readonly degree: Uint8Array;
  /** 1 for a row from whose head the only way on is back. */
  private readonly isDeadEnd: Uint8Array;
  private readonly mustTurnRound = new Set<number>();

  constructor(
    private readonly roads: Roads,
    private readonly kinds: Uint8Array,
    private readonly rules: JunctionRules,
  ) {
    const { head, flags, firstLeaving, leaving, nodeIds } = roads;
    this.bearings = bearingsOf(roads);
    for (const { rows, next, only } of rules.restrictions)
      if (only && this.turnsRound(rows[rows.length - 1], next)) this.mustTurnRound.add(rows[rows.length - 1]);
    this.degree = new Uint8Array(nodeIds.count).map((_, node) =>
      Math.min(3, firstLeaving[node + 1] - firstLeaving[node]),
    );
    this.isDeadEnd = new Uint8Array(head.length).fill(1);
    const isLocal = (row: number): boolean => ((flags?.[row] ?? 0) & LOCAL_ONLY) !== 0;
    for (let row = 0; row < head.length; row++) {
      const node = head[row];
      if (this.isHub(node)) continue;
      let hasWayBack = false;
      for (let i = firstLeaving[node]; i < firstLeaving[node + 1] && !(hasWayBack && !this.isDeadEnd[row]); i++) {
        if (this.turnsRound(row, leaving[i])) hasWayBack = true;
        else if (!(kinds[node] & (GATE | BARRIER)) && (isLocal(row) || !isLocal(leaving[i]))) this.isDeadEnd[row] = 0;
      }
      if (!hasWayBack && this.degree[node] < 3) this.degree[node]++;
    }
  }

  isHub(node: number): boolean {
    return this.roads.firstLeaving[node + 1] - this.roads.firstLeaving[node] > MOST_STREETS;
  }

  /** A turn's cost, to a tenth of a second. It grows with the angle's square, up to twice that of a right angle. */
  cost(from: number, to: number): number {
    const { head, edge } = this.roads;
    const { seconds, turnsRoundAnywhere } = this.rules;
    const kind = this.kinds[head[from]];
    if (this.isHub(head[from]) && !(kind & BARRIER)) return 0;
    if (this.turnsRound(from, to))
      return turnsRoundAnywhere ||
        kind & TURNING_PLACE ||
        this.mustTurnRound.has(from) ||
        (this.isDeadEnd[from] && !(kind & BORDER))
        ? seconds.back
        : Infinity;
    if (kind & BARRIER) return Infinity;
    const wait = kind & (SIGNAL_FORWARD << ((edge?.[from] ?? 0) & 1)) ? seconds.signal : 0;
    const angle = this.degree[head[from]] < 3 ? 0 : this.angleOf(from, to) || 0;
    return wait + Math.round(10 * (angle < 0 ? seconds.left : seconds.right) * Math.min(2, (angle / 90) ** 2)) / 10;
  }

  /** The two directions of a street may be edges of their own. */
  private turnsRound(from: number, to: number): boolean {
    const { tail, head, edge } = this.roads;
    if (head[to] !== tail[from]) return false;
    if (edge && edge[from] >> 1 === edge[to] >> 1) return edge[from] !== edge[to];
    return !(Math.abs(this.angleOf(from, to)) < 179.5);
  }

  /** A turn's angle, from -180 to 180, positive to the right. */
  private angleOf(from: number, to: number): number {
    const change = this.bearings[2 * to] - this.bearings[2 * from + 1];
    return wrapDegrees(change);
  }
}

function bearingsOf({ tail, head, edge, shapes, points, geographic }: Roads): Float32Array {
  const bearings = new Float32Array(2 * tail.length).fill(NaN);
  if (!points) return bearings;
  const toward = (node: number, xy: Float64Array, vertex: number): number => {
    let east = xy[2 * vertex] - points[2 * node];
    const north = xy[2 * vertex + 1] - points[2 * node + 1];
    if (geographic) east = wrapDegrees(east) * Math.cos(points[2 * node + 1] * RADIANS);
    return east === 0 && north === 0 ? NaN : Math.atan2(east, north) / RADIANS;
  };
  /** From one end of a row to its nearest vertex that lies elsewhere. */
  const along = (row: number, fromHead: number): number => {
    const node = (fromHead ? head : tail)[row];
    if (shapes && edge && !shapes.fault) {
      const [first, end] = [shapes.first[edge[row] >> 1], shapes.first[(edge[row] >> 1) + 1]];
      for (let i = first; i < end; i++) {
        const bearing = toward(node, shapes.points, (edge[row] & 1) === fromHead ? i : first + end - 1 - i);
        if (!Number.isNaN(bearing)) return bearing;
      }
    }
    return toward(node, points, (fromHead ? tail : head)[row]);
  };
  for (let row = 0; row < tail.length; row++) {
    bearings[2 * row] = along(row, 0);
    bearings[2 * row + 1] = along(row, 1) + 180;
  }
  return bearings;
}
