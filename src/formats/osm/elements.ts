// What a profile keeps of some of an extract's elements, as plain data that a thread can send.

import { FloatList, IntList } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { checkLimit } from '../limits.js';
import type { Tags } from './access.js';
import { NodeRules } from './node-rules.js';
import type { Profile } from './profile.js';
import { secondsOf } from './quantities.js';
import { isRestriction, type Member, type NamedRestriction, readRestriction } from './restriction-rules.js';
import { isFerry, isRoad, WayRules } from './way-rules.js';

/** Where each number of a way lies among its `WAY_STRIDE`. Speeds and flags are forward, then backward. */
export const WAY = { id: 0, speeds: 1, flags: 3, duration: 5, nodeCount: 6 };
export const WAY_STRIDE = 7;
/** Ids are whole numbers of less than this size. Editors give new elements negative ones. */
const ID_LIMIT = 2 ** 51;

export interface Elements {
  ways: Float64Array;
  /** The ids of each way's nodes in turn. */
  refs: Float64Array;
  /** Each way's name, or else its road number. */
  names: string[];
  closedWays: Float64Array;
  /** The id, longitude and latitude of each node in turn. `kinds` has its flags of `junctions.ts`. */
  nodes: Float64Array;
  kinds: Int32Array;
  restrictions: NamedRestriction[];
  /** The relations that give a ferry's time. */
  crossings: Crossing[];
  /** The ways with a condition that is ignored. */
  conditional: number;
  /** The elements that are not used, by the reason. */
  waysLeftOut: Tally;
  restrictionsSkipped: Tally;
}

export interface Crossing {
  ways: number[];
  seconds: number;
}

/** For each reason, how many elements it holds for, and the least of their ids. */
export type Tally = Record<string, { count: number; example: number }>;

export function count(tally: Tally, reason: string, example: number, times = 1): void {
  tally[reason] ??= { count: 0, example };
  tally[reason].count += times;
  tally[reason].example = Math.min(tally[reason].example, example);
}

/** Rules compare values in lower case, and only names keep theirs. */
export function tagValue(key: string, text: string): string {
  return key === 'name' || key === 'ref' ? text.trim() : text.trim().toLowerCase();
}

export class ElementList {
  private readonly lists = {
    ways: new FloatList(),
    refs: new FloatList(),
    closedWays: new FloatList(),
    nodes: new FloatList(),
  };
  private readonly kinds = new IntList();
  private rest = emptyRest();
  private readonly wayRules: WayRules;
  private readonly nodeRules: NodeRules;

  constructor(private readonly profile: Profile) {
    this.wayRules = new WayRules(profile);
    this.nodeRules = new NodeRules(profile);
  }

  /** A node that is not on Earth is left out, as if it were missing. */
  addNode(id: number, lon: number, lat: number, tags?: Tags): void {
    if (!(Math.abs(lon) <= 180 && Math.abs(lat) <= 90)) return;
    const { nodes } = this.lists;
    nodes.push(checked(id));
    nodes.push(lon);
    nodes.push(lat);
    this.kinds.push(tags ? this.nodeRules.read(tags) : 0);
  }

  /** Returns whether the way is kept. `refsOf` is called only then. */
  addWay(id: number, tags: Tags, refsOf: () => number[] | Float64Array): boolean {
    if (!isRoad(tags)) return false;
    const { ways, refs, closedWays } = this.lists;
    const passage = this.wayRules.read(tags);
    this.rest.conditional += Number(this.wayRules.hasIgnored);
    if (typeof passage === 'string') {
      count(this.rest.waysLeftOut, passage, id);
      closedWays.push(checked(id));
      return false;
    }
    const own = refsOf();
    checkLimit('members', own.length);
    for (const value of [checked(id), ...passage.speeds, ...passage.flags, passage.duration, own.length])
      ways.push(value);
    this.rest.names.push(tags.get('name') || (tags.get('ref') ?? ''));
    for (const ref of own) refs.push(checked(ref));
    return true;
  }

  addRelation(id: number, tags: Tags, membersOf: () => Member[]): void {
    const seconds = isFerry(tags) ? secondsOf(tags.get('duration') ?? '') : NaN;
    if (seconds > 0) {
      const ways = membersOf().filter(({ type, role }) => type === 'way' && !/platform|stop|terminal/.test(role ?? ''));
      this.rest.crossings.push({ ways: [...new Set(ways.map((way) => checked(way.id)))], seconds });
    }
    if (!isRestriction(tags)) return;
    const restriction = readRestriction(id, tags, membersOf(), this.profile);
    if (typeof restriction === 'string') count(this.rest.restrictionsSkipped, restriction, id);
    else this.rest.restrictions.push(restriction);
  }

  /** The elements since the last call. */
  take(): Elements {
    const { lists, kinds, rest } = this;
    const [ways, refs, closedWays, nodes] = Object.values(lists).map((list) => list.view().slice());
    const elements = { ways, refs, closedWays, nodes, kinds: kinds.view().slice(), ...rest };
    for (const list of [...Object.values(lists), kinds]) list.length = 0;
    this.rest = emptyRest();
    return elements;
  }
}

function emptyRest(): Omit<Elements, 'ways' | 'refs' | 'closedWays' | 'nodes' | 'kinds'> {
  return { names: [], restrictions: [], crossings: [], conditional: 0, waysLeftOut: {}, restrictionsSkipped: {} };
}

function checked(id: number): number {
  if (Number.isInteger(id) && Math.abs(id) < ID_LIMIT) return id;
  throw new InputError(`${id} cannot be an id`);
}

/** An id as a number that `Ids` takes. */
export function keyOf(id: number): number {
  return id < 0 ? ID_LIMIT - id : id;
}

export function idOf(key: number): number {
  return key > ID_LIMIT ? ID_LIMIT - key : key;
}
