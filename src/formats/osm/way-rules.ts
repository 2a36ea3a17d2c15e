// What a way's tags mean to one traveller.

import { LOCAL_ONLY, NO_FRONTAGE } from '../../map/roads/edge-table.js';
import { impliesOneway } from '../network/osm-tags.js';
import { truthOf } from '../truth.js';
import {
  AccessRules,
  BACKWARD,
  FORWARD,
  type Keys,
  keysByDirection,
  strictest,
  type Tags,
  TagTable,
} from './access.js';
import { hasConditions, SettledTags } from './conditions.js';
import type { Permission, Profile } from './profile.js';
import { secondsOf, speedLimitOf, zoneLimitOf } from './quantities.js';

/** How a way may be travelled, forward and then backward. */
export interface Passage {
  /** In metres a second, and 0 where it is closed. */
  speeds: number[];
  flags: number[];
  /** A ferry's tagged time for the whole way in seconds, or NaN. */
  duration: number;
}

/** Why a way is left out. Each completes "N ways ...". */
const CLOSED = {
  kind: 'of a kind that it does not use',
  access: 'closed to it by an access tag',
  size: 'too low, narrow or weak for it',
  state: 'impassable',
  hours: 'one-way by the hour',
};

const ZONE_KEYS = ['maxspeed:type', 'source:maxspeed', 'zone:maxspeed', 'zone:traffic'];
const CYCLEWAYS = ['cycleway', 'cycleway:left', 'cycleway:right', 'cycleway:both'];
const OPEN_BOTH_WAYS = -1;

const MOTOR_CLASSES = ['motorcar', 'hgv', 'goods', 'bus', 'coach', 'motorhome', 'caravan'];
const FOR_WALKERS = /^(?:footway|path|pedestrian|cycleway|bridleway|steps)$/;
/** A way without any of these is not a road. */
export const WAY_KEYS = ['highway', 'route', 'man_made', 'railway', 'public_transport'];

export function isRoad(tags: Tags): boolean {
  return kindOf(tags) !== undefined;
}

/** The way's key in a profile's speeds. */
function kindOf(tags: Tags): string | undefined {
  if (isFerry(tags)) return 'ferry';
  const highway = tags.get('highway');
  if (highway !== undefined) return highway;
  if (tags.get('man_made') === 'pier') return 'pier';
  return tags.get('railway') === 'platform' || tags.get('public_transport') === 'platform' ? 'platform' : undefined;
}

export function isFerry(tags: Tags): boolean {
  return tags.get('route') === 'ferry' || tags.get('route') === 'shuttle_train';
}

export class WayRules {
  /** Whether the last way has a condition that could matter, and that the profile cannot settle. */
  hasIgnored = false;
  private readonly access: AccessRules;
  private readonly speeds: Map<string, number>;
  private readonly implied: TagTable<Permission>;
  private readonly caps: TagTable<number>;
  private readonly noSnapping: TagTable<true>;
  private readonly limitKeys: Keys[];
  private readonly onewayKeys: string[];
  private readonly walks: boolean;

  constructor(private readonly profile: Profile) {
    const { modes } = profile;
    this.access = new AccessRules(profile);
    this.speeds = new Map(Object.entries(profile.speeds));
    this.implied = new TagTable(profile.implied);
    this.caps = new TagTable(profile.speed_caps);
    this.noSnapping = new TagTable(Object.fromEntries(profile.no_snapping.map((tag) => [tag, true])));
    this.limitKeys = [keysByDirection('maxspeed'), keysByDirection(...modes.map((mode) => `maxspeed:${mode}`))];
    this.walks = modes.includes('foot');
    this.onewayKeys = [...modes.map((mode) => `oneway:${mode}`), ...(this.walks ? ['conveying'] : ['oneway'])];
  }

  /** For a way that `isRoad`. Gives the reason if it is closed both ways. */
  read(tags: Tags): Passage | string {
    this.hasIgnored = false;
    if (!hasConditions(tags)) return this.readSettled(tags);
    const settled = new SettledTags(tags, this.profile, false);
    const through = this.readSettled(settled);
    this.hasIgnored = settled.hasIgnored;
    const local = settled.hasPurpose ? this.readSettled(new SettledTags(tags, this.profile, true)) : through;
    if (typeof local === 'string' || local === through) return through;
    for (const direction of [FORWARD, BACKWARD]) {
      if (typeof through === 'string' || through.speeds[direction] === 0) local.flags[direction] |= LOCAL_ONLY;
      else [local.speeds[direction], local.flags[direction]] = [through.speeds[direction], through.flags[direction]];
    }
    return local;
  }

