export default {
  test: {
    dir: 'test',
    // Node loads the build itself, and keeps it from file to file. Through Vite its loops take several times as long.
    server: { deps: { external: [/\/dist\//] } },
    isolate: false,
    // The cores are all busy, so a collector that spreads over threads only adds work.
    execArgv: ['--single-threaded-gc'],
    // A third process uses the cores while others wait for a child.
    maxWorkers: 3,
    reporters: 'dot',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
};
