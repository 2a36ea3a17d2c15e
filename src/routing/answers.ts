/** Where each number of an answer lies among its `STRIDE`. The last two are set only in a study. */
export const ANSWER = {
  status: 0,
  cost: 1,
  expanded: 2,
  generated: 3,
  reopened: 4,
  micros: 5,
  /** The snap distances, NaN for an end that is no snapped point. */
  startSnap: 6,
  goalSnap: 7,
  /** What became of the start, times 8, plus what became of the goal: see `PlaceRouter`. */
  snapResults: 8,
  hStart: 9,
  necessary: 10,
};

export const STRIDE = 11;
