// The cores are all busy, so a collector that spreads over threads only adds work. So does optimising code that a small job
// runs for a few milliseconds. Later versions of V8 refuse the second flag.
export const V8_FLAGS = [
  '--single-threaded-gc',
  ...(process.versions.v8.startsWith('11.') ? ['--interrupt-budget=1500000'] : []),
];
