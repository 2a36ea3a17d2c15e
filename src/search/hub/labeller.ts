// Abraham, Delling, Goldberg and Werneck, "Hierarchical Hub Labelings for Shortest Paths", 2012.

import { Seeds } from '../../map/seeds.js';
import type { Hierarchy } from '../ch/hierarchy.js';
import { UpwardSearch } from '../ch/upward-search.js';
import { LabelList, type Labels } from './label-list.js';
import { fillLabels, type LabelRange } from './label-store.js';

/** Some cheapest route from s to t passes a hub that is in both s's `forward` label and t's `backward` one. */
export interface HubLabels {
  hierarchy: Hierarchy;
  forward: Labels;
  /** The same object as `forward` on a symmetric map. */
  backward: Labels;
  /** Set if even a label in the core shows the way to its hubs. */
  showsRoutes?: boolean;
}

export interface LabelWorkload extends HubLabels {
  kind: 'labels';
}

/** Nodes of one level. All higher levels must have their labels. */
export interface LevelRange extends LabelRange {
  direction: 'forward' | 'backward';
}

/** Returns the function that helps to fill in a range's labels. */
export function labeller(workload: LabelWorkload): (range: LevelRange) => void {
  const { up, down, levelStarts, slack } = workload.hierarchy;
  const list = new LabelList(up.nodeCount, slack);

  /** The core has no order to inherit by, so search it all, and keep each node that is the highest on its route. */
  function searchCore(node: number, search: UpwardSearch, highest: Int32Array): void {
    for (search.begin(new Seeds().only(node), 0); search.open.size > 0; ) {
      const reached = search.step();
      if (reached < 0) continue;
      highest[reached] = reached === node ? node : Math.min(reached, highest[search.parent[reached]]);
      if (reached !== node && highest[reached] === reached) list.add(reached, search.distance[reached]);
    }
  }

  function labelsOf(direction: LevelRange['direction'], from: number, to: number): Required<Labels> {
    const [side, other, opposite] =
      direction === 'forward' ? [up, down, workload.backward] : [down, up, workload.forward];
    const { firstOut, head, weight } = side;
    const core =
      from < levelStarts[1]
        ? { search: new UpwardSearch(side, other), highest: new Int32Array(levelStarts[1]) }
        : undefined;
    for (let node = from; node < to; node++) {
      if (core) searchCore(node, core.search, core.highest);
      else
        for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++)
          list.inherit(workload[direction], head[arc], weight[arc]);
      list.endLabel(opposite, node);
    }
    return list.take();
  }

  return (range) => fillLabels(workload[range.direction], range, (from, to) => labelsOf(range.direction, from, to));
}

/** The workers' half of a build. */
export const labelsKind = { attach: async (workload: LabelWorkload) => ({ answer: labeller(workload) }) };
