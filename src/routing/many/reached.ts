// What a source reaches within a cost, as cells or as parts of edges.

import { IntList, shared, sharedCopy } from '../../base/arrays.js';
import { partOfLine } from '../../map/lines.js';
import { groupBy } from '../../map/network.js';
import type { EdgeTable } from '../../map/roads/edge-table.js';
import { drawableEdges, type Graph, lineOf } from '../../map/roads/graph.js';
import { pointOfSpot } from '../../map/roads/snap/streets.js';
import { AT_NODE } from '../../map/spot.js';
import { ShortestPathTree } from '../../search/tree.js';
import { type MatrixEnds, SideSeeds } from './ends.js';

/** Every row that a route can enter from each node, parallel ones and loops too. */
export interface Entrances {
  table: EdgeTable;
  first: Int32Array;
  row: Int32Array;
  /** With turns, each one's turn. */
  turn?: Int32Array;
}

export function entrancesOf(graph: Graph): Entrances {
  const { turns, nodeCount } = graph;
  const table = drawableEdges(graph);
  const { first, members } = groupBy(turns?.from ?? table.tail, nodeCount);
  if (!turns) return { table, first, row: sharedCopy(members) };
  const rowOfTurn = new Int32Array(turns.from.length);
  for (let row = 0; row < table.tail.length; row++) rowOfTurn.fill(row, turns.firstTurn[row], turns.firstTurn[row + 1]);
  const row = shared(Int32Array, members.length);
  for (let i = 0; i < row.length; i++) row[i] = rowOfTurn[members[i]];
  return { table, first, row, turn: sharedCopy(members) };
}

/** Costs must not be negative. A source that can move reaches what either of its spots does. */
export class Reached {
  private readonly tree: ShortestPathTree;
  private readonly seeds: SideSeeds;

  constructor(private readonly ends: MatrixEnds) {
    this.tree = new ShortestPathTree(ends.map);
    this.seeds = new SideSeeds(ends, 'sources');
  }

  cells(source: number, within: number): Int32Array {
    const cells = new IntList();
    this.forEachNode(this.ends.sources.firstSpot[source], within, (cell) => cells.push(cell));
    return cells.view();
  }

  /** Lines as x and y in turn. The first of each spot is the spot itself. */
  lines(source: number, within: number, { table, first, row, turn }: Entrances, spherical: boolean): number[][] {
    const graph = this.ends.map as Graph;
    const { firstSpot } = this.ends.sources;
    const lines: number[][] = [];
    const shareOf = (left: number, own: number): number => (table.cost[own] > 0 ? left / table.cost[own] : 1);
    /** For each row that is entered, the share of it that is reached. */
    const shares = new Map<number, number>();
    for (let index = firstSpot[source]; index < firstSpot[source + 1]; index++) {
      this.forEachNode(index, within, (node, cost) => {
        for (let i = first[node]; i < first[node + 1]; i++) {
          const left = within - cost - (turn ? (graph.turns?.cost[turn[i]] ?? 0) : 0);
          if (left >= 0 && table.cost[row[i]] < Infinity)
            shares.set(row[i], Math.max(shares.get(row[i]) ?? 0, shareOf(left, row[i])));
        }
      });
      const { spot, connector } = this.seeds;
      const left = within - spot.walk * connector.walkCost;
      if (left < 0) continue;
      const point = pointOfSpot(graph, connector.streets, spot, spherical);
      lines.push([...point, ...point]);
      if (spot.street === AT_NODE) continue;
      const { forward, backward } = connector.streets;
      for (const [own, from] of [
        [forward[spot.street], spot.share],
        [backward[spot.street], 1 - spot.share],
      ]) {
        if (own >= 0)
          lines.push(partOfLine(lineOf(graph, table, own), from, Math.min(1, from + shareOf(left, own)), spherical));
      }
    }
    for (const [own, share] of shares)
      lines.push(partOfLine(lineOf(graph, table, own), 0, Math.min(1, share), spherical));
    return lines;
  }

  private forEachNode(spot: number, within: number, visit: (node: number, cost: number) => void): void {
    const { tree } = this;
    tree.reset(this.seeds.of(spot));
    for (let node = tree.grow(); node >= 0 && tree.radius <= within; node = tree.grow()) visit(node, tree.radius);
  }
}
