// Geisberger, Sanders, Schultes and Delling, "Contraction Hierarchies: Faster and Simpler Hierarchical Routing in Road
// Networks", 2008.
import { IntList } from '../../base/arrays.js';
import { Seeds } from '../../map/seeds.js';
import type { Outcome } from '../search.js';
import type { Hierarchy } from './hierarchy.js';
import type { HierarchyQuery } from './hierarchy-search.js';
import type { TopTable } from './top-table.js';
import { UpwardSearch } from './upward-search.js';

/**
 * The contraction hierarchy query: search upward from both ends, each until it is past the best meeting so far. The
 * searches stop at the top vertices, whose distance table joins them.
 */
export class ChQuery implements HierarchyQuery {
  private readonly forward: UpwardSearch;
  private readonly backward: UpwardSearch;
  private best = Infinity;
  /** Where the best route leaves the forward search, and where it joins the backward one. */
  private exit = 0;
  private entry = 0;
  private readonly ends = [new Seeds(), new Seeds()];
  private readonly descent = new IntList();

  constructor(
    { up, down }: Hierarchy,
    private readonly topTable: TopTable,
  ) {
    this.forward = new UpwardSearch(up, down);
    this.backward = new UpwardSearch(down, up);
  }

  meet(from: Seeds, to: Seeds, outcome: Outcome): void {
    const { forward, backward } = this;
    this.searchUp(from, to, this.topTable.size);
    this.joinByTable();
    outcome.cost = this.best;
    outcome.expanded = forward.expanded + backward.expanded;
    outcome.generated = forward.generated + backward.generated;
  }

  trace(_from: Seeds, _to: Seeds, vertices: IntList): void {
    const { forward, backward, exit, entry, descent, ends } = this;
    descent.length = 0;
    backward.traceBack(entry, descent);
    this.append(forward, exit, vertices);
    if (exit !== entry) {
      // The table holds no routes, so search on from where it was entered and left.
      ends[0].only(exit);
      ends[1].only(entry);
      this.searchUp(ends[0], ends[1], 0);
      vertices.length--;
      this.append(forward, this.exit, vertices);
      backward.traceBack(this.exit, vertices);
    }
    for (const vertex of descent.view()) vertices.push(vertex);
  }

  private append(search: UpwardSearch, last: number, vertices: IntList): void {
    const from = vertices.length;
    vertices.push(last);
    search.traceBack(last, vertices);
    vertices.view().subarray(from).reverse();
  }

  private searchUp(from: Seeds, to: Seeds, ceiling: number): void {
    const { forward, backward } = this;
    forward.begin(from, ceiling);
    backward.begin(to, ceiling);
    let best = Infinity;
    for (let isForward = true, idle = 0; idle < 2; isForward = !isForward) {
      const search = isForward ? forward : backward;
      if (search.open.size === 0 || search.open.minKey() >= best) {
        idle++;
        continue;
      }
      idle = 0;
      const node = search.step();
      if (node >= 0 && forward.distance[node] + backward.distance[node] < best) {
        best = forward.distance[node] + backward.distance[node];
        this.exit = this.entry = node;
      }
    }
    this.best = best;
  }

  private joinByTable(): void {
    const { size, table } = this.topTable;
    const { forward, backward } = this;
    dropDominated(forward, table, size, 1);
    dropDominated(backward, table, 1, size);
    const { items: entries, length: entryCount } = backward.exits;
    const rest = backward.distance;
    let { best } = this;
    for (let i = 0; i < forward.exits.length; i++) {
      const exit = forward.exits.items[i];
      const toExit = forward.distance[exit];
      if (toExit >= best) continue;
      for (let j = 0, row = Math.imul(exit, size); j < entryCount; j++) {
        const length = toExit + table[row + entries[j]] + rest[entries[j]];
        if (length >= best) continue;
        best = length;
        this.exit = exit;
        this.entry = entries[j];
      }
    }
    this.best = best;
  }
}

/** With fewer exits than this, comparing them takes as long as it saves. */
const LEAST_PRUNED = 8;

/**
 * Drops each exit that is reached more cheaply by way of a nearer one, as transit-node routing prunes its access nodes.
 * The table has the distance from exit a to exit b, in the search's direction, at `a * rowStep + b * columnStep`.
 */
function dropDominated(
  { exits, distance }: UpwardSearch,
  table: Float64Array,
  rowStep: number,
  columnStep: number,
): void {
  const { items } = exits;
  if (exits.length < LEAST_PRUNED) return;
  for (let kept = 0; kept < exits.length; kept++) {
    let nearest = kept;
    for (let i = kept + 1; i < exits.length; i++) if (distance[items[i]] < distance[items[nearest]]) nearest = i;
    const exit = items[nearest];
    items[nearest] = items[kept];
    items[kept] = exit;
    const row = Math.imul(exit, rowStep);
    const toExit = distance[exit];
    let end = kept + 1;
    for (let i = end; i < exits.length; i++) {
      const other = items[i];
      items[end] = other;
      end += +(toExit + table[row + Math.imul(other, columnStep)] >= distance[other]);
    }
    exits.length = end;
  }
}
