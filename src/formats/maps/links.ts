// A table of links between the cells of a grid.

import { InputError } from '../../base/errors.js';
import { counted } from '../../base/wording.js';
import type { Cells } from '../../map/grid/cells.js';
import type { CellLinks } from '../../map/lattice/lattice.js';
import type { GivenCell } from '../../map/lattice/links.js';
import { LinkList } from '../../map/lattice/links.js';
import { crsOfPoints, transformInto } from '../crs/into-map.js';
import { openTable, openTableFile } from '../layers/formats.js';
import type { TableOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import {
  CLOSED_WORDS,
  compounds,
  FLOOR_NAMES,
  GOAL_WORDS,
  type Header,
  START_WORDS,
  X_NAMES,
  Y_NAMES,
} from '../table/header.js';
import { costReader } from '../table/numbers.js';

const ENDS = { from: ['from', ...START_WORDS], to: ['to', ...GOAL_WORDS] };
const AXES = { x: [...X_NAMES, 'col', 'column'], y: [...Y_NAMES, 'row'], floor: FLOOR_NAMES };
const COST_NAMES = ['cost', 'weight', 'time', 'seconds'];

function keysOf(end: keyof typeof ENDS, axis: keyof typeof AXES): string[] {
  return [...compounds(ENDS[end], AXES[axis]), ...compounds(AXES[axis], ENDS[end])];
}

const LAYOUT: TableLayout = {
  expected: 'the columns from_x, from_y, to_x, to_y and cost',
  isHeader: (header) =>
    [keysOf('from', 'x'), keysOf('from', 'y'), keysOf('to', 'x'), keysOf('to', 'y'), COST_NAMES].every((keys) =>
      header.has(keys),
    ),
  isPlainRow: () => false,
};

export async function readLinks(path: string, cells: Cells, options: TableOptions): Promise<CellLinks> {
  const table = await openTable(await openTableFile(path, options.encoding), LAYOUT, options);
  try {
    const header = table.header as Header;
    const note = (text: string): void => options.onNote?.(`${path}: ${text}`);
    const columnOf = (title: string, keys: string[]): number => table.locating(() => header.prefer(title, keys));
    const [{ grid }] = cells.floors;
    const transform = table.locating(() => transformInto(grid, crsOfPoints(undefined, grid, options)));
    const [from, to] = (['from', 'to'] as const).map((end) => {
      const [x, y] = (['x', 'y'] as const).map((axis) => columnOf(`${end}_${axis}`, keysOf(end, axis)));
      const floor = columnOf(`${end}_floor`, header.has(keysOf(end, 'floor')) ? keysOf(end, 'floor') : FLOOR_NAMES);
      if (floor < 0 && cells.hasFloors)
        throw InputError.of(path, `the map has several floors, so links need the column ${end}_floor`);
      const [xs, ys] = [x, y].map((column) => table.numbers(header.names[column], column));
      return (fields: string[]): GivenCell => {
        const point = [xs.read(fields[x]), ys.read(fields[y])] as const;
        return [...(transform?.(...point) ?? point), floor < 0 ? 0 : fields[floor]];
      };
    });
    const cost = columnOf('the cost', COST_NAMES);
    const costOf = costReader(header.names[cost], table.numbers(header.names[cost], cost));
    const twoWay = header.matches(['oneway', 'twoway', 'bidirectional', 'bothways', 'direction']);
    if (twoWay.length > 0)
      throw InputError.of(
        path,
        `${header.list(twoWay)} is not read. A row is one direction, so give the way back a row of its own`,
      );
    const links = new LinkList(cells);
    await table.forEach((fields) => {
      links.add({
        from: from(fields),
        to: to(fields),
        cost: CLOSED_WORDS.test(fields[cost]) ? 'closed' : costOf(fields[cost]),
      });
    });
    if (links.idle > 0)
      note(
        `nothing is closed by ${counted(links.idle, 'link')} between cells that are apart. An aisle needs a row for each step`,
      );
    return links.sorted();
  } finally {
    table.close();
  }
}
