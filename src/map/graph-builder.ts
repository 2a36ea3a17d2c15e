import { InputError, quote } from '../errors.js';
import { shared, sortByKey, withRoom } from './arrays.js';
import { strongComponents } from './components.js';
import { type Graph, nodeId } from './graph.js';
import { emptyIds, idAt, internId, reserveIds, shareIds } from './ids.js';
import { labelReachability } from './islands.js';
import { checkSize, MAX_COST } from './limits.js';
import { groupStarts } from './network.js';
import type { GraphRules } from './options.js';
import { findPotentials, reducedCosts } from './potentials.js';

/** Collects nodes and arcs in any order, then packs them into a `Graph`. Until then a node is its id's position. */
export class GraphBuilder {
  readonly ids = emptyIds();
  geographic = false;
  /** The measures of the arcs about to be added. */
  readonly measured: Float64Array;
  private count = 0;
  private tail = new Int32Array(64);
  private head = new Int32Array(64);
  private cost = new Float64Array(64);
  private measures: Float64Array[];
  private points = new Float64Array(0);
  private loops = 0;

  constructor(
    private readonly rules: GraphRules,
    private readonly measureNames: readonly string[] = [],
  ) {
    this.measured = new Float64Array(measureNames.length);
    this.measures = measureNames.map(() => new Float64Array(64));
  }

  get arcCount(): number {
    return this.count;
  }

  reserve(nodes: number, arcs: number): void {
    const directed = this.rules.undirected ? 2 * arcs : arcs;
    checkSize('nodes', nodes);
    checkSize('arcs', directed);
    reserveIds(this.ids, nodes);
    this.makeRoom(directed);
  }

  node(id: string): number {
    return internId(this.ids, id);
  }

  addEdge(from: number, to: number, cost: number, twoWay = false): void {
    if (!(Math.abs(cost) <= MAX_COST)) throw new InputError(`a cost cannot be ${cost}`);
    if (cost < 0 && !this.rules.allowNegative) {
      throw new InputError(`the cost ${cost} is negative. If that is meant, give --allow-negative`);
    }
    if (from === to) {
      if (cost < 0) throw negativeCycle([idAt(this.ids, from)]);
      this.loops++;
      return;
    }
    this.addArc(from, to, cost);
    if (twoWay || this.rules.undirected) this.addArc(to, from, cost);
  }

  place(node: number, x: number, y: number): void {
    if (!(Math.abs(x) <= MAX_COST && Math.abs(y) <= MAX_COST)) throw new InputError(`a node cannot lie at ${x}, ${y}`);
    if (this.geographic && !(Math.abs(x) <= 360 && Math.abs(y) <= 90)) {
      throw new InputError(`longitude ${x}, latitude ${y} is not on Earth. Are they swapped, or not in degrees?`);
    }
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
    const nodeCount = this.ids.count;
    if (nodeCount === 0) throw new InputError('the graph has no nodes');
    const { nodeAt, positionOf, reach } = this.renumber(nodeCount);
    const { firstOut, arcs } = this.cheapestArcs(nodeCount);
    const head = gather(Int32Array, this.head, arcs);
    this.head = new Int32Array(0);
    const weight = gather(Float64Array, this.cost, arcs);
    this.cost = new Float64Array(0);
    const graph: Graph = {
      kind: 'graph',
      nodeCount,
      firstOut,
      head,
      weight,
      ids: shareIds(this.ids),
      nodeAt,
      positionOf,
      points: this.points.length > 0 ? this.pointsInOrder(positionOf) : undefined,
      geographic: this.geographic,
      reach,
      integral: weight.every(Number.isInteger),
      measures: this.measureNames.map((name, i) => ({ name, values: gather(Float64Array, this.measures[i], arcs) })),
      dropped: { parallel: this.count - arcs.length, loops: this.loops },
    };
    return this.rules.allowNegative && weight.some((cost) => cost < 0) ? reweighted(graph) : graph;
  }

  private addArc(from: number, to: number, cost: number): void {
    const arc = this.count++;
    checkSize('arcs', this.count);
    if (arc === this.tail.length) this.makeRoom(this.count);
    this.tail[arc] = from;
    this.head[arc] = to;
    this.cost[arc] = cost;
    for (let i = 0; i < this.measures.length; i++) this.measures[i][arc] = this.measured[i];
  }

