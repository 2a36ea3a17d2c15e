import { expect, test } from 'vitest';
import { pack, piecesOf } from '../../dist/src/formats/packing.js';

test('an array past 4 GiB is packed whole', () => {
  // Pages that are never touched take no memory.
  const large = new Float64Array(new SharedArrayBuffer(2 ** 32 + 16));
  large[large.length - 1] = -2;
  const pieces = [...piecesOf(pack({ large }).buffers)];
  expect([pieces.reduce((sum, piece) => sum + piece.length, 0), pieces.at(-1).at(-1)]).toEqual([2 ** 32 + 16, 0xc0]);
});
