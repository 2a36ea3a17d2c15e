import { InputError } from '../../base/errors.js';
import { spaceOf } from '../../map/spaces.js';
import type { Scene } from './scene.js';

const LIMIT = 250;
export const TEXT_KEY = '# wall, : dearer cell, o expanded, * route, S start, G goal';

export function drawText(scene: Scene): string {
  const { map, start = [], goal = [], crossed = [], expanded = [], overlay } = scene;
  if (overlay) throw new InputError('a report can be drawn only as a picture. Give -o FILE.png');
  const space = spaceOf(map);
  const { cells } = space;
  if (!cells?.floors.every(({ grid }) => Math.max(grid.width, grid.height) <= LIMIT))
    throw new InputError(`only a grid of up to ${LIMIT} cells a side can be drawn as text. Give -o FILE.png`);
  const letters = Array.from({ length: cells.count }, (_, cell): string =>
    space.isWall(cell) ? '#' : cells.costOf(cell) > cells.floorOf(cell).grid.minCost ? ':' : '.',
  );
  const mark = (cell: number, letter: string): void => {
    if (letters[cell] !== undefined) letters[cell] = letter;
  };
  for (const node of expanded) mark(space.originalOf(node), 'o');
  for (const cell of crossed) mark(cell, '*');
  mark(cells.atPicture(goal[0], goal[1]), 'G');
  mark(cells.atPicture(start[0], start[1]), 'S');
  const { hexagons, hasFloors } = cells;
  return cells.floors
    .flatMap(({ name, grid: { width, height }, first }) => {
      const rowOf = (row: number): string[] => letters.slice(first + row * width, first + (row + 1) * width);
      const rows = Array.from({ length: height }, (_, row) => {
        if (!hexagons) return [rowOf(row).join('')];
        if (hexagons.shiftsRows) return [' '.repeat(hexagons.shiftOf(0, row)) + rowOf(row).join(' ')];
        return [0, 1].map((shift) =>
          rowOf(row)
            .map((letter, column) => (hexagons.shiftOf(column, row) === shift ? letter : ' '))
            .join(' ')
            .trimEnd(),
        );
      });
      return [...(hasFloors ? [`floor ${name}`] : []), ...rows.flat()];
    })
    .map((line) => `${line}\n`)
    .join('');
}
