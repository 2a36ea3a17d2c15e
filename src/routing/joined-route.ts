import { type FloatList, IntList } from '../base/arrays.js';
import type { Measure } from '../map/roads/edge-table.js';
import type { Route, SettableRoute, Space } from '../map/space.js';

/** A trip through a via, as its two legs. */
export class JoinedRoute implements Route {
  /** Each of the map's measures along the legs so far. */
  private sums: number[] = [];
  /** Whether the via lies along an edge, so that both legs may have a part of it. */
  private isAlongEdge = false;
  private readonly list = new IntList();

  constructor(
    private readonly space: Space,
    readonly legs: SettableRoute[],
  ) {}

  /** Call it after each leg has been found. */
  keep(leg: number, isAlongEdge: boolean): void {
    this.sums = this.space.measures.map((measure, m) => (leg === 0 ? 0 : this.sums[m]) + this.legs[leg].sum(measure));
    this.isAlongEdge = isAlongEdge;
    this.legs[leg].detach();
  }

  sum(measure: Measure): number {
    return this.sums[this.space.measures.indexOf(measure)];
  }

  places(): IntList {
    const { originalOf } = this.space;
    const [first, second] = this.legs.map((leg) => leg.places().view());
    return this.joined(
      first,
      second,
      first.length > 0 && originalOf(first[first.length - 1]) === originalOf(second[0]),
    );
  }

  parts(): IntList {
    const [first, second] = this.legs.map((leg) => leg.parts().view());
    return this.joined(first, second, this.isAlongEdge && first.at(-1) === second[0]);
  }

  listEdges(edges: IntList): void {
    const [first, second] = this.legs;
    first.listEdges(edges);
    const [last, next] = [first.parts().view().at(-1), second.parts().view().at(0)];
    const edge = this.space.edges?.edge as Int32Array;
    // The segments of one line count once, as they do within a leg.
    if (last !== undefined && next !== undefined && (last === next ? this.isAlongEdge : edge[last] === edge[next]))
      edges.length--;
    second.listEdges(edges);
  }

  listSteps(volume: number, steps: IntList, amounts: FloatList): void {
    for (const leg of this.legs) leg.listSteps(volume, steps, amounts);
  }

  line(spherical: boolean): number[] {
    const [first, second] = this.legs.map((leg) => leg.line(spherical));
    return [...first, ...second.slice(2)];
  }

  private joined(first: Int32Array, second: Int32Array, overlaps: boolean): IntList {
    const { list } = this;
    list.length = 0;
    list.extend(first.length).set(first);
    for (let i = Number(overlaps); i < second.length; i++) list.push(second[i]);
    return list;
  }
}
