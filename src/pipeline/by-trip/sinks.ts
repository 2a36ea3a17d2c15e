// Where a worker puts each route: into the rows of a report, into lists for the library, or into flows for loads.

import { FloatList, IntList } from '../../base/arrays.js';
import { SparseValues } from '../../base/sparse-values.js';
import type { Queries } from '../../formats/queries/query-list.js';
import { listFlows, slotCount } from '../../routing/flows.js';
import type { PlaceRouter } from '../../routing/place-router.js';
import { type ListDetails, ListSink, type RouteLists } from '../../routing/route-lists.js';
import type { RouteSink } from '../../routing/solver.js';
import { type RowOutput, RowSink } from './rows.js';

export type RouteOutput = RowOutput | ({ as: 'lists' } & ListDetails) | { as: 'flows' };

/** What some routes add to which slots: see `routing/flows.ts`. */
export interface Flows {
  slots: Int32Array;
  amounts: Float64Array;
  /** The volume of each trip, and of each trip that has no route. */
  volumes: Float64Array;
  unrouted: Float64Array;
}

export interface Written {
  rows: Uint8Array;
  lists?: RouteLists;
  flows?: Flows;
}

interface Sink extends RouteSink<Queries> {
  /** All that was added since the last call. */
  take(): Partial<Written>;
}

export const NO_ROWS = new Uint8Array(0);

export function sinkFor(output: RouteOutput | undefined, places: PlaceRouter): Sink {
  if (!output) return { bytes: 0, add() {}, take: () => ({}) };
  if (output.as === 'flows') return flowSink(places);
  return output.as === 'rows' ? new RowSink(output, places) : new ListSink(output, places);
}

function flowSink({ router }: PlaceRouter): Sink {
  const [slots, amounts] = [new IntList(), new FloatList()];
  const [volumes, unrouted] = [new FloatList(), new FloatList()];
  // A route on a grid has hundreds of steps. Trips without volumes are counted here, since counts add up alike in any order.
  let counts: SparseValues | undefined;
  const count = (): void => {
    counts ??= new SparseValues(slotCount(router.plan), 0);
    for (let i = 0; i < slots.length; i++) counts.set(slots.items[i], counts.values[slots.items[i]] + 1);
    slots.length = amounts.length = 0;
  };

  return {
    get bytes() {
      return 12 * slots.length + 8 * volumes.length;
    },
    add(queries, index, _answers, found) {
      const volume = queries.volumes ? queries.volumes[index] : 1;
      volumes.push(volume);
      if (found) listFlows(router, volume, slots, amounts);
      else unrouted.push(volume);
      if (router.space.cells && !queries.volumes) count();
    },
    take() {
      for (const slot of counts?.nodes.view() ?? []) {
        slots.push(slot);
        amounts.push(counts?.values[slot] ?? 0);
      }
      counts?.clear();
      const flows = {
        slots: slots.view().slice(),
        amounts: amounts.view().slice(),
        volumes: volumes.view().slice(),
        unrouted: unrouted.view().slice(),
      };
      slots.length = amounts.length = volumes.length = unrouted.length = 0;
      return { flows };
    },
  };
}
