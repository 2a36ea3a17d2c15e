import { IntList } from '../../base/arrays.js';
import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import { straightCost } from '../../map/any-angle/any-angle.js';
import { TautArcs } from '../../map/any-angle/arcs.js';
import type { Grid } from '../../map/grid/grid.js';
import { STRAIGHT } from '../../map/grid/moves.js';
import { Seeds } from '../../map/seeds.js';
import { CellUnpacker } from '../ch/unpack.js';
import { CanonicalSegment } from '../grid/segment.js';
import type { Search } from '../search.js';
import type { CellLabels } from './cell-labels.js';
import { HubQuery, stepToward } from './query.js';

/** Joins two cells by their labels. */
class CellQuery extends HubQuery {
  private readonly subgoals: HubQuery;
  private readonly ends = [new Seeds(), new Seeds()];
  private readonly vertices = new IntList();

  constructor(private readonly labels: CellLabels) {
    const { ofSubgoals, ofCells } = labels;
    super({ hierarchy: ofSubgoals.hierarchy, forward: ofCells, backward: ofCells, showsRoutes: true });
    this.subgoals = new HubQuery(ofSubgoals);
  }

  /** The vertices of the route that `meet` has just found between these cells, or none if it `isDirect`. */
  verticesBetween(first: number, last: number, isDirect: boolean): IntList {
    const { subgoals, ends, vertices, top } = this;
    const { ofCells } = this.labels;
    vertices.length = 0;
    subgoals.top = top;
    if (!isDirect)
      subgoals.trace(
        ends[0].only(stepToward(ofCells, first, top)),
        ends[1].only(stepToward(ofCells, last, top)),
        vertices,
      );
    return vertices;
  }
}

/** Either the canonical segment between two cells is open, or some cheapest route passes a subgoal and so a hub of both. */
export function cellSearch(grid: Grid, index: CellLabels, needsPath: boolean): Search {
  const { ofSubgoals, toSubgoals } = index as Required<CellLabels>;
  const [cells, segment] = [new CellQuery(index), new CanonicalSegment(grid)];
  const unpacker = new CellUnpacker(grid, ofSubgoals.hierarchy);
  return (start, goal, outcome) => {
    const first = start.nodes[0];
    const last = goal.nodes[0];
    segment.between(first, last);
    const isDirect =
      Math.abs(toSubgoals[8 * first + segment.firstDirection]) >= segment.firstSteps &&
      segment.endsWithin(toSubgoals, first);
    if (isDirect) outcome.cost = segment.length();
    else cells.meet(start, goal, outcome);
    outcome.cost = (outcome.cost / STRAIGHT) * grid.minCost;
    if (needsPath && outcome.cost < Infinity)
      unpacker.pack(first, cells.verticesBetween(first, last, isDirect), last, outcome);
  };
}

/** Either two cells see each other, or the shortest line between them turns at a hub of both. */
export function anyAngleCellSearch(map: AnyAngle, index: CellLabels, needsPath: boolean): Search {
  const { nodeAt } = index.ofSubgoals.hierarchy;
  const [cells, sight] = [new CellQuery(index), new TautArcs(map, 0)];
  return (start, goal, outcome) => {
    const first = start.nodes[0];
    const last = goal.nodes[0];
    const isDirect = sight.sees(first, last);
    if (isDirect) outcome.cost = straightCost(map, first, last);
    else cells.meet(start, goal, outcome);
    if (!needsPath || outcome.cost === Infinity) return;
    outcome.path.push(first);
    for (const vertex of cells.verticesBetween(first, last, isDirect).view()) outcome.path.push(nodeAt[vertex]);
    if (last !== first) outcome.path.push(last);
  };
}
