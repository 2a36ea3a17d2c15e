import { InputError, quote } from '../../base/errors.js';
import { MAX_COST } from '../../base/limits.js';
import { plainNumber } from '../table/numbers.js';

type TerrainOptions = { terrain?: string; lenient?: string[]; cells?: string };

/** The keys of `--terrain` and their costs, where 0 is a wall. */
export function parseTerrain(terrain: string): [string, number][] {
  if (terrain.trim() === '') return [];
  return terrain.split(',').map((entry) => {
    const [, key, value = ''] = /^\s*(\S.*?)\s*=\s*([^\s=]+)\s*$/.exec(entry) ?? [];
    if (value.toLowerCase() === 'wall') return [key, 0];
    const cost = plainNumber(value);
    if (cost > 0 && cost <= MAX_COST) return [key, cost];
    throw new InputError(
      `--terrain takes a letter, a value or a colour, and a cost above 0 or "wall", as in S=3,G=wall, not ${quote(entry)}`,
    );
  });
}

/** The entries whose keys `keyOf` can read. Another is refused as not being `kind`, unless it is only a suite's default. */
export function pricesOf<Key>(
  { terrain = '', lenient }: TerrainOptions,
  kind: string,
  keyOf: (key: string) => Key | undefined,
): Map<Key, number> {
  const prices = parseTerrain(terrain).flatMap(([text, cost]): [Key, number][] => {
    const key = keyOf(text);
    if (key !== undefined) return [[key, cost]];
    if (lenient?.includes('terrain')) return [];
    throw new InputError(`--terrain takes ${kind} for this map, not ${quote(text)}`);
  });
  return new Map(prices);
}

/** The key of `--terrain` that stands for all that is not listed. */
export const OTHERS = '*';

/**
 * Returns the function that gives the cost of a raster's or a table's value, where 0 is a wall. A value is its own cost,
 * unless `--terrain` prices them and `--cells costs` is not given: the number of a class is no cost.
 */
export function valuePricer(options: TerrainOptions): (value: number) => number {
  const prices = pricesOf(options, 'numbers', (key) =>
    key === OTHERS ? key : Number.isFinite(plainNumber(key)) ? Number(key) : undefined,
  );
  for (const [key, cost] of [...prices])
    if (typeof key === 'number') prices.set(Math.fround(key), prices.get(Math.fround(key)) ?? cost);
  const own = (value: number): number => (value > 0 && value < Infinity ? value : 0);
  if (prices.size === 0) return own;
  return (value) => {
    const cost = prices.get(value) ?? (Number.isFinite(value) ? prices.get(OTHERS) : 0);
    if (cost !== undefined || options.cells === 'costs') return cost ?? own(value);
    throw new InputError(
      `the value ${value} has no cost. Add it to --terrain, or add *=1 there, or give --cells costs to take it as its own`,
    );
  };
}