  private makeRoom(arcs: number): void {
    this.tail = withRoom(this.tail, arcs);
    this.head = withRoom(this.head, arcs);
    this.cost = withRoom(this.cost, arcs);
    this.measures = this.measures.map((values) => withRoom(values, arcs));
  }

  /** One depth-first search gives both the components and an order of nodes that is kind to the cache. */
  private renumber(nodeCount: number): Pick<Graph, 'nodeAt' | 'positionOf' | 'reach'> {
    const { tail, head, count } = this;
    const { firstOut, arcs } = this.arcsByTail(nodeCount);
    for (let i = 0; i < count; i++) arcs[i] = head[arcs[i]];
    const adjacency = { firstOut, head: arcs };
    const components = strongComponents(adjacency);
    const nodeAt = components.preorder;
    const positionOf = shared(Int32Array, nodeCount);
    for (let position = 0; position < nodeCount; position++) positionOf[nodeAt[position]] = position;
    for (let arc = 0; arc < count; arc++) {
      tail[arc] = nodeAt[tail[arc]];
      head[arc] = nodeAt[head[arc]];
    }
    const reach = labelReachability(adjacency, components);
    return { nodeAt, positionOf, reach: { ...reach, component: gather(Int32Array, reach.component, positionOf) } };
  }

  private arcsByTail(nodeCount: number): { firstOut: Int32Array; arcs: Int32Array } {
    const { tail, count } = this;
    const firstOut = groupStarts(tail.subarray(0, count), nodeCount);
    const next = firstOut.slice();
    const arcs = new Int32Array(count);
    for (let arc = 0; arc < count; arc++) arcs[next[tail[arc]]++] = arc;
    return { firstOut, arcs };
  }

  /** The input's arcs by tail and then head, keeping of parallel ones the cheapest, and of those the first. */
  private cheapestArcs(nodeCount: number): { firstOut: Int32Array; arcs: Int32Array } {
    const { head, cost } = this;
    const { firstOut, arcs } = this.arcsByTail(nodeCount);
    this.tail = new Int32Array(0);
    let kept = 0;
    for (let node = 0; node < nodeCount; node++) {
      const [from, to] = [firstOut[node], firstOut[node + 1]];
      firstOut[node] = kept;
      sortByKey(arcs, from, to, head);
      for (let i = from; i < to; i++) {
        const arc = arcs[i];
        if (i === from || head[arc] !== head[arcs[kept - 1]]) arcs[kept++] = arc;
        else if (cost[arc] < cost[arcs[kept - 1]]) arcs[kept - 1] = arc;
      }
    }
    firstOut[nodeCount] = kept;
    return { firstOut, arcs: arcs.subarray(0, kept) };
  }

  private pointsInOrder(positionOf: Int32Array): Float64Array {
    const points = shared(Float64Array, 2 * positionOf.length);
    for (let i = 0; i < points.length; i++) points[i] = this.points[2 * positionOf[i >> 1] + (i & 1)] ?? NaN;
    return points;
  }
}

function gather<T extends Int32Array | Float64Array>(
  Type: Parameters<typeof shared<T>>[0],
  values: T,
  order: Int32Array,
): T {
  const gathered = shared(Type, order.length);
  for (let i = 0; i < order.length; i++) gathered[i] = values[order[i]];
  return gathered;
}

function reweighted(graph: Graph): Graph {
  const found = findPotentials(graph, graph.integral);
  if ('cycle' in found) throw negativeCycle(found.cycle.map((node) => nodeId(graph, node)));
  const { potential } = found;
  const sizes = graph.weight
    .map(Math.abs)
    .filter((size) => size > 0)
    .sort();
  const deepest = -potential.reduce((least, value) => Math.min(least, value));
  if (deepest > (graph.integral ? 2 ** 52 : 1e8 * sizes[sizes.length >> 1])) {
    throw new InputError(`a route that costs ${-deepest} is too far below the usual cost for the others to stay exact`);
  }
  return { ...graph, weight: reducedCosts(graph, potential), reweighting: { cost: graph.weight, potential } };
}

function negativeCycle(ids: string[]): InputError {
  const named = ids.slice(0, 50).map(quote);
  if (ids.length > named.length) named.push(`${ids.length - named.length} more`);
  return new InputError(`a negative cycle leaves no route cheapest: ${[...named, named[0]].join(' -> ')}`);
}
