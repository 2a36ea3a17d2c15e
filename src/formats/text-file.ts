import { pipeline, type Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { TextDecoder } from 'node:util';
import { createGunzip, type Gunzip } from 'node:zlib';
import { codeOf, InputError, located, messageOf, quote } from '../base/errors.js';
import { describeBinary } from './file-kind.js';
import { INPUT_LIMITS, pastLimit } from './limits.js';
import { openInput } from './streams.js';

const PIECE_BYTES = 2 ** 16;
/** A pipe that has sent nothing for this long counts as stalled. */
const STALL_MS = 1000;

/** Whole lines, each ending in LF. They have the numbers from `line` up to `end`. */
export interface Block {
  text: string;
  line: number;
  end: number;
}

export function isGzipped(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** The extension in lower case, without its dot and without any `.gz`. */
export function extensionOf(path: string): string {
  return /\.([^./\\]+)$/.exec(path.toLowerCase().replace(/\.gz$/, ''))?.[1] ?? '';
}

/** A file read once from start to end, so a pipe will do: gunzipped, decoded, and with every line end made LF. */
export class TextFile {
  /** The first 64 KB or more, from which a format can be recognised. Reading starts at the top all the same. */
  head = '';
  /** The lines in the blocks that the reader has finished with. */
  linesRead = 0;
  private readonly source: Readable;
  private readonly decoded: AsyncGenerator<string>;
  /** The piece after the head, if `open` stopped waiting for it. */
  private awaited?: Promise<IteratorResult<string>>;
  private firstBytes?: Uint8Array;
  /** In bytes as it is stored. NaN for a pipe. */
  readonly size: number;
  private lineCount = 0;
  private consumed = 0;

  private constructor(
    readonly path: string,
    private decoder: TextDecoder,
  ) {
    ({ stream: this.source, size: this.size } = openInput(path, PIECE_BYTES));
    this.decoded = this.decode(
      isGzipped(path) ? pipeline(this.source, createGunzip({ chunkSize: PIECE_BYTES }), () => {}) : this.source,
    );
  }

  /** If a pipe stalls before the head is full, `isEnough` says whether to start with the lines that have come. */
  static async open(path: string, encoding = 'utf-8', isEnough?: (file: TextFile) => boolean): Promise<TextFile> {
    const file = new TextFile(path, decoderFor(encoding));
    while (file.head.length < PIECE_BYTES) {
      const next = file.decoded.next();
      if (isEnough && Number.isNaN(file.size) && file.head.endsWith('\n')) {
        const stalled = await Promise.race([next.then(() => false), setTimeout(STALL_MS, true, { ref: false })]);
        if (stalled && isEnough(file)) {
          file.awaited = next;
          break;
        }
      }
      const piece = await next;
      if (piece.done) break;
      file.head += piece.value;
    }
    if (!file.head.includes('\0')) return file;
    file.close();
    const binary = await describeBinary(file.firstBytes ?? new Uint8Array(0));
    throw InputError.of(path, binary ?? 'this is not text. If it is UTF-16, give --encoding utf-16le');
  }

  /** The share of the file that has been read, or NaN for a pipe. */
  get progress(): number {
    return this.size > 0 ? this.consumed / this.size : NaN;
  }

  async *blocks(): AsyncGenerator<Block> {
    let line = 1;
    let rest = '';
    for await (const piece of this.pieces()) {
      const cut = piece.lastIndexOf('\n') + 1;
      if (cut > 0) {
        // `lineCount` may already include a piece after the head, so the lines of the head are counted here.
        const end = 1 + (line === 1 ? countLines(piece) : this.lineCount);
        yield { text: rest + piece.slice(0, cut), line, end };
        this.linesRead = end - 1;
        line = end;
        rest = '';
      }
      rest += piece.slice(cut);
      if (rest.length > INPUT_LIMITS.recordBytes) throw InputError.at(this.path, line, pastLimit('recordBytes'));
    }
    if (rest !== '') yield { text: `${rest}\n`, line, end: line + 1 };
  }

  /** The whole text, for formats that cannot be streamed. */
  async whole(limitMiB: number): Promise<string> {
    let text = '';
    for await (const piece of this.pieces()) {
      text += piece;
      if (Math.max(text.length, this.size || 0) > limitMiB * 2 ** 20) {
        throw InputError.of(this.path, `this format is read whole, and the file is past its limit of ${limitMiB} MiB`);
      }
    }
    return text;
  }

  close(): void {
    this.source.destroy();
  }

  /** The text from the top, cut anywhere. */
  async *pieces(): AsyncGenerator<string> {
    yield this.head;
    if (this.awaited) yield (await this.awaited).value ?? '';
    yield* this.decoded;
  }

  private async *decode(bytes: Readable): AsyncGenerator<string> {
    let afterReturn = false;
    let chunk: Uint8Array = new Uint8Array(0);
    try {
      for await (chunk of bytes) {
        if (!this.firstBytes) this.decoder = declaredDecoder(chunk) ?? this.decoder;
        this.firstBytes ??= chunk;
        const raw = this.decoder.decode(chunk, { stream: true });
        let text: string = afterReturn && raw[0] === '\n' ? raw.slice(1) : raw;
        if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');
        if (raw !== '') afterReturn = raw.endsWith('\r');
        this.lineCount += countLines(text);
        this.consumed = isGzipped(this.path) ? (bytes as Gunzip).bytesWritten : this.consumed + chunk.length;
        yield text;
      }
      this.decoder.decode();
    } catch (error) {
      if (error instanceof InputError) throw located(error, this.path);
      if (codeOf(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') {
        const lead = codeOf(error)?.startsWith('Z_') ? 'bad gzip: ' : '';
        throw InputError.of(this.path, lead + messageOf(error));
      }
      const binary = await describeBinary(this.firstBytes ?? chunk);
      if (binary) throw InputError.of(this.path, binary);
      const { encoding } = this.decoder;
      // The chunk may start in the middle of a valid character, which is not the error to report.
      const [sound] = new TextDecoder(encoding)
        .decode(chunk)
        .replace(/^\ufffd{1,3}/, this.lineCount > 0 ? '' : '$&')
        .split('\ufffd', 1);
      const advice =
        'Save it as UTF-8, or name the encoding of all the text files, as in --encoding windows-1252 or --encoding utf-16le';
      throw InputError.at(this.path, this.lineCount + countLines(sound) + 1, `this is not ${encoding} text. ${advice}`);
    }
  }
}

/** XML states its own encoding, in its declaration or by a byte-order mark before that. */
function declaredDecoder(start: Uint8Array): TextDecoder | undefined {
  const text = Buffer.from(start.subarray(0, 200)).toString('latin1');
  if (text.startsWith('\xff\xfe<\0')) return decoderFor('utf-16le');
  if (text.startsWith('\xfe\xff\0<')) return decoderFor('utf-16be');
  const [, name] = /^<\?xml[^>]*\bencoding\s*=\s*["'](?!utf|us-ascii)([^"']+)/i.exec(text) ?? [];
  return name ? decoderFor(name, 'its encoding') : undefined;
}

function decoderFor(encoding: string, source = '--encoding'): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new InputError(`${source} ${quote(encoding)} is unknown. Try utf-8, utf-16le or windows-1252`);
  }
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
