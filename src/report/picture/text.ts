import { InputError } from '../../base/errors.js';
import { spaceOf } from '../../map/spaces.js';
import type { Scene } from './scene.js';

const LIMIT = 250;
export const TEXT_KEY = '# wall, : dearer cell, o expanded, * route, S start, G goal';

export function drawText(scene: Scene): string {
  const { map, start = [], goal = [], route = [], expanded = [], overlay } = scene;
  if (overlay) throw new InputError('a report can be drawn only as a picture. Give -o FILE.png');
  if (map.kind !== 'grid' || Math.max(map.width, map.height) > LIMIT)
    throw new InputError(`only a grid of up to ${LIMIT} cells a side can be drawn as text. Give -o FILE.png`);
  const letters = Array.from({ length: map.nodeCount }, (_, cell): string =>
    spaceOf(map).isWall(cell) ? '#' : map.cost && map.cost[cell] > map.minCost ? ':' : '.',
  );
  for (const cell of expanded) letters[cell] = 'o';
  for (const [line, letter] of [
    [route, '*'],
    [goal, 'G'],
    [start, 'S'],
  ] as const)
    for (let at = 0; at < line.length; at += 2) letters[line[at + 1] * map.width + line[at]] = letter;
  return letters.map((letter, cell) => letter + ((cell + 1) % map.width === 0 ? '\n' : '')).join('');
}
