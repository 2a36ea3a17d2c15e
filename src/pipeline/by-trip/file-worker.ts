// The workers' half of a file of queries: they parse, answer and tally, so that the coordinator touches no single row.

import { joinArrays } from '../../base/arrays.js';
import type { Handler, Workload, WorkloadKind } from '../../batch/workers.js';
import type { QueryLineParser, QueryLines, TableHead } from '../../formats/queries/query-lines.js';
import { joinQueries, type Queries } from '../../formats/queries/query-list.js';
import { LIMIT } from '../../map/status.js';
import { ANSWER, STRIDE } from '../../routing/answers.js';
import { expectSound } from '../validate.js';
import { addReply, emptyTally, type Tally } from './tally.js';
import { type RouteReply, type RouteWorkload, routesKind } from './worker.js';

/** Some consecutive queries, in one piece or several. */
export type FileChunk = (Queries | QueryLines)[];

export interface FileWorkload extends Workload<FileChunk, FileReply> {
  kind: 'queries';
  routes: RouteWorkload;
  /** Needed if any chunk is text. */
  head?: TableHead;
  keepsAnswers: boolean;
}

/** `answers` are empty unless the workload keeps them. */
export interface FileReply extends RouteReply {
  tally: Tally;
}

export const fileKind: WorkloadKind<FileWorkload, FileChunk, FileReply> = {
  async attach({ routes, head, keepsAnswers }): Promise<Handler<FileChunk, FileReply>> {
    const handler = await routesKind.attach(routes);
    let parser: QueryLineParser | undefined;
    const parse = async (lines: QueryLines): Promise<Queries> => {
      parser ??= new (await import('../../formats/queries/query-lines.js')).QueryLineParser(
        routes.plan.map,
        head as TableHead,
      );
      return parser.parse(lines);
    };
    return {
      async answer(chunk) {
        const began = performance.now();
        const pieces: Queries[] = [];
        for (const piece of chunk) pieces.push('text' in piece ? await parse(piece) : piece);
        const queries = joinQueries(pieces);
        const reply = await handler.answer(queries);
        const tally = emptyTally();
        addReply(tally, queries, 0, reply, routes.plan);
        const own = queries.legs ? byTour(reply, queries.legs) : reply;
        return {
          ...own,
          answers: keepsAnswers ? own.answers : new Float64Array(0),
          tally,
          ms: performance.now() - began,
        };
      },
    };
  },
  validate: ({ routes }) => routesKind.validate?.(routes),
  validateInput({ routes, head }, chunk) {
    expectSound(Array.isArray(chunk) && chunk.length > 0, 'the list of queries');
    for (const piece of chunk) {
      if ('text' in piece) expectSound(head && isSoundText(piece), 'the text of the queries');
      else routesKind.validateInput?.(routes, piece);
    }
  },
};

/** The reply as that to some tours. Each one's answer is its last leg's, with the total as its cost, unless a leg gave up. */
function byTour(reply: RouteReply, legs: Int32Array): RouteReply {
  const lastLegs = [...legs.subarray(0, reply.done).keys()].filter((leg) => !(legs[leg + 1] > 1));
  const answers = joinArrays(lastLegs.map((leg) => reply.answers.subarray(leg * STRIDE, (leg + 1) * STRIDE)));
  for (let leg = 0, at = -STRIDE; leg < reply.done; leg++) {
    if (legs[leg] === 1) at += STRIDE;
    answers[at + ANSWER.cost] = answers[at + ANSWER.total];
    if (reply.answers[leg * STRIDE + ANSWER.status] === LIMIT) answers[at + ANSWER.status] = LIMIT;
  }
  const wanted = reply.wanted && Math.ceil((reply.wanted * lastLegs.length) / reply.done);
  return { ...reply, done: lastLegs.length, answers, wanted };
}

function isSoundText({ text, length, rules }: QueryLines): boolean {
  const hasRules = /^[\t;|, ]$/.test(rules.delimiter) && rules.width <= 2 ** 24;
  return text instanceof Uint8Array && length > 0 && length <= text.length && hasRules;
}
