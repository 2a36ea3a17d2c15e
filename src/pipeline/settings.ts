// Options as a YAML file gives them.

import { InputError, quote } from '../base/errors.js';
import type { Schema } from '../base/option.js';
import { isRecord } from '../formats/json.js';
import { parseOption } from '../formats/option-text.js';
import { floorParts } from '../formats/options.js';
import { isProfilePath } from '../formats/osm/profile-names.js';
import { inFolder } from '../formats/paths.js';
import { isModulePath } from '../search/heuristics/module.js';

/** Keys may be written as flags, in snake case or in camel case. Paths are relative to `folder`. `owner` is for a message. */
export function settingsOf(
  entry: Record<string, unknown>,
  schema: Schema,
  folder: string,
  owner: string,
): Record<string, unknown> {
  const settings = Object.entries(entry).flatMap(([key, given]) => {
    const plain = key.replace(/[-_]/g, '').toLowerCase();
    const name = Object.keys(schema).find((known) => known.toLowerCase() === plain);
    if (given === null) return [];
    if (plain === 'noreopen' && schema.reopen) return [['reopen', !parseOption(key, schema.reopen, given)]];
    if (!name) throw new InputError(`${quote(key)} is not an option of ${owner}`);
    if (Array.isArray(given) && !schema[name].item) throw new InputError(`${key} takes one value, not a list`);
    // `terrain: { S: 3 }` is `S=3`.
    const pairs =
      name === 'terrain' && isRecord(given)
        ? Object.entries(given)
            .map((pair) => pair.join('='))
            .join()
        : undefined;
    const value = parseOption(key, schema[name], pairs ?? given);
    const located = (own: unknown): unknown => {
      const isModule = (name === 'heuristic' || name === 'priority') && isModulePath(String(own));
      if (isModule || (name === 'profile' && isProfilePath(String(own))))
        return inFolder(folder, String(own)).replace(/^[^/\\]*$/, './$&');
      if (name === 'floor') return `${floorParts(String(own))[0]}=${inFolder(folder, floorParts(String(own))[1])}`;
      return schema[name].syntax === 'path' ? inFolder(folder, String(own)) : own;
    };
    return [[name, Array.isArray(value) ? value.map(located) : located(value)]];
  });
  return Object.fromEntries(settings);
}
