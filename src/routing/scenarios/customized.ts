import type { IntList } from '../../base/arrays.js';
import { UNSET_DOUBLE } from '../../base/double.js';
import type { Changes } from '../../map/changes.js';
import { groupBy } from '../../map/network.js';
import { Connector } from '../../map/roads/connector.js';
import type { RowValues, Streets } from '../../map/roads/edge-table.js';
import { edgesOf, type Graph } from '../../map/roads/graph.js';
import { costsOf, RowSegments, rowsOfChanges } from '../../map/roads/segments.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { AT_NODE, type Spot } from '../../map/spot.js';
import { judgeEnds, OK, seedsMayConnect, UNREACHABLE } from '../../map/status.js';
import { Customization } from '../../search/cch/customization.js';
import { CchQuery } from '../../search/cch/query.js';
import { BACKWARD } from '../../search/search.js';
import type { ScenarioHierarchy } from './hierarchy.js';
import type { ScenarioRouter } from './router.js';

/**
 * Has its own copy of the costs and of the hierarchy's, and customizes again only the separators that a change reaches. Its
 * parts are the rows, and then the shortcuts of the unchanged hierarchy.
 */
export class CustomizedRouter implements ScenarioRouter {
  cost = UNSET_DOUBLE;
  private readonly segments: RowSegments;
  private readonly before: RowValues;
  private readonly after: RowValues;
  private readonly costs: Float64Array;
  private query: CchQuery;
  private own?: { customization: Customization; weight: Float64Array };
  private readonly connector: Connector;
  /** This router's own copy of the streets, and the rows in each direction of each street. */
  private readonly streets?: Streets & { rows: ReturnType<typeof groupBy> };
  /** The rows that the present scenario changes, and those that did the one for which it last customized. */
  private changedRows: Int32Array = new Int32Array(0);
  private customizedRows = this.changedRows;
  private readonly from = new Seeds();
  private readonly to = new Seeds();
  private last?: { start: Spot; goal: Spot; isDirect: boolean };

  constructor(
    private readonly graph: Graph,
    private readonly hierarchy: ScenarioHierarchy,
    given?: Streets,
  ) {
    const table = edgesOf(graph);
    this.segments = new RowSegments(graph);
    this.before = costsOf(table);
    this.after = this.segments.changed(this.before, new Float64Array(0));
    this.costs = this.after.values;
    this.query = new CchQuery(graph, hierarchy);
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
    const { segments, before, after, changedRows: earlier } = this;
    for (let i = 0; i < earlier.length; i++) segments.restore(after, before, earlier[i]);
    segments.apply(after, changes);
    if (this.streets) this.streets.table.uneven = after.uneven;
    const rows = rowsOfChanges(changes);
    for (const some of this.streets ? [earlier, rows] : [])
      for (let i = 0; i < some.length; i++) this.chooseRow(some[i]);
    this.changedRows = rows;
    return segments.costlier(before, after, changes);
  }

  async prepare(count: number): Promise<void> {
    if (count === 0 || this.customizedRows === this.changedRows) return;
    if (!this.own) {
      const { dissection } = this.hierarchy;
      const weight = this.graph.weight.slice();
      const customization = new Customization(dissection, weight, { isPartial: true });
      this.own = { customization, weight };
      this.query = new CchQuery({ ...this.graph, weight }, { dissection, blocks: customization.blocks });
    }
    const { length } = this.own.weight;
    // A pass over all arcs in their order is quicker than finding most of them by their rows.
    if (this.customizedRows.length + this.changedRows.length > length / 4)
      for (let arc = 0; arc < length; arc++) this.reweigh(arc, this.own);
    else for (const rows of [this.customizedRows, this.changedRows]) this.reweighRows(rows, this.own);
    this.own.customization.update();
    this.customizedRows = this.changedRows;
  }

  route(start: Spot, goal: Spot): number {
    const { connector, from, to, query } = this;
    const space = spaceOf(this.graph);
    this.cost = Infinity;
    const status = judgeEnds(space, start.node, goal.node);
    if (status !== OK) return status;
    connector.seed(start, false, from);
    connector.seed(goal, true, to);
    const direct = connector.direct(start, goal);
    // No change joins what was apart.
    if (seedsMayConnect(space, from, to)) query.run(from, to);
    else query.cost = Infinity;
    this.cost = Math.min(direct, query.cost);
    this.last = { start, goal, isDirect: direct <= query.cost };
    return this.cost < Infinity ? OK : UNREACHABLE;
  }

  listParts(parts: IntList): void {
    const { connector } = this;
    const { start, goal, isDirect } = this.last as NonNullable<typeof this.last>;
    if (isDirect) {
      if (goal.share !== start.share) parts.push(connector.rowBetween(start.street, start.share, goal.share));
      return;
    }
    for (const [direction, spot] of [start, goal].entries()) {
      const from = parts.length;
      const seed = this.query.trace(direction, parts);
      for (let i = from; i < parts.length; i++) parts.items[i] += this.costs.length;
      if (spot.street === AT_NODE) continue;
      connector.seed(spot, direction === BACKWARD, this.from);
      parts.push(connector.rows[seed]);
    }
  }

  private reweighRows(rows: Int32Array, own: NonNullable<typeof this.own>): void {
    const { firstOfRow, arcOf } = this.hierarchy;
    for (let i = 0; i < rows.length; i++)
      for (let link = firstOfRow[rows[i]]; link < firstOfRow[rows[i] + 1]; link++)
        if (arcOf[link] < own.weight.length) this.reweigh(arcOf[link], own);
  }

  /** Gives an arc the cost of its cheapest link. */
  private reweigh(arc: number, { customization, weight }: NonNullable<typeof this.own>): void {
    const { ofArc, separatorOf, links } = this.hierarchy;
    let least = Infinity;
    for (let i = ofArc.first[arc]; i < ofArc.first[arc + 1]; i++)
      least = Math.min(least, this.costs[links.row[ofArc.members[i]]] + (links.extra?.[ofArc.members[i]] ?? 0));
    if (least !== weight[arc] && separatorOf[arc] >= 0) customization.mark(separatorOf[arc]);
    weight[arc] = least;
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
