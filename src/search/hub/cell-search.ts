import { IntList } from '../../base/arrays.js';
import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import { straightCost } from '../../map/any-angle/any-angle.js';
import { TautArcs } from '../../map/any-angle/arcs.js';
import type { Grid } from '../../map/grid/grid.js';
import { STRAIGHT } from '../../map/grid/moves.js';
import { Seeds } from '../../map/seeds.js';
import { Unpacker } from '../ch/unpack.js';
import { CanonicalSegment } from '../grid/segment.js';
import type { Search } from '../search.js';
import { CellConnector, type CellLabels } from './cell-labels.js';
import { HubQuery } from './query.js';

/** Either the canonical segment between two cells is open, or some cheapest route passes a subgoal and so a hub of both. */
export function cellSearch(grid: Grid, index: CellLabels, needsPath: boolean): Search {
  const { ofSubgoals, ofCells, toSubgoals } = index as Required<CellLabels>;
  const { hierarchy } = ofSubgoals;
  const cells = new HubQuery({ hierarchy, forward: ofCells, backward: ofCells });
  const segment = new CanonicalSegment(grid);
  const [subgoals, connector, unpacker] = [
    new HubQuery(ofSubgoals),
    new CellConnector(grid, index),
    new Unpacker(grid, hierarchy),
  ];
  const [from, to, vertices] = [new Seeds(), new Seeds(), new IntList()];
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
    if (!needsPath || outcome.cost === Infinity) return;
    vertices.length = 0;
    subgoals.top = cells.top;
    if (!isDirect) subgoals.trace(connector.connect(first, from), connector.connect(last, to), vertices);
    unpacker.unpack(first, vertices, last, outcome.path);
  };
}

/** Either two cells see each other, or the shortest line between them turns at a hub of both. */
export function anyAngleCellSearch(map: AnyAngle, index: CellLabels, needsPath: boolean): Search {
  const { ofSubgoals, ofCells } = index;
  const { hierarchy } = ofSubgoals;
  const cells = new HubQuery({ hierarchy, forward: ofCells, backward: ofCells, showsRoutes: true });
  const [corners, connector, sight] = [new HubQuery(ofSubgoals), new CellConnector(map, index), new TautArcs(map, 0)];
  const [from, to, vertices] = [new Seeds(), new Seeds(), new IntList()];
  return (start, goal, outcome) => {
    const first = start.nodes[0];
    const last = goal.nodes[0];
    const isDirect = sight.sees(first, last);
    if (isDirect) outcome.cost = straightCost(map, first, last);
    else cells.meet(start, goal, outcome);
    if (!needsPath || outcome.cost === Infinity) return;
    vertices.length = 0;
    corners.top = cells.top;
    if (!isDirect) corners.trace(connector.connect(first, from), connector.connect(last, to), vertices);
    outcome.path.push(first);
    for (const vertex of vertices.view()) outcome.path.push(hierarchy.nodeAt[vertex]);
    if (last !== first) outcome.path.push(last);
  };
}
