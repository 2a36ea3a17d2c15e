import { IntList } from '../../base/arrays.js';
import type { Changes } from '../changes.js';
import { CellSpace } from '../grid/cell-space.js';
import { Cells } from '../grid/cells.js';
import { changedFloor } from '../grid/changes.js';
import { CellPlacer } from '../grid/placer.js';
import { GridRoute } from '../grid/route.js';
import { FROM_CORE, mayReach, mustReach, TO_CORE } from '../islands.js';
import { backward, costAlong, type Network, type StepCosts, stepCostsOf } from '../network.js';
import { Connector } from '../roads/connector.js';
import { Seeds } from '../seeds.js';
import type { Placer, SettableRoute, Stretch } from '../space.js';
import { Spot } from '../spot.js';
import { HeadingConnector, HeadingPlacer } from './headings.js';
import type { Lattice } from './lattice.js';
import { buildLattice, firstLink, stateOf } from './lattice.js';

/** Hexagons, links, floors and turn costs. A link between cells that are apart is a step with a number after those of the cells. */
export class LatticeSpace extends CellSpace<Lattice> {
  readonly plainWidth = this.cells.hasFloors || this.map.floors[0].grid.frame ? undefined : this.map.width;
  readonly moves = this.map.hex ? 6 : this.map.floors[0].grid.moves;
  readonly hasTurnCosts = this.map.turns !== undefined;
  override readonly hasIntegralCosts = this.map.integral;
  override readonly stepCount = 8 * this.cells.count + this.map.links.from.length;

  constructor(map: Lattice) {
    super(map, new Cells(map.floors, map.hex), map.reach.component);
  }

  override isWall = (node: number): boolean => node < this.cells.count && this.cells.costOf(node) === 0;
  override mayConnect = (start: number, goal: number): boolean => mayReach(this.map.reach, start, goal);
  override mustConnect = (start: number, goal: number): boolean => mustReach(this.map.reach, start, goal);
  override isInCore = (node: number): boolean => this.map.reach.core[this.components[node]] === (FROM_CORE | TO_CORE);
  override islandOf = (node: number): number => this.map.reach.island[this.components[node]];
  override originalOf = (node: number): number => this.map.turns?.original[node] ?? node;
  override statesOf = (cell: number): number[] =>
    Array.from({ length: this.map.turns?.count ?? 1 }, (_, heading) => stateOf(this.map, cell, heading));
  override xOf = (node: number): number => this.cells.xOf(this.originalOf(node));
  override yOf = (node: number): number => this.cells.yOf(this.originalOf(node));

  override placer = (): Placer =>
    this.map.turns ? new HeadingPlacer(this, this.map, this.cells) : new CellPlacer(this, this.map.snapLimit);
  override connector = (): Connector =>
    this.map.turns ? new HeadingConnector(this.map, this.cells) : new Connector({});
  override route = (connector: Connector): SettableRoute => new LatticeRoute(this, connector);

  pathCost = (path: Int32Array): number => costAlong(this.map, path);
  stepCosts = (): StepCosts => stepCostsOf(this.map.weight);
  backward = (): Network => backward(this.map);
  withChanges = (changes: Changes): Lattice =>
    buildLattice(
      this.map.floors.map((floor) => changedFloor(floor, changes)),
      this.map,
    );

  override leadsOut = (cell: number): boolean => {
    const { firstOut, head } = this.map;
    const isElsewhere = (state: number): boolean => this.originalOf(state) !== cell;
    return this.statesOf(cell).some((state) => head.subarray(firstOut[state], firstOut[state + 1]).some(isElsewhere));
  };

  protected override endsOf(step: number): [from: number, to: number] {
    const link = step - 8 * this.cells.count;
    return link < 0 ? super.endsOf(step) : [this.map.links.from[link], this.map.links.to[link]];
  }
}

class LatticeRoute extends GridRoute {
  protected override readonly hasRuns = false;
  private readonly lattice: Lattice;
  private states = new IntList();
  private start = new Spot();
  private goal = new Spot();

  constructor(
    space: LatticeSpace,
    private readonly connector: Connector,
  ) {
    super(space, space.cells);
    this.lattice = space.map;
  }

  override set(start: Spot, states: IntList, goal: Spot): void {
    const { path } = this;
    [this.start, this.states, this.goal] = [start, states, goal];
    path.length = 0;
    for (let i = 0; i < states.length; i++) {
      const cell = this.space.originalOf(states.items[i]);
      if (cell !== path.items[path.length - 1]) path.push(cell);
    }
  }

  /** A turn to the goal's heading is a stretch of its own. */
  override stretches(): Stretch[] {
    const { space, connector, start, goal } = this;
    const states = this.states.view();
    const turnTo = (spot: Spot, state: number): number => connector.seed(spot, false, new Seeds()).offsetOf(state);
    const stretches: Stretch[] = [];
    let turn = turnTo(start, states[0]);
    for (let i = 1; i < states.length; i++) {
      const [from, to] = [states[i - 1], states[i]].map(space.originalOf);
      const cost = space.pathCost(states.subarray(i - 1, i + 1));
      if (from !== to) stretches.push(this.stretch(from, to, cost, turn));
      turn = from === to ? turn + cost : 0;
    }
    turn = stretches.length > 0 ? turn + turnTo(goal, states[states.length - 1]) : connector.direct(start, goal);
    return turn > 0 && turn < Infinity ? [...stretches, this.stretch(goal.node, goal.node, 0, turn)] : stretches;
  }

  protected override stepBetween(from: number, to: number): number {
    const direction = this.cells.directionOf(from, to);
    return direction < 0 ? 8 * this.cells.count + firstLink(this.lattice.links, from, to) : 8 * from + direction;
  }
}
