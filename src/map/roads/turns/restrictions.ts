// Forbidden sequences of rows, matched as in Aho and Corasick, "Efficient String Matching", 1975. Their use for routes:
// Villeneuve and Desaulniers, "The Shortest Path Problem with Forbidden Paths", 2005.
import type { Restriction } from './roads.js';

/** A sequence of rows with which some restriction begins. */
export interface Prefix {
  /** This prefix's place among all prefixes. */
  number: number;
  lastRow: number;
  longer: Map<number, Prefix>;
  /** The longest prefix that is a proper suffix of this one. */
  suffix?: Prefix;
  banned: Set<number>;
  /** Unless it is empty, the next row must be one of these. */
  demanded: Set<number>;
}

/** Follows a route row by row, and remembers the longest of its endings with which a restriction begins. */
export class RestrictionMatcher {
  readonly prefixes: Prefix[] = [];
  private readonly shortest = new Map<number, Prefix>();

  constructor(restrictions: Restriction[]) {
    for (const { rows, next, only } of restrictions) {
      let prefix = this.obtain(this.shortest, rows[0]);
      for (const row of rows.slice(1)) {
        // An `only` holds from its first row on.
        if (only) prefix.demanded.add(row);
        prefix = this.obtain(prefix.longer, row);
      }
      (only ? prefix.demanded : prefix.banned).add(next);
    }
    // Breadth first, so that every shorter prefix has its suffix.
    const queue = [...this.shortest.values()];
    for (const prefix of queue) {
      for (const [row, longer] of prefix.longer) {
        longer.suffix = this.after(prefix.suffix, row);
        queue.push(longer);
      }
    }
  }

  allows(matched: Prefix | undefined, row: number): boolean {
    for (let prefix = matched; prefix; prefix = prefix.suffix) {
      if (prefix.banned.has(row) || (prefix.demanded.size > 0 && !prefix.demanded.has(row))) return false;
    }
    return true;
  }

  after(matched: Prefix | undefined, row: number): Prefix | undefined {
    for (let prefix = matched; prefix; prefix = prefix.suffix) {
      const longer = prefix.longer.get(row);
      if (longer) return longer;
    }
    return this.shortest.get(row);
  }

  private obtain(siblings: Map<number, Prefix>, lastRow: number): Prefix {
    if (!siblings.has(lastRow)) {
      const prefix: Prefix = {
        number: this.prefixes.length,
        lastRow,
        longer: new Map(),
        banned: new Set(),
        demanded: new Set(),
      };
      this.prefixes.push(prefix);
      siblings.set(lastRow, prefix);
    }
    return siblings.get(lastRow) as Prefix;
  }
}
