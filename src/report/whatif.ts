import { counted, figure } from '../base/wording.js';
import { type Markup, markup, page, table } from './markup.js';

/** What one scenario does to the trips. */
export interface ScenarioResult {
  number: number;
  name: string;
  changed: number;
  lost: number;
  lostVolume: number;
  gained: number;
  extraCost: number;
  /** Where its first change lies, as x and y, if the map has coordinates. */
  at?: number[];
  /** The name of the street there, if the map has it. */
  street?: string;
  /** For trips between points: the ids of the points that are an end of every lost trip. */
  cutsOff?: string[];
  /** How many other closures of that street, or that cut off that point, have the same effect, and are left out of the ranking. */
  alike?: number;
  /** The trip whose cost changes most, with Infinity for no route. */
  example?: { trip: number; id: string; before: number; after: number };
  picture?: Markup;
}

/** Each ranking has up to 100 scenarios. */
export interface Rankings<Result = ScenarioResult> {
  /** By the volume that loses its route, and then by the extra cost. */
  worst: Result[];
  /** By the extra cost alone. Empty if no scenario loses a trip, as the order is then the same. */
  costliest: Result[];
}

/** Closing any of the edges in a row along a street has one effect, so the first stands for them all. */
export function withoutRepeats(ranking: ScenarioResult[]): ScenarioResult[] {
  const first = new Map<string, ScenarioResult>();
  for (const result of ranking) {
    const { number, street, cutsOff, changed, lost, lostVolume, extraCost } = result;
    const key = JSON.stringify(
      street || cutsOff?.length === 1
        ? [cutsOff?.length === 1 ? cutsOff : street, changed, lost, lostVolume, extraCost.toPrecision(9)]
        : number,
    );
    const known = first.get(key);
    first.set(key, known ? { ...known, alike: (known.alike ?? 0) + 1 } : result);
  }
  return [...first.values()];
}

/** A header and rows. */
export function rankingTable(worst: ScenarioResult[], costUnit?: string): string[][] {
  const onOneLine = (text: string): string => text.replace(/\p{Cc}/gu, ' ');
  const rows = worst.map(
    ({ name, changed, lost, lostVolume, gained, extraCost, at = [], street = '', alike, cutsOff = [] }) => [
      `${onOneLine(name)}${alike ? ` and ${alike} more` : ''}`,
      `${onOneLine(street.slice(0, 60))} ${at.map((value) => Number(value.toFixed(5))).join()}${cutsOff.length === 1 ? ` (cuts off ${onOneLine(cutsOff[0].slice(0, 60))})` : ''}`.trim(),
      ...[changed, lost, lostVolume, gained, extraCost].map(figure),
    ],
  );
  const extra = costUnit ? `Extra ${costUnit}` : 'Extra cost';
  return [['Scenario', 'At', 'Trips changed', 'Trips lost', 'Volume lost', 'Trips gained', extra], ...rows];
}

export function whatifPage(
  counts: { scenarios: number; effective: number; trips: number; scope?: string; costUnit?: string },
  { worst, costliest }: Rankings,
  files: string[],
): string {
  const { scenarios, effective, trips, scope, costUnit } = counts;
  const costOf = (cost: number): string => (cost < Infinity ? `cost ${figure(cost)}` : 'no route');
  const figures = worst.map(
    ({ name, street, example, picture }) =>
      picture &&
      example &&
      markup`<figure>${picture}<figcaption><b>${name}</b>${street && ` (${street})`}: the trip “${example.id}” had ${costOf(example.before)}, and now has ${costOf(example.after)}.</figcaption></figure>`,
  );
  const [ofScenarios, ofTrips] = files.map((file) => markup`<a href="${file}">${file}</a>`);
  const listed = worst.reduce((sum, { alike = 0 }) => sum + 1 + alike, 0);
  const ranking = markup`<h2>${listed < effective ? `The worst ${worst.length}` : 'Ranking'}</h2>
<p>By the volume that loses its route, and then by the extra cost of the trips that have a route both times.</p>${table(rankingTable(worst, costUnit), 2)}`;
  return page(
    `What if: ${counted(scenarios, 'scenario')}, ${counted(trips, 'trip')}`,
    markup`${scope && markup`<p>${scope}.</p>`}<p>${figure(effective)} of the scenarios change a trip. ${ofScenarios} has them all, and ${ofTrips} has each trip that changes.</p>
${figures.some(Boolean) && markup`<h2>The worst on the map</h2><div class="charts">${figures}</div>`}
${worst.length > 0 && ranking}
${costliest.length > 0 && markup`<h2>By extra cost alone</h2>${table(rankingTable(costliest, costUnit), 2)}`}`,
  );
}
