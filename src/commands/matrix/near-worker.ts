// The workers' half of a matrix with `--within` or `--nearest`.

import { UNSET_DOUBLE } from '../../base/double.js';
import type { Handler, WorkloadKind } from '../../batch/workers.js';
import { spaceOf } from '../../map/spaces.js';
import { readSpot, Spot } from '../../map/spot.js';
import { judgeStart, OK, UNREACHABLE } from '../../map/status.js';
import { finderFor, type NearWorkload } from '../../pipeline/by-source/finder.js';
import {
  answerRange,
  type SourceRange,
  type SourcesReply,
  tally,
  validation,
} from '../../pipeline/by-source/sources.js';
import { validatePlan } from '../../pipeline/validate.js';
import { Router } from '../../routing/router.js';
import type { Plan } from '../../search/algorithms.js';
import { type PairOutput, PairWriter, validateNames } from './pair-writer.js';

export interface NearMatrixWorkload extends NearWorkload {
  kind: 'near';
  output: PairOutput;
  /** Finds the route of each match, if the rows show it. */
  plan?: Plan;
}

export const nearKind: WorkloadKind<NearMatrixWorkload, SourceRange, SourcesReply> = {
  attach,
  validate(workload) {
    if (workload.plan) validatePlan(workload.plan, workload.ends.map);
    validation.validate(workload);
    validateNames(workload.output, workload.ends);
  },
  validateInput: validation.validateInput,
};

async function attach(workload: NearMatrixWorkload): Promise<Handler<SourceRange, SourcesReply>> {
  const { ends } = workload;
  const { map, sources, targets } = ends;
  const find = finderFor(workload);
  const router = workload.plan && (await Router.create(workload.plan));
  router?.useStreets(ends.streets);
  const writer = new PairWriter(workload.output, ends, router);
  const [start, goal] = [new Spot(), new Spot()];
  const pair = {
    start: 0,
    goal: 0,
    cost: UNSET_DOUBLE,
    sums: new Float64Array(0) as Float64Array,
    at: 0,
    sum: (measure: number): number => pair.sums[pair.at + measure],
  };

  const answerSource = (source: number, end: number, reply: SourcesReply): void => {
    const matches = find(source, end, reply);
    const { order } = matches;
    pair.sums = matches.sums.items;
    for (let i = 0; i < order.length; i++) {
      const match = order.items[i];
      pair.start = matches.starts.items[match];
      pair.goal = matches.goals.items[match];
      pair.cost = matches.costs.items[match];
      pair.at = match * ends.arcSums.length;
      router?.route(readSpot(sources.spots, pair.start, start), readSpot(targets.spots, pair.goal, goal));
      tally(reply, OK, pair.cost);
      writer.write(source, matches.targets.items[match], OK, pair);
    }
    if (order.length > 0) return;
    pair.start = sources.firstSpot[source + 1] - 1;
    pair.cost = NaN;
    const status = judgeStart(spaceOf(map), sources.spots.node[pair.start]) || UNREACHABLE;
    tally(reply, status, NaN);
    writer.write(source, -1, status, pair);
  };
  return {
    answer: (range) => answerRange(range, writer.row, (source, reply) => answerSource(source, range.to, reply)),
  };
}
