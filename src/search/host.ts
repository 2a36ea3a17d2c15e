import { InputError } from '../base/errors.js';
import type { NpyArray } from '../base/npy.js';

export interface ModuleFile {
  /** As the user gave it, for messages. */
  path: string;
  url: string;
  /** The SHA-256 of the file. */
  hash: string;
  /** The same of each file that it imports by a relative path, or has loaded so far. */
  loaded: Record<string, string>;
}

/** What a search needs from outside the language. These defaults are a browser's, and `system/host.ts` puts Node's in their place. */
export const host: {
  identifyModule(path: string): Promise<ModuleFile>;
  loadModule(file: ModuleFile): Promise<unknown>;
  /** Reads a `.npy` file for a module, and says where it was and what its SHA-256 is. */
  loadArray(
    path: string,
    module: ModuleFile,
  ): Promise<{ path: string; hash: string; values: NpyArray; shape: number[] }>;
  /** Runs a user's code, which may hold the thread for long or never end. */
  runUserCode<T>(action: () => T | Promise<T>, holdsThread?: boolean): Promise<T>;
  /** The WebAssembly of a SIMD kernel. A content security policy may forbid that, so a browser goes without. */
  kernel?(name: 'rphast' | 'min-plus'): BufferSource;
} = {
  identifyModule: noModules,
  loadModule: noModules,
  loadArray: noModules,
  runUserCode: async (action) => action(),
};

function noModules(): never {
  throw new InputError('only Node can load a module. Give the heuristic as a function');
}
