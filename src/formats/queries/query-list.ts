import { IntList } from '../../map/arrays.js';
import { CsvWriter } from '../csv-writer.js';

/** Queries as a worker gets them: their nodes, and the parts of their report rows that the input decides. */
export interface Queries {
  start: Int32Array;
  goal: Int32Array;
  /** Row i begins with the text from `cuts[2i]` to `cuts[2i + 1]`, and after its counters goes on to `cuts[2i + 2]`. */
  text: Uint8Array;
  cuts: Int32Array;
}

/** A known optimal cost, Infinity for no route, and how far from it a right answer may be. */
export interface Reference {
  cost: number;
  slack: number;
}

export interface QueryBatch extends Queries {
  length: number;
  references: (Reference | undefined)[];
}

/** A file of queries, being read. */
export interface QueryStream {
  /** The report's columns that come after the counters, such as `reference`. */
  extraColumns: string[];
  batches: AsyncGenerator<QueryBatch>;
}

/** Collects queries into batches. For each: write its id and ends to `row`, `add`, write any extra columns, `end`. */
export class QueryList {
  readonly row = new CsvWriter();
  /** In all batches so far. */
  count = 0;
  private readonly start = new IntList();
  private readonly goal = new IntList();
  private readonly cuts = new IntList();
  private references: QueryBatch['references'] = [];

  add(start: number, goal: number): void {
    this.start.push(start);
    this.goal.push(goal);
    this.cuts.push(this.row.length);
  }

  end(reference?: Reference): void {
    this.cuts.push(this.row.length);
    this.references.push(reference);
    this.count++;
  }

  /** Makes a batch of what was added during each step of `scan`. */
  async *batches(scan: AsyncIterable<void> | Iterable<void>): AsyncGenerator<QueryBatch> {
    for await (const _ of scan) {
      const { start, goal, references } = this;
      if (start.length === 0) continue;
      const cuts = new Int32Array(this.cuts.length + 1);
      cuts.set(this.cuts.view(), 1);
      const batch = {
        length: start.length,
        start: start.view().slice(),
        goal: goal.view().slice(),
        text: this.row.take(),
        cuts,
        references,
      };
      start.length = goal.length = this.cuts.length = 0;
      this.references = [];
      yield batch;
    }
  }
}

export function sliceQueries({ start, goal, text, cuts }: Queries, from: number, to: number): Queries {
  const first = cuts[2 * from];
  const sliced = cuts.slice(2 * from, 2 * to + 1);
  for (let i = 0; i < sliced.length; i++) sliced[i] -= first;
  return {
    start: start.slice(from, to),
    goal: goal.slice(from, to),
    text: text.slice(first, cuts[2 * to]),
    cuts: sliced,
  };
}

/** A query's id and ends as the report has them, for a message. */
export function describeQuery({ text, cuts }: Queries, index: number): string {
  const lead = Buffer.from(text.subarray(cuts[2 * index], cuts[2 * index + 1])).toString();
  const [id] = /^"(?:[^"]|"")*"|^[^,]*/.exec(lead) as RegExpExecArray;
  return `query ${id} (${lead.slice(id.length + 1)})`.replace(/\p{Cc}/gu, ' ');
}
