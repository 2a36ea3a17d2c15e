/** A search that is this many times slower than usual, for its work, was probably held up. */
const SLOW = 1.2;
const [AGREE, FAR] = [1.1, 1.6];
const MOST_RETRIES = 3;
/** In a longer search, a hold-up hardly shows. */
const LONGEST_MS = 50;
/** What a query costs beside its expansions, counted in expansions. */
const OVERHEAD = 30;

/** Leaves out of a search's time what is not its own: a collection, a recompilation, or another thread's turn. */
export class SteadyTimes {
  /** Follows the median of the milliseconds for one expansion. */
  private usual = NaN;

  /** `again` repeats the search, which took `ms`. Returns its best time. */
  of(ms: number, expanded: number, again: () => void): number {
    const work = expanded + OVERHEAD;
    let best = ms;
    for (let tries = 0; tries < MOST_RETRIES && best > SLOW * this.usual * work && best < LONGEST_MS; tries++) {
      const began = performance.now();
      again();
      const own = performance.now() - began;
      // Two times that agree are the search's own, unless they are far from the usual.
      const agrees = own < AGREE * best && best < AGREE * own;
      best = Math.min(best, own);
      if (agrees && best < FAR * this.usual * work) break;
    }
    this.usual = this.usual > 0 ? this.usual * (best > this.usual * work ? 1.05 : 1 / 1.05) : best / work;
    return best;
  }
}
