import { FloatList, sortedBy, withRoom } from '../base/arrays.js';
import { spread } from '../base/random.js';
import { needsSnapping, type Places } from '../map/places.js';
import { Seeds } from '../map/seeds.js';
import type { Placer } from '../map/space.js';
import { Spot } from '../map/spot.js';
import type { Router } from './router.js';

/** Points are sorted into a grid of 2 to this power cells a side. */
const BITS = 12;

/**
 * The spots of a whole column of places, and their seeds. Each step takes them in the order in which its data lies, since a
 * large map makes it wait for memory far longer than it computes.
 */
export class NearestSpots {
  /** The indices of the places, in the order of their nodes. */
  order: Int32Array = new Int32Array(0);
  /** For each place in turn: its spot's node and street, and where its seeds start and end. Then its other numbers. */
  private links = new Int32Array(0);
  private lengths = new Float64Array(0);
  private ways = new Uint8Array(0);
  /** Each seed's node, and then its offset. */
  private readonly allSeeds = new FloatList();
  private readonly spot = new Spot();
  private readonly seeds = new Seeds();

  constructor(
    private readonly placer: Placer,
    private readonly router: Router,
    private readonly isArriving: boolean,
  ) {}

  find(places: Places): void {
    const count = places.nodes.length;
    this.links = withRoom(this.links, 4 * count);
    this.lengths = withRoom(this.lengths, 4 * count);
    this.ways = withRoom(this.ways, count);
    this.snap(places, places.points && sortedBy(mortonKeys(places.points), 4 ** BITS));
    const nodes = new Int32Array(count);
    for (let index = 0; index < count; index++) nodes[index] = Math.max(0, this.links[4 * index]);
    this.order = sortedBy(nodes, this.router.plan.map.nodeCount);
    this.seed();
  }

  /** Valid until the next call. An end that is not on the map has none. */
  seedsOf(index: number): Seeds {
    const { seeds, links } = this;
    const { items } = this.allSeeds;
    seeds.count = 0;
    for (let at = links[4 * index + 2]; at < links[4 * index + 3]; at += 2) seeds.add(items[at], items[at + 1]);
    return seeds;
  }

  private snap(places: Places, order?: Int32Array): void {
    const { spot, placer, links, lengths } = this;
    for (let i = 0; i < places.nodes.length; i++) {
      const index = order ? order[i] : i;
      this.ways[index] = placer.place(places, index, spot, this.isArriving).ways;
      links[4 * index] = spot.node;
      links[4 * index + 1] = spot.street;
      lengths[4 * index] = spot.share;
      lengths[4 * index + 1] = spot.distance;
      lengths[4 * index + 2] = spot.walk;
    }
  }

  private seed(): void {
    const { spot, seeds, links, order, allSeeds } = this;
    const { space, connector } = this.router;
    allSeeds.length = 0;
    for (let i = 0; i < order.length; i++) {
      links[4 * order[i] + 2] = allSeeds.length;
      const isOnMap = this.read(order[i], spot).node >= 0;
      this.lengths[4 * order[i] + 3] = isOnMap ? space.numberOf(space.placeOfSpot(spot)) : -1;
      const count = isOnMap ? connector.seed(spot, this.isArriving, seeds).count : 0;
      for (let seed = 0; seed < count; seed++) {
        allSeeds.push(seeds.nodes[seed]);
        allSeeds.push(seeds.offsets[seed]);
      }
      links[4 * order[i] + 3] = allSeeds.length;
    }
  }

  /** As `Placer.place`. */
  place(places: Places, index: number, spot: Spot): Spot {
    return this.read(index, needsSnapping(places, index) ? spot.from(places, index) : spot);
  }

  /** Sets all of `spot` but the point that it came from. */
  private read(index: number, spot: Spot): Spot {
    const { links, lengths } = this;
    spot.node = links[4 * index];
    spot.street = links[4 * index + 1];
    spot.share = lengths[4 * index];
    spot.ways = this.ways[index];
    spot.distance = lengths[4 * index + 1];
    spot.walk = lengths[4 * index + 2];
    spot.idNumber = lengths[4 * index + 3];
    return spot;
  }
}

/** Each point's place on Morton's curve. */
function mortonKeys(points: Float64Array): Int32Array {
  const keys = new Int32Array(points.length / 2);
  const last = 2 ** BITS - 1;
  for (let axis = 0; axis < 2; axis++) {
    const [least, most] = rangeOf(points, axis);
    for (let i = 0; i < keys.length; i++)
      keys[i] |=
        spaced(Math.max(0, Math.min(last, (last * (points[2 * i + axis] - least)) / (most - least))) | 0) << axis;
  }
  return keys;
}

/** The least and the greatest coordinate of a sample, but for a few outliers. */
function rangeOf(points: Float64Array, axis: number): [number, number] {
  const length = Math.min(256, points.length / 2);
  const sample = new Float64Array(length).map((_, i) => points[2 * spread(i, points.length / 2) + axis]);
  const known = sample.filter(Number.isFinite).sort();
  return [known[known.length >> 7], known[known.length - 1 - (known.length >> 7)]];
}

/** Puts a zero before each of 16 bits. */
function spaced(value: number): number {
  let bits = (value | (value << 8)) & 0x00ff00ff;
  bits = (bits | (bits << 4)) & 0x0f0f0f0f;
  bits = (bits | (bits << 2)) & 0x33333333;
  return (bits | (bits << 1)) & 0x55555555;
}
