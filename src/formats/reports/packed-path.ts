import { IntList } from '../../base/arrays.js';
import type { PackedCells } from '../../map/space.js';
import { ByteWriter } from './byte-writer.js';
import type { RowEncoder } from './format.js';

/** When the texts that are kept take this many bytes in all, they are forgotten. */
const MOST_BYTES = 2 ** 26;
/** What the engine takes for each, beside its bytes. */
const OVERHEAD = 200;

/** Writes the cells of packed paths. Routes share their shortcuts, so the text of each is made once and then copied. */
export class PackedPathWriter {
  private readonly texts = new Map<number, Uint8Array>();
  private bytes = 0;
  private readonly cells = new IntList();
  private readonly writer = new ByteWriter();

  constructor(private readonly width: number) {}

  write(row: RowEncoder, { items, length }: IntList, packed: PackedCells): void {
    const { shortcuts, before } = packed;
    row.cellItems(items, 0, before, this.width);
    for (let i = 0; i < shortcuts.length; i++)
      row.copy(this.texts.get(shortcuts.items[i]) ?? this.textOf(shortcuts.items[i], packed));
    row.cellItems(items, before + 1, length, this.width);
  }

  /** Without its first cell, which ends whatever comes before it. */
  private textOf(shortcut: number, packed: PackedCells): Uint8Array {
    const { cells, writer, texts } = this;
    if (this.bytes > MOST_BYTES) {
      texts.clear();
      this.bytes = 0;
    }
    cells.length = 0;
    packed.unpack(shortcut, cells);
    writer.cellItems(cells.items, 1, cells.length, this.width);
    const text = writer.take();
    texts.set(shortcut, text);
    this.bytes += OVERHEAD + text.length;
    return text;
  }
}
