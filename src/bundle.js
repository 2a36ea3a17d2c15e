// Bundles what tsc has made of the command and of the workers, as loading a hundred files takes longer than a small run.
import { chmod } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { build } from 'rolldown';

/** One file gets all that `entry` imports, and all that these modules of a plain run import. */
function bundle(entry, dir, plainRun) {
  const roots = [entry, ...plainRun].map((name) => resolve('dist', name));
  const name = (id, graph) => {
    const importers = new Set([id]);
    for (const module of importers)
      for (const next of graph.getModuleInfo(module)?.importers ?? []) importers.add(next);
    return id !== roots[0] && roots.some((root) => importers.has(root)) ? 'core' : null;
  };
  return {
    input: roots[0],
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    checks: { ineffectiveDynamicImport: false },
    output: { dir, comments: false, codeSplitting: { groups: [{ name, debugName: 'core' }] } },
  };
}

await build([
  bundle('src/commands/main.js', 'dist/bin', ['src/commands/run/run.js', 'src/pipeline/by-trip/file-worker.js']),
  bundle('workers/worker.js', 'dist/workers', ['src/pipeline/by-trip/file-worker.js']),
]);
await chmod('dist/bin/main.js', 0o755);
