import { IntList } from '../../base/arrays.js';
import { UNSET_DOUBLE } from '../../base/double.js';
import { type Changes, changedCost, placeOfChange } from '../../map/changes.js';
import { groupBy } from '../../map/network.js';
import { Connector } from '../../map/roads/connector.js';
import type { Streets } from '../../map/roads/edge-table.js';
import { edgesOf, type Graph } from '../../map/roads/graph.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { AT_NODE, type Spot } from '../../map/spot.js';
import { judgeEnds, OK, seedsMayConnect, UNREACHABLE } from '../../map/status.js';
import { type CustomizableHierarchy, Customization } from '../../search/cch/customization.js';
import { PotentialSearch } from '../../search/cch/potential-search.js';
import { CchQuery } from '../../search/cch/query.js';
import { TopDistances } from '../../search/cch/top-distances.js';
import { WorkEstimate } from '../../search/cch/work.js';
import type { ScenarioRouter } from './router.js';

// A* with potentials, in the time that a customization takes for one triangle: an expansion, and a whole trip for each arc above it.
const EXPANSION = 200;
const TRIP_PER_ARC = 20;
/** From this many trips on, a table of the top of the hierarchy repays itself. */
const LEAST_FOR_TABLE = 16;

/**
 * It has its own copy of the costs, and changes them in place. If no cost falls and few trips are affected, the
 * hierarchy stays as it is and guides A*. Otherwise it is customized. Its parts are the rows, and then the hierarchy's slots.
 */
export class CustomizedRouter implements ScenarioRouter {
  cost = UNSET_DOUBLE;
  private readonly before: Float64Array;
  private readonly costs: Float64Array;
  private readonly weight: Float64Array;
  private readonly customization: Customization;
  private readonly query: CchQuery;
  private potentialSearch?: PotentialSearch;
  private work?: WorkEstimate;
  private top?: TopDistances;
  /** Whether the current changes lower any cost. */
  private hasFallen = false;
  private isCustomized = true;
  private isTabulated = false;
  /** How many more A* may make, before customizing would have been quicker. */
  private expansionsLeft = 0;
  private readonly connector: Connector;
  /** This router's own copy of the streets, and the rows in each direction of each street. */
  private readonly streets?: Streets & { rows: ReturnType<typeof groupBy> };
  private readonly changedRows = new IntList();
  private readonly from = new Seeds();
  private readonly to = new Seeds();
  private last?: { start: Spot; goal: Spot; isDirect: boolean };

  constructor(
    private readonly graph: Graph,
    private readonly hierarchy: CustomizableHierarchy,
    private readonly given?: Streets,
  ) {
    const table = edgesOf(graph);
    this.before = table.cost;
    this.costs = table.cost.slice();
    this.weight = hierarchy.weight.slice();
    this.customization = new Customization(hierarchy, this.costs, this.weight);
    this.query = new CchQuery(hierarchy, this.weight);
    this.streets = given && {
      table: { ...table, cost: this.costs },
      forward: given.forward.slice(),
      backward: given.backward.slice(),
      ofRow: given.ofRow,
      rows: groupBy(
        given.ofRow.map((side) => side + 1),
        2 * given.forward.length + 1,
      ),
    };
    this.connector = new Connector(graph, this.streets);
  }

  apply(changes: Changes): Int32Array | undefined {
    const { before, costs, changedRows } = this;
    this.undo();
    for (let at = 0; at < changes.length; at += 2) {
      const row = placeOfChange(changes, at);
      costs[row] = changedCost(changes, at, costs[row]);
      changedRows.push(row);
    }
    const rows = changedRows.view();
    for (let i = 0; i < rows.length && this.given; i++) this.chooseRow(rows[i]);
    this.hasFallen = rows.some((row) => costs[row] < before[row]);
    this.isCustomized = this.isTabulated = false;
    return this.hasFallen ? undefined : rows;
  }

