import { open } from 'node:fs/promises';
import { InputError } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { mapAhead } from '../../formats/map-ahead.js';
import { makeFolder } from '../../formats/output.js';
import { TableOutput } from '../../formats/reports/table-output.js';
import { spaceOf } from '../../map/spaces.js';
import type { Member } from '../../pipeline/benchmark-set.js';
import { membersOf } from '../../pipeline/benchmark-set.js';
import { QUERY_FILE } from '../../pipeline/by-trip/routes.js';
import { JobContext } from '../../pipeline/context.js';
import type { InputOptions } from '../../pipeline/inputs.js';
import { loadInputs } from '../../pipeline/inputs.js';
import { merged } from '../../pipeline/options.js';
import { asFiles } from '../../pipeline/outputs.js';
import { type Chunk, type ReportJob, runPipeline } from '../../pipeline/pipeline.js';
import { emptyTotals, type Totals } from '../../pipeline/totals.js';
import { unusedOptions } from '../../routing/plan.js';
import { modulePathOf } from '../../search/heuristics/module.js';
import { configurationsOf, type Listed, listedConfigurations, readConfigurations } from './configurations.js';
import { type Findings, StudyFolder } from './folder.js';
import { STUDY_GROUPS, type StudyOptions } from './options.js';
import { Passes, type RunsChunk } from './passes.js';
import { gatherRuns, spooled } from './spool.js';

/** The statistics of each configuration, as in `summary.csv`. */
export interface StudySummary extends Findings {
  seconds: number;
}

/** Runs the same queries under several configurations, and compares them. */
export async function study(options: StudyOptions): Promise<StudySummary> {
  checkOptions(STUDY.schema, options);
  const { heuristics, weights, algorithms, configurations: file } = options;
  if (file !== undefined && (heuristics ?? weights ?? algorithms))
    throw new InputError('--configurations takes the place of --heuristics, --weights and --algorithms');
  const listed = file === undefined ? undefined : await readConfigurations(file, options.encoding);
  noteUnused(options, listed);
  const members = await membersOf([options.map, options.queries].flat(), options);

  return new JobContext(options).use(async (context) => {
    context.defer(await makeFolder(options.output));
    const folder = new StudyFolder(options);
    const [{ map, queries }] = members;
    return runPipeline(context, STUDY, {
      ...options,
      map,
      queries,
      output: folder.runs,
      otherOutputs: [...folder.others, ...(options.otherOutputs ?? [])],
      study: { folder, listed, members },
    });
  });
}

type Options = StudyOptions & InputOptions & { study: { folder: StudyFolder; listed?: Listed[]; members: Member[] } };

/** How far a study has come: the map in hand, and the runs that are done on it. */
interface Position {
  map: number;
  runs: number;
}

/** On a larger map, one configuration's tables are held at a time. */
const MOST_NODES_AHEAD = 2 ** 21;
const MOST_AHEAD = 8;

