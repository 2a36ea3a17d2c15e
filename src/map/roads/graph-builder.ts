import { FloatList, IntList, shared, sharedCopy, withRoom } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { emptyIds, type Ids, idAt, internId, internWhole, reserveIds, shareIds } from '../../base/ids.js';
import { checkSize, MAX_COST } from '../../base/limits.js';
import { reporter } from '../../base/progress.js';
import { TextList } from '../../base/text-column.js';
import type { Crs } from '../crs.js';
import type { Position } from '../lines.js';
import type { GraphRules } from '../options.js';
import { checkOnEarth } from '../sphere.js';
import { deriveGraph, type GraphInput, STEPS } from './derive-graph.js';
import type { EdgeTable, Shapes } from './edge-table.js';
import type { Graph, OffStreet } from './graph.js';
import { withStreets } from './inner-nodes.js';
import { negativeCycle } from './metric.js';
import { fitShapes } from './shapes.js';
import type { ZoneList } from './zones.js';

/** A last measure of this name becomes the edge table's `metres`. */
export const ROW_METRES = 'its length on the ground';

/** What the edges of an input have beside their ends and their cost. */
export interface EdgeParts {
  /** The names of their further measures. */
  measures?: readonly string[];
  ids?: boolean;
  names?: boolean;
  shapes?: boolean;
  /** With `shapes`: how many inner nodes will be added. They are then all that the shapes hold. */
  innerNodes?: number;
}