  async prepare(count: number, needsParts: boolean): Promise<void> {
    this.expansionsLeft = needsParts || this.hasFallen ? 0 : this.expansionsFor(count);
    if (needsParts || this.expansionsLeft > 0 || count < LEAST_FOR_TABLE || this.isTabulated) return;
    this.customize();
    this.top ??= new TopDistances(this.hierarchy);
    this.top.fill(this.weight, count);
    this.isTabulated = true;
  }

  route(start: Spot, goal: Spot): number {
    const { connector, from, to } = this;
    const space = spaceOf(this.graph);
    this.cost = Infinity;
    const status = judgeEnds(space, start.node, goal.node);
    if (status !== OK) return status;
    connector.seed(start, false, from);
    connector.seed(goal, true, to);
    const direct = connector.direct(start, goal);
    // No change joins what was apart.
    const around = seedsMayConnect(space, from, to) ? this.search(from, to) : Infinity;
    this.cost = Math.min(direct, around);
    this.last = { start, goal, isDirect: direct <= around };
    return this.cost < Infinity ? OK : UNREACHABLE;
  }

  listParts(parts: IntList): void {
    const { connector, from, hierarchy } = this;
    const { start, goal, isDirect } = this.last as NonNullable<typeof this.last>;
    if (isDirect) {
      if (goal.share !== start.share)
        parts.push(connector.streets[goal.share > start.share ? 'forward' : 'backward'][start.street]);
      return;
    }
    for (const [end, vertex] of this.query.trace(parts, this.costs.length).entries()) {
      const spot = end === 0 ? start : goal;
      if (spot.street === AT_NODE) continue;
      const { nodes } = connector.seed(spot, end === 1, from);
      parts.push(connector.rows[nodes.findIndex((node) => hierarchy.vertexOf[node] === vertex)]);
    }
  }

  /** None if customizing should be the quicker for this many trips. */
  private expansionsFor(count: number): number {
    this.work ??= new WorkEstimate(this.hierarchy);
    const { triangles, arcs } = this.work.above(this.changedRows.view());
    return count * TRIP_PER_ARC * arcs < triangles ? triangles / EXPANSION : 0;
  }

  private search(from: Seeds, to: Seeds): number {
    if (this.expansionsLeft > 0) {
      this.potentialSearch ??= new PotentialSearch(this.graph, this.hierarchy, this.costs);
      const cost = this.potentialSearch.costBetween(from, to, this.expansionsLeft);
      this.expansionsLeft -= this.potentialSearch.expanded;
      if (cost !== undefined) return cost;
    }
    this.customize();
    return this.query.costBetween(from, to, this.isTabulated ? this.top : undefined);
  }

  private customize(): void {
    if (this.isCustomized) return;
    for (let i = 0; i < this.changedRows.length; i++) this.customization.markRow(this.changedRows.items[i]);
    this.customization.update();
    this.isCustomized = true;
  }

  private undo(): void {
    const { before, costs, weight, changedRows, hierarchy } = this;
    const { items, length } = this.customization.changed;
    for (let i = 0; i < length; i++) weight[items[i]] = hierarchy.weight[items[i]];
    for (let i = 0; i < changedRows.length; i++) costs[changedRows.items[i]] = before[changedRows.items[i]];
    for (let i = 0; i < changedRows.length && this.given; i++) this.chooseRow(changedRows.items[i]);
    changedRows.length = this.customization.changed.length = 0;
  }

  /** Gives the direction of the row's street the first of its cheapest rows. */
  private chooseRow(row: number): void {
    const { streets, costs } = this;
    const side = streets ? streets.ofRow[row] : -1;
    if (!streets || side < 0) return;
    const { first, members } = streets.rows;
    let best = members[first[side + 1]];
    for (let i = first[side + 1] + 1; i < first[side + 2]; i++) if (costs[members[i]] < costs[best]) best = members[i];
    (side & 1 ? streets.backward : streets.forward)[side >> 1] = best;
  }
}