  private readSettled(tags: Tags): Passage | string {
    const { access, profile } = this;
    const ferry = isFerry(tags);
    const usual = this.speeds.get(kindOf(tags) ?? '') ?? this.speeds.get('other');
    if (!usual) return CLOSED.kind;
    const cap = Math.min(...this.caps.matches(tags));
    if (cap === 0) return CLOSED.state;
    const oneway = this.onewayOf(tags);
    if (oneway === undefined) return CLOSED.hours;

    const implied = strictest([
      ...this.implied.matches(tags),
      ferry ? this.impliedOnFerry(tags) : this.impliedOffRoad(tags),
    ]);
    const shared = this.noSnapping.matches(tags).length > 0 ? NO_FRONTAGE : 0;
    const passage = {
      speeds: [0, 0],
      flags: [shared, shared],
      duration: ferry ? secondsOf(tags.get('duration') ?? '') : NaN,
    };
    let reason = implied === 'closed' ? CLOSED.kind : CLOSED.access;
    for (let direction = FORWARD; direction <= BACKWARD; direction++) {
      // A tag such as `bicycle:backward=yes` is an exception to a one-way rule.
      const isAgainst = oneway !== OPEN_BOTH_WAYS && oneway !== direction;
      if (isAgainst && (access.said(tags, access.directed[direction]) ?? 'closed') === 'closed') continue;
      const permission = access.permission(tags, direction, implied);
      if (permission === 'closed') continue;
      if (access.isTooLarge(tags, direction)) {
        reason = CLOSED.size;
        continue;
      }
      const pace = permission === 'dismount' ? profile.dismount_speed : profile.top_speed;
      passage.speeds[direction] =
        (ferry ? usual : profile.speed_factor * Math.min(this.speedOf(tags, direction, usual), cap, pace)) / 3.6;
      if (permission === 'local') passage.flags[direction] |= LOCAL_ONLY;
    }
    return passage.speeds[FORWARD] + passage.speeds[BACKWARD] > 0 ? passage : reason;
  }

  /** The one direction that is open, or `OPEN_BOTH_WAYS`. Undefined if that changes with the time of day. */
  private onewayOf(tags: Tags): number | undefined {
    for (const key of this.onewayKeys) {
      const value = tags.get(key) ?? '';
      if (key === 'oneway' && this.hasContraflow(tags)) return OPEN_BOTH_WAYS;
      // An escalator's `yes` does not give its direction.
      if (key === 'conveying') return value === 'forward' ? FORWARD : value === 'backward' ? BACKWARD : OPEN_BOTH_WAYS;
      if (value === '-1' || value === 'reverse') return BACKWARD;
      if (value === 'reversible') return this.profile.modes.length > 0 ? undefined : OPEN_BOTH_WAYS;
      const truth = value === 'alternating' ? false : truthOf(value);
      if (truth !== undefined) return truth ? FORWARD : OPEN_BOTH_WAYS;
    }
    return impliesOneway(tags.get('junction'), tags.get('highway')) ? FORWARD : OPEN_BOTH_WAYS;
  }

  private hasContraflow(tags: Tags): boolean {
    if (!this.profile.modes.includes('bicycle')) return false;
    const against = tags.get('oneway') === '-1' ? 'yes' : '-1';
    return CYCLEWAYS.some((key) => {
      const [lane = '', oneway] = [tags.get(key), tags.get(`${key}:oneway`)];
      return (
        lane.startsWith('opposite') || (lane !== 'no' && lane !== 'separate' && (oneway === 'no' || oneway === against))
      );
    });
  }

  /** A ferry that is a footway, or lists walkers or bikes and nothing as large as a car, carries no motor vehicles. */
  private impliedOnFerry(tags: Tags): Permission {
    const lists = (modes: string[]): boolean => modes.some((mode) => (tags.get(mode) ?? 'no') !== 'no');
    const kind = tags.get('ferry') ?? '';
    const isForWalkers = FOR_WALKERS.test(kind) || (lists(['foot', 'bicycle']) && !this.speeds.has(kind));
    return this.profile.modes.includes('motor_vehicle') && isForWalkers && !lists(MOTOR_CLASSES) ? 'closed' : 'open';
  }

  /** A pier or a platform is for walkers, unless a tag admits the traveller. */
  private impliedOffRoad(tags: Tags): Permission {
    return tags.get('highway') !== undefined || this.walks || this.profile.modes.length === 0 ? 'open' : 'closed';
  }

  private speedOf(tags: Tags, direction: number, usual: number): number {
    const firstOf = (keys: string[], parse: (text: string) => number): number => {
      for (const key of keys) {
        const text = tags.get(key);
        const limit = text ? parse(text) : NaN;
        if (limit > 0) return limit;
      }
      return NaN;
    };
    const { limit_share: share, limit_gain: gain } = this.profile;
    const general = firstOf(this.limitKeys[0][direction], speedLimitOf) || firstOf(ZONE_KEYS, zoneLimitOf);
    const own = firstOf(this.limitKeys[1][direction], speedLimitOf) || Infinity;
    return Math.min(general ? Math.min(share * general, gain * usual) : usual, share * own);
  }
}
