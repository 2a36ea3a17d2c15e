// What a source reaches within a cost, as cells or as parts of edges.

import { IntList, partitionPoint, sharedCopy } from '../../base/arrays.js';
import { partOfLine } from '../../map/lines.js';
import { groupBy } from '../../map/network.js';
import type { EdgeTable } from '../../map/roads/edge-table.js';
import { drawableEdges, edgesOf, type Graph, lineOf } from '../../map/roads/graph.js';
import { entrancesOf } from '../../map/roads/links.js';
import { pointOfSpot } from '../../map/roads/snap/streets.js';
import type { Entrances } from '../../map/roads/timetable.js';
import { departureAt, TravelTimes } from '../../map/roads/timetable.js';
import { AT_NODE, BACKWARD_WAY, FORWARD_WAY } from '../../map/spot.js';
import { EarliestArrival } from '../../search/earliest-arrival.js';
import { ShortestPathTree } from '../../search/tree.js';
import { type MatrixEnds, SideSeeds } from './ends.js';

/** A row whose cost is not even is cut at one of so many shares. */
const STEPS = 2 ** 30;

/** For each node, the rows that lead away from it, or for routes towards the sources those that lead to it. */
export function rowsBeyond({ map, backward }: MatrixEnds): Omit<Entrances, 'head'> {
  const graph = map as Graph;
  if (!backward) return entrancesOf(graph);
  const { first, members } = groupBy(graph.turns?.arrival ?? edgesOf(graph).head, graph.nodeCount);
  return { first, row: sharedCopy(members) };
}

/** Costs must not be negative. A source that can move reaches what either of its spots does. */
export class Reached {
  private readonly tree: ShortestPathTree | EarliestArrival;
  private readonly seeds: SideSeeds;
  private readonly times?: TravelTimes;
  private table?: EdgeTable;

  constructor(private readonly ends: MatrixEnds) {
    const graph = ends.map as Graph;
    this.seeds = new SideSeeds(ends, 'sources');
    this.times = graph.timetable && new TravelTimes(graph);
    this.tree = this.times
      ? new EarliestArrival(graph, this.seeds.connector)
      : new ShortestPathTree(ends.backward ?? ends.map);
  }

  cells(source: number, within: number): Int32Array {
    const cells = new IntList();
    const { originalOf, partCount } = this.seeds.space;
    this.forEachNode(this.ends.sources.firstSpot[source], within, (node) => cells.push(originalOf(node)));
    return cells.view().filter((cell) => cell < partCount);
  }

  /** Lines as x and y in turn. The first of each spot is the spot itself. */
  lines(source: number, within: number, { first, row, turn }: Omit<Entrances, 'head'>, spherical: boolean): number[][] {
    const graph = this.ends.map as Graph;
    const { firstSpot } = this.ends.sources;
    this.table ??= drawableEdges(graph);
    const { table } = this;
    const lines: number[][] = [];
    const add = (own: number, from: number, length: number): void => {
      const [start, end] = this.ends.backward ? [1 - from - length, 1 - from] : [from, from + length];
      lines.push(partOfLine(lineOf(graph, table, own), Math.max(0, start), Math.min(1, end), spherical));
    };
    /** For each row that is entered, the share of it that is reached. */
    const shares = new Map<number, number>();
    for (let index = firstSpot[source]; index < firstSpot[source + 1]; index++) {
      this.forEachNode(index, within, (node, cost) => {
        for (let i = first[node]; i < first[node + 1]; i++) {
          const spent = cost + (turn?.[i] ?? 0);
          if (spent <= within && (table.cost[row[i]] < Infinity || table.uneven?.isUneven[row[i]]))
            shares.set(row[i], Math.max(shares.get(row[i]) ?? 0, this.lengthWithin(row[i], 0, spent, within)));
        }
      });
      const { spot, connector } = this.seeds;
      const spent = spot.walk * connector.walkCost;
      if (spent > within) continue;
      const point = pointOfSpot(graph, connector.streets, spot, spherical);
      lines.push([...point, ...point]);
      for (const way of spot.street === AT_NODE ? [] : [FORWARD_WAY, BACKWARD_WAY]) {
        if (!(connector.waysOf(spot) & way)) continue;
        const own = (way === FORWARD_WAY ? connector.streets.forward : connector.streets.backward)[spot.street];
        const from = (way === FORWARD_WAY) === !this.ends.backward ? spot.share : 1 - spot.share;
        add(own, from, this.lengthWithin(own, from, spent, within));
      }
    }
    for (const [own, share] of shares) add(own, 0, share);
    return lines;
  }

  /** How much of a row after `from` is reached, once so much is spent. Both shares count in the direction of the search. */
  private lengthWithin(row: number, from: number, spent: number, within: number): number {
    const { times } = this;
    const { cost, uneven } = this.table as EdgeTable;
    const { spot, connector, space } = this.seeds;
    const left = within - spent;
    if (!times && !uneven?.isUneven[row]) return Math.min(1 - from, cost[row] > 0 ? left / cost[row] : 1);
    const time = spent + departureAt(spot, space.timetable);
    const fits = (length: number): boolean =>
      (times?.along(row, from, length, time) ??
        connector.part(row, this.ends.backward ? 1 - from - length : from, length)) <= left;
    return fits(1 - from)
      ? 1 - from
      : ((1 - from) * partitionPoint(1, STEPS, (step) => fits(((1 - from) * step) / STEPS))) / STEPS;
  }

  private forEachNode(spot: number, within: number, visit: (node: number, cost: number) => void): void {
    const { tree } = this;
    const seeds = this.seeds.of(spot);
    tree instanceof EarliestArrival ? tree.begin(seeds.spot) : tree.reset(seeds);
    for (let node = tree.grow(); node >= 0 && tree.radius <= within; node = tree.grow()) visit(node, tree.radius);
  }
}
