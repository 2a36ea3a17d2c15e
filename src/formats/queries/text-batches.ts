// Leaves the parsing of a long table of queries to the workers. A block of lines goes to them as text if each line must be
// one query, so that the rows can be numbered without parsing. If a worker then finds fault with it, all such blocks
// that are under way are parsed here in order. So results and errors are those of one pass from the top.
import { InputError } from '../../base/errors.js';
import type { RouteMap } from '../../map/map.js';
import type { RowScanner } from '../table/row-scanner.js';
import type { TextTable } from '../table/text-table.js';
import type { Block } from '../text-file.js';
import { parsedBatch, type QueryBatch } from './query-batch.js';
import { QueryLineParser, type QueryLines, type TableHead } from './query-lines.js';
import { type Queries, sliceQueries } from './query-list.js';
import type { QueryRows } from './query-table.js';

/** The first rows are parsed here. They settle the decimal marks, and a short file is done before workers would be ready. */
const LEAST_PARSED = 2 ** 14;
/** A file's blocks are joined up to this many characters, to spare round trips. */
const BATCH_CHARACTERS = 2 ** 18;
/** A reader that looks ahead may hold this much text. Parsed rows take less, as they leave out the unused columns. */
const MOST_PENDING_CHARACTERS = 2 ** 26;

export class TextBatches {
  /** The batches that are still text, and of which a row may yet prove bad. In the file's order. */
  readonly pending = new Set<TextBatch>();
  readonly scanner: RowScanner;
  private count = 0;
  private fault?: unknown;
  private parser?: QueryLineParser;

  constructor(
    readonly table: TextTable,
    private readonly rows: QueryRows,
    private readonly map: RouteMap,
    private readonly head: TableHead,
  ) {
    this.scanner = table.scanner(rows.onRow);
  }

  async *batches(): AsyncGenerator<QueryBatch> {
    try {
      for await (const block of this.joined()) {
        if (this.count >= LEAST_PARSED && this.scanner.isRowPerLine(block.text)) {
          const batch = new TextBatch(this, block, this.count);
          this.pending.add(batch);
          if ([...this.pending].reduce((sum, own) => sum + own.block.text.length, 0) > MOST_PENDING_CHARACTERS)
            this.parsePending();
          this.count += batch.length;
          yield batch;
        } else {
          this.parsePending();
          this.table.locating(() => this.scanner.scan(block));
          yield* this.taken();
        }
      }
    } catch (error) {
      this.parsePending();
      throw error;
    }
    await this.table.finish();
    yield* this.taken();
  }

  parsePending(): void {
    if (this.fault) throw this.fault;
    try {
      for (const batch of this.pending) {
        this.table.locating(() => this.scanner.scan(batch.block));
        batch.parsed = { ...this.rows.list.take(), first: batch.first };
        batch.block.text = '';
        this.pending.delete(batch);
      }
    } catch (error) {
      this.fault = error;
      throw error;
    }
  }

  /** Parses lines without the rows above them. Undefined if they must be read in order. */
  parseAlone(lines: QueryLines): Queries | undefined {
    this.parser ??= new QueryLineParser(this.map, this.head);
    try {
      return this.parser.parse(lines);
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  private *taken(): Generator<QueryBatch> {
    const queries = { ...this.rows.list.take(), first: this.count };
    this.count += queries.length;
    if (queries.length > 0) yield parsedBatch(queries);
  }

  /** Joins a file's blocks into larger ones. A pipe's blocks are passed on as they come. */
  private async *joined(): AsyncGenerator<Block> {
    let held: Block | undefined;
    try {
      for await (const block of this.table.blocks()) {
        held = held ? { text: held.text + block.text, line: held.line, end: block.end } : block;
        if (this.count >= LEAST_PARSED && held.text.length < BATCH_CHARACTERS && this.table.progress < 1) continue;
        const full = held;
        held = undefined;
        yield full;
      }
    } catch (error) {
      if (held) yield held;
      throw error;
    }
    if (held) yield held;
  }
}

class TextBatch implements QueryBatch {
  readonly length: number;
  parsed?: Queries;
  private starts?: Int32Array;

  constructor(
    private readonly source: TextBatches,
    readonly block: Block,
    readonly first: number,
  ) {
    this.length = block.end - block.line;
  }

  chunk(from: number, to: number): (Queries | QueryLines)[] {
    return [this.piece(from, to)];
  }

  private piece(from: number, to: number): Queries | QueryLines {
    if (this.parsed) return sliceQueries(this.parsed, from, to);
    const { scanner, table } = this.source;
    const text = Buffer.from(to - from === this.length ? this.block.text : this.lines(from, to));
    return {
      text,
      first: this.first + from,
      length: to - from,
      rules: scanner.rules,
      evidence: table.numberColumns.evidence,
    };
  }

  slice(from: number, to: number): Queries {
    const piece = this.piece(from, to);
    const queries = 'text' in piece ? this.source.parseAlone(piece) : piece;
    if (queries) return queries;
    this.parse();
    return sliceQueries(this.parsed as Queries, from, to);
  }

  parse(): void {
    if (!this.parsed) this.source.parsePending();
  }

  release(): void {
    this.source.pending.delete(this);
  }

  private lines(from: number, to: number): string {
    const { text } = this.block;
    if (!this.starts) {
      this.starts = new Int32Array(this.length + 1);
      for (let i = 0; i < this.length; i++) this.starts[i + 1] = text.indexOf('\n', this.starts[i]) + 1;
    }
    return text.slice(this.starts[from], this.starts[to]);
  }
}
