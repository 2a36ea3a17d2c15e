import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { build as esbuild } from 'esbuild';
import semver from 'semver';
import { build as vite } from 'vite';
import { expect, test } from 'vitest';
import { lacksBrowser, openBrowser } from './support/browser.js';
import { dataset, folder, root } from './support/folder.js';

const { scripts: _, ...manifest } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

/** A copy is packed, as packing rebuilds `dist` under the other tests. */
function install(here) {
  for (const name of ['dist', 'datasets'])
    fs.cpSync(path.join(root, name), here.at(`copy/${name}`), { recursive: true });
  here.write('copy/package.json', JSON.stringify(manifest));
  for (const name of Object.keys(manifest.dependencies)) {
    fs.mkdirSync(path.dirname(here.at(`node_modules/${name}`)), { recursive: true });
    fs.symlinkSync(path.join(root, 'node_modules', name), here.at(`node_modules/${name}`));
  }
  expect(here.shell('set -e; tar xzf "$(npm pack --silent ./copy)"; mv package node_modules/pathmill').stderr).toBe('');
}

test('the datasets are what their script makes', () => {
  const here = folder();
  execFileSync(process.execPath, [path.join(root, 'dist/datasets/generate.js'), here.cwd]);
  expect(here.list().length).toBeGreaterThan(5);
  // Another version of zlib may pack the same text in another way.
  const contentOf = (file) => String(file.endsWith('.gz') ? gunzipSync(fs.readFileSync(file)) : fs.readFileSync(file));
  for (const name of here.list()) expect(contentOf(here.at(name)) === contentOf(dataset(name)), name).toBe(true);
});

test('the packed tarball has all that the command, the workers and the types need', () => {
  const here = folder({
    'main.ts': `import { createGraph, createGrid, createPlanner, type Planner, type Route } from 'pathmill';
      await using planner = await createPlanner(createGrid({ width: 2, height: 1, costs: [1, 1] }), { paths: true });
      for await (const route of planner.routes([{ start: [0, 0], goal: [1, 0], tag: 7 }]))
        console.log(route.status === 'ok' && route.cost.toFixed() + route.path[1][0].toFixed(), route.query.tag);
      const roads = createGraph({ from: ['a'], to: ['b'], cost: [1], id: ['ab'] });
      let leaked: Planner;
      {
        await using onRoads = await createPlanner(roads, { edges: true });
        const route = onRoads.route('a', 'b');
        const plain: Route = route;
        // @ts-expect-error No path was asked for.
        if (route.status === 'ok') () => route.path.length;
        if (route.status === 'ok') console.log(route.edges[0], route.path?.[0].toUpperCase(), plain.cost);
        leaked = onRoads;
      }
      await leaked.routes([]).next().catch((error) => console.log(error.message));
      // @ts-expect-error There is no such option.
      () => createPlanner(roads, { pahts: true });`,
    'package.json': '{ "type": "module" }',
  });
  install(here);
  const { stdout, stderr } =
    here.shell(`set -e; "${root}/node_modules/.bin/tsc" --strict --module nodenext --target es2022 main.ts; "$NODE" main.js
    node_modules/pathmill/${manifest.bin.pathmill} run node_modules/pathmill/datasets/maze.map.scen --quiet | grep -c ,ok,`);
  expect(stdout, stderr).toBe('11 7\nab undefined 1\nthe planner has been closed\n1000\n');
});

test.skipIf(lacksBrowser)(
  'its core runs in a page and in a Web Worker, from small bundles, with no eval or isolation',
  async () => {
    const here = folder({
      'plan.js': `import { createGraph, createGrid, createPlanner } from 'pathmill/core';
      async function plan() {
        const answers = [crossOriginIsolated];
        const costs = Array.from({ length: 900 }, (_, cell) => Number(cell % 30 !== 15 || cell > 870));
        for (const algorithm of ['astar', 'jps', 'ch', 'auto']) {
          const planner = await createPlanner(createGrid({ width: 30, height: 30, costs }), { algorithm, paths: true });
          const [{ cost }, field] = [await planner.matrix([[14, 0]], [[16, 0]]), await planner.field([[16, 0]])];
          answers.push([planner.route([14, 0], [16, 0]).path.length - 1, cost[0], field.cost[14]]);
        }
        for (const moves of [6, 'any']) {
          const planner = await createPlanner(createGrid({ width: 3, height: 2, costs: [1, 0, 1, 1, 1, 1], moves }), { algorithm: 'auto' });
          answers.push(planner.route([0, 0], [2, 0]).cost.toFixed(2));
        }
const roads = await createPlanner(createGraph({ from: ['é'], to: ['b'], cost: [2] }), { paths: true });
        return [...answers, roads.route('é', 'b').path];
      }
      plan().catch(String).then((answers) => postMessage(answers));`,
    });
    install(here);
    const entry = here.at('plan.js');
    await esbuild({
      entryPoints: [entry],
      bundle: true,
      minify: true,
      outfile: here.at('esbuild.js'),
      logLevel: 'error',
    });
    const output = { entryFileNames: 'vite.js', codeSplitting: false };
    await vite({
      root: here.cwd,
      logLevel: 'error',
      build: { outDir: 'out', rolldownOptions: { input: entry, output } },
    });
    const contents = `import { createGrid, createPlanner } from 'pathmill/core'; console.log(createGrid, createPlanner);`;
    const forGrids = await esbuild({
      stdin: { contents, resolveDir: here.cwd },
      bundle: true,
      minify: true,
      write: false,
    });
    expect(gzipSync(forGrids.outputFiles[0].contents).length).toBeLessThan(100_000);
    const page = await (await openBrowser()).newPage();
    const headers = { 'content-security-policy': "default-src 'self'" };
    await page.route('**/*', (route) => {
      const name = new URL(route.request().url()).pathname;
      return route.fulfill(
        name === '/' ? { headers, contentType: 'text/html', body: '<p>' } : { headers, path: here.at(`.${name}`) },
      );
    });
    await page.goto('http://localhost/');
    for (const bundle of ['esbuild.js', 'out/vite.js']) {
      const found = await page.evaluate(async (src) => {
        const from = (target) =>
          new Promise((resolve) => target.addEventListener('message', ({ data }) => resolve(data), { once: true }));
        document.body.append(Object.assign(document.createElement('script'), { src, type: 'module' }));
        return [await from(window), await from(new Worker(src, { type: 'module' }))];
      }, bundle);
      expect(found).toEqual(Array(2).fill([false, ...Array(4).fill([60, 60, 60]), '3.00', '2.41', ['é', 'b']]));
    }
  },
);

test('every Node that we admit is admitted by every dependency, and has zlib.crc32', () => {
  const read = (name) => JSON.parse(fs.readFileSync(path.join(root, name), 'utf8'));
  const needed = Object.values(read('package-lock.json').packages).flatMap(({ dev, engines }) =>
    dev ? [] : (engines?.node ?? []),
  );
  const ours = read('package.json').engines.node;
  expect([...needed, '^20.15.0 || >=22.2.0'].filter((range) => !semver.subset(ours, range))).toEqual([]);
});
