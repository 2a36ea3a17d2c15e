import type { dissect } from './dissect.js';
import type { customize } from './hierarchy.js';
import type { withIntervals } from './intervals.js';
import type { cchSearch } from './search.js';

/** These need WebAssembly, which only Node runs. `system/host.ts` fills them in, so a browser's bundle leaves their code out. */
export const inNode = {} as {
  dissect: typeof dissect;
  customize: typeof customize;
  withIntervals: typeof withIntervals;
  cchSearch: typeof cchSearch;
};
