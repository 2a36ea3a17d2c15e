import { V8_FLAGS } from './support/v8-flags.js';

export default {
  test: {
    dir: 'test',
    // Node loads the build itself, and keeps it from file to file. Through Vite its loops take several times as long.
    server: { deps: { external: [/\/dist\//] } },
    isolate: false,
    execArgv: V8_FLAGS,
    // A third process uses the cores while others wait for a child.
    maxWorkers: 3,
    reporters: 'dot',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
};