/** Collects an edge table and its nodes in any order, then derives a `Graph`. Until then a node is its id's position. */
export class GraphBuilder {
  readonly ids = emptyIds();
  geographic = false;
  crs?: Crs;
  costUnit?: 'seconds' | 'metres';
  bansUTurns?: boolean;
  hasOwnIds?: boolean;
  /** The measures of the rows about to be added. */
  readonly measured: Float64Array;
  /** Why the shapes cannot be trusted, if they cannot. */
  shapeFault?: string;
  /** The flags of the rows about to be added. */
  flags = 0;
  /** Each is called once, when the graph is built. */
  readonly turnRules: GraphInput['turnRules'] = [];
  /** What a metre between a point and its spot adds to the cost and to each measure, and the correction of a stretched plane. */
  offStreet?: { perMetre: number[]; scaleAt?(x: number, y: number): number };
  /** Set if the nodes have zones of their own. */
  zones?: ZoneList;
  rowCount = 0;
  private tail = new Int32Array(64);
  private head = new Int32Array(64);
  private cost = new Float64Array(64);
  private measures: Float64Array[];
  private flagsOfRow = new Uint8Array(0);
  /** Absent unless the graph is to keep its edge table. */
  private readonly edgeOfRow?: IntList;
  private readonly edgeIds?: TextList;
  private readonly edgeNames?: TextList;
  private readonly shapes?: { first: IntList; points: FloatList };
  private readonly inner?: { ids: Ids; share: Float64Array };
  private edgeCount = 0;
  private points: Float64Array = new Float64Array(0);
  private heights: Float64Array = new Float64Array(0);
  /** The z of the first and last vertex of each edge's line. */
  private endHeights: Float64Array = new Float64Array(0);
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
    if (rules.edges && parts.names) this.edgeNames = new TextList();
    if (shapes) this.shapes = { first: new IntList(), points: new FloatList() };
    if (this.shapes && parts.innerNodes !== undefined) {
      this.inner = { ids: emptyIds(), share: shared(Float64Array, parts.innerNodes) };
      reserveIds(this.inner.ids, parts.innerNodes);
      this.shapes.points.items = shared(Float64Array, 2 * parts.innerNodes);
    }
  }

  reserve(nodes: number, edges: number): void {
    const rows = this.rules.undirected ? 2 * edges : edges;
    checkSize('nodes', nodes);
    checkSize('arcs', rows);
    reserveIds(this.ids, nodes);
    this.makeRoom(rows);
  }

  /** Says what the coordinates are. An unknown system leaves `geographic` as it is. */
  useCrs(crs: Crs | undefined): void {
    this.crs = crs;
    if (crs && crs.kind !== 'unknown') this.geographic = crs.kind === 'geographic';
  }

  node(id: string): number {
    return internId(this.ids, id);
  }

  /** Starts the input's next edge, to which the rows that follow belong. */
  beginEdge(id = '', name = '', line?: Position[]): void {
    this.edgeCount++;
    this.edgeIds?.push(id);
    this.edgeNames?.push(name);
    if (!this.shapes) return;
    const { first, points } = this.shapes;
    first.push(points.length / 2);
    if (!line) return;
    for (const [x, y] of line) {
      points.push(x);
      points.push(y);
    }
    const ends = [line[0]?.[2] ?? NaN, line.at(-1)?.[2] ?? NaN];
    if (Number.isNaN(ends[0] + ends[1])) return;
    this.endHeights = paddedWithNaN(this.endHeights, 2 * this.edgeCount);
    this.endHeights.set(ends, 2 * this.edgeCount - 2);
  }

  /** The current edge's next inner node, which is on no other edge. */
  addInnerNode(id: number, x: number, y: number, share: number): void {
    const { inner, shapes } = this;
    if (!inner || !shapes) return;
    inner.share[internWhole(inner.ids, id)] = share;
    shapes.points.push(x);
    shapes.points.push(y);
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

  place(node: number, x: number, y: number, z = NaN): void {
    this.setHeight(node, z);
    if (!(Math.abs(x) <= MAX_COST && Math.abs(y) <= MAX_COST)) throw new InputError(`a node cannot lie at ${x}, ${y}`);
    if (this.geographic) checkOnEarth(x, y);
    this.points = paddedWithNaN(this.points, 2 * this.ids.count);
    const { points } = this;
    if (!Number.isNaN(points[2 * node]) && (points[2 * node] !== x || points[2 * node + 1] !== y)) {
      throw new InputError(`node ${quote(idAt(this.ids, node))} was already given other coordinates`);
    }
    points[2 * node] = x;
    points[2 * node + 1] = y;
  }

  /** A node keeps the first height that it is given. */
  private setHeight(node: number, z: number): void {
    if (Number.isNaN(z)) return;
    this.heights = paddedWithNaN(this.heights, this.ids.count);
    if (Number.isNaN(this.heights[node])) this.heights[node] = z;
  }

  flagRows(test: (tail: number, head: number) => boolean, flag: number): void {
    this.flagsOfRow = withRoom(this.flagsOfRow, this.rowCount);
    for (let row = 0; row < this.rowCount; row++)
      if (test(this.tail[row], this.head[row])) this.flagsOfRow[row] |= flag;
  }

  /** The builder cannot be used after this. */
  build(report = reporter()): Graph {
    const { ids, rowCount, edgeOfRow, flagsOfRow, geographic, loops, turnRules } = this;
    const table: EdgeTable = {
      tail: this.tail.subarray(0, rowCount),
      head: this.head.subarray(0, rowCount),
      cost: this.cost.subarray(0, rowCount),
      measures: (this.parts.measures ?? []).map((name, i) => ({
        name,
        values: this.measures[i].subarray(0, rowCount),
        offStreet: this.offStreet?.perMetre[i + 1],
      })),
      edge: edgeOfRow && sharedCopy(edgeOfRow.view()),
      flags: flagsOfRow.length > 0 ? sharedCopy(flagsOfRow, rowCount) : undefined,
      ids: this.edgeIds?.share(),
      hasOwnIds: this.hasOwnIds,
      names: this.edgeNames?.share(),
    };
    const isPlaced = this.points.length > 0 || (this.shapes?.points.length ?? 0) > 0;
    const points = isPlaced ? paddedWithNaN(this.points, 2 * ids.count) : undefined;
    if (points && table.edge) table.shapes = this.fittedShapes({ ...table, edge: table.edge }, points);
    const graph = deriveGraph({ ids, table, points, geographic, loops, turnRules, innerIds: this.inner?.ids }, report);
    report(STEPS, 4, 5);
    if (this.inner) graph.inner = withStreets(graph, shareIds(this.inner.ids), this.inner.share);
    if (this.zones) graph.zones = this.zones.share(graph.nodeAt);
    if (graph.edges && graph.measures.at(-1)?.name === ROW_METRES) graph.edges.metres = graph.measures.pop()?.values;
    return {
      ...graph,
      bansUTurns: this.bansUTurns,
      crs: this.crs,
      heights: this.heightsOf(graph),
      offStreet: this.offStreetOf(graph),
    };
  }

  private offStreetOf({ nodeCount, points }: Graph): OffStreet | undefined {
    if (!this.offStreet || !points) return undefined;
    const { perMetre, scaleAt } = this.offStreet;
    const unit = this.crs?.metresPerUnit || 1;
    const atNode = (_: unknown, node: number): number =>
      unit * (scaleAt?.(points[2 * node], points[2 * node + 1]) ?? 1);
    return {
      cost: perMetre[0],
      metresPerUnit: scaleAt ? sharedCopy(Float64Array.from({ length: nodeCount }, atNode)) : unit,
    };
  }

  private heightsOf({ nodeCount, positionOf, turns }: Graph): Float64Array | undefined {
    if (this.heights.length === 0) return undefined;
    const heights = shared(Float64Array, nodeCount);
    for (let node = 0; node < nodeCount; node++)
      heights[node] = this.heights[positionOf[turns ? turns.original[node] : node]] ?? NaN;
    return heights;
  }

  private fittedShapes(table: EdgeTable & { edge: Int32Array }, points: Float64Array): Shapes | undefined {
    if (!this.shapes) return undefined;
    this.shapes.first.push(this.shapes.points.length / 2);
    const first = sharedCopy(this.shapes.first.view());
    if (this.inner) return { first, points: this.shapes.points.view() };
    const shapes = { first, points: sharedCopy(this.shapes.points.view()) };
    const onEnds = (edge: number, ...nodes: number[]): void => {
      for (const [end, node] of nodes.entries()) this.setHeight(node, this.endHeights[2 * edge + end] ?? NaN);
    };
    const misfit = fitShapes({ ...table, shapes }, points, this.endHeights.length > 0 ? onEnds : undefined) > 0.5;
    const fault = misfit ? "most edges' lines end far from their nodes, as if in another coordinate system" : undefined;
    return { ...shapes, fault: this.shapeFault ?? fault };
  }

  private addDirection(tail: number, head: number, cost: number, backward: number): void {
    if (!(Math.abs(cost) <= MAX_COST)) throw new InputError(`a cost cannot be ${cost}`);
    if (cost < 0 && !this.rules.allowNegative)
      throw new InputError(`the cost ${cost} is negative. If that is meant, give --allow-negative`);
    if (tail === head) {
      if (cost < 0) throw negativeCycle([idAt(this.ids, tail)]);
      this.loops++;
      // A loop is of use only to a point on its line or to avoid a turn, but a change may name it.
      if (!this.edgeOfRow && !this.rules.turns) return;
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
    if (this.flags !== 0) {
      this.flagsOfRow = withRoom(this.flagsOfRow, this.rowCount);
      this.flagsOfRow[row] = this.flags;
    }
    this.edgeOfRow?.push(2 * (this.edgeCount - 1) + backward);
  }

  private makeRoom(rows: number): void {
    this.tail = withRoom(this.tail, rows);
    this.head = withRoom(this.head, rows);
    this.cost = withRoom(this.cost, rows);
    this.measures = this.measures.map((values) => withRoom(values, rows));
  }
}

function paddedWithNaN(values: Float64Array, length: number): Float64Array {
  return length <= values.length ? values : withRoom(values, length).fill(NaN, values.length);
}
