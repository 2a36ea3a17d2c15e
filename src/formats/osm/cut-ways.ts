// Ways become edges: each is cut wherever a route could have a choice to make, or a rule to meet.

import { partitionPoint } from '../../base/arrays.js';
import { internWhole, numberAt } from '../../base/ids.js';
import { textAt } from '../../base/text-column.js';
import { lengthsAlong } from '../../map/lines.js';
import type { GraphRules } from '../../map/options.js';
import { GraphBuilder } from '../../map/roads/graph-builder.js';
import { BORDER } from '../../map/roads/turns/junctions.js';
import { greatCircle } from '../../map/sphere.js';
import type { BuildContext } from '../../search/build-context.js';
import { BACKWARD, FORWARD } from './access.js';
import { count, idOf, WAY, WAY_STRIDE } from './elements.js';
import type { Extract } from './extract.js';
import type { Quantity } from './traffic.js';
import { severalVersions } from './versions.js';

/** Why a way is left out or cut, beside the reasons in its tags. */
export const BROKEN = { repeated: 'repeated', short: 'without two nodes in the extract', cut: 'cut at a missing node' };

export interface CutWays {
  builder: GraphBuilder;
  /** The ways that are kept, by ascending id. The nth has the rows from `firstRow[n]` up to `firstRow[n + 1]`. */
  order: Int32Array;
  firstRow: Int32Array;
  /** The builder's node for each of the extract's, or -1. */
  nodeOf: Int32Array;
  /** The flags of `junctions.ts` for each of the builder's nodes. */
  kinds: Uint8Array;
}

const [UNUSED, INNER, END] = [0, 1, 2];
/** Two nodes that are nearer than this, in degrees, could not be told apart by their shares of an edge. */
const SAME_PLACE = 1e-8;

/** The result does not depend on the order of the file. */
export async function cutWays(
  extract: Extract,
  quantities: Quantity[],
  rules: GraphRules,
  context: BuildContext,
): Promise<CutWays> {
  const order = usableWays(extract);
  timeCrossings(extract, order);
  const { roles, edgeCount, innerCount, endCount } = findRoles(extract, order);
  const parts = {
    measures: quantities.slice(1).map(({ name }) => name),
    ids: true,
    names: true,
    shapes: true,
    innerNodes: innerCount,
  };
  const builder = new GraphBuilder({ edges: true, turns: rules.turns }, parts);
  builder.geographic = true;
  builder.reserve(endCount, 2 * edgeCount);
  const cutter = new Cutter(extract, roles, builder, quantities, endCount);
  const names = extract.names.take();
  const firstRow = new Int32Array(order.length + 1);
  for (let n = 0; n < order.length; n++) {
    if (n % 4096 === 0) await context.tick('ways cut into edges', n, order.length);
    cutter.addWay(order[n], rules.edges ? textAt(names, order[n]) : '');
    firstRow[n + 1] = builder.rowCount;
  }
  return { builder, order, firstRow, nodeOf: cutter.nodeOf, kinds: cutter.kinds };
}

function isPlaced({ points }: Extract, node: number | undefined): boolean {
  return node !== undefined && !Number.isNaN(points[2 * node] ?? NaN);
}

/** The ways to keep, by ascending id. Where ways share an id, as in extracts that were joined, the longest counts. */
function usableWays(extract: Extract): Int32Array {
  const { firstRef, refs, waysLeftOut } = extract;
  const sizeOf = (way: number): number => firstRef.items[way + 1] - firstRef.items[way];
  const ways = Array.from({ length: extract.wayCount }, (_, way) => way).sort(
    (a, b) => extract.wayId(a) - extract.wayId(b) || sizeOf(b) - sizeOf(a),
  );
  const passageOf = (way: number): string =>
    String(extract.ways.items.subarray(WAY_STRIDE * way, WAY_STRIDE * way + WAY.nodeCount));
  const usable = ways.filter((way, n) => {
    const id = extract.wayId(way);
    const isRepeated = n > 0 && extract.wayId(ways[n - 1]) === id;
    if (extract.isClosed(id) || (isRepeated && passageOf(way) !== passageOf(ways[n - 1])))
      throw severalVersions('way', id);
    let [placed, isUsable] = [0, false];
    for (let at = firstRef.items[way]; at < firstRef.items[way + 1]; at++) {
      if (!isPlaced(extract, refs.items[at])) continue;
      placed++;
      isUsable ||= placed > 1 && !isRepeated && isPlaced(extract, refs.items[at - 1]);
    }
    if (!isUsable) count(waysLeftOut, isRepeated ? BROKEN.repeated : BROKEN.short, id);
    else if (placed < sizeOf(way)) count(waysLeftOut, BROKEN.cut, id);
    return isUsable;
  });
  return Int32Array.from(usable);
}

/** Shares each relation's time among its ways by length, if they are all here. A way's own time counts first, and then the least. */
function timeCrossings(extract: Extract, order: Int32Array): void {
  const { points, ways, crossings } = extract;
  const metresOf = (way: number): number =>
    lengthsAlong(
      [...extract.nodesOf(way)].flatMap((node) => [points[2 * node], points[2 * node + 1]]),
      true,
    ).at(-1) as number;
  const times = new Map<number, number>();
  for (const { ways: ids, seconds } of crossings) {
    const members = ids.map((id) => order[partitionPoint(0, order.length, (n) => extract.wayId(order[n]) < id)]);
    if (members.some((way, i) => extract.wayId(way) !== ids[i])) continue;
    const lengths = members.map(metresOf);
    const total = lengths.reduce((sum, length) => sum + length, 0);
    for (const [i, way] of members.entries())
      if (total > 0) times.set(way, Math.min(times.get(way) ?? Infinity, (seconds * lengths[i]) / total));
  }
  for (const [way, seconds] of times) ways.items[WAY_STRIDE * way + WAY.duration] ||= seconds;
}

