// AssemblyScript, which the build compiles to WebAssembly: the dense loops of a customizable hierarchy, in the algebra whose
// sum is the minimum and whose product is addition. In TypeScript each minimum would be a branch that no processor can predict.
//
// An address counts doubles. A row is read in pairs, so one of odd length is followed by Infinity.

/** Room for the rows that a product reads: for each, its coefficient and then its address in bytes. */
let picked: usize = 0;

export function usePicked(address: usize): void {
  picked = address << 3;
}

export function fill(row: usize, length: usize): void {
  for (let at = row << 3, end = (row + length) << 3; at < end; at += 16) v128.store(at, f64x2.splat(Infinity));
}

function least(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmin(pair, v128.shuffle<f64>(pair, pair, 1, 0)), 0);
}

/** The least of `a[i] + b[i]`. */
export function dot(a: usize, b: usize, length: usize): f64 {
  let best = f64x2.splat(Infinity);
  for (let at: usize = 0; at < length << 3; at += 16)
    best = f64x2.pmin(best, f64x2.add(v128.load((a << 3) + at), v128.load((b << 3) + at)));
  return least(best);
}

/** The least of `a[i] - b[i]`, where either is finite. */
export function leastDifference(a: usize, b: usize, length: usize): f64 {
  let best = f64x2.splat(Infinity);
  for (let at: usize = 0; at < length << 3; at += 16)
    best = f64x2.pmin(best, f64x2.sub(v128.load((a << 3) + at), v128.load((b << 3) + at)));
  return least(best);
}

/** Lists the rows whose coefficient is below `bound`, without a branch, and returns the end of the list. */
function pick(vector: usize, matrix: usize, rows: usize, width: usize, bound: f64): usize {
  let end = picked;
  for (let row: usize = 0; row < rows; row++) {
    const coefficient = load<f64>((vector + row) << 3);
    store<f64>(end, coefficient);
    store<usize>(end, (matrix + row * width) << 3, 8);
    end += 16 * usize(coefficient < bound);
  }
  return end;
}

/** Lowers each `out[j]` to the least of `vector[i] + matrix[i][j]`, over the i with `vector[i] < bound`. `width` is even. */
export function multiply(out: usize, vector: usize, matrix: usize, rows: usize, width: usize, bound: f64): void {
  const end = pick(vector, matrix, rows, width, bound);
  const to = out << 3;
  const last = (width << 3) - 16;
  // Eight columns stay in registers. Those past the end repeat the last pair.
  for (let i: usize = 0; i < width << 3; i += 64) {
    const j = min(i + 16, last);
    const k = min(i + 32, last);
    const l = min(i + 48, last);
    let a = v128.load(to + i);
    let b = v128.load(to + j);
    let c = v128.load(to + k);
    let d = v128.load(to + l);
    for (let at = picked; at < end; at += 16) {
      const coefficient = v128.load64_splat(at);
      const row = load<usize>(at, 8);
      a = f64x2.pmin(a, f64x2.add(coefficient, v128.load(row + i)));
      b = f64x2.pmin(b, f64x2.add(coefficient, v128.load(row + j)));
      c = f64x2.pmin(c, f64x2.add(coefficient, v128.load(row + k)));
      d = f64x2.pmin(d, f64x2.add(coefficient, v128.load(row + l)));
    }
    v128.store(to + i, a);
    v128.store(to + j, b);
    v128.store(to + k, c);
    v128.store(to + l, d);
  }
}

/** Lowers each `out[positions[i]]` to `vector[i]`. The positions have 16 bits each. */
export function scatter(out: usize, vector: usize, positions: usize, length: usize): void {
  for (let i: usize = 0; i < length; i++) {
    const to = (out + load<u16>((positions << 3) + 2 * i)) << 3;
    v128.store64_lane(to, f64x2.pmin(v128.load64_zero(to), v128.load64_zero((vector + i) << 3)), 0);
  }
}

/** Lowers a row by way of the pivot's row. Where it does, the row's witness, if it has any, becomes `~pivot`. In bytes. */
function relax(row: usize, pivotRow: usize, length: usize, cost: f64, witnesses: usize, pivot: usize): void {
  const toPivot = f64x2.splat(cost);
  const witness = i32x4.splat(~i32(pivot));
  for (let at: usize = 0; at < length; at += 16) {
    const known = v128.load(row + at);
    const offer = f64x2.add(toPivot, v128.load(pivotRow + at));
    v128.store(row + at, f64x2.pmin(known, offer));
    if (witnesses === 0) continue;
    const isLower = f64x2.lt(offer, known);
    const to = witnesses + (at >> 1);
    const mask = v128.shuffle<i32>(isLower, isLower, 0, 2, 0, 2);
    v128.store64_lane(to, v128.bitselect(witness, v128.load64_zero(to), mask), 0);
  }
}

/**
 * Lets every entry of a matrix pass through its first `own` positions: by Floyd and Warshall's algorithm for their rows, and
 * then by one product for each other row. `witnesses` is 0, or a matrix of 32-bit integers with the same shape.
 */
export function eliminate(matrix: usize, own: usize, rows: usize, width: usize, witnesses: usize): void {
  const first = matrix << 3;
  const length = width << 3;
  for (let pivot: usize = 0; pivot < own; pivot++) {
    for (let i: usize = 0; i < own; i++) {
      const cost = load<f64>(first + i * length + 8 * pivot);
      const ofRow: usize = witnesses === 0 ? 0 : (witnesses << 3) + 4 * i * width;
      if (cost < Infinity && i !== pivot) relax(first + i * length, first + pivot * length, length, cost, ofRow, pivot);
    }
  }
  for (let i = own; i < rows; i++) {
    const row = matrix + i * width;
    if (witnesses === 0) {
      multiply(row, row, matrix, own, width, Infinity);
      continue;
    }
    for (let at = picked, end = pick(row, matrix, own, width, Infinity); at < end; at += 16) {
      const pivotRow = load<usize>(at, 8);
      relax(row << 3, pivotRow, length, load<f64>(at), (witnesses << 3) + 4 * i * width, (pivotRow - first) / length);
    }
  }
}
