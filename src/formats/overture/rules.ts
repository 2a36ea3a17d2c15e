// The rules on one of Overture's segments, as the OpenStreetMap tags that mean the same to one traveller.
// The last rule whose scope covers a place, a heading and a traveller decides.

import type { Profile } from '../osm/profile.js';

export type Heading = 'forward' | 'backward';

export interface Scope {
  heading?: Heading;
  mode?: string[];
  during?: string;
  using?: string[];
  recognized?: string[];
  vehicle?: { dimension: string; comparison: string; value: number; unit?: string }[];
}

/** Parquet has null for each part that a rule lacks. */
interface Rule {
  /** Shares of the segment's length. */
  between?: [number, number];
  when?: Scope;
  access_type?: 'allowed' | 'designated' | 'denied';
  max_speed?: { value: number; unit: string };
  value?: string;
  values?: string[];
}

export const RULE_LISTS = [
  'access_restrictions',
  'speed_limits',
  'road_surface',
  'road_flags',
  'subclass_rules',
] as const;
export type Segment = Record<(typeof RULE_LISTS)[number], Rule[]> & Record<'subtype' | 'class' | 'subclass', string>;

/** Overture's names for OpenStreetMap's modes, where they differ. */
const MODES: Record<string, string[]> = { motorcar: ['car'], hgv: ['hgv', 'truck'] };
const PURPOSES: Record<string, string> = {
  at_destination: 'destination',
  as_customer: 'customers',
  to_deliver: 'delivery',
  to_farm: 'agricultural',
  for_forestry: 'forestry',
  as_permitted: 'permit',
};
const SERVICES = ['driveway', 'parking_aisle', 'alley'];
/** In metres or tonnes. */
const UNITS: Record<string, number> = {
  ...{ cm: 0.01, km: 1000, in: 0.0254, ft: 0.3048, yd: 0.9144, mi: 1609.344 },
  ...{ g: 1e-6, kg: 0.001, oz: 2.834_952e-5, lb: 4.535_924e-4, st: 0.907_184_74, lt: 1.016_046_9 },
};

/** Hours are ignored, as they are in an extract. */
export function bindsTraveller(scope: Scope | undefined, profile: Profile): boolean {
  const fits = ({ dimension, comparison, value, unit }: NonNullable<Scope['vehicle']>[number]): boolean => {
    const size = { ...profile, axle_count: 0 }[dimension as 'weight'];
    const sign = Math.sign(size - value * (UNITS[unit ?? ''] ?? 1));
    return size > 0 && comparison.includes(['less', 'equal', 'greater'][sign + 1]);
  };
  const isOwn = (name: string): boolean => profile.modes.some((mode) => (MODES[mode] ?? [mode]).includes(name));
  // A one-way rule that names no mode is for vehicles.
  const hasMode = scope?.mode?.length ? scope.mode.some(isOwn) : !(scope?.heading && isOwn('foot'));
  return hasMode && !scope?.during && (scope?.vehicle ?? []).every(fits);
}

function rulesAt(rules: Rule[], share: number, heading?: Heading): Rule[] {
  return rules.filter(
    ({ between, when }) =>
      (!between || (between[0] <= share && share <= between[1])) && (when?.heading ?? heading) === heading,
  );
}

/** The tags at a share of the segment's length. With no `traveller`, only a `car`'s one-way rules count. */
export function tagsAt(
  segment: Segment,
  share: number,
  traveller: Profile | undefined,
  car: Profile,
): Record<string, string> {
  const flags = rulesAt(segment.road_flags, share).flatMap(({ values }) => values ?? []);
  const subclass = rulesAt(segment.subclass_rules, share).at(-1)?.value ?? segment.subclass;
  const tags: Record<string, string> = { oneway: 'no' };
  const kind = segment.class === 'unknown' || segment.class === '' ? 'road' : segment.class;
  const isLink = (subclass === 'link' || flags.includes('is_link')) && /^(?:motorway|trunk|\w+ary)$/.test(kind);
  if (segment.subtype === 'water') tags.route = 'ferry';
  else if (flags.includes('is_under_construction') || flags.includes('is_abandoned')) tags.highway = 'construction';
  else if (segment.subtype !== 'rail') tags.highway = isLink ? `${kind}_link` : kind;
  if (SERVICES.includes(subclass)) tags.service = subclass;
  if (flags.includes('is_tunnel')) tags.tunnel = 'yes';
  const surface = rulesAt(segment.road_surface, share).at(-1)?.value;
  if (surface) tags.surface = surface;

  for (const heading of ['forward', 'backward'] as const) {
    const binding = (rules: Rule[]): Rule[] =>
      rulesAt(rules, share, heading).filter(({ when }) => bindsTraveller(when, traveller ?? car));
    const limit = binding(segment.speed_limits).findLast(({ max_speed }) => max_speed)?.max_speed;
    if (limit) tags[`maxspeed:${heading}`] = `${limit.value} ${limit.unit}`;
    const rules = binding(segment.access_restrictions);
    if (traveller) Object.assign(tags, accessTags(rules, heading, traveller));
    else if (rules.findLast(({ when }) => when?.heading)?.access_type === 'denied')
      tags.oneway = tags.oneway !== 'no' ? 'no' : heading === 'forward' ? '-1' : 'yes';
  }
  return tags;
}

/** Only a rule that names the traveller's mode opens a kind of way that it would not use. */
function accessTags(rules: Rule[], heading: Heading, { modes }: Profile): Record<string, string> {
  const purposesOf = ({ when }: Rule): string[] => [...(when?.using ?? []), ...(when?.recognized ?? [])];
  const counted = rules.filter((rule) => rule.access_type !== 'denied' || purposesOf(rule).length === 0);
  // Permission for some purpose does not lift a one-way rule, whichever of them comes last.
  const plain = counted.findLast((rule) => purposesOf(rule).length === 0);
  const rule = plain?.access_type === 'denied' && plain.when?.heading ? plain : counted.at(-1);
  if (!rule) return {};
  const purposes = purposesOf(rule).map((purpose) => PURPOSES[purpose] ?? 'private');
  const value = rule.access_type === 'denied' ? 'no' : purposes.join(';') || 'yes';
  return { [`${rule.when?.mode?.length ? modes[0] : 'access'}:${heading}`]: value };
}
