// `--profile` on records: OpenStreetMap's tags in any format, or GMNS's `allowed_uses`.

import type { Tags } from '../osm/access.js';
import type { Profile } from '../osm/profile.js';
import { isRoad, type Passage, WayRules } from '../osm/way-rules.js';
import { isNull } from '../table/blanks.js';
import type { Header } from '../table/header.js';
import { type DirectionRule, OPEN_BACKWARD, OPEN_BOTH, OPEN_FORWARD } from './direction.js';
import { accessIn, columnsOfTag, PACKED_TAGS, tagReader, USES } from './osm-tags.js';

/** A rule like `rule`, which also closes the directions that the traveller may not use. */
export function forTraveller(rule: DirectionRule, header: Header, profile: Profile, areLines: boolean): DirectionRule {
  return accessIn(header) === 'uses' ? byUses(rule, header, profile) : byTags(rule, header, profile, areLines);
}

function byUses(rule: DirectionRule, header: Header, { uses }: Profile): DirectionRule {
  const column = header.find('the allowed uses', USES);
  const waysOf = (fields: string[]): number => {
    const listed = fields[column].toLowerCase().match(/[\p{L}\p{N}_+]+/gu) ?? ['all'];
    return listed.some((use) => use === 'all' || uses.includes(use)) ? rule.waysOf(fields) : 0;
  };
  return { ...rule, waysOf, dropsClosed: true };
}

function byTags(rule: DirectionRule, header: Header, profile: Profile, areLines: boolean): DirectionRule {
  const rules = new WayRules(profile);
  const tags = new RecordTags(header);
  const passage: Passage = { speeds: [0, 0], flags: [0, 0], duration: NaN };
  // Where anything but the tags gives the directions, a profile can only close them.
  const isByTags = rule.isByTags || rule.title === undefined;
  const waysOf = (fields: string[]): number => {
    const said = rule.waysOf(fields);
    const isOneWay = said === OPEN_FORWARD || said === OPEN_BACKWARD;
    tags.set(fields, !isByTags ? 'no' : isOneWay ? (said === OPEN_FORWARD ? 'yes' : '-1') : undefined);
    passage.speeds.fill(Infinity);
    passage.flags.fill(0);
    do {
      const own = isRoad(tags) ? rules.read(tags) : '';
      if (typeof own === 'string') return 0;
      for (const direction of [0, 1]) {
        passage.speeds[direction] = Math.min(passage.speeds[direction], own.speeds[direction]);
        passage.flags[direction] |= own.flags[direction];
      }
      passage.duration = own.duration;
    } while (tags.next());
    const open = (passage.speeds[0] > 0 ? OPEN_FORWARD : 0) | (passage.speeds[1] > 0 ? OPEN_BACKWARD : 0);
    if (said === 0 || (open === OPEN_BOTH && !(isByTags && isOneWay))) return said;
    // A row of a two-way street keeps its own direction, since the way back may have a row too.
    return isByTags && (areLines || isOneWay) ? open : open & said;
  };
  return { ...rule, waysOf, passage, dropsClosed: true };
}

/** One record's fields as tags. OSMnx lists the values of the ways that it has merged, and `next` steps through them. */
class RecordTags implements Tags {
  private readonly readers = new Map<string, ((fields: string[]) => string) | undefined>();
  private readonly isGeofabrik: boolean;
  private fields: string[] = [];
  private oneway?: string;
  private item = 0;
  private itemCount = 1;

  constructor(private readonly header: Header) {
    this.isGeofabrik = header.has(['fclass']) && !header.has(['highway']);
  }

  /** `oneway` stands in for the record's own, which may be in another program's code. */
  set(fields: string[], oneway?: string): void {
    this.fields = fields;
    this.oneway = oneway;
    this.item = 0;
    this.itemCount = 1;
  }

  next(): boolean {
    return ++this.item < this.itemCount;
  }

  get(key: string): string | undefined {
    if (this.isGeofabrik && (key === 'highway' || key === 'tracktype')) {
      const [, highway, grade] = /^(.*?)(?:_(grade\d))?$/.exec(this.own('fclass') ?? '') ?? [];
      return key === 'tracktype' ? grade : highway === 'unknown' ? 'road' : highway;
    }
    const value = this.own(key);
    if (key === 'oneway') return this.oneway ?? (value === undefined || value === 'reversible' ? value : 'no');
    return key === 'tunnel' && /^(?:t|true|1)$/.test(value ?? '') ? 'yes' : value;
  }

  private own(key: string): string | undefined {
    const { header, readers } = this;
    if (!readers.has(key)) {
      const mayHaveTag = columnsOfTag(header, key).length > 0 || header.has(PACKED_TAGS);
      readers.set(key, mayHaveTag ? tagReader(header, key) : undefined);
    }
    const text = readers.get(key)?.(this.fields).trim().toLowerCase();
    if (!text || (isNull(text) && text !== 'none')) return undefined;
    if (text[0] !== '[') return text;
    const items = text.slice(1, -1).split(/\s*,\s*/, 50);
    this.itemCount = Math.max(this.itemCount, items.length);
    return items[Math.min(this.item, items.length - 1)].replace(/^['"]|['"]$/g, '');
  }
}
