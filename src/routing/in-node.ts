import type { BucketScan, fillBuckets } from './many/buckets.js';
import type { earliestArrivals } from './many/timed-rows.js';
import type { TimedSearch } from './timed-search.js';

/** Code that needs `cch` or speeds by the time of day. `system/host.ts` fills it in, so a browser's bundle leaves it out. */
export const routingInNode = {} as {
  fillBuckets: typeof fillBuckets;
  BucketScan: typeof BucketScan;
  earliestArrivals: typeof earliestArrivals;
  TimedSearch: typeof TimedSearch;
};
