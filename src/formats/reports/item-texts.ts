import { type IntList, withRoom } from '../../base/arrays.js';
import type { ByteWriter } from './byte-writer.js';

/** When the texts take this many words in all, they are forgotten. */
const MOST_WORDS = 2 ** 24;
/** A text of more bytes is copied by one call, and not word by word. */
const LONG = 96;

/** Writes the items of lists, such as the nodes of paths. Routes share them, so the text of each is made once and then copied. */
export class ItemTexts {
  /** By item: where its text starts in `words`, or 0. The word before that is its length in bytes. */
  private starts = new Int32Array(0);
  private words = new Int32Array(1024);
  private bytes = new Uint8Array(this.words.buffer);
  private used = 0;

  /** `writeItem` writes one to `writer`. */
  constructor(
    private readonly writer: ByteWriter,
    private readonly writeItem: (item: number) => void,
  ) {}

  write({ items, length }: IntList): void {
    const { writer } = this;
    for (let i = 0; i < length; i++) {
      const start = items[i] < this.starts.length ? this.starts[items[i]] : 0;
      if (start === 0) this.writeFirst(items[i]);
      else {
        const { words } = this;
        const size = words[start - 1];
        const bytes = writer.reserve(size + 4);
        const { view, length: at } = writer;
        if (size > LONG) bytes.set(this.bytes.subarray(4 * start, 4 * start + size), at);
        else for (let word = 0; word << 2 < size; word++) view.setInt32(at + (word << 2), words[start + word], true);
        writer.length = at + size;
      }
    }
  }

  private writeFirst(item: number): void {
    const { writer } = this;
    const from = writer.length;
    this.writeItem(item);
    const size = writer.length - from;
    if (this.used > MOST_WORDS) this.used = this.starts.fill(0)[0];
    const start = this.used + 1;
    this.used = start + ((size + 3) >> 2);
    if (this.used > this.words.length) {
      this.words = withRoom(this.words, this.used);
      this.bytes = new Uint8Array(this.words.buffer);
    }
    this.starts = withRoom(this.starts, item + 1);
    this.starts[item] = start;
    this.words[start - 1] = size;
    this.bytes.set(writer.reserve(0).subarray(from, from + size), 4 * start);
  }
}
