// The workers' half of a run of scenarios: first every trip on the map as it is, and then those that each could change.

import { FloatList, IntList } from '../../base/arrays.js';
import { CHUNK_LIMIT, type Reply } from '../../batch/in-order.js';
import type { Handler, Workload, WorkloadKind } from '../../batch/workers.js';
import type { Changes } from '../../map/changes.js';
import type { RouteMap } from '../../map/map.js';
import { MISSING } from '../../map/places.js';
import type { Streets } from '../../map/roads/edge-table.js';
import type { Graph } from '../../map/roads/graph.js';
import { spaceOf } from '../../map/spaces.js';
import { readSpot, Spot, type Spots } from '../../map/spot.js';
import { OK } from '../../map/status.js';
import { areNodes, expectSound, validateMap } from '../../pipeline/validate.js';
import { CustomizedRouter } from '../../routing/scenarios/customized.js';
import type { ScenarioHierarchy } from '../../routing/scenarios/hierarchy.js';
import type { ScenarioRouter } from '../../routing/scenarios/router.js';
import { SearchedRouter } from '../../routing/scenarios/searched.js';

export interface TripsWorkload extends Workload<TripRange, TripsReply> {
  kind: 'whatif';
  map: RouteMap;
  streets?: Streets;
  hierarchy?: ScenarioHierarchy;
  starts: Spots;
  goals: Spots;
  /** Absent while it is being found. */
  before?: Baseline;
}

/** The answer to each trip on the map as it is. */
export interface Baseline {
  status: Uint8Array;
  cost: Float64Array;
  /**
   * Part p is used by `items[first[p]]` up to `items[first[p + 1]]`: each a trip, or the complement of a shortcut's part.
   * Absent if the routes were too many to keep.
   */
  users?: { first: Int32Array; items: Int32Array };
}

/** Without a scenario, the trips from `from` up to `to`. With one, those blocks of trips. */
export interface TripRange {
  from: number;
  to: number;
  scenario?: { number: number; changes: Changes };
}

export interface TripsReply extends Reply {
  /** Doubles, three for each trip that has changed: its number, its status and its cost. `END` in place of a number ends a scenario. */
  rows: Uint8Array;
  /** How many trips were searched. */
  searched: number;
  /** Without a scenario, every trip counts as changed. These are each one's parts, and how many it has. */
  parts: Int32Array;
  lengths: Int32Array;
}

/** Each thread that gets a block of a scenario must first take on its costs, so blocks are large. */
export const BLOCK = 16_384;
export const END = -1;
/** Two routes of one cost may add up to this share apart. */
const SAME_COST = 1e-11;

export const whatifKind: WorkloadKind<TripsWorkload, TripRange, TripsReply> = {
  attach: async (workload) => new TripsHandler(workload),
  validate({ map, starts, goals }) {
    validateMap(map);
    expectSound(
      [starts, goals].every(({ node }) => areNodes(node, MISSING, map.nodeCount) && node.length === starts.node.length),
      'the list of trips',
    );
  },
  validateInput({ map, starts, before }, { from, to, scenario }) {
    const end = scenario ? Math.ceil(starts.node.length / BLOCK) : starts.node.length;
    expectSound(
      Number.isInteger(from) && from >= 0 && from < to && to <= end && !scenario === !before,
      'the range of trips',
    );
    const { partCount, hasIds } = spaceOf(map);
    const isSound = (value: number, i: number): boolean =>
      i % 2 === 0 ? value >= 0 && value < 2 * partCount : value >= 0 || (hasIds && value < 0);
    expectSound(scenario?.changes.every(isSound) ?? true, 'the list of changes');
  },
};

class TripsHandler implements Handler<TripRange, TripsReply> {
  private readonly router: ScenarioRouter;
  private readonly start = new Spot();
  private readonly goal = new Spot();
  /** The scenario that the router is ready for, where -1 is none, and 1 for each trip that it could change. */
  private applied?: number;
  private readonly isAffected: Uint8Array;
  private affectedCount = 0;

  constructor(private readonly workload: TripsWorkload) {
    const { map, hierarchy, starts } = workload;
    const streets = spaceOf(map).connector(workload.streets).streets;
    this.router = hierarchy ? new CustomizedRouter(map as Graph, hierarchy, streets) : new SearchedRouter(map, streets);
    this.isAffected = new Uint8Array(starts.node.length);
  }

  async answer({ from, to, scenario }: TripRange): Promise<TripsReply> {
    const began = performance.now();
    const { router, isAffected } = this;
    const { starts, goals, before } = this.workload;
    if (this.applied !== (scenario?.number ?? -1)) this.apply(scenario);
    const [records, parts, lengths] = [new FloatList(), new IntList(), new IntList()];
    const step = scenario ? BLOCK : 1;
    let [done, searched] = [0, 0];
    await router.prepare(this.affectedCount, !scenario);
    do {
      const end = Math.min(isAffected.length, (from + done + 1) * step);
      for (let trip = (from + done) * step; trip < end; trip++) {
        if (isAffected[trip] === 0) continue;
        const status = router.route(readSpot(starts, trip, this.start), readSpot(goals, trip, this.goal));
        searched++;
        if (status === before?.status[trip] && (status !== OK || isSame(router.cost, before.cost[trip]))) continue;
        for (const value of [trip, status, router.cost]) records.push(value);
        if (before) continue;
        const known = parts.length;
        if (status === OK) router.listParts(parts);
        lengths.push(parts.length - known);
      }
      if (scenario && end === isAffected.length) for (const value of [END, 0, 0]) records.push(value);
    } while (from + ++done < to && performance.now() - began < CHUNK_LIMIT.ms);
    const rows = new Uint8Array(records.view().slice().buffer);
    return {
      done,
      ms: performance.now() - began,
      rows,
      searched,
      parts: parts.view().slice(),
      lengths: lengths.view().slice(),
    };
  }

  private apply(scenario: TripRange['scenario']): void {
    const { router, isAffected } = this;
    const users = this.workload.before?.users;
    this.applied = undefined;
    const costlier = scenario && router.apply(scenario.changes);
    isAffected.fill(costlier && users ? 0 : 1);
    this.affectedCount = costlier && users ? markUsers(costlier, users, isAffected) : isAffected.length;
    if (costlier && users && !spaceOf(this.workload.map).hasIds) this.markBlocked(new Set(costlier));
    this.applied = scenario?.number ?? -1;
  }

  /** A trip that has no route uses no cell, but a new wall at one of its ends still changes its status. */
  private markBlocked(cells: Set<number>): void {
    const { starts, goals, before } = this.workload;
    for (let trip = 0; trip < this.isAffected.length; trip++) {
      if (before?.status[trip] === OK || !(cells.has(starts.node[trip]) || cells.has(goals.node[trip]))) continue;
      this.isAffected[trip] = 1;
      this.affectedCount++;
    }
  }
}

/** Marks the trips whose routes pass any of `places`, also within a shortcut, and returns how many they are. */
function markUsers(
  places: Int32Array,
  { first, items }: NonNullable<Baseline['users']>,
  isAffected: Uint8Array,
): number {
  const parts = new Set(places.filter((place) => first[place] < first[place + 1]));
  let count = 0;
  for (const part of parts) {
    for (let at = first[part]; at < first[part + 1]; at++) {
      if (items[at] < 0) parts.add(~items[at]);
      else {
        count += 1 - isAffected[items[at]];
        isAffected[items[at]] = 1;
      }
    }
  }
  return count;
}

function isSame(cost: number, before: number): boolean {
  return Math.abs(cost - before) <= SAME_COST * Math.abs(before);
}
