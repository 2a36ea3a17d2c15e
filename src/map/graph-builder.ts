import { InputError, quote } from '../errors.js';
import { FloatList, gather, IntList, shared, sharedCopy, withRoom } from './arrays.js';
import type { Graph } from './graph.js';
import { emptyIds, idAt, internId, reserveIds, shareIds } from './ids.js';
import { checkSize, MAX_COST } from './limits.js';
import { deriveMetric, negativeCycle } from './metric.js';
import type { GraphRules } from './options.js';
import { fitShapes } from './shapes.js';
import { checkOnEarth } from './sphere.js';
import { TextList } from './text-column.js';
import { deriveTopology } from './topology.js';
import type { ZoneList } from './zones.js';

/** What the edges of an input have beside their ends and their cost. */
export interface EdgeParts {
  /** The names of their further measures. */
  measures?: readonly string[];
  ids?: boolean;
  shapes?: boolean;
}

/** Collects an edge table and its nodes in any order, then derives a `Graph`. Until then a node is its id's position. */
export class GraphBuilder {
  readonly ids = emptyIds();
  geographic = false;
  /** The measures of the rows about to be added. */
  readonly measured: Float64Array;
  /** Why the shapes cannot be trusted, if they cannot. */
  shapeFault?: string;
  /** Nodes at which a route may start or end, and which none passes. */
  readonly terminals: number[] = [];
  /** Set if the nodes have zones of their own. */
  zones?: ZoneList;
  rowCount = 0;
  private tail = new Int32Array(64);
  private head = new Int32Array(64);
  private cost = new Float64Array(64);
  private measures: Float64Array[];
  /** Absent unless the graph is to keep its edge table. */
  private readonly edgeOfRow?: IntList;
  private readonly edgeIds?: TextList;
  private readonly shapes?: { first: IntList; points: FloatList };
  private edgeCount = 0;
  private points = new Float64Array(0);
  private loops = 0;

  constructor(
    private readonly rules: GraphRules,
    private readonly parts: EdgeParts = {},
  ) {
    const { measures = [], ids = false, shapes } = parts;
    this.measured = new Float64Array(measures.length);
    this.measures = measures.map(() => new Float64Array(64));
    const named = rules.edges ?? ids;
    if (named || shapes) this.edgeOfRow = new IntList();
    if (this.edgeOfRow && ids) this.edgeIds = new TextList();
    if (shapes) this.shapes = { first: new IntList(), points: new FloatList() };
  }

  reserve(nodes: number, edges: number): void {
    const rows = this.rules.undirected ? 2 * edges : edges;
    checkSize('nodes', nodes);
    checkSize('arcs', rows);
    reserveIds(this.ids, nodes);
    this.makeRoom(rows);
  }

  node(id: string): number {
    return internId(this.ids, id);
  }

  /** Starts the input's next edge, to which the rows that follow belong. `line` is its x and y in turn. */
  beginEdge(id = '', line?: number[]): void {
    this.edgeCount++;
    this.edgeIds?.push(id);
    if (!this.shapes) return;
    const { first, points } = this.shapes;
    first.push(points.length / 2);
    for (const value of line ?? []) points.push(value);
  }

  /** Lets the current edge be travelled from `from` to `to`. */
  addForward(from: number, to: number, cost: number): void {
    this.addDirection(from, to, cost, 0);
  }

  /** Lets the current edge, which runs from `from` to `to`, be travelled the other way. */
  addBackward(from: number, to: number, cost: number): void {
    this.addDirection(to, from, cost, 1);
  }

  /** An edge that has neither an id nor a shape. */
  addEdge(from: number, to: number, cost: number): void {
    this.beginEdge();
    this.addDirection(from, to, cost, 0);
  }

  place(node: number, x: number, y: number): void {
    if (!(Math.abs(x) <= MAX_COST && Math.abs(y) <= MAX_COST)) throw new InputError(`a node cannot lie at ${x}, ${y}`);
    if (this.geographic) checkOnEarth(x, y);
    const known = this.points.length;
    if (2 * node >= known) this.points = withRoom(this.points, 2 * this.ids.count).fill(NaN, known);
    const { points } = this;
    if (!Number.isNaN(points[2 * node]) && (points[2 * node] !== x || points[2 * node + 1] !== y)) {
      throw new InputError(`node ${quote(idAt(this.ids, node))} was already given other coordinates`);
    }
    points[2 * node] = x;
    points[2 * node + 1] = y;
  }

