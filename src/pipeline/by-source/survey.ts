// What can be said of a matrix's points before any search: how they snapped, and which are cut off.

import { textAt } from '../../base/text-column.js';
import type { Points } from '../../formats/queries/points.js';
import type { RouteMap } from '../../map/map.js';
import { countMisses, diagnose, noMisses } from '../../map/misses.js';
import { describePlace, MISSING, needsSnapping, OFF_MAP } from '../../map/places.js';
import type { Connector } from '../../map/roads/connector.js';
import { Seeds } from '../../map/seeds.js';
import type { Placer } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import { readSpot, Spot } from '../../map/spot.js';
import type { SpotSide } from '../../routing/many/ends.js';
import { pointCount } from '../../routing/many/ends.js';
import {
  addCutOff,
  addFar,
  type CutOff,
  emptySnaps,
  isFar,
  pointSummary,
  type SnapSummary,
} from '../../routing/snap-summary.js';

/** A point is judged against at most this many of each side, evenly spread. */
export const MOST_COMPARED = 500;

interface PlacedPoints extends Points {
  side: SpotSide;
}

/** The nodes by which a point's nearest spot joins the graph, and the same for its last spot. None if it is off the map. */
type Entry = [nearest: number[], last: number[]];

export class Survey {
  private readonly snaps = emptySnaps();
  private readonly cutOff: CutOff = { count: 0, points: [] };
  private readonly spot = new Spot();
  private readonly seeds = new Seeds();

  constructor(
    private readonly map: RouteMap,
    private readonly placer: Placer,
    private readonly connector: Connector,
    private readonly onNote?: (note: string) => void,
  ) {}

  /** If both sides are one table, each of its points counts once. */
  of(sources: PlacedPoints, targets: PlacedPoints): { snaps?: SnapSummary; cutOff?: CutOff } {
    const isOneTable = sources.places === targets.places;
    const roles = [
      { own: sources, verdictOf: this.judge(sources.side, targets.side, false, isOneTable) },
      { own: targets, verdictOf: this.judge(targets.side, sources.side, true, isOneTable) },
    ];
    for (const group of isOneTable ? [roles] : roles.map((role) => [role])) {
      const [{ own }] = group;
      if (own.table) this.addTable(own, (point) => group.map(({ verdictOf }) => verdictOf(point)));
    }
    return pointSummary({ snaps: this.snaps, cutOff: this.cutOff });
  }

  private addTable({ ids, places, table, side }: PlacedPoints, verdictsOf: (point: number) => Verdict[]): void {
    const { snaps, cutOff } = this;
    const { path, lines } = table as NonNullable<Points['table']>;
    const [misses, offMap] = [countMisses(noMisses(), this.map, places), [] as number[]];
    const blank: number[] = [];
    for (let point = 0; point < places.nodes.length; point++) {
      if (places.nodes[point] === MISSING) {
        blank.push(lines[point]);
        continue;
      }
      const verdicts = verdictsOf(point);
      const named = () => ({ name: textAt(ids, point), place: describePlace(places, point) });
      const isOffMap = side.spots.node[side.firstSpot[point]] === OFF_MAP;
      if (isOffMap) offMap.push(lines[point]);
      if (verdicts.some(({ isCutOff }) => isCutOff)) addCutOff(cutOff, named);
      if (!needsSnapping(places, point)) continue;
      const isSwapped = isOffMap && this.placer.hitsSwapped(places, point);
      const distance = Math.max(...verdicts.map((verdict) => verdict.distance));
      snaps.points++;
      snaps.moved += Number(verdicts.some(({ moves }) => moves));
      snaps.offMap += Number(isOffMap);
      snaps.swapped += Number(isSwapped);
      misses.points += Number(isOffMap);
      misses.swapped += Number(isSwapped);
      if (isFar(snaps, distance)) addFar(snaps, named(), distance);
    }
    const beyond =
      offMap.length > 0 &&
      `${offMap.length} point(s) are off the map, or beyond --snap-limit, the first on line ${offMap[0]}`;
    const missing = blank.length > 0 && `${blank.length} point(s) have no place, the first on line ${blank[0]}`;
    for (const note of [missing, beyond, diagnose(misses, this.map)]) if (note) this.onNote?.(`${path}: ${note}`);
  }

  /** Returns the function that judges a point by island labels. They prove nearly every missing route, and no other. */
  private judge(own: SpotSide, other: SpotSide, arriving: boolean, isOneTable: boolean): (point: number) => Verdict {
    const space = spaceOf(this.map);
    const others = this.sampleOf(other, !arriving);
    const all = isOneTable ? others : [...others, ...this.sampleOf(own, !arriving)];
    const joins = (nodes: number[], otherNodes: number[]): boolean =>
      nodes.some((node) =>
        otherNodes.some((other) => (arriving ? space.mayConnect(other, node) : space.mayConnect(node, other))),
      );
    const component = space.components;

    const known = new Map<string, { isApart: boolean; isCutOff: boolean }>();
    return (point) => {
      const [nearest, last] = this.entryOf(own, point, arriving);
      if (nearest.length === 0) return { isCutOff: true, moves: false, distance: NaN };
      const key = [nearest, last].map((nodes) => nodes.map((node) => component[node])).join(' ');
      if (!known.has(key)) {
        const isLost = ([first, moved]: Entry): boolean => !joins(nearest, first) && !joins(last, moved);
        // Both sides vote, or a lone target on an island would cut every source off. A tie goes to the graph's core.
        const inCore = last.some(space.isInCore);
        known.set(key, {
          isApart: others.some(([node]) => !joins(nearest, node)),
          isCutOff: others.some(isLost) && 2 * all.filter(isLost).length >= all.length + Number(inCore),
        });
      }
      const { isApart, isCutOff } = known.get(key) as { isApart: boolean; isCutOff: boolean };
      const moves = isApart && own.firstSpot[point + 1] - own.firstSpot[point] > 1;
      return { isCutOff, moves, distance: own.spots.distance?.[own.firstSpot[point] + Number(moves)] ?? NaN };
    };
  }

  private sampleOf(side: SpotSide, arriving: boolean): Entry[] {
    const count = pointCount(side);
    const length = Math.min(count, MOST_COMPARED);
    return Array.from({ length }, (_, i) => this.entryOf(side, Math.floor((i * count) / length), arriving)).filter(
      ([nodes]) => nodes.length > 0,
    );
  }

  private entryOf({ firstSpot, spots }: SpotSide, point: number, arriving: boolean): Entry {
    const nodesOf = (index: number): number[] => {
      const spot = readSpot(spots, index, this.spot);
      if (spot.node < 0 || spaceOf(this.map).isWall(spot.node)) return [];
      const { count, nodes } = this.connector.seed(spot, arriving, this.seeds);
      return [...nodes.subarray(0, count)];
    };
    return [nodesOf(firstSpot[point]), nodesOf(firstSpot[point + 1] - 1)];
  }
}

interface Verdict {
  /** The point is off the map, or has no route to or from most of the other points. */
  isCutOff: boolean;
  /** The point is moved off a fragment for some pair. */
  moves: boolean;
  distance: number;
}
