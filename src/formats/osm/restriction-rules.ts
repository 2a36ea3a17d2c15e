// What a relation's tags mean to one traveller, by the wiki's "Relation:restriction".

import type { Tags } from './access.js';
import { SettledTags } from './conditions.js';
import type { Profile } from './profile.js';

export interface Member {
  type: string;
  role: string;
  id: number;
}

/** A restriction by the ids of its members. Its `via` is one node, or else ways. */
export interface NamedRestriction {
  id: number;
  only: boolean;
  from: number[];
  viaNode?: number;
  viaWays: number[];
  to: number[];
}

/** Why a restriction is skipped. Each completes "N ...". */
export const SKIPPED = {
  others: 'for other travellers',
  conditional: 'conditional',
  needless: 'on turns that are closed anyway',
  outside: 'with a member outside the extract',
  malformed: 'with wrong tags or members',
  apart: 'whose members do not meet end to end',
  closed: 'demanding a closed step',
};

const CONDITIONS = ['day_on', 'day_off', 'hour_on', 'hour_off', 'date_on', 'date_off', 'time'];
const KIND = /^(no|only)_(?:left_turn|right_turn|u_turn|straight_on|entry|exit)$/;

export function isRestriction(tags: Tags): boolean {
  return tags.get('type')?.startsWith('restriction') ?? false;
}

/** For a relation that `isRestriction`. Gives the reason if it does not bind the traveller. */
export function readRestriction(
  id: number,
  given: Tags,
  members: Member[],
  profile: Profile,
): NamedRestriction | string {
  const { modes, turn_restrictions } = profile;
  const tags = new SettledTags(given, profile, false);
  const [, onlyFor] = (tags.get('type') ?? '').split(':');
  const isExcepted = tags
    .get('except')
    ?.split(/\s*[;,]\s*/)
    .some((mode) => modes.includes(mode) && (mode !== 'motorcar' || mode === modes[0]));
  const own = modes.map((mode) => tags.get(`restriction:${mode}`)).find(Boolean);
  if (!turn_restrictions || (!own && (isExcepted || (onlyFor && !modes.includes(onlyFor))))) return SKIPPED.others;
  const kind = own ?? tags.get('restriction');
  if (kind === undefined) return tags.hasIgnored ? SKIPPED.conditional : SKIPPED.others;
  if (kind === 'give_way' || kind === 'stop' || kind === 'none') return SKIPPED.others;
  if (kind.endsWith('_on_red') || CONDITIONS.some((key) => tags.get(key))) return SKIPPED.conditional;

  const idsOf = (type: string, role: string): number[] =>
    members.filter((member) => member.type === type && member.role === role).map((member) => member.id);
  const [from, to, viaWays] = ['from', 'to', 'via'].map((role) => idsOf('way', role));
  const viaNodes = idsOf('node', 'via');
  const [, word] = KIND.exec(kind) ?? [];
  const hasOneVia = viaWays.length > 0 ? viaNodes.length === 0 : viaNodes.length === 1;
  if (!word || !hasOneVia || from.length === 0 || to.length === 0 || members.length > 100) return SKIPPED.malformed;
  return { id, only: word === 'only', from, viaNode: viaNodes[0], viaWays, to };
}
