import { open } from 'node:fs/promises';
import { InputError } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { mapAhead } from '../../formats/map-ahead.js';
import { makeFolder } from '../../formats/output.js';
import { TableOutput } from '../../formats/reports/table-output.js';
import type { Member } from '../../pipeline/benchmark-set.js';
import { membersOf } from '../../pipeline/benchmark-set.js';
import { QUERY_FILE } from '../../pipeline/by-trip/routes.js';
import { JobContext } from '../../pipeline/context.js';
import type { InputOptions } from '../../pipeline/inputs.js';
import { merged } from '../../pipeline/options.js';
import { asFiles } from '../../pipeline/outputs.js';
import { type Chunk, type ReportJob, runPipeline } from '../../pipeline/pipeline.js';
import { emptyTotals, type Totals } from '../../pipeline/totals.js';
import { unusedOptions } from '../../routing/plan.js';
import { modulePathOf } from '../../search/heuristics/module.js';
import { configurationsOf, type Listed, listedConfigurations, readConfigurations } from './configurations.js';
import { type Findings, StudyFolder } from './folder.js';
import type { LoadedMember, MemberOptions } from './member.js';
import { readMember } from './member.js';
import { STUDY_GROUPS, type StudyOptions } from './options.js';
import { Passes, type RunsChunk } from './passes.js';
import { gatherRuns, spooled } from './spool.js';
import type { MemberWorkload } from './worker.js';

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
    const folder = await StudyFolder.claim(options);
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

/** The pipeline loads the first map. A worker loads each of the others while the one before it is searched. */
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
    const first = await readMember(loaded, options, members[0].name);
    const seen = { maps: 0, queries: 0 };
    let findings: Findings;
    let reached: Totals;

    async function load(number: number): Promise<LoadedMember> {
      if (number === 0) return first;
      const plain = Object.entries(options).filter(([name]) => name in STUDY.schema);
      const workload: MemberWorkload = { kind: 'member', options: Object.fromEntries(plain) as MemberOptions };
      const session = await context.threads().open(workload);
      const member = await session.run(members[number], options.signal).finally(session.close);
      for (const note of member.notes) options.onNote?.(note);
      const [own, wanted] = [member, first].map(({ rows }) => rows.fields.map(({ name }) => name).join());
      if (own === wanted) return member;
      throw new InputError(
        `the reports of ${members[0].queries} and ${members[number].queries} would have different columns`,
      );
    }

    /** Each pass that is still to be done on these maps, with where it begins. */
    async function* passesOn(
      maps: number[],
      from: Position,
      ahead: number,
    ): AsyncGenerator<[Position, AsyncGenerator<RunsChunk>]> {
      const open = async (map: number): Promise<[number, Passes]> => [
        map,
        await Passes.of(context, await load(map), options, map === 0),
      ];
      for await (const [map, passes] of mapAhead(maps, Math.min(2, ahead), open)) {
        const [count, done] = [passes.queryCount, map === from.map ? from.runs : 0];
        seen.maps++;
        seen.queries += count;
        for (let i = Math.floor(done / count); i < configurations.length; i++) {
          const skip = Math.max(0, done - i * count);
          yield [{ map, runs: i * count + skip }, passes.runs(configurations[i], i, skip)];
        }
      }
    }

    /** So many passes are under way at once. One that has been asked for its first chunk goes on by itself for a while. */
    async function* answer(position: Position, maps: number[], ahead: number): AsyncGenerator<Chunk> {
      const passes = passesOn(
        maps.filter((map) => map >= position.map),
        { ...position },
        ahead,
      );
      for await (const { start, pass, head } of mapAhead(passes, ahead, async ([start, pass]) => ({
        start,
        pass,
        head: await pass.next(),
      }))) {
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
        async *answer(position) {
          reached = position;
          // The code of each configuration is warmed up on the first map, while nothing else is being timed.
          yield* answer(position, [0], 1);
          const ahead = loaded.map.nodeCount > MOST_NODES_AHEAD ? 1 : Math.min(MOST_AHEAD, 2 + 2 * context.threadCount);
          yield* answer(position, [...members.keys()].slice(1), ahead);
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
  const { priority, bpmx, weights, heuristics } = options;
  const [first, ...rest] = algorithms.map((algorithm) =>
    unusedOptions(algorithm, { priority, bpmx, weight: weights?.[0], heuristic: heuristics?.[0] }),
  );
  for (const flag of first?.filter((own) => rest.every((flags) => flags.includes(own))) ?? [])
    options.onNote?.(`none of these algorithms has a use for ${flag.replace(/weight|heuristic/, '$&s')}`);
}
