import { formatNumber } from '../../formats/csv-writer.js';
import { describeQuery, type QueryBatch, type Reference } from '../../formats/queries/query-list.js';
import { TOLERANCE } from '../../search/search.js';
import { LIMIT, OK, STATUSES, type Status } from '../../search/status.js';
import { FIELD, type RouteReply } from './worker.js';

/** Running totals of a run, in constant space. Plain data. */
export interface Tally {
  queries: number;
  statuses: Record<Status, number>;
  /** Over the queries that are `ok`. */
  cost: { total: number; min: number; max: number };
  expanded: { total: number; max: number };
  generated: number;
  reopened: number;
  references: Check;
}

/** The result of comparing costs with ones from elsewhere. */
export interface Check {
  checked: number;
  wrong: number;
  /** The first few that were wrong, in words. */
  examples: string[];
}

export function emptyTally(): Tally {
  return {
    queries: 0,
    statuses: Object.fromEntries(STATUSES.map((status) => [status, 0])) as Tally['statuses'],
    cost: { total: 0, min: Number.MAX_VALUE, max: -Number.MAX_VALUE },
    expanded: { total: 0, max: 0 },
    generated: 0,
    reopened: 0,
    references: { checked: 0, wrong: 0, examples: [] },
  };
}

/** `exact` says whether the search is one that references must hold for. */
export function addReply(
  tally: Tally,
  batch: QueryBatch,
  from: number,
  { done, numbers, stride }: RouteReply,
  exact: boolean,
): void {
  const { cost, expanded } = tally;
  const statuses = STATUSES.map(() => 0);
  for (let i = 0, at = 0; i < done; i++, at += stride) {
    const status = numbers[at + FIELD.status];
    const found = numbers[at + FIELD.cost];
    statuses[status]++;
    if (status === OK) {
      cost.total += found;
      cost.min = Math.min(cost.min, found);
      cost.max = Math.max(cost.max, found);
    }
    expanded.total += numbers[at + FIELD.expanded];
    expanded.max = Math.max(expanded.max, numbers[at + FIELD.expanded]);
    tally.generated += numbers[at + FIELD.generated];
    tally.reopened += numbers[at + FIELD.reopened];
    const reference = batch.references[from + i];
    if (exact && reference && status !== LIMIT) {
      compare(
        tally.references,
        found,
        reference,
        () =>
          `${describeQuery(batch, from + i)} ${status === OK ? `costs ${formatNumber(found)}` : `is ${STATUSES[status]}`}, but its reference is`,
      );
    }
  }
  for (const [code, status] of STATUSES.entries()) tally.statuses[status] += statuses[code];
  tally.queries += done;
}

/** `lead` words an example up to the expected cost. */
export function compare(check: Check, found: number, { cost, slack }: Reference, lead: () => string): void {
  check.checked++;
  if (found === cost || (cost !== Infinity && Math.abs(found - cost) <= slack + TOLERANCE * Math.abs(cost))) return;
  if (check.wrong++ < 5) check.examples.push(`${lead()} ${cost === Infinity ? 'unreachable' : formatNumber(cost)}`);
}

export interface CostRange {
  min: number;
  mean: number;
  max: number;
}

export function costRange({ cost, statuses }: Pick<Tally, 'cost' | 'statuses'>): CostRange | undefined {
  return statuses.ok > 0 ? { min: cost.min, mean: cost.total / statuses.ok, max: cost.max } : undefined;
}
