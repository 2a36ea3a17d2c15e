import { withRoom } from '../base/arrays.js';
import { DIAGONAL, STRAIGHT } from './grid/moves.js';

/**
 * The distinct nodes at which one end of a route can join a graph, and each one's offset: the cost between it and that
 * end. A node is one seed at offset 0, and a spot on a two-way street is two.
 */
export class Seeds {
  count = 0;
  nodes = new Int32Array(64);
  offsets = new Float64Array(64);
  /** On a reweighted graph the offsets are reduced costs, and this is the end's own potential. */
  potential = 0;
  /** If not negative, the node that the seeds stand for. An estimate then aims at that, and not at each of them. */
  end = -1;

  only(node: number): this {
    this.count = 1;
    this.nodes[0] = node;
    this.offsets[0] = 0;
    return this;
  }

  add(node: number, offset: number): void {
    if (this.count === this.nodes.length) this.grow();
    this.nodes[this.count] = node;
    this.offsets[this.count++] = offset;
  }

  /** On a grid. It takes steps and not their length, which V8 would have to allocate for the call. */
  addSteps(node: number, diagonals: number, straights: number): void {
    if (this.count === this.nodes.length) this.grow();
    this.nodes[this.count] = node;
    this.offsets[this.count++] = diagonals * DIAGONAL + straights * STRAIGHT;
  }

  indexOf(node: number): number {
    for (let i = 0; i < this.count; i++) if (this.nodes[i] === node) return i;
    return -1;
  }

  /** Infinity if `node` is not a seed. */
  offsetOf(node: number): number {
    for (let i = 0; i < this.count; i++) if (this.nodes[i] === node) return this.offsets[i];
    return Infinity;
  }

  /** Whether some node is a seed of both. */
  meets(other: Seeds): boolean {
    for (let i = 0; i < this.count; i++) if (other.indexOf(this.nodes[i]) >= 0) return true;
    return false;
  }

  equals(other: Seeds): boolean {
    let same = 0;
    while (same < this.count && this.nodes[same] === other.nodes[same] && this.offsets[same] === other.offsets[same])
      same++;
    return same === this.count && same === other.count;
  }

  copy(other: Seeds): void {
    this.count = 0;
    for (let i = 0; i < other.count; i++) this.add(other.nodes[i], other.offsets[i]);
  }

  /** Becomes `other` with each node replaced by its `standIn`, and the least offset of those that then coincide. */
  mergeFrom(other: Seeds, standIn: Int32Array): this {
    this.count = 0;
    for (let i = 0; i < other.count; i++) {
      const known = this.indexOf(standIn[other.nodes[i]]);
      if (known < 0) this.add(standIn[other.nodes[i]], other.offsets[i]);
      else this.offsets[known] = Math.min(this.offsets[known], other.offsets[i]);
    }
    return this;
  }

  private grow(): void {
    this.nodes = withRoom(this.nodes, this.count + 1);
    this.offsets = withRoom(this.offsets, this.count + 1);
  }
}
