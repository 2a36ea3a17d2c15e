// Which way a traveller faces at the ends of a route, on a grid with turn costs.

import type { Cells } from '../grid/cells.js';
import { CellPlacer } from '../grid/placer.js';
import type { Places } from '../places.js';
import { Connector } from '../roads/connector.js';
import type { Seeds } from '../seeds.js';
import type { Passages, Space } from '../space.js';
import { RADIANS } from '../sphere.js';
import { ANY_WAY, FORWARD_WAY, type Spot } from '../spot.js';
import type { Lattice } from './lattice.js';
import { stateOf } from './lattice.js';

function face(spot: Spot, degrees: number): Spot {
  spot.ways = FORWARD_WAY;
  spot.share = degrees;
  return spot;
}

/** The direction of a cell's state, in degrees clockwise from north. */
function bearingOf({ turns, hex }: Lattice, cells: Cells, cell: number, heading: number): number {
  const yaw = cells.floorOf(cell).grid.frame?.yaw ?? 0;
  return (360 * heading) / (turns?.count ?? 1) + (hex?.endsWith('r') ? 30 : 0) - yaw / RADIANS;
}

/** An end may face any way for nothing, unless it has a heading. It then pays to turn from that, or to it. */
export class HeadingConnector extends Connector {
  constructor(
    private readonly lattice: Lattice,
    private readonly cells: Cells,
  ) {
    super({});
  }

  override seed(spot: Spot, _arriving: boolean, seeds: Seeds): Seeds {
    const { lattice } = this;
    seeds.count = 0;
    for (let heading = 0; heading < (lattice.turns?.count ?? 1); heading++)
      seeds.add(
        stateOf(lattice, spot.node, heading),
        spot.ways === ANY_WAY ? 0 : this.turn(spot.share, bearingOf(lattice, this.cells, spot.node, heading)),
      );
    return seeds;
  }

  override direct(start: Spot, goal: Spot): number {
    if (start.node !== goal.node) return Infinity;
    return start.ways === ANY_WAY || goal.ways === ANY_WAY ? 0 : this.turn(start.share, goal.share);
  }

  private turn(from: number, to: number): number {
    const angle = Math.abs(from - to) % 360;
    return (this.lattice.turnCost * Math.min(angle, 360 - angle)) / 90;
  }
}

export class HeadingPlacer extends CellPlacer {
  constructor(
    space: Space,
    private readonly lattice: Lattice,
    private readonly cells: Cells,
  ) {
    super(space, lattice.snapLimit);
  }

  override place(places: Places, index: number, spot: Spot): Spot {
    const heading = places.conditions?.[3 * index] ?? NaN;
    super.place(places, index, spot);
    return heading >= 0 ? face(spot, heading) : spot;
  }

  /** A tour leaves a stop as it arrived, so that it pays for turning there. */
  override passages(goal: Spot, start: Spot): Passages | undefined {
    const { lattice, cells } = this;
    if (goal.node < 0 || goal.node !== start.node || (goal.ways & start.ways) !== ANY_WAY) return undefined;
    const bearings = Array.from({ length: lattice.turns?.count ?? 1 }, (_, heading) =>
      bearingOf(lattice, cells, goal.node, heading),
    );
    const [arrivals, departures] = [goal, start].map((spot) => bearings.map((bearing) => face(spot.copy(), bearing)));
    return { arrivals, departures, follows: bearings.map((_, heading) => [heading]) };
  }
}
