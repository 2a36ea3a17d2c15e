import { gather, lastAtMost, sortByKey } from '../../base/arrays.js';
import { groupBy } from '../../map/network.js';
import { BOTH_UNLESS_LISTED, OPEN_BOTH, OPEN_FORWARD, UNSAID } from './direction.js';
import type { RecordList } from './records.js';

/**
 * Decides the directions of the records that are `UNSAID` or `BOTH_UNLESS_LISTED`. Returns true if all of those became
 * one-way, because the file `isSilent` on direction and lists some pair of nodes both ways.
 */
export function settleWays(
  records: RecordList,
  { endsAreNodes, isSilent = false }: { endsAreNodes: boolean; isSilent?: boolean },
): boolean {
  const ways = records.ways.view();
  const isOpen = (way: number): boolean => way === BOTH_UNLESS_LISTED || way === UNSAID;
  const listed = endsAreNodes ? listedBothWays(records, isOpen) : new Uint8Array(ways.length);
  const areOneWay = isSilent && listed.includes(1);
  for (let i = 0; i < ways.length; i++)
    if (isOpen(ways[i])) ways[i] = areOneWay || listed[i] ? OPEN_FORWARD : OPEN_BOTH;
  return areOneWay;
}

/** 1 for each record that `counts`, if another that does joins its nodes the other way. A one-way street is no way back. */
function listedBothWays(records: RecordList, counts: (ways: number) => boolean): Uint8Array {
  const [from, to, ways] = [records.from.view(), records.to.view(), records.ways.view()];
  const none = records.names.count;
  const starts = from.map((node, i) => (node >= 0 && to[i] >= 0 && node !== to[i] && counts(ways[i]) ? node : none));
  const { first, members } = groupBy(starts, none + 1);
  for (let node = 0; node < none; node++) sortByKey(members, first[node], first[node + 1], to);
  const heads = gather(to, members);
  return Uint8Array.from(starts, (node, i) => {
    if (node === none || first[to[i]] === first[to[i] + 1]) return 0;
    return Number(heads[lastAtMost(heads, node, first[to[i]], first[to[i] + 1])] === node);
  });
}
