// Makes a graph's dissection, unless it has no small separators.

import { shared, sharedCopy } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { figure, size } from '../../base/wording.js';
import type { Graph } from '../../map/roads/graph.js';
import { type BuildContext, checkFits, IndexTooLarge, OverBudget } from '../build-context.js';
import { BACKWARD, FORWARD } from '../search.js';
import { type Boundaries, type Dissection, LARGEST_FRONT, lengthOf, widthOf } from './dissection.js';
import { Layout } from './layout.js';
import { orderJunctions } from './order.js';
import { childrenOf, placeStates, type Separators, sizeOf, statesInCell } from './separators.js';

/** Customization may take this many additions, and some more for each arc. That is about a minute. */
const MOST_WORK = { fixed: 2e11, perArc: 2000 };
const MOST_REGIONS = 256;

/** The separators of a planar graph, or of a lattice with turns, have a few times the square root of its states. */
function largestSmall(stateCount: number): number {
  return Math.max(300, 8 * Math.sqrt(stateCount));
}

export class NoSmallSeparators extends InputError {
  /** `states` is the size of the largest separator, or the least that it could be. */
  constructor(states: number, bytes: number) {
    super(
      `this graph has no small separators, which cch needs: one has ${figure(states)} nodes or more. The index would take at least ${size(bytes)}, and a time that grows with the cube of each separator. Use --algorithm auto`,
    );
  }
}

/** Throws `OverBudget` as soon as it is clear that customization would take more additions than the context allows. */
export async function dissect(graph: Graph, context: BuildContext): Promise<Dissection> {
  const { tick, workBudget } = context;
  const mostWork = Math.min(workBudget, MOST_WORK.fixed + MOST_WORK.perArc * graph.head.length);
  const refuse = (states: number, entries = 3 * states ** 2): Error =>
    mostWork === workBudget ? new OverBudget() : new NoSmallSeparators(states, 8 * entries);
  checkFits(context, 8 * graph.head.length + 16 * graph.nodeCount);

  // Closing a separator of k states takes k^3 additions, and a state may stand for several edges of a cut.
  const mostStates = Math.floor(Math.min(LARGEST_FRONT, Math.cbrt(mostWork), largestSmall(graph.nodeCount)));
  const tree = await orderJunctions(graph, mostStates * Math.max(1, graph.head.length / graph.nodeCount / 4), context);
  if (!tree) throw refuse(mostStates);
  const placement = await placeStates(graph, tree, tick);
  const { parent, firstBelow, firstState } = placement;
  const largest = parent.reduce((most, _, separator) => Math.max(most, sizeOf(placement, separator)), 0);
  if (largest > mostStates) throw refuse(largest);

  const layout = new Layout(graph, placement, chooseRegions(placement));
  const boundaries: Boundaries[] = [];
  for (const direction of [FORWARD, BACKWARD]) {
    const found = await layout.boundaries(direction, boundaries[FORWARD], tick);
    if (!found) throw refuse(largest, 3 * LARGEST_FRONT ** 2);
    boundaries.push(found);
  }
  const { firstArc, arcs, slots, regions } = layout;
  const firstShortcut = shared(Int32Array, firstState.length);
  const dissection = { parent, firstBelow, firstState, boundaries, firstArc, arcs, slots, firstShortcut, regions };

  let [shortcuts, work] = [graph.head.length, 0];
  for (let separator = 0; separator < parent.length; separator++) {
    const own = sizeOf(dissection, separator);
    const entries = (own + lengthOf(boundaries[BACKWARD], separator)) * widthOf(dissection, separator);
    firstShortcut[separator] = shortcuts;
    shortcuts += entries;
    work += own * entries;
  }
  firstShortcut[parent.length] = shortcuts;
  if (work > mostWork) throw refuse(largest, shortcuts / 2);
  if (shortcuts >= 2 ** 30) throw new IndexTooLarge(4 * shortcuts);
  return dissection;
}

/** Splits the largest region, while there are few and their labels would not be much larger than the shortcuts. */
function chooseRegions(separators: Separators): Int32Array {
  const { parent, firstState } = separators;
  const root = parent.length - 1;
  const most = Math.min(MOST_REGIONS, Math.sqrt(firstState[root + 1]) / 2);
  let squares = 0;
  for (let separator = 0; separator <= root; separator++) squares += sizeOf(separators, separator) ** 2;

  const regions = [{ separator: root, above: 0 }];
  for (let labels = 0; regions.length < most && labels < 2 ** 21 + 4 * squares; ) {
    regions.sort((a, b) => statesInCell(separators, a.separator) - statesInCell(separators, b.separator));
    const { separator, above } = regions[regions.length - 1];
    const [children, own] = [childrenOf(separators, separator), sizeOf(separators, separator)];
    if (children.length === 0) break;
    regions.splice(-1, 1, ...children.map((child) => ({ separator: child, above: above + own })));
    labels += 3 * children.length * own * (above + own);
  }
  return sharedCopy(Int32Array.from(regions, ({ separator }) => separator).sort());
}
