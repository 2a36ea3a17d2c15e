// AssemblyScript, which the build compiles to WebAssembly. `rphast.ts` lays out the memory and calls it.
//
// In TypeScript its eight minimums are eight branches that no processor can
// predict, and here they are four SIMD instructions, which makes it several times as fast.

/**
 * Takes each node in turn, and lowers its eight distances by those that come down its arcs. The arguments after the
 * first are addresses. Invariant: the nodes before `node` are final, and all of its arcs come from among them.
 */
export function sweep(nodeCount: usize, firstOut: usize, head: usize, weight: usize, distance: usize): void {
  for (let node: usize = 0; node < nodeCount; node++) {
    const own = distance + 64 * node;
    let a = v128.load(own, 0);
    let b = v128.load(own, 16);
    let c = v128.load(own, 32);
    let d = v128.load(own, 48);
    const end = load<usize>(firstOut + 4 * node, 4);
    for (let arc = load<usize>(firstOut + 4 * node); arc < end; arc++) {
      const above = distance + 64 * load<usize>(head + 4 * arc);
      const length = v128.load64_splat(weight + 8 * arc);
      a = f64x2.pmin(a, f64x2.add(v128.load(above, 0), length));
      b = f64x2.pmin(b, f64x2.add(v128.load(above, 16), length));
      c = f64x2.pmin(c, f64x2.add(v128.load(above, 32), length));
      d = f64x2.pmin(d, f64x2.add(v128.load(above, 48), length));
    }
    v128.store(own, a, 0);
    v128.store(own, b, 16);
    v128.store(own, c, 32);
    v128.store(own, d, 48);
  }
}

/**
 * The same, and each distance carries a second sum along its route: a `value` for each arc, into `carried`. Of equally
 * short routes the first counts.
 */
export function sweepCarrying(
  nodeCount: usize,
  firstOut: usize,
  head: usize,
  weight: usize,
  distance: usize,
  value: usize,
  carried: usize,
): void {
  for (let node: usize = 0; node < nodeCount; node++) {
    const first = load<usize>(firstOut + 4 * node);
    const end = load<usize>(firstOut + 4 * node, 4);
    for (let own: usize = 64 * node, pair: usize = 0; pair < 64; pair += 16) {
      let least = v128.load(distance + own + pair);
      let sum = v128.load(carried + own + pair);
      for (let arc = first; arc < end; arc++) {
        const above: usize = 64 * load<usize>(head + 4 * arc) + pair;
        const offer = f64x2.add(v128.load(distance + above), v128.load64_splat(weight + 8 * arc));
        sum = v128.bitselect(
          f64x2.add(v128.load(carried + above), v128.load64_splat(value + 8 * arc)),
          sum,
          f64x2.lt(offer, least),
        );
        least = f64x2.pmin(least, offer);
      }
      v128.store(distance + own + pair, least);
      v128.store(carried + own + pair, sum);
    }
  }
}
