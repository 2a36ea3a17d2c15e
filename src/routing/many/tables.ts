// A matrix and a field as typed arrays, made on this thread.

import { spaceOf } from '../../map/spaces.js';
import type { BuildContext } from '../../search/build-context.js';
import { host } from '../../search/host.js';
import type { IndexParts } from '../../search/index-parts.js';
import type { CostMatrix, FlowField } from '../route-types.js';
import type { Router } from '../router.js';
import { AllPairs } from './all-pairs.js';
import type { MatrixEnds } from './ends.js';
import { pointCount } from './ends.js';
import { chooseOneToMany } from './methods.js';
import { labelNearest } from './nearest-labels.js';
import { NextStep } from './next-step.js';
import { indexTargets } from './target-index.js';

/** `router` is used if its index answers a pair more quickly than a search from each end could. */
export async function costMatrix(ends: MatrixEnds, index: IndexParts, router: Router): Promise<CostMatrix> {
  const [height, width] = [ends.sources, ends.targets].map(pointCount);
  const cost = new Float64Array(height * width);
  if (cost.length === 0) return { cost };
  const { algorithm, maxExpansions } = router.plan;
  const isByPairs = maxExpansions === Infinity && (algorithm.startsWith('hub') || (algorithm === 'ch' && !host.kernel));
  const method = isByPairs
    ? router
    : (
        await chooseOneToMany(index, ends, {
          algorithm: host.kernel && (algorithm === 'ch' || algorithm === 'cch') ? algorithm : 'auto',
        })
      ).method;
  const pairs = new AllPairs(ends, method);
  pairs.sumOnly(-1);
  for (let source = 0; source < height; source++) {
    await index.context.tick('sources', source, height);
    pairs.begin(source, height);
    pairs.solveAll(cost.subarray(source * width, (source + 1) * width), -1, cost);
  }
  return { cost };
}

/** `places` are the sources of `ends`, which must be all that the map has. */
export async function flowField(ends: MatrixEnds, places: Int32Array, context: BuildContext): Promise<FlowField> {
  const space = spaceOf(ends.map);
  const labels = await labelNearest(ends, 1, Infinity, true, context);
  const step = new NextStep(ends, labels, space.isExtract ? indexTargets(ends) : undefined);
  const length = space.hasIds ? places.length : space.partCount;
  const itemOf = new Int32Array(space.placeCount).map((_, place) => place);
  for (let i = 0; space.hasIds && i < places.length; i++) itemOf[places[i]] = i;
  const [next, target] = [0, 1].map(() => new Int32Array(length).fill(-1));
  const cost = new Float64Array(length).fill(Infinity);
  for (let i = 0; i < places.length; i++) {
    const item = itemOf[places[i]];
    step.find(i);
    cost[item] = step.cost;
    target[item] = step.target;
    if (step.next >= 0) next[item] = itemOf[step.next];
  }
  if (space.hasIds) return { cost, next, target, ids: Array.from(places, space.placeOf) as string[] };
  const corners = itemOf.subarray(length);
  return { cost, next, target, ...(corners.length > 0 && { corners: Float64Array.from(space.lineThrough(corners)) }) };
}
