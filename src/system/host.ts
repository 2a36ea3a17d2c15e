// What searches take from Node. Whatever runs them there imports this.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { host } from '../search/host.js';
import { blocking } from './interrupts.js';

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
    if (!/\.[cm]?ts$/.test(new URL(url).pathname)) return import(url);
    const { createJiti } = await import('jiti');
    return createJiti(url, { fsCache: false, moduleCache: false, interopDefault: false }).import(fileURLToPath(url));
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
