// Bundles what tsc has made of the command and of the workers, as loading a hundred files takes longer than a small run.
import { chmod, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, isAbsolute, resolve } from 'node:path';
import { build } from 'rolldown';

// yargs and its dependencies are bundled too, since loading their files would be a quarter of a small run.
const isPackage = (id = '') => !id.startsWith(resolve('dist'));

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
    external: (id, importer) => !id.startsWith('.') && !isAbsolute(id) && id !== 'yargs' && !isPackage(importer),
    checks: { ineffectiveDynamicImport: false },
    output: { dir, comments: false, codeSplitting: { groups: [{ name, debugName: 'core' }] } },
  };
}

const searches = bundle('workers/searches.js', 'dist/workers', []);
const [, command] = await build([
  { ...searches, output: { ...searches.output, codeSplitting: false } },
  bundle('src/commands/main.js', 'dist/bin', ['src/commands/run/run.js', 'src/pipeline/by-trip/file-worker.js']),
  bundle('workers/worker.js', 'dist/workers', ['src/pipeline/by-trip/file-worker.js']),
]);
await chmod('dist/bin/main.js', 0o755);

const modules = command.output.flatMap(({ moduleIds = [] }) => moduleIds.filter(isPackage));
const folders = new Set(modules.flatMap((id) => /^.*node_modules[/\\][^/\\]+/.exec(id) ?? []));
const licences = [...folders].map(async (folder) => {
  const name = (await readdir(folder)).find((own) => /^licen[cs]e/i.test(own));
  return `${basename(folder)}\n\n${await readFile(resolve(folder, name), 'utf8')}`;
});
await writeFile('dist/bin/LICENCES.txt', (await Promise.all(licences)).join('\n\n'));
