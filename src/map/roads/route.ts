import { type FloatList, IntList } from '../../base/arrays.js';
import { partOfLine } from '../lines.js';
import { findArc } from '../network.js';
import { withoutNoise } from '../path-cost.js';
import { Seeds } from '../seeds.js';
import type { Packed, Route } from '../space.js';
import { AT_NODE, Spot } from '../spot.js';
import type { Connector } from './connector.js';
import type { EdgeTable, Measure, RowValues } from './edge-table.js';
import { drawableEdges, type Graph, lineOf, rowCosts } from './graph.js';
import { listInnerNodes, placeOfSpot } from './inner-nodes.js';
import { pointOfSpot } from './snap/streets.js';
import { findTurn, type Turns } from './turns/expand.js';

/** A route on a graph as the rows of the edge table that it travels, of which the first and last may be travelled in part. */
export class RoadRoute implements Route {
  private readonly rows = new IntList();
  private start = new Spot();
  /** The search's path. */
  private nodes = new IntList();
  private packed?: Packed;
  private readonly passed = new IntList();
  private table?: EdgeTable;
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

  /** `path` is empty if the route stays on one street. */
  set(start: Spot, path: IntList, goal: Spot, packed?: Packed): void {
    const { graph, rows, tails, connector } = this;
    const { items: nodes, length } = path;
    this.start = start;
    this.nodes = path;
    this.packed = packed;
    rows.length = tails.length = 0;
    this.entry = 0;
    this.exit = 1;
    this.walk = start.isSamePoint(goal) ? 0 : start.walk + goal.walk;
    if (length === 0) {
      const forward = goal.share > start.share;
      if (goal.share !== start.share)
        this.push((forward ? connector.streets.forward : connector.streets.backward)[start.street], -1);
      this.entry = forward ? start.share : 1 - start.share;
      this.exit = forward ? goal.share : 1 - goal.share;
      return;
    }
    if (start.street !== AT_NODE) this.entry = this.pushLink(start, false, nodes[0]);
    const rowOfArc = graph.edges?.rowOfArc;
    for (let i = 1; i < length && !packed; i++) {
      const arc = findArc(graph, nodes[i - 1], nodes[i]);
      this.push(rowOfArc ? rowOfArc[arc] : arc, nodes[i - 1]);
    }
    if (goal.street !== AT_NODE) this.exit = this.pushLink(goal, true, nodes[length - 1]);
  }

  cost(found: number): number {
    const { graph } = this;
    return graph.reweighting ? this.sum(this.costs) : found;
  }

  private get costs(): Omit<Measure, 'name'> {
    const { graph } = this;
    return { values: rowCosts(graph), uneven: graph.edges?.uneven, ofTurns: graph.turns?.cost };
  }

  /** A measure of as much of the route's `index`th row as is travelled. */
  private partOf(index: number, measure: RowValues): number {
    const [row, share] = [this.rows.items[index], this.shareOf(index)];
    return share === 1 ? measure.values[row] : this.connector.part(row, index === 0 ? this.entry : 0, share, measure);
  }

  parts(): IntList {
    return this.rows;
  }

  listSteps(volume: number, steps: IntList, amounts: FloatList): void {
    for (let i = 0; i < this.rows.length; i++) {
      steps.push(this.rows.items[i]);
      amounts.push(volume * this.shareOf(i));
    }
  }

  /** The share of the route's `index`th row that is travelled. */
  private shareOf(index: number): number {
    return (index === this.rows.length - 1 ? this.exit : 1) - (index === 0 ? this.entry : 0);
  }

  /** Adds up one value for each row, or its share of it, and one for each turn. */
  sum(measure: Omit<Measure, 'name'>): number {
    const { values, ofTurns, offStreet = 0 } = measure;
    const { items, length } = this.rows;
    const tails = this.tails.items;
    let sum = this.walk * offStreet + (this.packed?.sum?.(this.graph.measures.indexOf(measure as Measure)) ?? 0);
    let magnitude = 0;
    for (let i = 0; i < length; i++) {
      let value = i === 0 || i === length - 1 ? this.partOf(i, measure) : values[items[i]];
      if (ofTurns && tails[i] >= 0) value += ofTurns[findTurn(this.graph.turns as Turns, tails[i], items[i])];
      sum += value;
      magnitude += Math.abs(value);
    }
    return withoutNoise(sum, magnitude);
  }

  places(): IntList {
    const { graph, rows, start, nodes, passed: places } = this;
    if (!graph.inner) return nodes;
    places.length = 0;
    const offset = Number(start.street !== AT_NODE);
    if (rows.length === 0 && placeOfSpot(graph, start) !== start.node) places.push(placeOfSpot(graph, start));
    for (let i = 0; i <= rows.length; i++) {
      if (i >= offset && i - offset < nodes.length) places.push(nodes.items[i - offset]);
      if (i < rows.length)
        listInnerNodes(graph, rows.items[i], i === 0 ? this.entry : 0, i === rows.length - 1 ? this.exit : 1, places);
    }
    return places;
  }

  /** The segments of one line count once. The graph must have kept its edges. */
  listEdges(edges: IntList): void {
    const { items, length } = this.rows;
    const edge = this.graph.edges?.edge as Int32Array;
    for (let i = 0; i < length; i++)
      if (i === 0 || edge[items[i]] !== edge[items[i - 1]] || items[i] === items[i - 1])
        edges.push(edge[items[i]] >> 1);
  }

  line(spherical: boolean): number[] {
    const { items, length } = this.rows;
    if (length === 0) {
      const point = pointOfSpot(this.graph, this.connector.streets, this.start, spherical);
      return [...point, ...point];
    }
    this.table ??= drawableEdges(this.graph);
    const { graph, table, entry, exit } = this;
    return Array.from({ length }, (_, i) => {
      const line = lineOf(graph, table, items[i]);
      return partOfLine(line, i === 0 ? entry : 0, i === length - 1 ? exit : 1, spherical).slice(i === 0 ? 0 : 2);
    }).flat();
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
