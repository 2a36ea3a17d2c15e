// Whether the names at the ends of lines are nodes. Columns called `from` and `to` may also hold streets or towns.

import type { Position } from '../../map/lines.js';
import { Vertices } from '../../map/roads/vertices.js';
import { wrapDegrees } from '../../map/sphere.js';
import type { RecordList } from './records.js';

/** Lines are often drawn short of a junction, or beside it, by up to this share of their span. */
const NEAR = 0.25;
const LEAST_SHARE_NEAR = 0.8;

/**
 * `nodes` if every line names its ends, and those with a name in common nearly always end near each other. `untested` if
 * no name comes twice.
 */
export function judgeNames(records: RecordList, spherical: boolean): 'nodes' | 'untested' | 'other' {
  const firstWith = new Int32Array(records.names.count).fill(-1);
  const gap = ([x, y]: Position, [otherX, otherY]: Position): number =>
    Math.hypot(spherical ? wrapDegrees(x - otherX) : x - otherX, y - otherY);
  let [tested, near] = [0, 0];
  for (let i = 0; i < records.length; i++) {
    const own = records.endsOf(i);
    if (!own) continue;
    const names = [records.from.items[i], records.to.items[i]];
    if (names.includes(-1)) return 'other';
    const earlier = names.map((name) => (firstWith[name] < 0 ? undefined : records.endsOf(firstWith[name])));
    for (const name of names) if (firstWith[name] < 0) firstWith[name] = i;
    if (!earlier[0] && !earlier[1]) continue;
    const meets = (end: Position, other?: [Position, Position]): boolean =>
      !other || Math.min(gap(end, other[0]), gap(end, other[1])) <= NEAR * Math.max(gap(...own), gap(...other));
    tested++;
    // The line may be drawn either way.
    if ([0, 1].some((start) => meets(own[start], earlier[0]) && meets(own[1 - start], earlier[1]))) near++;
  }
  if (tested === 0) return records.names.count > 0 ? 'untested' : 'other';
  return near >= LEAST_SHARE_NEAR * tested ? 'nodes' : 'other';
}

/** Whether each name is at one place and each place has one name, with every line drawn from its start to its end. */
export function namesMatchPlaces(records: RecordList, spherical: boolean): boolean {
  const vertices = new Vertices(spherical);
  const placeOf = new Int32Array(records.names.count).fill(-1);
  for (let i = 0; i < records.length; i++) {
    for (const [side, end] of records.endsOf(i)?.entries() ?? []) {
      const name = (side === 0 ? records.from : records.to).items[i];
      const newPlace = vertices.count;
      const place = vertices.numberOf(end);
      if (place !== (placeOf[name] < 0 ? newPlace : placeOf[name])) return false;
      placeOf[name] = place;
    }
  }
  return true;
}
