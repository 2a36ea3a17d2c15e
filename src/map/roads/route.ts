import { copyOf, type FloatList, IntList } from '../../base/arrays.js';
import { withoutNoise } from '../../base/double.js';
import { partOfLine } from '../lines.js';
import { findArc } from '../network.js';
import { Seeds } from '../seeds.js';
import type { Packed, SettableRoute, Stretch, Timed } from '../space.js';
import { AT_NODE, Spot } from '../spot.js';
import type { Connector } from './connector.js';
import type { EdgeTable, Measure, RowValues } from './edge-table.js';
import { edgeId, streetName } from './edge-table.js';
import { drawableEdges, type Graph, lineOf, metresOfRows, rowCosts } from './graph.js';
import { listInnerNodes, placeOfSpot } from './inner-nodes.js';
import { pointOfSpot } from './snap/streets.js';
import { departureAt, TravelTimes } from './timetable.js';
import { findTurn, type Turns } from './turns/expand.js';

/** A route on a graph as the rows of the edge table that it travels, of which the first and last may be travelled in part. */
export class RoadRoute implements SettableRoute {
  private readonly rows = new IntList();
  private start = new Spot();
  private goal = new Spot();
  private timed?: Timed;
  /** Whether the first row is the start's street, and so comes before the first node. */
  private startsAlong = false;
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
  set(start: Spot, path: IntList, goal: Spot, packed?: Packed, timed?: Timed): void {
    const { graph, rows, tails, connector } = this;
    const { items: nodes, length } = path;
    this.start = start;
    this.goal = goal;
    this.nodes = path;
    this.packed = packed;
    this.timed = timed;
    rows.length = tails.length = 0;
    this.entry = 0;
    this.exit = 1;
    this.walk = start.isSamePoint(goal) && (length === 0 || start.isAtNode) ? 0 : start.walk + goal.walk;
    this.startsAlong = start.street !== AT_NODE;
    if (start.isSameNode(goal)) {
      this.startsAlong = false;
      if (length === 0) path.push(start.node);
      return;
    }
    if (length === 0) {
      const forward = goal.share > start.share;
      if (goal.share !== start.share)
        this.push(connector.rowBetween(start.street, start.share, goal.share), start.turnFrom);
      this.entry = forward ? start.share : 1 - start.share;
      this.exit = forward ? goal.share : 1 - goal.share;
      return;
    }
    if (this.startsAlong) this.entry = this.pushLink(start, false, nodes[0]);
    const first = rows.length;
    if (this.entry === 1 && start.isAtNode) {
      rows.length = tails.length = this.entry = 0;
      this.startsAlong = false;
    }
    const rowOfArc = graph.edges?.rowOfArc;
    for (let i = 1; i < length && !packed; i++) {
      const arc = timed ? 0 : findArc(graph, nodes[i - 1], nodes[i]);
      this.push(timed ? timed.rows.items[first + i - 1] : rowOfArc ? rowOfArc[arc] : arc, nodes[i - 1]);
    }
    if (goal.street !== AT_NODE) this.exit = this.pushLink(goal, true, nodes[length - 1]);
  }

  detach(): void {
    this.nodes = copyOf(this.nodes);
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
    if (this.timed && measure.isSeconds) return this.timed.seconds;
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
    const { graph, rows, start, goal, nodes, passed: places } = this;
    // An end with a heading may be at the very end of its street, where the search's path does not have it.
    const hasFirst = this.startsAlong && start.isAtNode;
    const hasLast = goal.street !== AT_NODE && goal.isAtNode && rows.length > 0;
    if (!graph.inner && !hasFirst && !hasLast) return nodes;
    places.length = 0;
    if (hasFirst) places.push(start.node);
    const offset = Number(this.startsAlong);
    if (rows.length === 0 && placeOfSpot(graph, start) !== start.node) places.push(placeOfSpot(graph, start));
    for (let i = 0; i <= rows.length; i++) {
      if (i >= offset && i - offset < nodes.length) places.push(nodes.items[i - offset]);
      if (i < rows.length && graph.inner)
        listInnerNodes(graph, rows.items[i], i === 0 ? this.entry : 0, i === rows.length - 1 ? this.exit : 1, places);
    }
    if (hasLast) places.push(goal.node);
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
    const { length } = this.rows;
    if (length === 0) {
      const point = pointOfSpot(this.graph, this.connector.streets, this.start, spherical);
      return [...point, ...point];
    }
    return Array.from({ length }, (_, i) => this.lineAt(i, spherical).slice(i === 0 ? 0 : 2)).flat();
  }

  private lineAt(index: number, spherical: boolean): number[] {
    this.table ??= drawableEdges(this.graph);
    const line = lineOf(this.graph, this.table, this.rows.items[index]);
    return partOfLine(line, index === 0 ? this.entry : 0, index === this.rows.length - 1 ? this.exit : 1, spherical);
  }

  /** The segments of one line are one stretch. The graph must have kept its edges. */
  stretches(spherical: boolean): Stretch[] {
    const { graph, rows, tails, start, goal, connector } = this;
    const table = graph.edges as EdgeTable & { edge: Int32Array };
    const [metresOf, times] = [metresOfRows(graph), graph.timetable && new TravelTimes(graph)];
    const clock = graph.measures.find(({ isSeconds }) => isSeconds);
    const walkOf = ({ walk }: Spot, name: string): Stretch[] =>
      this.walk > 0 && walk > 0
        ? [
            {
              name,
              metres: walk,
              seconds: walk * (clock?.offStreet ?? NaN),
              turn: 0,
              cost: walk * connector.walkCost,
              line: () => [],
            },
          ]
        : [];
    const stretches = walkOf(start, '(to the street)');
    let time = departureAt(start, graph.timetable) + (stretches[0]?.cost ?? 0);
    for (const [i, row] of rows.view().entries()) {
      const turn =
        graph.turns && tails.items[i] >= 0 ? graph.turns.cost[findTurn(graph.turns, tails.items[i], row)] : 0;
      const cost =
        times?.along(row, i === 0 ? this.entry : 0, this.shareOf(i), time + turn) ?? this.partOf(i, this.costs);
      const [metres, seconds] = [(metresOf?.(row) ?? NaN) * this.shareOf(i), clock ? this.partOf(i, clock) : NaN];
      time += turn + cost;
      const own = {
        edge: edgeId(table, table.edge[row] >> 1),
        name: streetName(table, row),
        metres,
        seconds,
        turn,
        cost,
        line: () => this.lineAt(i, spherical),
      };
      const before = rows.items[i - 1];
      if (i === 0 || before === row || table.edge[before] !== table.edge[row] || turn > 0) stretches.push(own);
      else {
        const last = stretches.pop() as Stretch;
        const line = (): number[] => [...last.line(), ...own.line().slice(2)];
        stretches.push({
          ...last,
          metres: last.metres + metres,
          seconds: last.seconds + seconds,
          cost: last.cost + cost,
          line,
        });
      }
    }
    return [...stretches, ...walkOf(goal, '(from the street)')];
  }

  /** Adds the row between a spot and its seed at `node`, and returns the share of that row at which the spot lies. */
  private pushLink(spot: Spot, arriving: boolean, node: number): number {
    const { connector, timed } = this;
    const row = timed
      ? timed.rows.items[arriving ? timed.rows.length - 1 : 0]
      : connector.rowTo(spot, arriving, node, this.seeds);
    this.push(row, arriving ? node : spot.turnFrom);
    return connector.shareOn(row, spot);
  }

  private push(row: number, tail: number): void {
    this.rows.push(row);
    this.tails.push(tail);
  }
}
