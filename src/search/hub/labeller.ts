// Abraham, Delling, Goldberg and Werneck, "Hierarchical Hub Labelings for Shortest Paths", 2012.
import { IntList, withRoom } from '../../map/arrays.js';
import type { Hierarchy, Side } from '../ch/hierarchy.js';
import { UpwardSearch } from '../ch/upward-search.js';
import { Seeds } from '../seeds.js';

/** Each node's hubs and its distance to each, sorted by hub: the entries from `first[v]` up to `first[v + 1]`. */
export interface Labels {
  first: Int32Array;
  hub: Int32Array;
  /** 32 bits where that is exact, which makes labels a third smaller. */
  distance: Float64Array | Int32Array;
}

/** Some cheapest route from s to t passes a hub that is in both s's `forward` label and t's `backward` one. */
export interface HubLabels {
  hierarchy: Hierarchy;
  forward: Labels;
  /** The same object as `forward` on a symmetric map. */
  backward: Labels;
}

export interface LabelJob extends HubLabels {
  kind: 'labels';
}

/** Nodes of one level. All higher levels must have their labels. */
export interface LabelRange {
  direction: 'forward' | 'backward';
  from: number;
  to: number;
}

/** Proof that a hub is needless is sought among no more than this many others. */
const PRUNING_EFFORT = 400;

/** Returns the function that makes a range's labels, with `first` counted from the range's start. */
export async function labeller(job: LabelJob): Promise<(range: LabelRange) => Labels> {
  const { up, down, levelStarts, slack } = job.hierarchy;
  const known = new Float64Array(up.nodeCount).fill(Infinity);
  const candidates = new IntList();
  const hubs = new IntList();
  let distances = new Float64Array(64);
  const keep = (hub: number): void => {
    if (hubs.length === distances.length) distances = withRoom(distances, hubs.length + 1);
    distances[hubs.length] = known[hub];
    hubs.push(hub);
  };

  /** A node's hubs are those of the nodes that its upward arcs lead to. */
  function inherit(node: number, { firstOut, head, weight }: Side, { first, hub, distance }: Labels): void {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const step = weight[arc];
      for (let entry = first[head[arc]], end = first[head[arc] + 1]; entry < end; entry++) {
        const offer = step + distance[entry];
        const old = known[hub[entry]];
        if (offer >= old) continue;
        if (old === Infinity) candidates.push(hub[entry]);
        known[hub[entry]] = offer;
      }
    }
  }

  /** A hub is needless if a higher one lies on a route to it that is as cheap. */
  function isNeeded(candidate: number, { first, hub, distance }: Labels): boolean {
    const bound = known[candidate] * slack;
    const own = first[candidate + 1] - 1;
    for (let entry = own - 1, end = Math.max(first[candidate], own - PRUNING_EFFORT); entry >= end; entry--) {
      if (known[hub[entry]] + distance[entry] <= bound) return false;
    }
    return true;
  }

  /** The core has no order to inherit by, so search it all, and keep each node that is the highest on its route. */
  function searchCore(node: number, search: UpwardSearch, highest: Int32Array): void {
    for (search.begin(new Seeds().only(node), 0); search.open.size > 0; ) {
      const reached = search.step();
      if (reached < 0) continue;
      highest[reached] = reached === node ? node : Math.min(reached, highest[search.parent[reached]]);
      if (reached === node || highest[reached] !== reached) continue;
      candidates.push(reached);
      known[reached] = search.distance[reached];
    }
  }

  return ({ direction, from, to }) => {
    const [side, other, opposite] = direction === 'forward' ? [up, down, job.backward] : [down, up, job.forward];
    const core =
      from < levelStarts[1]
        ? { search: new UpwardSearch(side, other), highest: new Int32Array(levelStarts[1]) }
        : undefined;
    const first = new Int32Array(to - from + 1);
    hubs.length = 0;
    for (let node = from; node < to; node++) {
      candidates.length = 0;
      if (core) searchCore(node, core.search, core.highest);
      else inherit(node, side, job[direction]);
      const sorted = candidates.view().sort();
      for (let i = 0; i < sorted.length; i++) if (core || isNeeded(sorted[i], opposite)) keep(sorted[i]);
      known[node] = 0;
      keep(node);
      known[node] = Infinity;
      for (let i = 0; i < sorted.length; i++) known[sorted[i]] = Infinity;
      first[node - from + 1] = hubs.length;
    }
    return { first, hub: hubs.view().slice(), distance: distances.slice(0, hubs.length) };
  };
}

/** The workers' half of a build. */
export const labelsKind = { attach: async (job: LabelJob) => ({ answer: await labeller(job) }) };