/** The pipeline loads the first map. Each of the others is loaded while the one before it is searched. */
const STUDY: ReportJob<Options, StudySummary, Totals & Position> = {
  command: 'study',
  schema: merged(STUDY_GROUPS),
  unit: ['run', 'runs'],
  spools: true,
  files({ configurations, heuristics = [], study: { listed, members } }, queries) {
    const names = listed?.flatMap(({ heuristic = [], priority }) => [...heuristic, priority]) ?? heuristics;
    return Object.fromEntries([
      [QUERY_FILE, queries],
      ['file of configurations', configurations],
      ...names.map((name) => [`module ${name}`, modulePathOf(name)]),
      ...members.slice(1).flatMap((member) => [
        [`map of ${member.name}`, typeof member.map === 'string' ? member.map : undefined],
        [`scenario ${member.name}`, member.queries],
      ]),
    ]);
  },

  async open({ context, loaded, options, inputs }) {
    const { folder, listed, members } = options.study;
    const configurations = listed ? listedConfigurations(listed, loaded.map) : configurationsOf(options, loaded.map);
    const first = await Passes.open(context, loaded, options, members[0].name);
    first.isPictured = spaceOf(loaded.map).hasCoordinates;
    const seen = { maps: 0, queries: 0 };
    let findings: Findings;
    let reached: Totals;

    async function openMember(number: number): Promise<Passes> {
      const { name, ...files } = members[number];
      const passes = await Passes.open(context, await loadInputs({ ...options, ...files }, []), options, name);
      if (
        String(passes.rows.fields.map((field) => field.name)) === String(first.rows.fields.map((field) => field.name))
      )
        return passes;
      throw InputError.of(
        String(files.queries),
        `its report would have other columns than that of ${members[0].queries}`,
      );
    }

    /** Each pass that is still to be done, with where it begins. */
    async function* passesFrom({
      map: firstMap,
      runs,
    }: Position): AsyncGenerator<[Position, AsyncGenerator<RunsChunk>]> {
      for (let map = firstMap; map < members.length; map++) {
        const passes = map === 0 ? first : await openMember(map);
        const [count, done] = [passes.queryCount, map === firstMap ? runs : 0];
        seen.maps++;
        seen.queries += count;
        for (let i = Math.floor(done / count); i < configurations.length; i++) {
          const skip = Math.max(0, done - i * count);
          yield [{ map, runs: i * count + skip }, passes.runs(configurations[i], i, skip)];
        }
      }
    }

    async function* answer(position: Totals & Position): AsyncGenerator<Chunk> {
      const ahead = loaded.map.nodeCount > MOST_NODES_AHEAD ? 1 : Math.min(MOST_AHEAD, 2 + 2 * context.threadCount);
      // A pass that has been asked for its first chunk goes on by itself for a while.
      const begun = mapAhead(passesFrom({ ...position }), ahead, async ([start, pass]) => ({
        start,
        pass,
        head: await pass.next(),
      }));
      for await (const { start, pass, head } of begun) {
        Object.assign(position, start);
        try {
          for (let next = head; !next.done; next = await pass.next()) {
            position.runs += next.value.done;
            yield { ...next.value, rows: spooled(next.value.runs) };
          }
        } finally {
          await pass.return(undefined);
        }
      }
    }

    return {
      prepare: async (index) => ({
        method: { algorithm: 'study', optimal: false },
        totals: { ...emptyTotals(), map: 0, runs: 0 },
        answer(position) {
          reached = position;
          return answer(position);
        },
        expected: () => Math.round((members.length * configurations.length * seen.queries) / seen.maps),
        output: asFiles(async (path) => {
          const table = await TableOutput.open(folder.runs, first.rows.format, first.rows.fields, index.context);
          context.defer(table.close);
          const spool = await open(path);
          try {
            const files = [...Object.values(inputs), ...Object.keys(reached.loaded ?? {})];
            findings = await folder.write(
              await gatherRuns(spool.fd, table),
              table,
              configurations,
              files,
              members[0].name !== undefined,
            );
          } finally {
            await spool.close();
          }
        }),
        summarise: ({ seconds }) => ({ ...findings, seconds: seconds.total }),
      }),
    };
  },
};

/** Says which options no search has a use for. */
function noteUnused(options: StudyOptions, listed?: Listed[]): void {
  for (const { name, algorithm = 'astar', ...own } of listed ?? [])
    for (const flag of unusedOptions(algorithm, own)) options.onNote?.(`${name}: ${algorithm} has no use for ${flag}`);
  const algorithms = listed?.map(({ algorithm = 'astar' }) => algorithm) ?? options.algorithms ?? ['astar'];
  const { priority, bpmx, weights } = options;
  const [first, ...rest] = algorithms.map((algorithm) =>
    unusedOptions(algorithm, { priority, bpmx, weight: weights?.[0] }),
  );
  for (const flag of first?.filter((own) => rest.every((flags) => flags.includes(own))) ?? [])
    options.onNote?.(`none of these algorithms has a use for ${flag}`);
}
