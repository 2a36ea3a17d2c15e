import type { GraphBuilder } from '../../map/roads/graph-builder.js';
import { junctionRules } from '../../map/roads/turns/junctions.js';
import type { Restriction, Roads } from '../../map/roads/turns/roads.js';
import type { Ground } from '../crs/ground.js';
import type { Profile } from './profile.js';

/** A graph's cost or one of its sums. */
export interface Quantity {
  name: string;
  /** Whether it is the profile's own seconds, which turns add to. */
  isTime: boolean;
  /** If it is a length, the metres in its unit. */
  metresPerUnit?: number;
}

/** Makes the straight way between a point and its spot part of the builder's routes, if the profile walks it. */
export function addOffStreet(
  builder: GraphBuilder,
  { off_street_speed: speed }: Profile,
  quantities: Quantity[],
  ground?: Ground,
): void {
  if (speed === 0) return;
  const perMetre = quantities.map(({ isTime, metresPerUnit }) =>
    isTime ? 3.6 / speed : metresPerUnit ? 1 / metresPerUnit : 0,
  );
  builder.offStreet = { perMetre, scaleAt: ground?.isStretched ? (x, y) => ground.scaleAt(x, y) : undefined };
}

/** Gives the turn restrictions, and for each node the flags of `junctions.ts`, if any node has them. */
export type Signs = (roads: Roads) => { kinds?: Uint8Array; restrictions: Restriction[] };

/** Gives the builder a profile's rules for junctions. */
export function addJunctionRules(
  builder: GraphBuilder,
  profile: Profile,
  [cost, ...sums]: Quantity[],
  signs?: Signs,
): void {
  const rules = { seconds: profile.turn_seconds, turnsRoundAnywhere: profile.u_turns_anywhere };
  const counted = { addsToCost: cost.isTime, addsToMeasures: sums.flatMap(({ name, isTime }) => (isTime ? name : [])) };
  builder.bansUTurns = !profile.u_turns_anywhere;
  builder.turnRules.push((roads) => {
    const { kinds = new Uint8Array(roads.nodeIds.count), restrictions = [] } = signs?.(roads) ?? {};
    return junctionRules(roads, kinds, { ...rules, restrictions }, counted);
  });
}
