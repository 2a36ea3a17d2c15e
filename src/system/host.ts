// What searches take from Node. Whatever runs them there imports this.

import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { parseNpy } from '../base/npy.js';
import { routingInNode } from '../routing/in-node.js';
import { BucketScan, fillBuckets } from '../routing/many/buckets.js';
import { earliestArrivals } from '../routing/many/timed-rows.js';
import { TimedSearch } from '../routing/timed-search.js';
import { dissect } from '../search/cch/dissect.js';
import { customize } from '../search/cch/hierarchy.js';
import { inNode } from '../search/cch/in-node.js';
import { withIntervals } from '../search/cch/intervals.js';
import { cchSearch } from '../search/cch/search.js';
import { host } from '../search/host.js';
import { blocking } from './interrupts.js';

/** Each copy of the code that searches gets its own copy of a user's module too. */
const COPY = new URL(import.meta.url).hash;

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)['"]/g;

function hashOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Adds the hash of each file that a module names by a relative path, at any depth. TypeScript writes `.js` or nothing for `.ts`. */
function addImports(module: string, hashes: Record<string, string>): void {
  for (const [, name] of readFileSync(module, 'utf8').matchAll(RELATIVE_IMPORT)) {
    const path = [name, name.replace(/js$/, 'ts'), `${name}.ts`, `${name}.js`]
      .map((own) => resolve(dirname(module), own))
      .find((own) => statSync(own, { throwIfNoEntry: false })?.isFile());
    if (!path || path in hashes) continue;
    hashes[path] = hashOf(readFileSync(path));
    if (/\.[cm]?[jt]s$/.test(path)) addImports(path, hashes);
  }
}

Object.assign(inNode, { dissect, customize, withIntervals, cchSearch } satisfies typeof inNode);
Object.assign(routingInNode, { fillBuckets, BucketScan, earliestArrivals, TimedSearch } satisfies typeof routingInNode);

Object.assign(host, {
  async identifyModule(path) {
    const [file, loaded] = [await realpath(path), {}];
    const hash = hashOf(await readFile(file));
    addImports(file, loaded);
    // Node keeps a module by its URL, so an edited file needs a new one.
    return { path, url: `${pathToFileURL(file)}?${hash}`, hash, loaded };
  },

  /** Node 20 cannot import TypeScript by itself. */
  async loadModule({ url }) {
    if (!/\.[cm]?ts$/.test(new URL(url).pathname)) return import(url + COPY);
    const { createJiti } = await import('jiti');
    return createJiti(url, { fsCache: false, moduleCache: false, interopDefault: false }).import(fileURLToPath(url));
  },

  /** `path` is relative to the module, or to the current folder. */
  async loadArray(path, { url }) {
    const places = [resolve(dirname(fileURLToPath(url)), path), resolve(path)].filter(existsSync);
    const [found, other] = new Set(places.map((place) => realpathSync(place)));
    if (!found) throw new Error(`${path} is neither beside the module nor in the current folder`);
    if (other) throw new Error(`${path} is both beside the module and in the current folder. Give its whole path`);
    const bytes = await readFile(found);
    return {
      path: found,
      hash: hashOf(bytes),
      ...parseNpy(/\.gz$/i.test(path) ? gunzipSync(bytes) : bytes, path),
    };
  },

  async runUserCode<T>(action: () => T | Promise<T>, holdsThread = false): Promise<T> {
    let giveUp = (): void => {};
    // With nothing else to wait for, Node would end without a word.
    return new Promise<T>((resolve, reject) => {
      giveUp = () => reject(new Error('it waits for something that never happens'));
      process.once('beforeExit', giveUp);
      Promise.resolve(holdsThread ? blocking(action) : action()).then(resolve, reject);
    }).finally(() => process.off('beforeExit', giveUp));
  },

  kernel: (name) => readFileSync(createRequire(import.meta.url).resolve(`#${name}`)),
} satisfies typeof host);
