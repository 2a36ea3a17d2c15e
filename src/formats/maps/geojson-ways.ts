import { InputError, quote } from '../../errors.js';
import type { GraphRules } from '../../map/options.js';
import { numberFrom } from '../json.js';
import { nameKey } from '../table/header.js';
import { reverseNames } from './edge-columns.js';

export type Properties = Record<string, unknown>;

/** One direction in which a feature may be travelled. */
interface Way {
  backward: boolean;
  /** For each measure, its property's value, or undefined for the line's own length. */
  values: (number | undefined)[];
}

/** OSMnx's name for a feature's ends, or for the same ends the other way round. */
export function linkOf({ u, v }: Properties, turned = false): string {
  return u === undefined || v === undefined ? '' : JSON.stringify(turned ? [v, u] : [u, v]);
}

/** `links` are those of all the file's features. */
export function waysOf(
  properties: Properties,
  measures: (string | undefined)[],
  links: Set<string>,
  { undirected }: GraphRules,
): Way[] {
  const reverseOf = (name: string): string | undefined => {
    const wanted = reverseNames(name);
    return Object.keys(properties).find(
      (key) => /^r/i.test(key) && properties[key] !== null && wanted.includes(nameKey(key)),
    );
  };
  const way = (backward: boolean): Way => ({
    backward,
    values: measures.map((name) =>
      name === undefined ? undefined : numberIn(properties, (backward && reverseOf(name)) || name),
    ),
  });
  // As in an edge table, a negative number in a pair of pgRouting's costs closes that direction.
  const paired = [measures[0], 'cost'].find((name) => name !== undefined && name in properties && reverseOf(name));
  if (paired)
    return [paired, reverseOf(paired) as string].flatMap((name, i) =>
      numberIn(properties, name) < 0 ? [] : [way(i === 1)],
    );
  if (undirected) return [way(false)];
  // OSMnx gives the way back as a feature of its own.
  const hasTwin = properties.u !== properties.v && links.has(linkOf(properties, true) || 'none');
  const direction = directionOf(properties) || Number(hasTwin);
  return direction === 0 ? [way(false), way(true)] : [way(direction < 0)];
}

function numberIn(properties: Properties, name: string): number {
  const value = properties[name];
  const number = numberFrom(value);
  if (Number.isFinite(number)) return number;
  const found =
    typeof value === 'string' ? quote(value) : value === undefined || value === null ? 'missing' : 'not one';
  throw new InputError(`the property ${quote(name)} must be a number, and is ${found}`);
}

/** 1 is forward, -1 backward and 0 both ways. */
function directionOf(properties: Properties): number {
  const oneway = tagOf(properties, 'oneway');
  if (oneway === '')
    return Number(tagOf(properties, 'junction') === 'roundabout' || tagOf(properties, 'highway') === 'motorway');
  // Geofabrik's shapefiles, which have `fclass`, say forward, toward the start, or both.
  if ('fclass' in properties && /^[ftb]$/.test(oneway)) return { f: 1, t: -1 }[oneway] ?? 0;
  if (['yes', 'true', '1'].includes(oneway)) return 1;
  if (['-1', 'reverse'].includes(oneway)) return -1;
  if (['no', 'false', '0', 'alternating', 'reversible'].includes(oneway)) return 0;
  throw new InputError(`oneway must be yes, no or -1, not ${quote(oneway)}. To ignore directions, give --undirected`);
}

/** An OpenStreetMap tag in lower case, or ''. GDAL packs the less common ones into `other_tags`. */
function tagOf(properties: Properties, key: string): string {
  const name = Object.keys(properties).find((candidate) => candidate.toLowerCase() === key);
  const packed =
    typeof properties.other_tags === 'string'
      ? new RegExp(`"${key}"=>"([^"]*)"`).exec(properties.other_tags)?.[1]
      : undefined;
  const value = (name === undefined ? undefined : properties[name]) ?? packed ?? '';
  return typeof value === 'object' ? 'a list' : String(value).trim().toLowerCase();
}
