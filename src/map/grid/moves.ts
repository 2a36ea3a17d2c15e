export interface Movement {
  /** 8 allows diagonal steps. */
  moves: 4 | 8;
  /** When a diagonal step may cut a corner: `never`, past `one` wall, or `always`. */
  corners: 'never' | 'one' | 'always';
}

/** Directions 0 to 3 are straight (east, south, west, north); diagonal 4 + d lies between d and d + 1. */
export const DX = Int8Array.of(1, 0, -1, 0, 1, -1, -1, 1);
export const DY = Int8Array.of(0, 1, 0, -1, 1, 1, -1, -1);
export const STEP_LENGTH = Float64Array.from(DX, (_, direction) => (direction < 4 ? 1 : Math.SQRT2));

/** The direction of a step, at `dx + 3 * dy + 4`. */
export const DIRECTION_OF_SIGNS = Int8Array.from({ length: 9 }, (_, signs) =>
  DX.findIndex((dx, d) => dx + 3 * DY[d] + 4 === signs),
);

/** Whole step lengths whose ratio is the square root of 2 to within 2e-15. Their sum along any route is exact. */
export const STRAIGHT = 15_994_428;
export const DIAGONAL = 22_619_537;

export function isDefaultMovement({ moves, corners }: Movement): boolean {
  return moves === 8 && corners === 'never';
}

/** What a step in each direction adds to a cell's number. */
export function stepOffsets(width: number): Int32Array {
  return Int32Array.from(DX, (dx, direction) => dx + DY[direction] * width);
}

/** Maps the set of a cell's free neighbours, one bit a direction, to the set of its legal steps. */
export function legalSteps({ moves, corners }: Movement): Uint8Array {
  const sidesNeeded = { never: 2, one: 1, always: 0 }[corners];
  const legal = new Uint8Array(256);
  for (let free = 0; free < 256; free++) {
    legal[free] = free & 15;
    for (let side = 0; side < 4 && moves === 8; side++) {
      const freeSides = ((free >> side) & 1) + ((free >> ((side + 1) & 3)) & 1);
      if (freeSides >= sidesNeeded) legal[free] |= free & (16 << side);
    }
  }
  return legal;
}
