// Hexagons in offset coordinates: they are stored in rows and columns, and every other row or column is shifted by half.

/** `r` shifts the odd or even rows to the right, and `q` those columns down. */
export const HEX_LAYOUTS = ['odd-r', 'even-r', 'odd-q', 'even-q'] as const;
export type HexLayout = (typeof HEX_LAYOUTS)[number];

/** Between two rows, or two columns, of hexagons whose centres are 1 apart. */
export const HEX_PITCH = Math.sqrt(0.75);

/** The six neighbours clockwise from north, as directions of the square grid: in a line that is not shifted, and in one that is. */
const NEIGHBOURS = {
  rows: [
    [3, 0, 1, 5, 2, 6],
    [7, 0, 4, 1, 2, 3],
  ],
  columns: [
    [3, 7, 0, 1, 2, 6],
    [3, 0, 4, 1, 5, 2],
  ],
};

export class Hexagons {
  readonly shiftsRows: boolean;
  /** 1 if the even lines are the shifted ones. */
  private readonly parity: number;

  constructor(layout: HexLayout) {
    this.shiftsRows = layout.endsWith('r');
    this.parity = Number(layout.startsWith('even'));
  }

  /** 1 for a cell that is shifted, and otherwise 0. */
  shiftOf(column: number, row: number): number {
    return ((this.shiftsRows ? row : column) + this.parity) & 1;
  }

  directionsAt(column: number, row: number): number[] {
    return NEIGHBOURS[this.shiftsRows ? 'rows' : 'columns'][this.shiftOf(column, row)];
  }

  centreOf(column: number, row: number): [x: number, y: number] {
    const shift = this.shiftOf(Math.round(column), Math.round(row)) / 2;
    return this.shiftsRows ? [column + shift, row * HEX_PITCH] : [column * HEX_PITCH, row + shift];
  }

  /** The hexagon that holds a point, in the units of `centreOf`. */
  at(x: number, y: number): [column: number, row: number] {
    const [along, across] = this.shiftsRows ? [x, y / HEX_PITCH] : [y, x / HEX_PITCH];
    const placeIn = (line: number): number => along - ((line + this.parity) & 1) / 2;
    const gapTo = (line: number): number =>
      (placeIn(line) - Math.round(placeIn(line))) ** 2 + ((across - line) * HEX_PITCH) ** 2;
    const line = Math.floor(across) + Number(gapTo(Math.floor(across) + 1) < gapTo(Math.floor(across)));
    return this.shiftsRows ? [Math.round(placeIn(line)), line] : [line, Math.round(placeIn(line))];
  }

  /** How far apart two cells are on the axis along the shifted lines, in axial coordinates. */
  along(column: number, row: number, toColumn: number, toRow: number): number {
    const { shiftsRows, parity } = this;
    const slant = shiftsRows
      ? ((toRow + parity) >> 1) - ((row + parity) >> 1)
      : ((toColumn + parity) >> 1) - ((column + parity) >> 1);
    return (shiftsRows ? toColumn - column : toRow - row) - slant;
  }

  /** The number of steps between two cells where nothing is in the way. */
  steps(column: number, row: number, toColumn: number, toRow: number): number {
    const along = this.along(column, row, toColumn, toRow);
    const across = this.shiftsRows ? toRow - row : toColumn - column;
    return (Math.abs(along) + Math.abs(across) + Math.abs(along + across)) >> 1;
  }
}
