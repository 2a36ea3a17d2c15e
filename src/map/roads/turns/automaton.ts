import { LOCAL_ONLY } from '../edge-table.js';
import { LocalTraffic, PHASE_COUNT, THROUGH } from './local-traffic.js';
import { type Prefix, RestrictionMatcher } from './restrictions.js';
import type { Roads, TurnCosts, TurnRules } from './roads.js';

/**
 * All turn rules as one finite automaton that reads a route row by row. Its state is a whole number, the route's
 * `memory`: a phase of local traffic, and as much of the last rows as some rule asks about. That history is 0 for
 * nothing, 1 plus a row, or 1 plus the number of rows plus a restriction's prefix.
 */
export class TurnAutomaton {
  readonly costs: TurnCosts[];
  private readonly matcher: RestrictionMatcher;
  private readonly local?: LocalTraffic;
  /** For each row, the history of a route that has travelled it alone. */
  private readonly historyOf: Int32Array;
  private readonly firstPrefix: number;

  constructor(roads: Roads, rules: TurnRules[]) {
    this.costs = rules.flatMap(({ costs }) => costs ?? []);
    this.matcher = new RestrictionMatcher(rules.flatMap(({ restrictions }) => restrictions ?? []));
    const [gates, barriers] = (['gates', 'barriers'] as const).map((kind) => rules.flatMap((rule) => rule[kind] ?? []));
    if (gates.length > 0 || roads.flags?.some((flags) => flags & LOCAL_ONLY))
      this.local = new LocalTraffic(roads, gates, barriers);
    this.firstPrefix = 1 + roads.tail.length;
    this.historyOf = roads.tail.map((_, row) => {
      const prefix = this.matcher.after(undefined, row);
      if (prefix) return this.firstPrefix + prefix.number;
      return this.costs.some((costs) => costs.mattersAfter(row)) ? 1 + row : 0;
    });
  }

  /** Whether no rule has any effect. */
  get isTrivial(): boolean {
    return !this.local && this.historyOf.every((history) => history === 0);
  }

  /** The memory of a route that starts at `node`. */
  startAt(node: number): number {
    return this.local?.phaseAt(node) ?? THROUGH;
  }

  /** The memory at the head of `row`, of a route that starts part of the way along it. */
  startOn(row: number): number {
    const history = this.historyOf[row];
    return PHASE_COUNT * history + (this.local?.phaseOn(row, history >= this.firstPrefix) ?? THROUGH);
  }

  /** The row that a route has come by, or -1 if no rule asks. */
  lastRow(memory: number): number {
    return this.prefixOf(memory)?.lastRow ?? ((memory / PHASE_COUNT) | 0) - 1;
  }

  /** What it costs to turn into `row`: Infinity if that is banned. */
  costOfEntering(memory: number, row: number): number {
    if (this.local?.mayEnter(memory % PHASE_COUNT, row) === false) return Infinity;
    if (!this.matcher.allows(this.prefixOf(memory), row)) return Infinity;
    const from = this.lastRow(memory);
    let total = 0;
    for (let i = 0; i < this.costs.length && from >= 0; i++) {
      const cost = this.costs[i].cost(from, row);
      if (this.costs[i].addsToCost || cost === Infinity) total += cost;
    }
    return total;
  }

  /** The memory at the head of a `row` that has been entered, or -1 if a route may only end along it. */
  after(memory: number, row: number): number {
    const before = this.prefixOf(memory);
    const prefix = before && this.matcher.after(before, row);
    const history = prefix ? this.firstPrefix + prefix.number : this.historyOf[row];
    const phase = this.local?.after(memory % PHASE_COUNT, row, history >= this.firstPrefix) ?? THROUGH;
    return phase < 0 ? -1 : PHASE_COUNT * history + phase;
  }

  private prefixOf(memory: number): Prefix | undefined {
    const history = (memory / PHASE_COUNT) | 0;
    return history < this.firstPrefix ? undefined : this.matcher.prefixes[history - this.firstPrefix];
  }
}
