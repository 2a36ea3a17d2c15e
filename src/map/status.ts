import { MISSING } from './places.js';
import type { Seeds } from './seeds.js';
import type { Space } from './space.js';

/** A status travels between threads as its place in this list. */
export const STATUSES = [
  'ok',
  'unreachable',
  'start_blocked',
  'goal_blocked',
  'start_off_map',
  'goal_off_map',
  'limit',
  'start_missing',
  'goal_missing',
  'via_blocked',
  'via_off_map',
] as const;
/** `ok`, or why a query has no route. A blocked end is a wall, a missing one was left blank, and `limit` means that `maxExpansions` ran out. */
export type Status = (typeof STATUSES)[number];
const [
  OK,
  UNREACHABLE,
  START_BLOCKED,
  GOAL_BLOCKED,
  START_OFF_MAP,
  GOAL_OFF_MAP,
  LIMIT,
  START_MISSING,
  GOAL_MISSING,
  VIA_BLOCKED,
  VIA_OFF_MAP,
] = STATUSES.keys();

export { LIMIT, OK, UNREACHABLE };

/** `OK` if both ends are open nodes, else the fault. The start is judged first. */
export function judgeEnds(space: Space, start: number, goal: number): number {
  if (start < 0 || space.isWall(start)) return judgeStart(space, start);
  if (goal < 0) return goal === MISSING ? GOAL_MISSING : GOAL_OFF_MAP;
  return space.isWall(goal) ? GOAL_BLOCKED : OK;
}

/** The same for a trip whose via is not blank. */
export function judgeStops(space: Space, start: number, via: number, goal: number): number {
  return judgeEnds(space, start, goal) || (via < 0 ? VIA_OFF_MAP : space.isWall(via) ? VIA_BLOCKED : OK);
}

export function judgeStart(space: Space, start: number): number {
  if (start < 0) return start === MISSING ? START_MISSING : START_OFF_MAP;
  return space.isWall(start) ? START_BLOCKED : OK;
}

/** False only if labels prove that no route leads from a seed of `start` to one of `goal`. */
export function seedsMayConnect(space: Space, start: Seeds, goal: Seeds): boolean {
  for (let i = 0; i < start.count; i++)
    for (let j = 0; j < goal.count; j++) if (space.mayConnect(start.nodes[i], goal.nodes[j])) return true;
  return false;
}
