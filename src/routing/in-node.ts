import type { BucketScan, fillBuckets } from './many/buckets.js';
import type { earliestArrivals } from './many/timed-rows.js';
import type { TimedSearch } from './timed-search.js';

/** As `search/cch/in-node.ts`, for what needs `cch`, or speeds by the time of day, which come from a file. */
export const routingInNode = {} as {
  fillBuckets: typeof fillBuckets;
  BucketScan: typeof BucketScan;
  earliestArrivals: typeof earliestArrivals;
  TimedSearch: typeof TimedSearch;
};
