import type { ReadStream } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { mapAhead } from './map-ahead.js';

const CUT_SHORT = 'the file is cut short';

/** Reads a file, gzipped or not, from its start into arrays of the caller's. */
export class ByteReader {
  private readonly stream: ReadStream;
  private readonly chunks: AsyncIterator<Buffer>;
  private rest: Buffer = Buffer.alloc(0);
  private position = 0;

  constructor(
    private readonly file: FileHandle,
    private readonly isGzipped: boolean,
  ) {
    this.stream = file.createReadStream({ highWaterMark: 2 ** 18, autoClose: false });
    const bytes = isGzipped ? pipeline(this.stream, createGunzip({ chunkSize: 2 ** 20 }), () => {}) : this.stream;
    this.chunks = bytes[Symbol.asyncIterator]();
  }

  async fill(target: Uint8Array): Promise<Uint8Array> {
    for (let at = 0; at < target.length; ) {
      if (this.rest.length === 0) await this.next();
      const count = this.rest.copy(target, at);
      this.rest = this.rest.subarray(count);
      at += count;
    }
    this.position += target.length;
    return target;
  }

  /** The next line, with its line end. */
  async line(): Promise<Buffer> {
    while (!this.rest.includes(10) && this.rest.length < 2 ** 20) await this.next();
    const line = Buffer.alloc(this.rest.indexOf(10) + 1);
    await this.fill(line);
    return line;
  }

  /** Yields each target once it is full. Nothing may be read after this call. A plain file fills several at once. */
  fillEach(targets: Uint8Array[]): AsyncGenerator<Uint8Array> {
    if (this.isGzipped) return mapAhead(targets, 1, (target) => this.fill(target));
    return mapAhead(targets, 3, async (target) => {
      const from = this.position;
      this.position += target.length;
      for (let at = 0; at < target.length; ) {
        const { bytesRead } = await this.file.read(target, at, target.length - at, from + at);
        if (bytesRead === 0) throw new Error(CUT_SHORT);
        at += bytesRead;
      }
      return target;
    });
  }

  /** Closes the file too. */
  close(): void {
    this.stream.destroy();
  }

  private async next(): Promise<void> {
    const { value, done } = await this.chunks.next();
    if (done) throw new Error(CUT_SHORT);
    this.rest = this.rest.length === 0 ? value : Buffer.concat([this.rest, value]);
  }
}
