import { partitionPoint, sortByKey } from '../../../base/arrays.js';
import { InputError, quote } from '../../../base/errors.js';
import { findId } from '../../../base/ids.js';
import { MAX_COST } from '../../../base/limits.js';
import { edgeOfInner, rowsOfEdge } from '../inner-nodes.js';
import type { Roads, TurnRules } from './roads.js';

/** Collects the costs of turns that are given by three nodes. A turn holds for all the parallel edges between them. */
export class TurnTable {
  count = 0;
  /** By the row before the turn, and then by the row after it. */
  private readonly costs: (Map<number, number> | undefined)[];

  /** The rows that leave each node, by their heads. */
  private readonly byHead: Int32Array;

  constructor(private readonly roads: Roads) {
    const { firstLeaving, leaving, head } = roads;
    this.byHead = leaving.slice();
    for (let node = 0; node + 1 < firstLeaving.length; node++)
      sortByKey(this.byHead, firstLeaving[node], firstLeaving[node + 1], head);
    this.costs = Array(roads.tail.length);
  }

  /** `cost` is Infinity for a banned turn. Returns false, and adds nothing, if no edges make that turn. */
  add(from: string, via: string, to: string, cost: number): boolean {
    if (!(cost >= 0 && (cost <= MAX_COST || cost === Infinity))) throw new InputError(`a turn cannot cost ${cost}`);
    const middle = this.nodeNamed(via);
    const [edgeIn, edgeOut] = [from, to].map((id) => this.edgeThrough(id));
    const into = this.rowsBetween(edgeIn < 0 ? this.nodeNamed(from) : -1, middle, edgeIn);
    const onward = this.rowsBetween(middle, edgeOut < 0 ? this.nodeNamed(to) : -1, edgeOut);
    for (const before of into) {
      for (const after of onward) {
        this.costs[before] ??= new Map();
        const known = this.costs[before].get(after) ?? cost;
        if (known !== cost) throw new InputError('this turn was already given another cost');
        this.costs[before].set(after, cost);
      }
    }
    const exists = into.length > 0 && onward.length > 0;
    this.count += Number(exists);
    return exists;
  }

  rules(): TurnRules {
    const { costs } = this;
    return {
      costs: {
        mattersAfter: (row) => costs[row] !== undefined,
        cost: (from, to) => costs[from]?.get(to) ?? 0,
        addsToCost: true,
        addsToMeasures: [],
      },
    };
  }

  private nodeNamed(id: string): number {
    const node = findId(this.roads.nodeIds, id);
    if (node >= 0) return node;
    const cause =
      this.edgeThrough(id) < 0
        ? 'is not in the map'
        : 'lies inside a way. A turn must be at a junction or the end of a way';
    throw new InputError(`the node ${quote(id)} ${cause}`);
  }

  /** The edge of an inner node, or -1. */
  private edgeThrough(id: string): number {
    const { innerIds, shapes } = this.roads;
    const index = innerIds ? findId(innerIds, id) : -1;
    return shapes && index >= 0 ? edgeOfInner(shapes, index) : -1;
  }

  /** The rows from a node to another, or if `through` is an edge, along that. A hub may have thousands that lead elsewhere. */
  private rowsBetween(from: number, to: number, through: number): Int32Array {
    const { tail, head, edge, firstLeaving } = this.roads;
    if (through >= 0)
      return rowsOfEdge(edge as Int32Array, through).filter((row) =>
        from < 0 ? head[row] === to : tail[row] === from,
      );
    const { byHead } = this;
    const [start, end] = [to, to + 1].map((least) =>
      partitionPoint(firstLeaving[from], firstLeaving[from + 1], (at) => head[byHead[at]] < least),
    );
    return byHead.subarray(start, end);
  }
}
