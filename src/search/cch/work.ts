import type { CustomizableHierarchy } from './customization.js';

/** Counts from which the time of an update, and of a search near it, can be told beforehand. */
export class WorkEstimate {
  /** By vertex, summed over it and its ancestors. */
  private readonly triangles: Float64Array;
  private readonly arcs: Float64Array;

  constructor(private readonly hierarchy: CustomizableHierarchy) {
    const { firstOut, head, tail, vertexOf } = hierarchy;
    const [triangles, arcs] = [0, 1].map(() => new Float64Array(vertexOf.length));
    for (let arc = 0; arc < head.length; arc++) triangles[head[arc]] += firstOut[tail[arc] + 1] - arc;
    for (let vertex = vertexOf.length - 1; vertex >= 0; vertex--) {
      if (firstOut[vertex] === firstOut[vertex + 1]) continue;
      triangles[vertex] += triangles[head[firstOut[vertex]]];
      arcs[vertex] = firstOut[vertex + 1] - firstOut[vertex] + arcs[head[firstOut[vertex]]];
    }
    [this.triangles, this.arcs] = [triangles, arcs];
  }

  /** The most lower triangles that a change to one of these rows can reach, and the most arcs above one. */
  above(rows: Int32Array): { triangles: number; arcs: number } {
    const { firstOfRow, slotOf, tail } = this.hierarchy;
    let [triangles, arcs] = [0, 0];
    for (const row of rows) {
      for (let link = firstOfRow[row]; link < firstOfRow[row + 1]; link++) {
        if (slotOf[link] === 2 * tail.length) continue;
        const vertex = tail[slotOf[link] % tail.length];
        triangles = Math.max(triangles, this.triangles[vertex]);
        arcs = Math.max(arcs, this.arcs[vertex]);
      }
    }
    return { triangles, arcs };
  }
}
