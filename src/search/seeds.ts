import { withRoom } from '../map/arrays.js';
import { DIAGONAL, STRAIGHT } from '../map/moves.js';

/** The nodes at which a route can enter or leave a search graph, and the length of the way to each. */
export class Seeds {
  count = 0;
  nodes = new Int32Array(64);
  costs = new Float64Array(64);

  only(node: number): this {
    this.count = 0;
    this.add(node, 0, 0);
    return this;
  }

  /** Takes steps and not their length, which V8 would have to allocate for the call. */
  add(node: number, diagonals: number, straights: number): void {
    if (this.count === this.nodes.length) {
      this.nodes = withRoom(this.nodes, this.count + 1);
      this.costs = withRoom(this.costs, this.count + 1);
    }
    this.nodes[this.count] = node;
    this.costs[this.count++] = diagonals * DIAGONAL + straights * STRAIGHT;
  }
}
