import { InputError, quote } from '../../errors.js';
import { MAX_COST } from '../../map/limits.js';
import { plainNumber } from '../table/numbers.js';

/** The letters of `--terrain` and their costs, where 0 is a wall. */
export function parseTerrain(terrain: string): [string, number][] {
  if (terrain.trim() === '') return [];
  return terrain.split(',').map((entry) => {
    const [, letter, value = ''] = /^\s*(\S)\s*=\s*(\S+)\s*$/.exec(entry) ?? [];
    if (value.toLowerCase() === 'wall') return [letter, 0];
    const cost = plainNumber(value);
    if (cost > 0 && cost <= MAX_COST) return [letter, cost];
    throw new InputError(
      `--terrain takes a letter and a cost above 0 or "wall", as in S=3,G=wall, not ${quote(entry)}`,
    );
  });
}
