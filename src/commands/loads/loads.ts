import { FloatList } from '../../base/arrays.js';
import { geometryField } from '../../formats/reports/geometry-field.js';
import { openRoutes, PLACES_FILE, QUERY_FILE, type RunSummary } from '../../pipeline/by-trip/routes.js';
import type { Flows } from '../../pipeline/by-trip/sinks.js';
import type { Tally } from '../../pipeline/by-trip/tally.js';
import { JobContext } from '../../pipeline/context.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { asAggregate } from '../../pipeline/outputs.js';
import { type CommonOptions, type ReportJob, runPipeline } from '../../pipeline/pipeline.js';
import { finalLoads, slotCount } from '../../routing/flows.js';
import { LOADS_GROUPS } from './options.js';
import { loadFields, writeLoads } from './rows.js';

/** The arguments and options of `pathmill loads`, in camel case. Its `--help-all` explains each. */
export type LoadsOptions = OptionsOf<typeof LOADS_GROUPS> & CommonOptions;

interface Volume {
  total: number;
  /** The volume of the trips that have no route, and so load nothing. */
  unrouted: number;
}

/** The summary of a run, with the volume of all trips and the size of the report. */
export interface LoadsSummary extends RunSummary {
  volume: Volume;
  /** The rows of the report, and its greatest load. */
  loads: { rows: number; max: number };
}

/** Writes how many trips use each direction of each edge, if each takes its cheapest route. */
export async function loads(options: LoadsOptions): Promise<LoadsSummary> {
  return new JobContext(options).use((context) => loadsIn(context, options));
}

export function loadsIn(context: JobContext, options: LoadsOptions): Promise<LoadsSummary> {
  return runPipeline(context, options.tour === undefined ? LOADS : { ...LOADS, unit: ['tour', 'tours'] }, {
    ...options,
    algorithm: options.algorithm ?? 'auto',
  });
}

const LOADS: ReportJob<LoadsOptions, LoadsSummary, Tally & { volume: Volume }> = {
  command: 'loads',
  schema: merged(LOADS_GROUPS),
  unit: ['trip', 'trips'],
  spools: true,
  needs: { edges: true, takesDeparture: true },
  files: ({ places }, queries) => ({ [QUERY_FILE]: queries, [PLACES_FILE]: places }),
  async open(setting) {
    const question = await openRoutes({ ...setting, options: { ...setting.options, hasVolumes: true } }, () => ({
      output: { as: 'flows' },
      trace: 'packed',
    }));
    return {
      ...question,
      async prepare(index, options, skip, checkpoint) {
        const { plan, ...routes } = await question.prepare(index, options, skip, checkpoint);
        const { geometry, surface } = geometryField(plan.map, setting.format, true, routes.snapping, options);
        const totals = new Float64Array(slotCount(plan));
        let written = { rows: 0, max: 0 };
        return {
          ...routes,
          totals: { ...routes.totals, volume: { total: 0, unrouted: 0 } },
          // One thread adds every amount in the order of the trips, so no sum depends on how they were shared out.
          async *answer(tally) {
            for await (const reply of routes.answer(tally)) {
              addFlows(totals, tally.volume, reply.flows as Flows);
              yield reply;
            }
          },
          output: asAggregate([...loadFields(plan.map), ...geometry], {
            save: () => packNonZero(totals),
            restore: (saved) => unpackInto(totals, saved),
            async write(table) {
              written = await writeLoads(table, plan.map, finalLoads(plan, totals), surface);
            },
          }),
          summarise: (common, tally) => ({ ...routes.summarise(common, tally), volume: tally.volume, loads: written }),
        };
      },
    };
  },
};

function addFlows(totals: Float64Array, volume: Volume, { slots, amounts, volumes, unrouted }: Flows): void {
  for (let i = 0; i < slots.length; i++) totals[slots[i]] += amounts[i];
  for (let i = 0; i < volumes.length; i++) volume.total += volumes[i];
  for (let i = 0; i < unrouted.length; i++) volume.unrouted += unrouted[i];
}

/** The place and the value of each in turn, as doubles. */
function packNonZero(totals: Float64Array): Uint8Array {
  const pairs = new FloatList();
  for (let slot = 0; slot < totals.length; slot++) {
    if (totals[slot] === 0) continue;
    pairs.push(slot);
    pairs.push(totals[slot]);
  }
  return new Uint8Array(pairs.items.buffer, 0, 8 * pairs.length);
}

function unpackInto(totals: Float64Array, saved: Uint8Array): void {
  const pairs = new Float64Array(saved.buffer, saved.byteOffset, saved.length / 8);
  for (let at = 0; at < pairs.length; at += 2) totals[pairs[at]] = pairs[at + 1];
}