function findRoles(
  extract: Extract,
  order: Int32Array,
): { roles: Uint8Array; edgeCount: number; innerCount: number; endCount: number } {
  const { points, kinds } = extract;
  const roles = new Uint8Array(extract.nodeIds.count);
  const isSamePlace = (one: number, other: number): boolean =>
    Math.abs(points[2 * one] - points[2 * other]) % 360 < SAME_PLACE &&
    Math.abs(points[2 * one + 1] - points[2 * other + 1]) < SAME_PLACE;
  let segments = 0;
  for (const way of order) {
    const nodes = extract.nodesOf(way);
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      const hasBefore = i > 0 && isPlaced(extract, nodes[i - 1]);
      const hasAfter = i + 1 < nodes.length && isPlaced(extract, nodes[i + 1]);
      if (!isPlaced(extract, node) || !(hasBefore || hasAfter)) continue;
      if ((i > 0 && !hasBefore) || (i + 1 < nodes.length && !hasAfter)) kinds[node] |= BORDER;
      const isInner =
        hasBefore &&
        hasAfter &&
        roles[node] === UNUSED &&
        kinds[node] === 0 &&
        !isSamePlace(node, nodes[i - 1]) &&
        !isSamePlace(node, nodes[i + 1]);
      roles[node] = isInner ? INNER : END;
      segments += Number(hasAfter);
    }
  }
  const counts = [0, 0, 0];
  for (let node = 0; node < roles.length; node++) counts[roles[node]]++;
  const [, innerCount, endCount] = counts;
  return { roles, edgeCount: segments - innerCount, innerCount, endCount };
}

class Cutter {
  readonly nodeOf: Int32Array;
  readonly kinds: Uint8Array;
  /** The metres from the start of the present way to each of its nodes, leaving out its gaps. */
  private readonly upTo: number[] = [];

  constructor(
    private readonly extract: Extract,
    private readonly roles: Uint8Array,
    private readonly builder: GraphBuilder,
    private readonly quantities: Quantity[],
    endCount: number,
  ) {
    this.nodeOf = new Int32Array(roles.length).fill(-1);
    this.kinds = new Uint8Array(endCount);
  }

  addWay(way: number, name: string): void {
    const { extract, roles, builder, upTo } = this;
    const { points, nodeIds } = extract;
    const nodes = extract.nodesOf(way);
    const facts = extract.ways.items.subarray(WAY_STRIDE * way, WAY_STRIDE * (way + 1));
    let isWhole = true;
    upTo[0] = 0;
    for (let i = 1; i < nodes.length; i++) {
      const from = 2 * nodes[i - 1];
      const to = 2 * nodes[i];
      const metres = greatCircle(points[from], points[from + 1], points[to], points[to + 1]);
      isWhole &&= !Number.isNaN(metres);
      upTo[i] = upTo[i - 1] + (metres || 0);
    }
    // A ferry's time is for all of it, so it says nothing of a part.
    const timedSpeed = isWhole ? upTo[nodes.length - 1] / facts[WAY.duration] : NaN;

    const prefix = `${facts[WAY.id]}:`;
    for (let first = 0, last = 1, stretch = 1; last < nodes.length; last++) {
      if (!isPlaced(extract, nodes[first]) || !isPlaced(extract, nodes[last])) first = last;
      if (first === last || roles[nodes[last]] !== END) continue;
      const metres = upTo[last] - upTo[first];
      const from = this.endAt(nodes[first]);
      const to = this.endAt(nodes[last]);
      builder.beginEdge(prefix + stretch++, name);
      for (let i = first + 1; i < last; i++) {
        const node = nodes[i];
        builder.addInnerNode(
          idOf(numberAt(nodeIds, node)),
          points[2 * node],
          points[2 * node + 1],
          (upTo[i] - upTo[first]) / metres,
        );
      }
      for (let direction = FORWARD; direction <= BACKWARD; direction++) {
        if (facts[WAY.speeds + direction] === 0) continue;
        builder.flags = facts[WAY.flags + direction];
        const cost = this.measure(metres, metres / (timedSpeed || facts[WAY.speeds + direction]));
        if (direction === FORWARD) builder.addForward(from, to, cost);
        else builder.addBackward(from, to, cost);
      }
      first = last;
    }
  }

  /** Sets the builder's further measures, and returns the cost. */
  private measure(metres: number, seconds: number): number {
    const { quantities, builder } = this;
    for (let i = 1; i < quantities.length; i++) builder.measured[i - 1] = quantities[i].isTime ? seconds : metres;
    return quantities[0].isTime ? seconds : metres;
  }

  private endAt(node: number): number {
    const { extract, builder, nodeOf } = this;
    if (nodeOf[node] < 0) {
      nodeOf[node] = internWhole(builder.ids, idOf(numberAt(extract.nodeIds, node)));
      builder.place(nodeOf[node], extract.points[2 * node], extract.points[2 * node + 1]);
      this.kinds[nodeOf[node]] = extract.kinds[node];
    }
    return nodeOf[node];
  }
}
