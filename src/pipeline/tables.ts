// The library takes an array wherever the command takes a table of places. Each becomes a temporary table, so that it is
// read, checked and hashed by the same code.

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../base/errors.js';
import { isRecord } from '../formats/json.js';
import { DEPART_NAMES } from '../formats/queries/conditions.js';
import { nameKey } from '../formats/table/header.js';
import type { Place, Query } from '../routing/route-types.js';

/** A place, or a row with the columns that a table would have. */
export type PlaceRow = Place | Record<string, unknown>;
type Table = 'queries' | 'sources' | 'targets' | 'points' | 'places';
const TABLES: Table[] = ['queries', 'sources', 'targets', 'points', 'places'];

export type WithArrays<Options> = {
  [Key in keyof Options]: Key extends Table
    ? Options[Key] | readonly (Key extends 'queries' ? Query | Record<string, unknown> : PlaceRow)[]
    : Options[Key];
};

export function takingArrays<Options extends object, Result>(
  job: (options: Options) => Promise<Result>,
): (options: WithArrays<Options>) => Promise<Result> {
  return async (given) => {
    const options = { ...given } as Record<string, unknown>;
    const arrays = TABLES.filter((name) => Array.isArray(options[name]));
    if (arrays.length === 0) return job(given as Options);
    const folder = await mkdtemp(join(tmpdir(), 'pathmill-'));
    try {
      for (const name of arrays) {
        const path = join(folder, `${name}.jsonl`);
        await writeFile(path, linesOf(name, options[name] as unknown[]));
        options[name] = path;
      }
      return await job(options as Options);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  };
}

/** A departure that is a Date means the time on this machine's clock, where JSON would give that of UTC. */
function asText(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const given = this[key];
  if (given instanceof Date && DEPART_NAMES.includes(nameKey(key))) return given.toTimeString().slice(0, 8);
  return typeof value === 'bigint' ? String(value) : value;
}

function* linesOf(name: Table, items: unknown[]): Generator<string> {
  if (items.length === 0) throw new InputError(`${name} is empty`);
  const forms = new Map<string, string>();
  /** A column can hold one form of place. */
  const columnsOf = (place: unknown, end: string): object => {
    if (place === null || place === undefined) return {};
    const row = Array.isArray(place)
      ? { x: place[0], y: place[1], [typeof place[2] === 'string' ? 'floor' : 'z']: place[2] }
      : isRecord(place)
        ? place
        : { node: place };
    const form = 'lon' in row ? '{ lon, lat }' : 'x' in row ? 'x and y' : 'others';
    if ((forms.get(end) ?? form) !== form)
      throw new InputError(`${name} mixes places as ${forms.get(end)} with ${form}`);
    forms.set(end, form);
    return end
      ? Object.fromEntries(Object.entries(row).map(([key, value]) => [key === 'node' ? end : `${end}_${key}`, value]))
      : row;
  };
  const rowOf = (item: unknown): object => {
    if (name !== 'queries') return columnsOf(item, '');
    const { start, via, goal, ...others } = item as Query & { via?: Place };
    return { ...others, ...columnsOf(start, 'start'), ...columnsOf(via, 'via'), ...columnsOf(goal, 'goal') };
  };
  for (let from = 0; from < items.length; from += 4096)
    yield items
      .slice(from, from + 4096)
      .map((item) => `${JSON.stringify(rowOf(item), asText)}\n`)
      .join('');
}
