import { IntList } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { emptyIds, internNumber } from '../../base/ids.js';
import { keyOf } from './elements.js';

export const ELEMENT_TYPES = ['node', 'way', 'relation'] as const;

/** For each type of element in turn: the first id and the last, or NaN for both if the ids do not strictly ascend. */
export type IdRanges = number[];

/** Notices whether each type's ids strictly ascend, as they do unless a file is unsorted or has an element twice. */
export class IdOrder {
  readonly ranges: IdRanges = [];

  get ascends(): boolean {
    return !this.ranges.some(Number.isNaN);
  }

  add(type: number, first: number, last = first): void {
    const { ranges } = this;
    ranges[2 * type] ??= first;
    ranges[2 * type + 1] = first > (ranges[2 * type + 1] ?? -Infinity) ? last : NaN;
  }

  /** Adds the elements that come next. */
  addAll(ranges: IdRanges): void {
    for (let type = 0; 2 * type < ranges.length; type++)
      if (ranges[2 * type] !== undefined) this.add(type, ranges[2 * type], ranges[2 * type + 1]);
  }
}

/** Refuses a file with two versions of an element, of which the older could be a road that has gone. */
export class Versions {
  private readonly known = ELEMENT_TYPES.map(() => ({ ids: emptyIds(), versions: new IntList() }));

  /** `elements` has the type, the id and the version of each in turn. */
  add(elements: Float64Array): void {
    for (let at = 0; at < elements.length; at += 3) {
      const { ids, versions } = this.known[elements[at]];
      const position = internNumber(ids, keyOf(elements[at + 1]));
      if (position === versions.length) versions.push(elements[at + 2]);
      if (versions.items[position] !== elements[at + 2])
        throw severalVersions(ELEMENT_TYPES[elements[at]], elements[at + 1]);
    }
  }
}

export function severalVersions(type: string, id: number): InputError {
  return new InputError(
    `it has several versions of ${type} ${id}, as a history or a merge does. Keep the newest, as with: osmium sort IN -o sorted.osh.pbf, and then osmium time-filter sorted.osh.pbf -o OUT`,
  );
}
