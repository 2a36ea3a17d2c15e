// The directions in which a route may pass a spot: by its heading, by its kerb, and at a stop where it may not turn round.

import { lengthsAlong } from '../lines.js';
import { groupBy } from '../network.js';
import type { Passages } from '../space.js';
import { RADIANS, wrapDegrees } from '../sphere.js';
import { ANY_WAY, AT_NODE, BACKWARD_WAY, FORWARD_WAY, NO_WAY, type Spot } from '../spot.js';
import { Connector } from './connector.js';
import type { Streets } from './edge-table.js';
import { type Graph, lineOf } from './graph.js';
import { SAME_SHARE } from './segments.js';

/** A right angle, and what rounding may add to it. */
const MOST_DEGREES = 90 + 1e-6;

/** One direction of a street, at one of its ends. */
interface StreetEnd {
  street: number;
  share: number;
  way: number;
  row: number;
}

export class Approaches {
  private readonly connector: Connector;
  /** By node, twice each street that has its tail there, and that plus 1 for its head. */
  private ends?: ReturnType<typeof groupBy>;

  /** `perDegree` is set if the graph's coordinates are longitudes and latitudes. */
  constructor(
    private readonly graph: Graph,
    private readonly streets: Streets,
    private readonly perDegree?: number,
  ) {
    this.connector = new Connector(graph, streets);
  }

  /** A spot at a node moves onto the end of the street that runs nearest to its heading. */
  setHeading(spot: Spot, heading: number, arriving: boolean): void {
    const off = (street: number, share: number, way: number): number =>
      Math.abs(wrapDegrees(this.bearingAt(street, share) + (way === FORWARD_WAY ? 0 : 180) - heading)) || 0;
    if (spot.street !== AT_NODE) {
      for (const way of [FORWARD_WAY, BACKWARD_WAY])
        if (off(spot.street, spot.share, way) > MOST_DEGREES) spot.ways &= ~way;
      return;
    }
    let least = MOST_DEGREES;
    spot.ways = NO_WAY;
    for (const end of this.endsAt(spot.node, arriving)) {
      const own = off(end.street, end.share, end.way);
      if (own >= least) continue;
      least = own - 1e-9;
      moveTo(spot, end);
    }
  }

  /** `side` is 1 if the point lies to the right of its segment, and -1 if to the left. `kerb` is the side that it is wanted on. */
  setKerb(spot: Spot, side: number, isAtVertex: boolean, kerb: number): void {
    if (this.streets.backward[spot.street] < 0) return;
    const [before, after] = isAtVertex ? this.bearingsAround(spot.street, spot.share) : [0, 0];
    // A point that is nearest to a bend lies on its outside.
    const turn = wrapDegrees(after - before);
    const own = Math.abs(turn) > 45 ? -Math.sign(turn) : side;
    spot.ways &= own === kerb ? FORWARD_WAY : BACKWARD_WAY;
  }

  /** As `Placer.passages`. */
  passages(goal: Spot, start: Spot): Passages | undefined {
    if (goal.node < 0 || goal.node !== start.node || goal.street !== start.street) return undefined;
    if (goal.street !== AT_NODE) {
      if (goal.share !== start.share || goal.isAtNode || this.connector.waysOf(goal) !== ANY_WAY) return undefined;
      const [arrivals, departures] = [goal, start].map((spot) =>
        [FORWARD_WAY, BACKWARD_WAY].map((way) => moveTo(spot.copy(), { ...spot, way })),
      );
      return { arrivals, departures, follows: [[0], [1]] };
    }
    if ((goal.ways & start.ways) !== ANY_WAY) return undefined;
    const entries = this.endsAt(goal.node, true);
    const arrivals = entries.map((entry) => moveTo(goal.copy(), entry));
    // The graph's own turns then say how a route may go on from the end of each street.
    if (this.graph.bansUTurns)
      return {
        arrivals,
        departures: entries.map((entry) => moveTo(start.copy(), entry)),
        follows: entries.map((_, i) => [i]),
      };
    return { arrivals, ...this.departuresAfter(entries, start) };
  }

  /** Any street but the one that a route came by, unless that is the only way on. The first departure leads nowhere. */
  private departuresAfter(entries: StreetEnd[], start: Spot): Omit<Passages, 'arrivals'> {
    const { turns } = this.graph;
    const departures = [Object.assign(start.copy(), { ways: NO_WAY })];
    const follows = [entries.map((_, i) => i)];
    const known = new Map<string, number>();
    for (const [arrival, entry] of entries.entries()) {
      const turnFrom = turns?.arrival[entry.row] ?? -1;
      const exits = this.endsAt(start.node, false).filter(
        ({ row }) => turns?.from.subarray(turns.firstTurn[row], turns.firstTurn[row + 1]).includes(turnFrom) ?? true,
      );
      const onward = exits.filter(({ street, share }) => street !== entry.street || share !== entry.share);
      for (const exit of onward.length > 0 ? onward : exits) {
        const key = `${exit.row} ${turnFrom}`;
        if (!known.has(key)) {
          departures.push(Object.assign(moveTo(start.copy(), exit), { turnFrom }));
          known.set(key, follows.push([]) - 1);
        }
        follows[known.get(key) as number].push(arrival);
      }
    }
    return { departures, follows };
  }

  /** The street ends by which a route can reach a node, or leave it. */
  private endsAt(node: number, arriving: boolean): StreetEnd[] {
    const { table, forward, backward } = this.streets;
    this.ends ??= groupBy(
      new Int32Array(2 * forward.length).map((_, end) => (end & 1 ? table.head : table.tail)[forward[end >> 1]]),
      this.graph.nodeCount,
    );
    const { first, members } = this.ends;
    return Array.from(members.subarray(first[node], first[node + 1]), (end) => {
      const [street, share] = [end >> 1, end & 1];
      const isForward = arriving === (share === 1);
      return {
        street,
        share,
        way: isForward ? FORWARD_WAY : BACKWARD_WAY,
        row: (isForward ? forward : backward)[street],
      };
    }).filter(({ row }) => row >= 0);
  }

  /** In degrees clockwise from north, and in the street's own direction. At a bend it is halfway round. */
  private bearingAt(street: number, share: number): number {
    const [before, after] = this.bearingsAround(street, share);
    return before + wrapDegrees(after - before) / 2;
  }

  /** Just before a share of a street, and just after it. NaN if the street has no length. */
  private bearingsAround(street: number, share: number): number[] {
    const { graph, streets, perDegree } = this;
    const line = lineOf(graph, streets.table, streets.forward[street]).map((value) => value / (perDegree ?? 1));
    const upTo = lengthsAlong(line, perDegree !== undefined);
    const last = upTo.length - 1;
    return [share - SAME_SHARE, share + SAME_SHARE].map((own) => {
      const next = upTo.findIndex((length, i) => i === last || (i > 0 && length >= own * upTo[last]));
      const [x, y, nextX, nextY] = line.slice(2 * next - 2, 2 * next + 2);
      const east = perDegree ? wrapDegrees(nextX - x) * Math.cos(y * RADIANS) : nextX - x;
      return upTo[last] > 0 ? Math.atan2(east, nextY - y) / RADIANS : NaN;
    });
  }
}

function moveTo(spot: Spot, { street, share, way }: Omit<StreetEnd, 'row'>): Spot {
  return Object.assign(spot, { street, share, ways: way });
}
