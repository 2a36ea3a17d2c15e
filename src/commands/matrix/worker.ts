// The workers' half of a matrix of every pair, long or wide.

import { FloatList } from '../../base/arrays.js';
import type { Handler, WorkloadKind } from '../../batch/workers.js';
import { rounded } from '../../formats/number-text.js';
import { REPORT_FORMATS } from '../../formats/reports/formats.js';
import { WideJsonEncoder } from '../../formats/reports/wide-json.js';
import { OK } from '../../map/status.js';
import {
  answerRange,
  firstWatched,
  type SourceRange,
  type SourcesReply,
  type SourcesWorkload,
  tally,
  validation,
} from '../../pipeline/by-source/sources.js';
import { validatePlan } from '../../pipeline/validate.js';
import { AllPairs } from '../../routing/many/all-pairs.js';
import { pointCount } from '../../routing/many/ends.js';
import type { OneToMany } from '../../routing/many/rows.js';
import { Router } from '../../routing/router.js';
import type { Plan } from '../../search/algorithms.js';
import { type PairOutput, PairWriter, validateNames } from './pair-writer.js';

export interface MatrixWorkload extends SourcesWorkload {
  kind: 'matrix';
  /** A plan answers pair by pair, which a named point-to-point algorithm or a path calls for. */
  method: OneToMany | Plan;
  output: PairOutput;
  /** Set for a wide matrix: what each of its tables holds, by the number of a measure or -1 for the cost. Each has an item for every source. */
  tables?: { name: string; measure: number }[];
  /** Set if its one table is written as bare doubles. */
  isArray?: boolean;
  /** What a wide matrix has where there is no route. Only a table of text takes a text. */
  fill?: number | string;
}

/** A missing value is Infinity. */
class DoubleRows {
  private readonly values = new FloatList();

  get length(): number {
    return 8 * this.values.length;
  }

  addRow(values: Float64Array, decimals?: number): void {
    for (let i = 0; i < values.length; i++)
      this.values.push(Number.isNaN(values[i]) ? Infinity : rounded(values[i], decimals));
  }

  drain(): Uint8Array {
    const bytes = new Uint8Array(this.values.items.buffer, 0, this.length);
    this.values.length = 0;
    return bytes;
  }
}

export const matrixKind: WorkloadKind<MatrixWorkload, SourceRange, SourcesReply> = {
  async attach(workload) {
    const { method, ends } = workload;
    const began = performance.now();
    const solver = 'algorithm' in method ? await Router.create(method) : method;
    const router = solver instanceof Router ? solver : undefined;
    router?.useStreets(ends.streets);
    const pairs = new AllPairs(ends, solver);
    return new MatrixHandler(workload, pairs, router, performance.now() - began);
  },
  validate(workload) {
    if ('algorithm' in workload.method) validatePlan(workload.method, workload.ends.map);
    validation.validate(workload);
    validateNames(workload.output, workload.ends);
  },
  validateInput: validation.validateInput,
};

class MatrixHandler implements Handler<SourceRange, SourcesReply> {
  private readonly height: number;
  /** From the present source to each target: its cost, and what a wide table holds. */
  private readonly costs: Float64Array;
  private readonly values: Float64Array;
  private readonly long?: PairWriter;
  private readonly wide?: DoubleRows | WideJsonEncoder | PairWriter['row'];

  constructor(
    private readonly workload: MatrixWorkload,
    private readonly pairs: AllPairs,
    router: Router | undefined,
    private setUpMs: number,
  ) {
    const { ends, output, tables } = workload;
    this.height = pointCount(ends.sources);
    [this.costs, this.values] = [0, 1].map(() => new Float64Array(pointCount(ends.targets)));
    if (!tables) this.long = new PairWriter(output, ends, router);
    else if (workload.isArray) this.wide = new DoubleRows();
    else
      this.wide =
        output.format === 'json' ? new WideJsonEncoder() : REPORT_FORMATS[output.format].encoder(output.fields);
  }

  answer(range: SourceRange): SourcesReply {
    const { workload, pairs, height, costs } = this;
    return answerRange(range, this.wide ?? (this.long as PairWriter).row, (item, reply) => {
      const [table, source] = [Math.floor(item / height), item % height];
      const before = performance.now();
      if (workload.tables) pairs.sumOnly(workload.tables[table].measure);
      pairs.begin(source, Math.min(height, range.to - table * height));
      reply.searchMs += performance.now() - before + this.setUpMs;
      this.setUpMs = 0;
      if (this.long) this.writeLong(this.long, source, reply);
      else this.writeWide(table, source, reply);
      const first = item * costs.length;
      for (let at = firstWatched(workload.watched, first); workload.watched[at] < first + costs.length; at++)
        reply.watched.push([source, workload.watched[at] - first, costs[workload.watched[at] - first]]);
    });
  }

  private writeLong(writer: PairWriter, source: number, reply: SourcesReply): void {
    const { pairs, costs } = this;
    for (let target = 0; target < costs.length; target++) {
      const status = pairs.solve(target);
      costs[target] = pairs.cost;
      tally(reply, status, pairs.cost);
      writer.write(source, target, status, pairs);
    }
  }

  private tallyRow({ statuses, cost: range }: SourcesReply): void {
    const { pairs, costs } = this;
    let { total, min, max } = range;
    let found = costs.length;
    for (let target = 0; target < costs.length; target++) {
      const cost = costs[target];
      if (cost === Infinity) {
        statuses[pairs.solve(target)]++;
        found--;
        continue;
      }
      total += cost;
      if (cost < min) min = cost;
      if (cost > max) max = cost;
    }
    statuses[OK] += found;
    Object.assign(range, { total, min, max });
  }

  private writeWide(table: number, source: number, reply: SourcesReply): void {
    const { pairs, costs, values, wide, workload } = this;
    const { name, measure } = (workload.tables as NonNullable<MatrixWorkload['tables']>)[table];
    pairs.solveAll(costs, measure, values);
    if (table === 0) this.tallyRow(reply);
    let shown = measure < 0 ? costs : values;
    const { round } = workload.output;
    const { fill } = workload;
    if (typeof fill === 'number') shown = shown.map((value) => (value < Infinity ? value : fill));
    if (wide instanceof DoubleRows) wide.addRow(shown, round);
    else if (wide instanceof WideJsonEncoder) {
      if (source === 0 && table > 0) wide.nextTable(name);
      wide.addRow(shown, source === 0, round);
    } else if (wide) {
      wide.textAt(workload.output.sources.ids, source);
      if (typeof fill !== 'string') wide.numbers(shown, round);
      else for (const value of shown) value < Infinity ? wide.number(rounded(value, round)) : wide.text(fill);
      wide.endRow();
    }
  }
}
