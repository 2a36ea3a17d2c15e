import { InputError, quote } from '../../base/errors.js';
import { checkGridSize } from '../../map/grid/grid.js';
import { Lines } from '../lines.js';
import { extensionOf } from '../text-file.js';
import { finishGrid } from './finish-grid.js';
import { FOR_ANY_GRID, type MapFormat } from './format.js';
import { pricesOf } from './terrain.js';

const STANDARD_TERRAIN = Object.entries({ '.': 1, G: 1, S: 1, '@': 0, O: 0, T: 0, W: 0 });

/** The MovingAI benchmarks' `.map`: `height` and `width` lines, the word `map`, then a letter for each cell. */
export const movingAi: MapFormat = {
  title: 'MovingAI map',
  options: [...FOR_ANY_GRID, 'terrain'],
  recognises: ({ path, head }) => extensionOf(path) === 'map' || /^\s*type[ \t]+octile\s/i.test(head),

  async read(file, options) {
    const standard = costsByLetter(STANDARD_TERRAIN);
    const costs = costsByLetter([
      ...STANDARD_TERRAIN,
      ...pricesOf(options, 'letters', (key) => (key.length === 1 ? key : undefined)),
    ]);
    const lines = new Lines(file);
    const size = { width: NaN, height: NaN };
    let letters: Uint16Array | undefined;
    let [rows, altered] = [0, false];

    await lines.forEach(() => {
      if (!letters) {
        const key = lines.word().toLowerCase();
        if (key === 'width' || key === 'height') size[key] = lines.count(`the ${key}`);
        if (key !== 'map' || lines.rest() !== '') return;
        if (Number.isNaN(size.width + size.height))
          throw new InputError('the height and width must come before the cells');
        checkGridSize(size.width, size.height);
        letters = new Uint16Array(size.width * size.height);
        return;
      }
      const row = lines.rest();
      if (rows === size.height)
        throw new InputError(`the header gives a height of ${size.height}, but there are more rows`);
      if (row.length !== size.width)
        throw new InputError(`the row has ${row.length} cells, but the width is ${size.width}`);
      for (let x = 0; x < row.length; x++) {
        const letter = row.charCodeAt(x);
        if (!(costs[letter] >= 0))
          throw new InputError(`the letter ${quote(row[x])} has no cost. Give it one with --terrain`);
        if (costs[letter] !== standard[letter]) altered = true;
        letters[rows * row.length + x] = letter;
      }
      rows++;
    });

    const cells = letters;
    if (!cells)
      throw new InputError('expected lines for the height and the width, then the word "map", then the cells');
    if (rows < size.height)
      throw new InputError(`the header gives a height of ${size.height}, but the file ends after ${rows} rows`);
    return { map: await finishGrid({ ...size, costAt: (cell) => costs[cells[cell]] }, options), altered };
  },
};

/** By character code: 0 is a wall, and -1 a letter with no meaning. */
function costsByLetter(terrain: [string, number][]): Float64Array {
  const costs = new Float64Array(1 + Math.max(...terrain.map(([letter]) => letter.charCodeAt(0)))).fill(-1);
  for (const [letter, cost] of terrain) costs[letter.charCodeAt(0)] = cost;
  return costs;
}
