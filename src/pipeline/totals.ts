// Running totals that any report of routes has. They are plain data in constant space, so a checkpoint can hold them.
import { formatNumber } from '../formats/number-text.js';
import { STATUSES, type Status } from '../map/status.js';
import { TOLERANCE } from '../search/search.js';

export interface Totals {
  statuses: Record<Status, number>;
  /** Over the routes that are `ok`. */
  cost: { total: number; min: number; max: number };
  /** The hash of each file that a heuristic module has loaded, by path. */
  loaded?: Record<string, string>;
}

export function emptyTotals(): Totals {
  return {
    statuses: Object.fromEntries(STATUSES.map((status) => [status, 0])) as Totals['statuses'],
    cost: { total: 0, min: Number.MAX_VALUE, max: -Number.MAX_VALUE },
  };
}

export function addCost(range: Totals['cost'], cost: number): void {
  range.total += cost;
  if (cost < range.min) range.min = cost;
  if (cost > range.max) range.max = cost;
}

/** `counts` are by the number of the status. */
export function addTotals({ statuses, cost }: Totals, counts: number[], more: Totals['cost']): void {
  for (const [code, status] of STATUSES.entries()) statuses[status] += counts[code];
  cost.total += more.total;
  cost.min = Math.min(cost.min, more.min);
  cost.max = Math.max(cost.max, more.max);
}

export interface CostRange {
  min: number;
  mean: number;
  max: number;
}

export function costRange({ cost, statuses }: Totals): CostRange | undefined {
  return statuses.ok > 0 ? { min: cost.min, mean: cost.total / statuses.ok, max: cost.max } : undefined;
}

export const MOST_EXAMPLES = 5;

/** The result of comparing costs with ones from elsewhere. */
export interface Check {
  checked: number;
  wrong: number;
  /** The first few that were wrong, in words. */
  examples: string[];
}

/** `slack` is the error that `expected` may have. `lead` words an example up to the expected cost. */
export function compare(check: Check, found: number, expected: number, slack: number, lead: () => string): void {
  check.checked++;
  if (
    found === expected ||
    (expected !== Infinity && Math.abs(found - expected) <= slack + TOLERANCE * Math.abs(expected))
  )
    return;
  if (check.wrong++ < MOST_EXAMPLES)
    check.examples.push(`${lead()} ${expected === Infinity ? 'unreachable' : formatNumber(expected)}`);
}
