// What searches take from Node. Whatever runs them there imports this.

import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseNpy } from '../base/npy.js';
import { host } from '../search/host.js';
import { blocking } from './interrupts.js';

/** Each copy of the code that searches gets its own copy of a user's module too. */
const COPY = new URL(import.meta.url).hash;

Object.assign(host, {
  async identifyModule(path) {
    const hash = createHash('sha256')
      .update(await readFile(path))
      .digest('hex');
    // Node keeps a module by its URL, so an edited file needs a new one.
    return { path, url: `${pathToFileURL(await realpath(path))}?${hash}`, hash };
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
    const hash = createHash('sha256').update(bytes).digest('hex');
    return { path: found, hash, values: parseNpy(bytes, path) };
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
