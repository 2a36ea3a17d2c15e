// The shared arrays that a build fills with labels, in the order of their nodes.
import { shared } from '../../map/arrays.js';
import { IndexTooLarge } from '../build-context.js';
import type { Labels } from './label-list.js';

/** Pages that are never written cost no memory, so `room` may be far more bytes than are needed, and they never have to grow. */
export function reserveLabels(count: number, entryBytes: number, room: number): Labels {
  const capacity = Math.max(
    0,
    Math.floor(Math.min((room - 4 * (count + 1)) / entryBytes, (count * (count + 1)) / 2, 2 ** 31 - 1)),
  );
  return {
    first: shared(Int32Array, count + 1),
    hub: shared(Int32Array, capacity),
    distance: entryBytes === 8 ? shared(Int32Array, capacity) : shared(Float64Array, capacity),
  };
}

/** `made` are the labels of the nodes from `from` on. `indexBytes` gives the size of the index if these take so many bytes. */
export function storeLabels(labels: Labels, from: number, made: Labels, indexBytes: (bytes: number) => number): void {
  const { first, hub, distance } = labels;
  const [base, count] = [first[from], made.first.length - 1];
  if (base + made.hub.length > hub.length) {
    // The nodes still to come are taken to have labels as long as these.
    const entries = base + (made.hub.length * (first.length - 1 - from)) / count;
    throw new IndexTooLarge(indexBytes(first.byteLength + (4 + distance.BYTES_PER_ELEMENT) * entries));
  }
  hub.set(made.hub, base);
  distance.set(made.distance, base);
  for (let i = 1; i <= count; i++) first[from + i] = base + made.first[i];
}

export function trimLabels(labels: Labels): void {
  const count = labels.first[labels.first.length - 1];
  labels.hub = labels.hub.subarray(0, count);
  labels.distance = labels.distance.subarray(0, count);
}
