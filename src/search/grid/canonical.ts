// Sturtevant and Rabin, "Canonical Orderings on Grids", 2016.
import { DX, DY, legalSteps, type Movement, STEP_LENGTH } from '../../map/grid/moves.js';

/**
 * The steps worth trying on a uniform grid, at `[arrival * 256 + free neighbours]`.
 *
 * A step is dropped when the parent gets to its end more cheaply without this cell, or as cheaply by the same two steps
 * in the canonical order: diagonal before straight, horizontal before vertical. Whichever optimal parent a cell keeps,
 * each cell still has an optimal predecessor that does not drop it, namely the one whose step comes last in that order.
 */
export function canonicalSteps(movement: Movement): Uint8Array {
  const rules = `${movement.moves} ${movement.corners}`;
  derived[rules] ??= derive(movement);
  return derived[rules];
}

/** Tables are kept, since deriving one takes longer than searching a small map. */
const derived: Record<string, Uint8Array> = {};

function derive(movement: Movement): Uint8Array {
  const legal = legalSteps(movement);
  const table = new Uint8Array(8 * 256);
  for (let free = 0; free < 256; free++) {
    const exits = Array.from(DX, (_, from) => legal[seenFrom(from, free)]);
    for (let arrival = 0; arrival < 8; arrival++) {
      const parent = arrival ^ 2;
      let steps = legal[free] & ~(1 << parent);
      for (let first = 0; first < 8; first++) {
        const middle = NEXT_TO[parent][first];
        if (!((exits[parent] >> first) & 1) || middle < 0) continue;
        steps &= ~(1 << middle);
        for (let second = 0; second < 8; second++) {
          const end = NEXT_TO[middle][second];
          if (!((exits[middle] >> second) & 1) || end < 0) continue;
          const saving = STEP_LENGTH[arrival] + STEP_LENGTH[end] - (STEP_LENGTH[first] + STEP_LENGTH[second]);
          if (saving > 0 || (saving === 0 && ORDER[first] < ORDER[arrival])) steps &= ~(1 << end);
        }
      }
      table[arrival * 256 + free] = steps;
    }
  }
  return table;
}

/**
 * The steps that could improve a cell, in the same layout: none ends where the parent could step itself. The parent made
 * that cell a better offer, so leaving them out changes no counter.
 */
export function improvingSteps(movement: Movement): Uint8Array {
  const rules = `improving ${movement.moves} ${movement.corners}`;
  derived[rules] ??= deriveImproving(movement);
  return derived[rules];
}

function deriveImproving(movement: Movement): Uint8Array {
  const legal = legalSteps(movement);
  return Uint8Array.from({ length: 8 * 256 }, (_, index) => {
    const [parent, free] = [(index >> 8) ^ 2, index & 255];
    const exits = legal[seenFrom(parent, free)];
    const offered = NEXT_TO[parent].reduce(
      (set, cell, step) => (cell >= 0 && (exits >> step) & 1 ? set | (1 << cell) : set),
      1 << parent,
    );
    return legal[free] & ~offered;
  });
}

/** The steps worth trying whatever the cells cost, in the same layout: none ends a straight step from the parent. */
export function onwardSteps(movement: Movement): Uint8Array {
  const legal = legalSteps(movement);
  const behind = Array.from(DX, (_, arrival) =>
    NEXT_TO[arrival ^ 2].slice(0, 4).reduce((set, cell) => (cell < 0 ? set : set | (1 << cell)), 1 << (arrival ^ 2)),
  );
  return Uint8Array.from({ length: 8 * 256 }, (_, index) => legal[index & 255] & ~behind[index >> 8]);
}

/** The canonical steps that a wall forces, which an open grid would not have. */
export function forcedSteps(movement: Movement): Uint8Array {
  const canonical = canonicalSteps(movement);
  const legal = legalSteps(movement);
  return canonical.map((steps, index) => {
    const [arrival, free] = [index >> 8, index & 255];
    return (legal[free] >> (arrival ^ 2)) & 1 ? steps & ~canonical[256 * arrival + 255] : 0;
  });
}

/** The two directions in which a segment may go on after its first, at `[2 * first]` and the next. -1 for any other. */
export function sidesOf({ moves }: Movement): Int8Array {
  const sides = new Int8Array(16).fill(-1);
  if (moves === 8) sides.set([0, 1, 1, 2, 2, 3, 3, 0], 8);
  else sides.set([1, 3, -1, -1, 1, 3]);
  return sides;
}

const ORDER = [1, 2, 1, 2, 0, 0, 0, 0];
const CENTRE = -1;
const OUTSIDE = -2;

/** `[neighbour][direction]`: which neighbour of the centre lies one step from that one. */
const NEXT_TO = Array.from(DX, (_, from) =>
  Array.from(DX, (_, direction) => {
    const [x, y] = [DX[from] + DX[direction], DY[from] + DY[direction]];
    if (Math.abs(x) > 1 || Math.abs(y) > 1) return OUTSIDE;
    return x === 0 && y === 0 ? CENTRE : DX.findIndex((dx, to) => dx === x && DY[to] === y);
  }),
);

/** The free neighbours of one of the centre's neighbours, as far as the 3 x 3 block shows them. */
function seenFrom(neighbour: number, free: number): number {
  const isFree = (cell: number): boolean => cell === CENTRE || (cell >= 0 && ((free >> cell) & 1) === 1);
  return NEXT_TO[neighbour].reduce((set, cell, direction) => (isFree(cell) ? set | (1 << direction) : set), 0);
}
