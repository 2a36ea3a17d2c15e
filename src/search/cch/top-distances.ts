// A distance table over the top of a hierarchy: Sanders and Schultes, "Engineering Highway Hierarchies", 2006.
import { withRoom } from '../../base/arrays.js';
import type { ChordalGraph } from './elimination.js';

/** The two tables of this size take 38 MB. */
const MOST_VERTICES = 1536;
/** The table's work grows as the square of its size. It then takes a few microseconds for each query that it serves. */
const VERTICES_PER_ROOT_QUERY = 10;

/** The distances among the vertices with the most descendants, where nearly all of a query's work would be. */
export class TopDistances {
  size = 0;
  /** Each vertex's place from the top. Every ancestor has a lower one. */
  readonly placeOf: Int32Array;
  /** At `[from * size + to]`, by place. */
  table = new Float64Array(0);
  private transposed = new Float64Array(0);
  private readonly vertexAt: Int32Array;

  constructor(private readonly graph: ChordalGraph) {
    const { firstOut, head, vertexOf } = graph;
    const descendants = new Int32Array(vertexOf.length);
    for (let vertex = 0; vertex < vertexOf.length; vertex++)
      if (firstOut[vertex] < firstOut[vertex + 1]) descendants[head[firstOut[vertex]]] += descendants[vertex] + 1;
    const least = descendants.toSorted().at(-MOST_VERTICES - 1) ?? 0;
    this.vertexAt = descendants
      .map((_, vertex) => vertex)
      .filter((vertex) => descendants[vertex] > least)
      .sort((a, b) => descendants[b] - descendants[a] || a - b);
    this.placeOf = new Int32Array(vertexOf.length).fill(MOST_VERTICES);
    for (const [place, vertex] of this.vertexAt.entries()) this.placeOf[vertex] = place;
  }

  holds(vertex: number): boolean {
    return this.placeOf[vertex] < this.size;
  }

  /** Fills as large a table as `queries` will repay. `weight` is by slot. */
  fill(weight: Float64Array, queries: number): void {
    const size = Math.min(this.vertexAt.length, Math.floor(VERTICES_PER_ROOT_QUERY * Math.sqrt(queries)));
    this.size = size;
    this.table = withRoom(this.table, size * size);
    this.transposed = withRoom(this.transposed, size * size);
    const down = weight.subarray(this.graph.head.length);
    for (let place = 0; place < size; place++) {
      this.fillRow(place, weight, this.table, this.transposed);
      this.fillRow(place, down, this.transposed, this.table);
    }
  }

  /** A route to a higher place begins with an arc up, and all distances among the higher places are known. */
  private fillRow(place: number, weight: Float64Array, table: Float64Array, transposed: Float64Array): void {
    const { size, placeOf } = this;
    const { firstOut, head } = this.graph;
    const vertex = this.vertexAt[place];
    const row = place * size;
    table.fill(Infinity, row, row + place);
    table[row + place] = 0;
    // The cheapest arc goes first, as most of the others then prove no better than a way round.
    for (;;) {
      let [least, next] = [Infinity, -1];
      for (let arc = firstOut[vertex]; arc < firstOut[vertex + 1]; arc++) {
        if (weight[arc] >= least || weight[arc] >= table[row + placeOf[head[arc]]]) continue;
        least = weight[arc];
        next = placeOf[head[arc]];
      }
      if (next < 0) break;
      for (let to = 0, from = next * size; to < place; to++)
        if (least + table[from + to] < table[row + to]) table[row + to] = least + table[from + to];
    }
    for (let to = 0; to < place; to++) transposed[to * size + place] = table[row + to];
  }
}
