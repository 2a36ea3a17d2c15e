// The wiki's "Conditional restrictions": `KEY:conditional=VALUE @ CONDITION; ...`, of which the last that holds replaces KEY.

import type { Tags } from './access.js';
import type { Profile } from './profile.js';
import { metresOf, tonnesOf } from './quantities.js';

type Size = Pick<Profile, 'height' | 'width' | 'length' | 'weight'>;

const SUFFIX = ':conditional';
const ALWAYS = /^(?:24\/7|(?:jan-dec ?)?(?:mo-su(?:, ?ph)? ?)?(?:0?0:00-(?:24:00|23:59|00:00))?)$/;
/** Whoever starts or ends a route on the way has one of these. */
const PURPOSES = /^(?:destination|delivery|customers?|residents?|private|permit(?:_holder)?)$/;
const OTHER_PURPOSES = /^(?:agricultural|forestry|emergency|disabled|psv|bus|taxi|hazmat)$/;
const COMPARISON = /^(?:max)?(weight|height|width|length)(?:rating)?\s*(<=|>=|<|>|=)\s*(.+)$/;
const CLAUSE = /([^@;]+)@\s*(?:\(([^)]*)\)\s*(?=;|$)|([^;]*))/g;

export function hasConditions(tags: Tags): boolean {
  if (!tags.keys) return true;
  for (const key of tags.keys()) if (key.endsWith(SUFFIX) || key.endsWith(':destination')) return true;
  return false;
}

/** An element's tags under the conditions that a profile settles, for through traffic or with `isLocal` for local traffic. */
export class SettledTags implements Tags {
  /** Set once a condition has been asked for that the profile cannot settle, such as hours. */
  hasIgnored = false;
  /** Set once a condition has been asked for that only local traffic meets. */
  hasPurpose = false;

  constructor(
    private readonly tags: Tags,
    private readonly size: Size,
    private readonly isLocal: boolean,
  ) {}

  get(key: string): string | undefined {
    let value = this.tags.get(key);
    // An older way to lift a limit, as in `maxweight:destination=none`.
    const lifted = key.startsWith('max') ? this.tags.get(`${key}:destination`) : undefined;
    if (lifted && this.holds('destination')) value = lifted;
    for (const [, own, bracketed, bare] of this.tags.get(key + SUFFIX)?.matchAll(CLAUSE) ?? [])
      if (this.holds(bracketed ?? bare)) value = own.trim();
    return value;
  }

  /** Whether a condition holds. Semicolons separate its alternatives, and AND the terms of each. */
  private holds(condition: string): boolean {
    const verdicts = condition.split(';').map((alternative) => {
      const terms = alternative.split(/\s+and\s+/).map((term) => this.judge(term.replace(/[()]/g, '').trim()));
      return terms.includes(false) ? false : terms.includes(undefined) ? undefined : true;
    });
    // After opening hours, a semicolon may begin an exception, as in `24/7; Su off`.
    const hasException = /\b(?:off|closed)\b/.test(condition);
    const verdict = verdicts.includes(true) && !hasException;
    this.hasIgnored ||= !verdict && verdicts.includes(undefined);
    return verdict;
  }

  private judge(term: string): boolean | undefined {
    const [, name, sign, amount] = COMPARISON.exec(term) ?? [];
    if (name) {
      const excess = this.size[name as keyof Size] - (name === 'weight' ? tonnesOf : metresOf)(amount);
      return Number.isNaN(excess) ? undefined : sign.includes(excess < 0 ? '<' : excess > 0 ? '>' : '=');
    }
    if (PURPOSES.test(term)) {
      this.hasPurpose = true;
      return this.isLocal;
    }
    return OTHER_PURPOSES.test(term) ? false : term !== '' && ALWAYS.test(term) ? true : undefined;
  }
}
