import { roundDistance } from '../map/spot.js';

/** A point as a summary names it. */
export interface NamedPoint {
  name: string;
  /** As it was given: `x,y`, or a node's id. */
  place: string;
}

/** How the points of a job joined the network. In a run, each end of a query counts as a point. */
export interface SnapSummary {
  points: number;
  /** How many points are beyond the snap limit, and how many of them that would be within it with x and y swapped. */
  offMap: number;
  swapped: number;
  /** How many points were moved off a fragment. */
  moved: number;
  /** The farthest first, each place once. */
  farthest: (NamedPoint & { distance: number })[];
}

/** Points that have no route to or from the rest. */
export interface CutOff {
  count: number;
  /** The first of them, each place once. */
  points: NamedPoint[];
}

const FARTHEST = 5;
const MOST_NAMED = 100;

export function emptySnaps(): SnapSummary {
  return { points: 0, offMap: 0, swapped: 0, moved: 0, farthest: [] };
}

/** Whether a snap of this distance could be among the farthest. */
export function isFar({ farthest }: SnapSummary, distance: number): boolean {
  return roundDistance(distance) > (farthest[FARTHEST - 1]?.distance ?? 0);
}

export function addFar(snaps: SnapSummary, point: NamedPoint, exact: number): void {
  const distance = roundDistance(exact);
  if (snaps.farthest.some((known) => known.place === point.place && known.distance >= distance)) return;
  const others = snaps.farthest.filter(({ place }) => place !== point.place);
  snaps.farthest = [...others, { ...point, distance }].sort((a, b) => b.distance - a.distance).slice(0, FARTHEST);
}

export function addCutOff(cutOff: CutOff, name: () => NamedPoint): void {
  cutOff.count++;
  if (cutOff.points.length === MOST_NAMED) return;
  const point = name();
  if (!cutOff.points.some(({ place }) => place === point.place)) cutOff.points.push(point);
}

/** As a summary has them: each is absent if it is empty. */
export function pointSummary({ snaps, cutOff }: { snaps: SnapSummary; cutOff: CutOff }): {
  snaps?: SnapSummary;
  cutOff?: CutOff;
} {
  return { snaps: snaps.points > 0 ? snaps : undefined, cutOff: cutOff.count > 0 ? cutOff : undefined };
}
