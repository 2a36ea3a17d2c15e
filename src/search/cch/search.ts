import { IntList } from '../../base/arrays.js';
import type { Graph } from '../../map/roads/graph.js';
import type { Seeds } from '../../map/seeds.js';
import type { Packed } from '../../map/space.js';
import { eraseLoops, hasNegligibleSteps, mayHaveLoop, negligibleCycles } from '../loops.js';
import type { BatchEnds, Outcome, Search } from '../search.js';
import { BACKWARD, FORWARD } from '../search.js';
import { CchBatch } from './batch.js';
import { Found } from './found.js';
import type { Cch } from './hierarchy.js';
import { CchQuery } from './query.js';
import { Shortcuts } from './shortcuts.js';
import { ShortcutPaths, ShortcutSums } from './unpack.js';

interface Needs {
  needsPath: boolean;
  /** Set if a path need have only its two ends, since its shortcuts serve for sums and loads. */
  isPacked?: boolean;
}

/** `arcSums` has each of the graph's measures by arc, if paths are packed. */
export function cchSearch(graph: Graph, cch: Cch, arcSums: Float64Array[], { needsPath, isPacked }: Needs): Search {
  const query = new CchQuery(graph, cch);
  const shortcuts = new Shortcuts(cch);
  const paths = needsPath ? new ShortcutPaths(shortcuts, graph.head) : undefined;
  const hasFreeArcs = needsPath && hasNegligibleSteps(graph);
  const cycles = isPacked ? negligibleCycles(graph) : undefined;
  const sums = [...arcSums, ...(cycles ? [cycles] : [])].map((ofArcs) => new ShortcutSums(shortcuts, ofArcs));
  const [alone, ahead] = [0, 1].map(() => new Found(needsPath ? sums : undefined));
  const batch = new CchBatch(graph, cch, query, ahead);
  const last = { found: alone, number: 0 };
  const packed: Packed = { shortcuts: new IntList(), sum: (measure) => last.found.sumOf(last.number, measure) };

  function search(start: Seeds, goal: Seeds, outcome: Outcome, prepared = -1): void {
    // A batch never has both ends' seeds in hand, so it cannot see that they share one.
    const isPrepared = prepared >= 0 && !start.meets(goal);
    const found = isPrepared ? ahead : alone;
    const number = isPrepared ? prepared : 0;
    if (!isPrepared) {
      query.run(start, goal);
      alone.reset(1);
      alone.keep(0, query);
    }
    outcome.cost = found.costs[number];
    outcome.expanded = found.counters[2 * number];
    outcome.generated = found.counters[2 * number + 1];
    if (!paths || outcome.cost === Infinity) return;

    const { path } = outcome;
    const route = packed.shortcuts;
    found.list(number, route);
    path.push(start.nodes[found.seedOf(number, FORWARD)]);
    // A route may have a loop that costs nothing, which only unpacking removes.
    if (!isPacked || (cycles && mayHaveLoop(found.sumOf(number, arcSums.length)))) {
      for (let i = 0; i < route.length; i++) paths.unpack(route.items[i], path);
      if ((hasFreeArcs && eraseLoops(path)) || !isPacked) return;
      path.length = 1;
    }
    last.found = found;
    last.number = number;
    outcome.packed = packed;
    if (route.length > 0) path.push(goal.nodes[found.seedOf(number, BACKWARD)]);
  }
  return Object.assign(search, { prepare: (ends: BatchEnds[]) => batch.run(ends[FORWARD], ends[BACKWARD]) });
}