  /** Uses the builder up. */
  build(): Graph {
    const { rowCount, edgeOfRow, geographic } = this;
    const { terminals } = this;
    const nodeCount = this.ids.count + terminals.length;
    if (nodeCount === 0) throw new InputError('the graph has no nodes');
    const [tail, head] = [this.tail, this.head].map((ends) => ends.subarray(0, rowCount));
    const rows = { tail, head, cost: this.cost.subarray(0, rowCount) };
    const sinkAt = new Map(terminals.map((position, i) => [position, this.ids.count + i]));
    for (let row = 0; row < rowCount && terminals.length > 0; row++) head[row] = sinkAt.get(head[row]) ?? head[row];
    const { topology, rowOfArc } = deriveTopology(nodeCount, rows);
    const ids = shareIds(this.ids, terminals);
    const metric = deriveMetric(topology, gather(rows.cost, rowOfArc), (node) => idAt(ids, topology.positionOf[node]));
    const measures = (this.parts.measures ?? []).map((name, i) => ({
      name,
      values: edgeOfRow ? sharedCopy(this.measures[i], rowCount) : gather(this.measures[i], rowOfArc),
    }));
    const hasShapes = (this.shapes?.points.length ?? 0) > 0;
    const points = this.points.length > 0 || hasShapes ? this.pointsInOrder(topology.positionOf) : undefined;
    const loopRows = edgeOfRow ? tail.reduce((count, node, row) => count + Number(node === head[row]), 0) : 0;
    const dropped = { parallel: rowCount - rowOfArc.length - loopRows, loops: this.loops };
    const graph: Graph = { kind: 'graph', ...topology, ...metric, ids, points, geographic, measures, dropped };
    if (terminals.length > 0)
      graph.sinkOf = sharedCopy(
        topology.positionOf.map((position) => topology.nodeAt[sinkAt.get(position) ?? position]),
      );
    if (this.zones) graph.zones = this.zones.share(topology.nodeAt);
    if (!edgeOfRow) return graph;

    const edges = {
      tail: sharedCopy(tail),
      head: sharedCopy(head),
      cost: sharedCopy(rows.cost),
      measures,
      edge: sharedCopy(edgeOfRow.view()),
      ids: this.edgeIds?.share(),
      rowOfArc: sharedCopy(rowOfArc),
    };
    if (!this.shapes || !points) return { ...graph, edges };
    this.shapes.first.push(this.shapes.points.length / 2);
    const shapes = { first: sharedCopy(this.shapes.first.view()), points: sharedCopy(this.shapes.points.view()) };
    const misfit = fitShapes({ ...edges, shapes }, points) > 0.5;
    const fault =
      this.shapeFault ??
      (misfit ? "most edges' lines end far from their nodes, as if in another coordinate system" : undefined);
    return { ...graph, edges: { ...edges, shapes: { ...shapes, fault } } };
  }

  private addDirection(tail: number, head: number, cost: number, backward: number): void {
    if (!(Math.abs(cost) <= MAX_COST)) throw new InputError(`a cost cannot be ${cost}`);
    if (cost < 0 && !this.rules.allowNegative)
      throw new InputError(`the cost ${cost} is negative. If that is meant, give --allow-negative`);
    if (tail === head) {
      if (cost < 0) throw negativeCycle([idAt(this.ids, tail)]);
      this.loops++;
      // Only a point on a loop's line can use it.
      if (!this.shapes) return;
    }
    this.addRow(tail, head, cost, backward);
    if (this.rules.undirected) this.addRow(head, tail, cost, 1 - backward);
  }

  private addRow(tail: number, head: number, cost: number, backward: number): void {
    const row = this.rowCount++;
    checkSize('arcs', this.rowCount);
    if (row === this.tail.length) this.makeRoom(this.rowCount);
    this.tail[row] = tail;
    this.head[row] = head;
    this.cost[row] = cost;
    for (let i = 0; i < this.measures.length; i++) this.measures[i][row] = this.measured[i];
    this.edgeOfRow?.push(2 * (this.edgeCount - 1) + backward);
  }

  private makeRoom(rows: number): void {
    this.tail = withRoom(this.tail, rows);
    this.head = withRoom(this.head, rows);
    this.cost = withRoom(this.cost, rows);
    this.measures = this.measures.map((values) => withRoom(values, rows));
  }

  private pointsInOrder(positionOf: Int32Array): Float64Array {
    const points = shared(Float64Array, 2 * positionOf.length);
    const { count } = this.ids;
    for (let i = 0; i < points.length; i++) {
      const position = positionOf[i >> 1];
      points[i] = this.points[2 * (position < count ? position : this.terminals[position - count]) + (i & 1)] ?? NaN;
    }
    return points;
  }
}
