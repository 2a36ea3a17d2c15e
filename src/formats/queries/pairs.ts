import { textAt } from '../../base/text-column.js';
import { type PlaceList, type Places, placeAt } from '../../map/places.js';
import type { Points } from './points.js';
import { type Queries, QueryList } from './query-list.js';

/** A query from each source to each target, or if they are one table to each other source. Its id is "SOURCE to TARGET". */
export class Pairs {
  readonly count: number;
  private readonly perSource: number;
  private readonly ids: string[][];

  constructor(
    private readonly from: Points,
    private readonly to: Points,
  ) {
    this.perSource = to.places.nodes.length - Number(from === to);
    this.count = from.places.nodes.length * this.perSource;
    this.ids = [from, to].map(({ ids, places }) => Array.from(places.nodes, (_, point) => textAt(ids, point)));
  }

  /** The ids of a query's source and target. */
  endsOf(query: number): string[] {
    return this.pointsOf(query).map((point, side) => this.ids[side][point]);
  }

  batches(): AsyncGenerator<Queries> {
    const list = new QueryList(0, true);
    return list.batches(this.fill(list));
  }

  private *fill(list: QueryList): Generator<void> {
    for (let query = 0; query < this.count; query++) {
      const [source, target] = this.pointsOf(query);
      list.ids?.push(`${this.ids[0][source]} to ${this.ids[1][target]}`);
      copyPlace(this.from.places, source, list.start);
      copyPlace(this.to.places, target, list.goal);
      if ((query + 1) % this.perSource === 0) yield;
    }
  }

  private pointsOf(query: number): number[] {
    const [source, place] = [Math.floor(query / this.perSource), query % this.perSource];
    return [source, place + Number(this.from === this.to && place >= source)];
  }
}

function copyPlace(places: Places, index: number, list: PlaceList): void {
  list.addCopy(placeAt(places, index), places.names && textAt(places.names, index));
}
