import { createReadStream, type ReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { TextDecoder } from 'node:util';
import { createGunzip, type Gunzip } from 'node:zlib';
import { codeOf, InputError, messageOf, quote } from '../errors.js';

const PIECE_BYTES = 2 ** 16;
export const MAX_LINE = 2 ** 24;

/** Whole lines, each ending in LF, and the number of the first. */
interface Block {
  text: string;
  line: number;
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
  private readonly source: ReadStream;
  private readonly pieces: AsyncGenerator<string>;
  private readonly size: number;
  private lineCount = 0;
  private consumed = 0;

  private constructor(
    readonly path: string,
    private readonly decoder: TextDecoder,
  ) {
    try {
      this.size = statSync(path).size;
    } catch (error) {
      throw InputError.at(path, undefined, messageOf(error));
    }
    this.source = createReadStream(path, { highWaterMark: PIECE_BYTES });
    this.pieces = this.decode(
      isGzipped(path) ? pipeline(this.source, createGunzip({ chunkSize: PIECE_BYTES }), () => {}) : this.source,
    );
  }

  static async open(path: string, encoding = 'utf-8'): Promise<TextFile> {
    const file = new TextFile(path, decoderFor(encoding));
    while (file.head.length < PIECE_BYTES) {
      const piece = await file.pieces.next();
      if (piece.done) break;
      file.head += piece.value;
    }
    if (!file.head.includes('\0')) return file;
    file.close();
    throw InputError.at(path, undefined, 'this is not text. If it is UTF-16, give --encoding utf-16le');
  }

  /** The share of the file that has been read, or NaN for a pipe. */
  get progress(): number {
    return this.size > 0 ? this.consumed / this.size : NaN;
  }

  async *blocks(): AsyncGenerator<Block> {
    let line = 1;
    let rest = '';
    for await (const piece of this.fromTheTop()) {
      const cut = piece.lastIndexOf('\n') + 1;
      if (cut > 0) {
        yield { text: rest + piece.slice(0, cut), line };
        line = this.lineCount + 1;
        rest = '';
      }
      rest += piece.slice(cut);
      if (rest.length > MAX_LINE) throw InputError.at(this.path, line, 'the line is past the limit of 16 MiB');
    }
    if (rest !== '') yield { text: `${rest}\n`, line };
  }

  /** For formats that cannot be streamed. */
  async whole(limitMiB: number): Promise<string> {
    let text = '';
    for await (const piece of this.fromTheTop()) {
      text += piece;
      if (Math.max(text.length, this.size) > limitMiB * 2 ** 20) {
        throw InputError.at(
          this.path,
          undefined,
          `this format is read whole, and the file is past its limit of ${limitMiB} MiB`,
        );
      }
    }
    return text;
  }

  close(): void {
    this.source.destroy();
  }

  private async *fromTheTop(): AsyncGenerator<string> {
    yield this.head;
    yield* this.pieces;
  }

  private async *decode(bytes: ReadStream | Gunzip): AsyncGenerator<string> {
    let afterReturn = false;
    let chunk: Uint8Array = new Uint8Array(0);
    try {
      for await (chunk of bytes) {
        const raw = this.decoder.decode(chunk, { stream: true });
        const text = (afterReturn && raw[0] === '\n' ? raw.slice(1) : raw).replace(/\r\n?/g, '\n');
        if (raw !== '') afterReturn = raw.endsWith('\r');
        this.lineCount += countLines(text);
        this.consumed = 'bytesWritten' in bytes ? bytes.bytesWritten : this.consumed + chunk.length;
        yield text;
      }
      this.decoder.decode();
    } catch (error) {
      if (codeOf(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') {
        throw InputError.at(
          this.path,
          undefined,
          `${codeOf(error)?.startsWith('Z_') ? 'bad gzip: ' : ''}${messageOf(error)}`,
        );
      }
      const { encoding } = this.decoder;
      // A character cut by the chunk's start is not the fault.
      const [sound] = new TextDecoder(encoding)
        .decode(chunk)
        .replace(/^\ufffd{1,3}/, this.lineCount > 0 ? '' : '$&')
        .split('\ufffd', 1);
      const advice = 'Name its encoding, as in --encoding windows-1252 or --encoding utf-16le';
      throw InputError.at(this.path, this.lineCount + countLines(sound) + 1, `this is not ${encoding} text. ${advice}`);
    }
  }
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new InputError(`--encoding ${quote(encoding)} is unknown. Try utf-8, utf-16le or windows-1252`);
  }
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
