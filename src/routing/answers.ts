/** An answer is `STRIDE` numbers, at these offsets. Only a study sets `hStart` and `necessary`. */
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
  /** What became of the via times 64, plus of the start times 8, plus of the goal: see `Ends`. */
  snapResults: 8,
  /** For a leg, what its tour has cost by the end of it. */
  total: 9,
  hStart: 10,
  necessary: 11,
};

export const STRIDE = 12;
