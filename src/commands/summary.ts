import { counted, duration, figure, size } from '../base/wording.js';
import type { Summary } from '../pipeline/summary.js';
import type { Check } from '../pipeline/totals.js';
import type { NamedPoint } from '../routing/snap-summary.js';

export function describeStatuses(total: number, { statuses }: Summary): string {
  const counts = Object.entries(statuses).flatMap(([status, count]) =>
    count > 0 ? [`${figure(count)} ${status}`] : [],
  );
  return counts.length > 0 ? `${figure(total)}: ${counts.join(', ')}` : '0';
}

export function describeCost({ cost, costUnit }: Summary): string | undefined {
  return (
    cost &&
    `min ${figure(cost.min)}, mean ${figure(cost.mean)}, max ${figure(cost.max)}${costUnit ? ` ${costUnit}` : ''}`
  );
}

/** `details` follow the algorithm's name. */
export function describeMethod(
  { algorithm, optimal, reason, index, seconds, verified }: Summary,
  details: string[] = [],
): Record<string, string | undefined> {
  return {
    method: `${[algorithm, ...details].join(', ')}. Costs are ${optimal ? '' : 'not '}guaranteed optimal`,
    auto: reason && `chose ${algorithm}: ${reason}`,
    index:
      index && `${size(index.bytes)}, ${index.built.length > 0 ? 'built' : 'loaded'} in ${duration(seconds.prepare)}`,
    verified: describeCheck(verified),
  };
}

export function describeCheck(check?: Check): string | undefined {
  return check?.checked ? `${figure(check.checked - check.wrong)} of ${figure(check.checked)} agree` : undefined;
}

export function describeTime({ seconds, workers }: Summary, perSecond: number, unit: string): string {
  return `${duration(seconds.total)}: ${duration(seconds.load)} to load, then ${figure(perSecond)} ${unit} per second on ${counted(workers, 'worker')}`;
}

export function failuresOf(check: Check | undefined, against: string): string[] {
  if (!check?.wrong) return [];
  return [
    `pathmill: ${figure(check.wrong)} of ${counted(check.checked, 'cost')} differ from ${against}`,
    ...check.examples.map((example) => `  ${example}`),
  ];
}

const NAMED = 10;

export function describePoints({
  snaps,
  snapUnit,
  cutOff,
}: Pick<Summary, 'snaps' | 'snapUnit' | 'cutOff'>): Record<string, string | undefined> {
  const name = (point: NamedPoint): string => `${point.name} (${point.place})`.replace(/\p{Cc}/gu, ' ');
  const some = cutOff?.points.slice(0, NAMED).map(name) ?? [];
  return {
    points:
      snaps &&
      `${figure(snaps.points - snaps.offMap)} snapped${snaps.moved > 0 ? `, ${figure(snaps.moved)} of them moved off a fragment` : ''}${snaps.offMap > 0 ? `; ${figure(snaps.offMap)} off the map` : ''}${snaps.swapped > 0 ? `, of which ${figure(snaps.swapped)} would be on it with x and y swapped` : ''}`,
    'farthest snaps':
      snaps?.farthest
        .slice(0, 3)
        .map((point) => `${figure(point.distance)}${snapUnit ? ' m' : ''} for ${name(point)}`)
        .join(', ') || undefined,
    'cut off':
      cutOff &&
      `${figure(cutOff.count)} off the map, blocked, or with no route to or from most of the rest: ${some.join(', ')}${cutOff.points.length > some.length ? ', ...' : ''}`,
  };
}
