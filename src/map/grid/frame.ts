// Between a grid's cells and its owner's units.

/** Where a grid lies in the world: the side of a cell, the lower left corner, and the angle by which it is turned about that. */
export interface Frame {
  resolution: number;
  x: number;
  y: number;
  /** In radians, counterclockwise. */
  yaw?: number;
  /** Present if a projection stretches the cells: the side on the ground of every `step`th one, by rows of `columns`. */
  sides?: { step: number; columns: number; values: Float64Array };
}

/** Without a frame, x and y are a column and a row. */
interface Framed {
  width: number;
  height: number;
  frame?: Frame;
}

/** Metres as people type them fall a rounding error short of a cell's edge: 0.15 / 0.05 is 2.9999999999999996. */
const EDGE_SLACK = 1e-9;

/** The cell at a point. -1 outside the grid. */
export function cellAt({ width, height, frame }: Framed, x: number, y: number): number {
  const column = frame ? Math.floor(cellsRight(frame, x, y) + EDGE_SLACK) : x;
  const row = frame ? height - 1 - Math.floor(cellsUp(frame, x, y) + EDGE_SLACK) : y;
  return column >= 0 && column < width && row >= 0 && row < height ? row * width + column : -1;
}

/** The inverse of `pointAt`. A cell's centre has whole numbers. */
export function columnAndRow({ height, frame }: Framed, x: number, y: number): [column: number, row: number] {
  return frame ? [cellsRight(frame, x, y) - 0.5, height - 0.5 - cellsUp(frame, x, y)] : [x, y];
}

export function pointAt({ height, frame }: Framed, column: number, row: number): [x: number, y: number] {
  return frame
    ? [xOf(frame, column + 0.5, height - row - 0.5), yOf(frame, column + 0.5, height - row - 0.5)]
    : [column, row];
}

/** The length of a straight step across a cell. */
export function cellSide({ width, frame }: Framed, cell: number): number {
  if (!frame?.sides) return frame?.resolution ?? 1;
  const { step, columns, values } = frame.sides;
  const [x, y] = [(cell % width) / step, Math.floor(cell / width) / step];
  const at = Math.floor(y) * columns + Math.floor(x);
  const along = (first: number): number => values[first] + (x % 1) * (values[first + 1] - values[first]);
  return along(at) + (y % 1) * (along(at + columns) - along(at));
}

/** The x of a cell's centre. */
export function cellX({ width, height, frame }: Framed, cell: number): number {
  return frame ? xOf(frame, (cell % width) + 0.5, height - Math.floor(cell / width) - 0.5) : cell % width;
}

export function cellY({ width, height, frame }: Framed, cell: number): number {
  const row = Math.floor(cell / width);
  return frame ? yOf(frame, (cell % width) + 0.5, height - row - 0.5) : row;
}

function cellsRight({ resolution, x: left, y: bottom, yaw }: Frame, x: number, y: number): number {
  return (yaw ? (x - left) * Math.cos(yaw) + (y - bottom) * Math.sin(yaw) : x - left) / resolution;
}

function cellsUp({ resolution, x: left, y: bottom, yaw }: Frame, x: number, y: number): number {
  return (yaw ? (y - bottom) * Math.cos(yaw) - (x - left) * Math.sin(yaw) : y - bottom) / resolution;
}

function xOf({ resolution, x, yaw }: Frame, right: number, up: number): number {
  return toNanometre(x + (yaw ? right * Math.cos(yaw) - up * Math.sin(yaw) : right) * resolution);
}

function yOf({ resolution, y, yaw }: Frame, right: number, up: number): number {
  return toNanometre(y + (yaw ? right * Math.sin(yaw) + up * Math.cos(yaw) : up) * resolution);
}

function toNanometre(metres: number): number {
  return Math.round(metres * 1e9) / 1e9 + 0;
}

/** The column and the row of each cell in turn. */
export function cellLine({ width }: { width: number }, cells: Iterable<number>): number[] {
  return [...cells].flatMap((cell) => [cell % width, Math.floor(cell / width)]);
}
