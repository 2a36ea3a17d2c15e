import { IntList, joinArrays, sharedCopy, withRoom } from './arrays.js';
import { InputError } from './errors.js';

/** A list of texts that threads can be sent or can share. Item i is the UTF-8 from `offsets[i]` to `offsets[i + 1]`. */
export interface TextColumn {
  bytes: Uint8Array;
  offsets: Int32Array;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function textAt({ bytes, offsets }: TextColumn, index: number): string {
  return decoder.decode(bytes.slice(offsets[index], offsets[index + 1]));
}

export function isBlank({ offsets }: TextColumn, index: number): boolean {
  return offsets[index] === offsets[index + 1];
}

export function sliceTexts({ bytes, offsets }: TextColumn, from: number, to: number): TextColumn {
  const sliced = offsets.slice(from, to + 1);
  for (let i = 0; i < sliced.length; i++) sliced[i] -= offsets[from];
  return { bytes: bytes.slice(offsets[from], offsets[to]), offsets: sliced };
}

export function joinTexts(parts: TextColumn[]): TextColumn {
  const joined = new Int32Array(parts.reduce((sum, { offsets }) => sum + offsets.length - 1, 1));
  let count = 0;
  for (const { offsets } of parts) {
    for (let i = 1; i < offsets.length; i++) joined[count + i] = joined[count] + offsets[i];
    count += offsets.length - 1;
  }
  return { bytes: joinArrays(parts.map(({ bytes }) => bytes)), offsets: joined };
}

export class TextList {
  private bytes = new Uint8Array(1024);
  private used = 0;
  private readonly offsets = new IntList();

  constructor() {
    this.offsets.push(0);
  }

  push(text: string): void {
    const needed = this.used + 3 * text.length;
    if (needed > this.bytes.length) {
      if (needed >= 2 ** 31) throw new InputError('a column is past the limit of 2 GiB of text');
      this.bytes = withRoom(this.bytes, needed);
    }
    const { bytes } = this;
    let at = this.used;
    // A call to the encoder costs more than copying a short ASCII text.
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code > 127) {
        at = this.used + encoder.encodeInto(text, bytes.subarray(this.used)).written;
        break;
      }
      bytes[at++] = code;
    }
    this.used = at;
    this.offsets.push(at);
  }

  /** A copy of the texts so far. The list is then empty. */
  take(): TextColumn {
    const column = { bytes: this.bytes.slice(0, this.used), offsets: this.offsets.view().slice() };
    this.used = 0;
    this.offsets.length = 1;
    return column;
  }

  /** A copy of the texts in shared memory. */
  share(): TextColumn {
    return { bytes: sharedCopy(this.bytes, this.used), offsets: sharedCopy(this.offsets.view()) };
  }
}
