/** Returns a whole number from 0 up to, but not including, `below`. */
export type Random = (below: number) => number;

/** The same numbers for the same seed on every machine: a Weyl sequence through a 32-bit mixer. */
export function seededRandom(seed: number): Random {
  let state = mix(seed ^ mix(seed / 2 ** 32));
  const next = (): number => {
    state = (state + 0x9e3779b9) | 0;
    return mix(state) >>> 0;
  };
  return (below) => Math.floor(((next() + (next() >>> 12) / 2 ** 20) / 2 ** 32) * below);
}

/** Spreads every bit of `value` over all 32. */
export function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** The golden ratio spreads any number of picks evenly. */
export function spread(pick: number, length: number): number {
  return Math.floor(((0.5 + pick * 0.618033988749895) % 1) * length);
}

/** One number from each of `count` equal stretches of those below `length`, ascending. */
export function stratifiedSample(count: number, length: number, seed: number): Float64Array {
  const random = seededRandom(seed);
  const edge = (i: number): number => Math.floor((i * length) / count);
  return Float64Array.from({ length: count }, (_, i) => edge(i) + random(edge(i + 1) - edge(i)));
}
