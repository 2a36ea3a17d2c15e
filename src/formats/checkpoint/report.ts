import { createReadStream, existsSync } from 'node:fs';
import { appendFile, rename, rm, truncate, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { InputError } from '../../base/errors.js';
import { discardDraft, draftName } from '../drafts.js';
import { type Bytes, creating, Draft, openOutput, type Sink, type Target, writing } from '../output.js';
import { isReplaceable } from '../output-paths.js';
import { claim } from '../own-files.js';
import { finalPath } from '../paths.js';
import { type Spool, temporarySpool } from '../reports/table-output.js';
import { differences, type Identity, type InputPrefix, journalLine, type Mark, readJournalLines } from './journal.js';
import { acquireLock } from './lock.js';

const MARK_MS = 1000;
/** Fewer bytes wait for more. */
const LEAST_WRITTEN = 2 ** 16;
/** The journal is cut back to its last marks when it has this many. */
const MAX_MARKS = 1000;

/** A report being written, with the state of its job at each point. */
export interface Report<State> {
  /** Known only where a checkpoint is kept. */
  identity?: Identity;
  /** What an earlier run had done, if this continues one. The header is then written already. */
  resumed?: { done: number; state: State };
  /** `done` and `state` must include `rows`. */
  write(rows: Bytes, done: number, state: State): Promise<void>;
  /** No mark includes the footer. A spool needs `finish`, which makes the report from the file that holds it. */
  commit(footer: string, finish?: (path: string) => Promise<void>): Promise<void>;
  /** The last bytes that an earlier run had written. */
  readBack?(length: number): Promise<Uint8Array>;
  /** Saves all rows so far, so that the run can go on once the input after `goodInput` has been mended. */
  suspend?(goodInput: InputPrefix): Promise<void>;
  /** Unless it has been committed, leaves any older report as it was, and with `keep` the checkpoint too. */
  close(keep: boolean): Promise<void>;
}

export interface CheckpointOptions {
  /**
   * Whether to continue from the checkpoint that an unfinished run left beside the report. By default one is continued if it
   * is for the same command and version. If true, one of an earlier version is too, and one for another command is refused.
   */
  resume?: boolean;
  /** Set if rows that were written under checkpoint format 1 or 2 would now be others. */
  hasNewRules?: boolean;
  /** Where the checkpoint is for other inputs or options, starts afresh and does not refuse. */
  afreshIfChanged?: boolean;
  /** Set if what is written is not the report itself. */
  isSpool?: boolean;
  /** Whether an input still starts with these lines. */
  startsWith?(prefix: InputPrefix): Promise<boolean>;
  signal?: AbortSignal;
  onNote?: (note: string) => void;
}

/** The files that lie beside a report until it is whole. */
export function sidecarsOf(target: Target): string[] {
  if (typeof target !== 'string' || !isReplaceable(target)) return [];
  return ['.partial', '.checkpoint', '.lock'].map((suffix) => finalPath(target) + suffix);
}

export async function openReport<State>(
  target: Sink,
  identify: () => Promise<Identity>,
  options: CheckpointOptions,
): Promise<Report<State>> {
  if (sidecarsOf(target).length === 0) {
    if (options.resume) throw new InputError('--resume needs a report file: give -o FILE');
    const output: Spool = await (options.isSpool ? temporarySpool() : openOutput(target, options.signal));
    const write = async (rows: Bytes): Promise<void> => (rows.length > 0 ? output.write(rows) : undefined);
    return { write, commit: (footer, finish) => write(footer).then(() => output.commit(finish)), close: output.close };
  }
  const name = target as string;
  const [partial, journal, lock] = sidecarsOf(name);
  const release = await acquireLock(claim(lock), name);
  options.signal?.addEventListener('abort', release);
  const letGo = (): void => {
    options.signal?.removeEventListener('abort', release);
    release();
  };
  try {
    // A partial file may hold any format, so only a journal beside it shows that it is ours.
    if (!existsSync(claim(journal))) claim(partial);
    const current = await identify();
    const { identity, marks } = await findCheckpoint<State>(name, current, options);
    await creating(name, () => saveJournal(journal, identity, marks));
    if (marks.length === 0) await rm(partial, { force: true });
    // The file is truncated before it is opened, as Windows cannot truncate one that is open to append.
    else await creating(name, () => truncate(partial, marks[marks.length - 1].bytes));
    const draft = await Draft.open(name, partial, 'a', options.isSpool);
    return new CheckpointedReport(name, draft, journal, identity, marks, letGo);
  } catch (error) {
    letGo();
    throw error;
  }
}

/** The run to continue, which has no marks if there is none. */
async function findCheckpoint<State>(
  name: string,
  identity: Identity,
  { resume, afreshIfChanged, hasNewRules, startsWith, onNote }: CheckpointOptions,
): Promise<{ identity: Identity; marks: Mark<State>[] }> {
  const [partial, journal] = sidecarsOf(name);
  const found = await readJournalLines(journal);
  const [before, ...marks] = (found ?? []) as [Identity | undefined, ...Mark<State>[]];
  const afresh = (cause: string): { identity: Identity; marks: [] } => {
    if (found) onNote?.(`${name}: starting afresh, as ${cause}`);
    return { identity, marks: [] };
  };
  if (resume === false) return afresh('--no-resume says');
  if (!before) return afresh('the checkpoint is damaged');
  if (!resume && before.version !== identity.version) return afresh('the checkpoint is of another version of pathmill');
  const goodInput = marks.at(-1)?.goodInput;
  const mended =
    goodInput && (await startsWith?.(goodInput)) ? { [goodInput.role]: identity.inputs[goodInput.role] } : {};
  const changes = differences({ ...before, inputs: { ...before.inputs, ...mended } }, identity).join(', and ');
  // Bad input may well be mended by another option, or by a change further up. If it was mended below the kept rows, a
  // different option is more likely a slip.
  const isMendedBelow = Object.entries(mended).some(([role, hash]) => hash !== before.inputs[role]);
  if (changes && (!resume || afreshIfChanged || (goodInput && !isMendedBelow))) return afresh(changes);
  if (changes) throw new InputError(`cannot resume ${name}: ${changes}. Leave out --resume to start afresh`);
  if (hasNewRules && before.format < 3) return afresh('these inputs are now read by other rules. See CHANGELOG.md');
  const sound = await soundMarks(partial, marks);
  if (sound.length < marks.length) onNote?.(`${partial} has a torn tail, which will be done again`);
  return {
    identity: sound.length > 0 ? { ...before, inputs: identity.inputs } : identity,
    marks: sound.map((mark) => ({ ...mark, goodInput: undefined })),
  };
}

/** The marks that match the partial file. Nothing was flushed to the disk, so a crash may have torn either file. */
async function soundMarks<State>(partial: string, marks: Mark<State>[]): Promise<Mark<State>[]> {
  if (!existsSync(partial)) return [];
  let [sound, bytes, crc] = [0, 0, 0];
  reading: for await (let chunk of createReadStream(partial, { highWaterMark: 2 ** 20 })) {
    while (chunk.length > 0 && sound < marks.length) {
      const piece = chunk.subarray(0, marks[sound].bytes - bytes);
      [chunk, bytes, crc] = [chunk.subarray(piece.length), bytes + piece.length, crc32(piece, crc)];
      if (bytes === marks[sound].bytes && crc !== marks[sound].crc) break reading;
      if (bytes === marks[sound].bytes) sound++;
    }
  }
  return marks.slice(0, sound);
}

async function saveJournal(path: string, identity: Identity, marks: Mark<unknown>[]): Promise<void> {
  const draft = draftName(path);
  try {
    await writeFile(draft, [identity, ...marks].map(journalLine).join(''));
    await rename(draft, path);
  } finally {
    discardDraft(draft);
  }
}

class CheckpointedReport<State> implements Report<State> {
  readonly resumed?: Mark<State>;
  private readonly waiting: Uint8Array[] = [];
  private waitingBytes = 0;
  private bytes: number;
  private crc: number;
  private markedAt = performance.now();
  private committed = false;
  private suspended = false;
  private latest?: { done: number; state: State };

  constructor(
    private readonly name: string,
    private readonly draft: Draft,
    private readonly journal: string,
    readonly identity: Identity,
    private marks: Mark<State>[],
    private readonly release: () => void,
  ) {
    this.resumed = structuredClone(marks.at(-1));
    this.latest = this.resumed;
    this.bytes = this.resumed?.bytes ?? 0;
    this.crc = this.resumed?.crc ?? 0;
  }

  async write(rows: Bytes, done: number, state: State): Promise<void> {
    this.waiting.push(typeof rows === 'string' || rows.length < LEAST_WRITTEN ? Buffer.from(rows) : rows);
    this.waitingBytes += rows.length;
    this.latest = { done, state };
    const due = performance.now() - this.markedAt >= MARK_MS;
    if (due || this.waitingBytes >= LEAST_WRITTEN) await this.flush();
    if (due && this.bytes > (this.marks.at(-1)?.bytes ?? 0)) await this.mark();
  }

  async suspend(goodInput: InputPrefix): Promise<void> {
    await this.flush();
    // Two marks cannot end at one byte.
    if (this.marks.at(-1)?.bytes === this.bytes) this.marks.pop();
    await this.mark(goodInput);
    this.suspended = true;
  }

  private async mark(goodInput?: InputPrefix): Promise<void> {
    if (!this.latest) return;
    const { done, state } = structuredClone(this.latest);
    const mark = { done, bytes: this.bytes, crc: this.crc, state, goodInput };
    const full = this.marks.push(mark) >= MAX_MARKS;
    if (full) this.marks = this.marks.slice(-MAX_MARKS / 10);
    await writing(this.name, () =>
      full || goodInput
        ? saveJournal(this.journal, this.identity, this.marks)
        : appendFile(this.journal, journalLine(mark)),
    );
    this.markedAt = performance.now();
  }

  async readBack(length: number): Promise<Uint8Array> {
    if (length === 0) return new Uint8Array(0);
    const tail = createReadStream(this.draft.path, { start: this.bytes - length, end: this.bytes - 1 });
    return new Uint8Array(await buffer(tail));
  }

  async commit(footer: string, finish?: (path: string) => Promise<void>): Promise<void> {
    this.waiting.push(Buffer.from(footer));
    this.waitingBytes += footer.length;
    await this.flush();
    await (finish ? finish(this.draft.path) : this.draft.commit());
    this.committed = true;
  }

  async close(keep: boolean): Promise<void> {
    await this.draft.close();
    if (this.committed || !(keep || this.suspended))
      for (const path of [this.draft.path, this.journal]) await rm(path, { force: true });
    this.release();
  }

  private async flush(): Promise<void> {
    if (this.waitingBytes === 0) return;
    this.waitingBytes = 0;
    const pieces = this.waiting.splice(0);
    const stored = await this.draft.append(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
    this.bytes += stored.length;
    this.crc = crc32(stored, this.crc);
  }
}
