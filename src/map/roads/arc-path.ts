import { IntList } from '../../base/arrays.js';
import { lineOf, partOfLine } from '../lines.js';
import { findArc } from '../network.js';
import { withoutNoise } from '../path-cost.js';
import { Seeds } from '../seeds.js';
import { AT_NODE, type Spot } from '../spot.js';
import type { Connector } from './connector.js';
import type { EdgeTable, Measure } from './edge-table.js';
import type { Graph } from './graph.js';
import { listInnerNodes, placeOfSpot } from './inner-nodes.js';
import { findTurn, type Turns } from './turns/expand.js';

/** A route on a graph as the rows of the edge table that it travels, of which the first and last may be travelled in part. */
export class ArcPath {
  readonly rows = new IntList();
  /** The share of the first row at which the route enters it, and of the last at which it leaves. */
  private entry = 0;
  private exit = 1;
  /** The metres between its ends' points and their spots. */
  private walk = 0;
  /** The node from which each row is entered, or -1 where the route starts along it. */
  private readonly tails = new IntList();
  private readonly seeds = new Seeds();

  constructor(
    private readonly graph: Graph,
    private readonly connector: Connector,
  ) {}

  /** `nodes` is the search's path, and is empty if the route stays on one street. Of one that `isPacked`, only the ends are taken. */
  set(start: Spot, nodes: Int32Array, goal: Spot, isPacked: boolean): void {
    const { graph, rows, tails, connector } = this;
    rows.length = tails.length = 0;
    this.entry = 0;
    this.exit = 1;
    this.walk = start.isSamePoint(goal) ? 0 : start.walk + goal.walk;
    if (nodes.length === 0) {
      const forward = goal.share > start.share;
      if (goal.share !== start.share)
        this.push((forward ? connector.streets.forward : connector.streets.backward)[start.street], -1);
      this.entry = forward ? start.share : 1 - start.share;
      this.exit = forward ? goal.share : 1 - goal.share;
      return;
    }
    if (start.street !== AT_NODE) this.entry = this.pushLink(start, false, nodes[0]);
    const rowOfArc = graph.edges?.rowOfArc;
    for (let i = 1; i < nodes.length && !isPacked; i++) {
      const arc = findArc(graph, nodes[i - 1], nodes[i]);
      this.push(rowOfArc ? rowOfArc[arc] : arc, nodes[i - 1]);
    }
    if (goal.street !== AT_NODE) this.exit = this.pushLink(goal, true, nodes[nodes.length - 1]);
  }

  /** How much of the row at this place in the route is travelled. */
  shareOf(index: number): number {
    return (index === this.rows.length - 1 ? this.exit : 1) - (index === 0 ? this.entry : 0);
  }

  /** Adds up one value for each row, or its share of it, and one for each turn. */
  sum({ values, ofTurns, offStreet = 0 }: Omit<Measure, 'name'>): number {
    const { items, length } = this.rows;
    const tails = this.tails.items;
    let sum = this.walk * offStreet;
    let magnitude = 0;
    for (let i = 0; i < length; i++) {
      let value = values[items[i]] * this.shareOf(i);
      if (ofTurns && tails[i] >= 0) value += ofTurns[findTurn(this.graph.turns as Turns, tails[i], items[i])];
      sum += value;
      magnitude += Math.abs(value);
    }
    return withoutNoise(sum, magnitude);
  }

  /** Appends every node and inner node from spot to spot. `nodes` is the search's path. */
  listNodes(start: Spot, nodes: Int32Array, places: IntList): void {
    const { graph, rows } = this;
    const offset = Number(start.street !== AT_NODE);
    if (rows.length === 0 && placeOfSpot(graph, start) !== start.node) places.push(placeOfSpot(graph, start));
    for (let i = 0; i <= rows.length; i++) {
      if (i >= offset && i - offset < nodes.length) places.push(nodes[i - offset]);
      if (i < rows.length)
        listInnerNodes(graph, rows.items[i], i === 0 ? this.entry : 0, i === rows.length - 1 ? this.exit : 1, places);
    }
  }

  /** Appends the number of each edge in turn. The segments of one line count once. The graph must have kept its edges. */
  listEdges(edges: IntList): void {
    const { items, length } = this.rows;
    const edge = this.graph.edges?.edge as Int32Array;
    for (let i = 0; i < length; i++)
      if (i === 0 || edge[items[i]] !== edge[items[i - 1]] || items[i] === items[i - 1])
        edges.push(edge[items[i]] >> 1);
  }

  /** The x and y of each vertex in turn, from spot to spot. `table` is the graph's edge table. */
  line(table: EdgeTable, spherical: boolean): number[] {
    const { items, length } = this.rows;
    return Array.from({ length }, (_, i) =>
      partOfLine(
        lineOf(this.graph, table, items[i]),
        i === 0 ? this.entry : 0,
        i === length - 1 ? this.exit : 1,
        spherical,
      ).slice(i === 0 ? 0 : 2),
    ).flat();
  }

  /** Adds the row between a spot and its seed at `node`, and returns the share of that row at which the spot lies. */
  private pushLink(spot: Spot, arriving: boolean, node: number): number {
    const { connector } = this;
    const seed = connector.seed(spot, arriving, this.seeds).indexOf(node);
    this.push(connector.rows[seed], arriving ? node : -1);
    return connector.rows[seed] === connector.streets.forward[spot.street] ? spot.share : 1 - spot.share;
  }

  private push(row: number, tail: number): void {
    this.rows.push(row);
    this.tails.push(tail);
  }
}
