import { FloatList, IntList, withRoom } from '../../base/arrays.js';
import { emptyIds, findNumber, type Ids, internNumber } from '../../base/ids.js';
import { TextList } from '../../base/text-column.js';
import { type Crossing, count, type Elements, keyOf, type Tally, WAY, WAY_STRIDE } from './elements.js';
import type { NamedRestriction } from './restriction-rules.js';
import { severalVersions } from './versions.js';

/** The ways that a profile keeps of an extract, and their nodes. All ways must be added before any node. */
export class Extract {
  /** The nodes of those ways. Here a node is its position among them. */
  nodeIds: Ids = emptyIds();
  /** The longitude and latitude of each node in turn: NaN for one that the file lacks. */
  points = new Float64Array(0);
  kinds = new Uint8Array(0);
  readonly ways = new FloatList();
  /** Way w has the nodes `refs[firstRef[w]]` up to `refs[firstRef[w + 1]]`. None is the same as the one before. */
  readonly firstRef = new IntList();
  readonly refs = new IntList();
  readonly names = new TextList();
  private readonly closedWays = emptyIds();
  readonly restrictions: NamedRestriction[] = [];
  readonly crossings: Crossing[] = [];
  conditional = 0;
  readonly waysLeftOut: Tally = {};
  readonly restrictionsSkipped: Tally = {};

  constructor() {
    this.firstRef.push(0);
  }

  get wayCount(): number {
    return this.firstRef.length - 1;
  }

  wayId(way: number): number {
    return this.ways.items[WAY_STRIDE * way + WAY.id];
  }

  nodesOf(way: number): Int32Array {
    return this.refs.items.subarray(this.firstRef.items[way], this.firstRef.items[way + 1]);
  }

  /** Whether the way with this id is in the file, but closed to the traveller. */
  isClosed(id: number): boolean {
    return findNumber(this.closedWays, keyOf(id)) >= 0;
  }

  /** Takes all but the nodes. */
  addWays({ ways, refs, names, closedWays, restrictions, crossings, conditional, ...tallies }: Elements): void {
    for (const crossing of crossings) this.crossings.push(crossing);
    this.conditional += conditional;
    for (let at = 0, ref = 0; at < ways.length; at += WAY_STRIDE) {
      for (let last = NaN, end = ref + ways[at + WAY.nodeCount]; ref < end; last = refs[ref++])
        if (refs[ref] !== last) this.refs.push(internNumber(this.nodeIds, keyOf(refs[ref])));
      this.firstRef.push(this.refs.length);
    }
    this.ways.extend(ways.length).set(ways, this.ways.length - ways.length);
    for (const name of names) this.names.push(name);
    for (const id of closedWays) internNumber(this.closedWays, keyOf(id));
    for (const restriction of restrictions) this.restrictions.push(restriction);
    for (const name of ['waysLeftOut', 'restrictionsSkipped'] as const) {
      for (const [reason, { count: times, example }] of Object.entries(tallies[name]))
        count(this[name], reason, example, times);
    }
  }

  /** Nodes that are on no way are passed over. */
  addNodes({ nodes, kinds }: Pick<Elements, 'nodes' | 'kinds'>): void {
    if (this.kinds.length < this.nodeIds.count) {
      this.points = withRoom(this.points, 2 * this.nodeIds.count).fill(NaN);
      this.kinds = new Uint8Array(this.nodeIds.count);
    }
    for (let i = 0; i < kinds.length; i++) {
      const node = findNumber(this.nodeIds, keyOf(nodes[3 * i]));
      if (node < 0) continue;
      const gap =
        Math.abs(this.points[2 * node] - nodes[3 * i + 1]) + Math.abs(this.points[2 * node + 1] - nodes[3 * i + 2]);
      // In a file without version numbers, two positions show two versions. Overpass rounds a node that it repeats.
      if (gap > 1e-6) throw severalVersions('node', nodes[3 * i]);
      this.points[2 * node] = nodes[3 * i + 1];
      this.points[2 * node + 1] = nodes[3 * i + 2];
      // Overpass repeats a node without its tags.
      this.kinds[node] |= kinds[i];
    }
  }
}
