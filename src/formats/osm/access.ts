// Who may pass, by the wiki's "Key:access": the tag for the most specific mode decides. A tag for one direction is lifted only
// by another for that direction.
import { PERMISSIONS, type Permission, type Profile } from './profile.js';
import { metresOf, tonnesOf } from './quantities.js';

/** An element's tags. Values are trimmed and in lower case. */
export interface Tags {
  get(key: string): string | undefined;
  /** Present if listing them is quicker than asking for many. */
  keys?(): Iterable<string>;
}

/** The directions along a way. `EITHER` is for a node, which has none. */
export const [FORWARD, BACKWARD, EITHER] = [0, 1, 2];
/** For each direction, the keys that hold for it, the most specific first. */
export type Keys = string[][];

export function keysByDirection(...bases: string[]): Keys {
  return [':forward', ':backward', ''].map((suffix) => bases.flatMap((key) => (suffix ? [key + suffix, key] : key)));
}

/** A profile's table of `key=value` entries. The value `*` is any but `no`. */
export class TagTable<T> {
  private readonly byKey = new Map<string, Map<string, T>>();

  constructor(entries: Record<string, T>) {
    for (const [tag, item] of Object.entries(entries)) {
      const [key, value] = tag.split('=');
      this.byKey.set(key, (this.byKey.get(key) ?? new Map()).set(value, item));
    }
  }

  matches(tags: Tags): T[] {
    const found: T[] = [];
    for (const key of tags.keys?.() ?? this.byKey.keys()) {
      const items = this.byKey.get(key);
      const value = items && tags.get(key);
      const item =
        !items || value === undefined ? undefined : (items.get(value) ?? (value === 'no' ? undefined : items.get('*')));
      if (item !== undefined) found.push(item);
    }
    return found;
  }
}

export function strictest(permissions: Permission[]): Permission {
  return permissions.reduce((a, b) => (PERMISSIONS.indexOf(a) > PERMISSIONS.indexOf(b) ? a : b), 'open');
}

export class AccessRules {
  /** The keys of the traveller's modes, and `access`, which covers everyone. */
  readonly own: Keys;
  private readonly general: Keys;
  private readonly meanings: Map<string, Permission>;
  /** For each direction, the keys that name it. */
  readonly directed: Keys;
  private readonly sizes: { keys: Keys; size: number; parse(text: string): number }[];

  constructor({ modes, access, height, width, length, weight }: Profile) {
    this.own = keysByDirection(...modes);
    this.general = keysByDirection(...(modes.length > 0 ? ['access'] : []));
    this.directed = this.own.map((keys, direction) =>
      [...keys, ...this.general[direction]].filter((key) => key.includes(':')),
    );
    this.meanings = new Map(Object.entries(access));
    const limits = (size: number, parse: (text: string) => number, ...names: string[]) =>
      names.map((name) => ({ keys: keysByDirection(...modes.map((mode) => `${name}:${mode}`), name), size, parse }));
    this.sizes = [
      ...limits(height, metresOf, 'maxheight', 'maxheight:physical'),
      ...limits(width, metresOf, 'maxwidth', 'maxwidth:physical'),
      ...limits(length, metresOf, 'maxlength'),
      ...limits(weight, tonnesOf, 'maxweight', 'maxweightrating'),
    ].filter(({ size }) => size > 0);
  }

  /** Only a tag for one of the traveller's modes opens what is `implied` to be closed: `access=yes` puts no car on a footway. */
  permission(tags: Tags, direction: number, implied: Permission): Permission {
    const usual =
      this.said(tags, this.own[direction]) ??
      (implied === 'closed' ? implied : (this.generally(tags, direction) ?? implied));
    const directed = usual === 'closed' ? undefined : this.said(tags, this.directed[direction]);
    return directed && !this.hasOwnDirections(tags, direction) ? strictest([usual, directed]) : usual;
  }

  /** Whether a tag such as `oneway:bicycle=no` is for a narrower mode than any that names the direction. */
  private hasOwnDirections(tags: Tags, direction: number): boolean {
    for (const key of this.own[direction]) {
      if (key.includes(':') ? tags.get(key) : tags.get(`oneway:${key}`) === 'no') return !key.includes(':');
    }
    return false;
  }

  generally(tags: Tags, direction: number): Permission | undefined {
    return this.said(tags, this.general[direction]);
  }

  /** The permission from the first of `keys` that has a value. Of a list of values, the most generous counts. */
  said(tags: Tags, keys: string[]): Permission | undefined {
    for (const key of keys) {
      const value = tags.get(key);
      if (!value || value === 'unknown') continue;
      const meanings = value.split(';').map((item) => this.meanings.get(item.trim()) ?? this.meanings.get('other'));
      return PERMISSIONS.find((permission) => meanings.includes(permission));
    }
    return undefined;
  }

  /** For each kind of limit, the tag for the most specific mode counts. */
  isTooLarge(tags: Tags, direction: number): boolean {
    let mayHaveLimit = !tags.keys;
    for (const key of tags.keys?.() ?? []) mayHaveLimit ||= key.startsWith('max') && key !== 'maxspeed';
    if (!mayHaveLimit) return false;
    for (const { keys, size, parse } of this.sizes) {
      const text = tags.get(keys[direction].find((key) => tags.get(key)) ?? '');
      if (text?.split(/\s*[;|]\s*/).some((limit) => parse(limit) < size)) return true;
    }
    return false;
  }
}
