import { InputError, quote } from '../../base/errors.js';
import { checkOptions, resolve } from '../../base/option.js';
import { seededRandom } from '../../base/random.js';
import type { Answered } from '../../batch/in-order.js';
import { batchOf, orderedMap } from '../../batch/ordered-map.js';
import { mapAhead } from '../../formats/map-ahead.js';
import { checkCanWrite, writeWhole } from '../../formats/output.js';
import type { OutputPath } from '../../formats/own-files.js';
import { named } from '../../formats/own-files.js';
import { stemOf } from '../../formats/queries/scenario-files.js';
import { Locator } from '../../map/locator.js';
import type { RouteMap } from '../../map/map.js';
import { PlaceList } from '../../map/places.js';
import { spaceOf } from '../../map/spaces.js';
import { Spot } from '../../map/spot.js';
import type { Member } from '../../pipeline/benchmark-set.js';
import { holdsScenarios, membersOf, readAllQueries, sampleOf, statedLengths } from '../../pipeline/benchmark-set.js';
import { JobContext } from '../../pipeline/context.js';
import { addGivenPlace, notOnMap } from '../../pipeline/given-place.js';
import type { Inputs } from '../../pipeline/inputs.js';
import { type InputOptions, loadInputs } from '../../pipeline/inputs.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { withIndex } from '../../pipeline/prepare.js';
import { prepareSnapping } from '../../pipeline/snapping.js';
import { checkCanDraw } from '../../report/picture/scene.js';
import { heuristicNamed } from '../../search/heuristics/heuristic.js';
import { AUDIT_GROUPS, isPictureName } from './options.js';
import type { AuditReply } from './worker.js';
import { type AuditWorkload, addAccuracy, emptyAudit, keepWorse, type Verdict } from './worker.js';

/** The arguments and options of `pathmill audit`, in camel case. Its `--help-all` explains each. */
export type AuditOptions = OptionsOf<typeof AUDIT_GROUPS> &
  Omit<InputOptions, 'map' | 'queries'> & {
    /** Also a folder of `.scen` files, or a list of paths. */
    map: InputOptions['map'] | string[];
  };

/** Whether a heuristic ever overestimates a cost, and whether it ever falls by more than a step costs. */
export interface AuditSummary extends Checked {
  heuristic: string;
  /** Set if there are several. */
  maps?: (Checked & { map: string })[];
  /** Set if `output` is a picture. */
  pictured?: { map?: string; goal: string };
}

interface Checked {
  /** How many goals were checked. */
  goals: number;
  /** If `goals` is less, a pass rests on a sample. */
  possibleGoals: number;
  admissibility: Verdict;
  consistency: Verdict;
  /** The mean of h over the true cost. */
  accuracy: number;
}

/** The default number of goals keeps the nodes visited to about this many. */
const EFFORT = 1.6e7;

interface Audited {
  name?: string;
  workload: AuditWorkload;
  total: AuditReply;
  checked: Checked;
}

/** Checks a heuristic against true distances. */
export async function audit(options: AuditOptions): Promise<AuditSummary> {
  checkOptions(merged(AUDIT_GROUPS), options);
  if ([options.goal, options.goals, options.sample].filter((given) => given !== undefined).length > 1)
    throw new InputError('give only one of --goal, --goals and --sample');
  const members = await mapsOf(options);
  const picture = isPictureName(options.output) ? named(options.output) : undefined;
  if (picture) await checkCanWrite(picture);

  return new JobContext(options).use(async (context) => {
    const [maps, sums] = [[] as NonNullable<AuditSummary['maps']>, emptyAudit()];
    let worst: Audited | undefined;
    // The next map is loaded while this one is checked.
    for await (const own of mapAhead(members, 2, (member) => auditMap(context, member, options, members.length))) {
      maps.push({ map: own.name ?? '', ...own.checked });
      addAccuracy(sums, own.total);
      if (!worst || faultOf(own.total) > faultOf(worst.total)) worst = own;
    }
    const [admissibility, consistency] = (['admissibility', 'consistency'] as const).map((test) =>
      maps.reduce((sum: Verdict, own) => addVerdict(sum, own[test]), { checked: 0, failed: 0 }),
    );
    return {
      heuristic: (worst as Audited).workload.heuristic.name,
      goals: maps.reduce((sum, { goals }) => sum + goals, 0),
      possibleGoals: maps.reduce((sum, { possibleGoals }) => sum + possibleGoals, 0),
      admissibility,
      consistency,
      accuracy: sums.accuracy.sum / sums.accuracy.count,
      maps: maps.length > 1 ? maps : undefined,
      pictured: picture && (await drawWorst(context, worst as Audited, picture)),
    };
  });
}

/** Several scenarios of one map count once, unless their own goals are checked. */
async function mapsOf(options: AuditOptions): Promise<Member[]> {
  const given = [options.map].flat();
  const holdsQueries = (own: unknown): boolean => typeof own === 'string' && holdsScenarios(own);
  const [scenarios, maps] = [given.filter(holdsQueries), given.filter((own) => !holdsQueries(own))];
  if (options.sample !== undefined && maps.length > 0)
    throw new InputError('--sample needs scenarios. For a map, give --goals');
  const members: Member[] = [
    ...maps.map((map) => ({ map })),
    ...(scenarios.length > 0 ? await membersOf(scenarios, options) : []),
  ];
  const distinct =
    options.sample === undefined ? [...new Map(members.map(({ map }) => [map, { map }])).values()] : members;
  return distinct.length > 1 ? distinct.map((own) => ({ name: stemOf(String(own.map)), ...own })) : distinct;
}

async function auditMap(
  context: JobContext,
  member: Member,
  options: AuditOptions,
  mapCount: number,
): Promise<Audited> {
  const { name, ...files } = member;
  const prepare = heuristicNamed(options.heuristic);
  const loaded = await loadInputs({ ...options, ...files }, [
    isPictureName(options.output) ? options.output : undefined,
  ]);
  const { map } = loaded;
  if (isPictureName(options.output)) checkCanDraw(map);
  // With turn rules, a route may end at any state of a node.
  const open = spaceOf(map).openNodes(true);
  const goals = await goalsOf(loaded, open, options, mapCount);
  const { heuristic } = await withIndex(context, map, { memory: options.memory }, async (index) => ({
    heuristic: await prepare(index),
  }));
  const workload: AuditWorkload = { kind: 'audit', map, heuristic };
  const total = emptyAudit();
  for await (const { from, reply } of check(context, workload, goals)) {
    for (const test of ['admissibility', 'consistency'] as const) addVerdict(total[test], reply[test]);
    addAccuracy(total, reply);
    options.onProgress?.({ unit: name ? `goals on ${name}` : 'goals', done: from + reply.done, total: goals.length });
  }
  const checked = {
    goals: goals.length,
    possibleGoals: open.length,
    admissibility: withNames(map, total.admissibility, name),
    consistency: withNames(map, total.consistency, name),
    accuracy: total.accuracy.sum / total.accuracy.count,
  };
  return { name, workload, total, checked };
}

function check(
  context: JobContext,
  workload: AuditWorkload,
  goals: Int32Array,
): AsyncGenerator<Answered<Int32Array, AuditReply>> {
  return orderedMap(context, {
    workload,
    batches: batchOf(goals),
    slice: (all, from, to) => all.slice(from, to),
    describe: (all, index) => `the goal ${spaceOf(workload.map).placeOf(all[index])}`,
  });
}

/** The goals to audit. `open` may be shuffled. */
async function goalsOf(loaded: Inputs, open: Int32Array, options: AuditOptions, mapCount: number): Promise<Int32Array> {
  const { goal, goals, sample, seed } = resolve(merged(AUDIT_GROUPS), options);
  const space = spaceOf(loaded.map);
  const isOpen = (node: number): boolean => node >= 0 && !space.isWall(node);
  if (goal !== undefined) {
    const [locator, list] = [new Locator(loaded.map), new PlaceList()];
    addGivenPlace(locator, list, goal, options);
    const { node } = space.placer(await prepareSnapping(locator, options)).place(list.take(), 0, new Spot());
    if (isOpen(node)) return Int32Array.of(node);
    throw node < 0
      ? notOnMap('--goal', goal, space)
      : new InputError(`--goal ${quote(goal)} is a wall in ${loaded.files[0]}`);
  }
  if (sample !== undefined) {
    const { queries, ownColumns } = await readAllQueries(loaded, options);
    const { nodes } = sampleOf(queries, statedLengths(queries, ownColumns) as Float64Array, sample, seed).goal;
    return Int32Array.from(new Set(nodes.filter(isOpen)));
  }
  const count = Math.min(open.length, goals ?? Math.max(16, Math.floor(EFFORT / mapCount / loaded.map.nodeCount)));
  const random = seededRandom(seed);
  for (let i = 0; i < count && count < open.length; i++) {
    const other = i + random(open.length - i);
    [open[i], open[other]] = [open[other], open[i]];
  }
  return open.subarray(0, count);
}

function addVerdict<Node>(sum: Verdict<Node>, { checked, failed, worst }: Verdict<Node>): Verdict<Node> {
  sum.checked += checked;
  sum.failed += failed;
  keepWorse(sum, worst);
  return sum;
}

/** Any overestimate is worse than any weakness. */
function faultOf({ admissibility: { worst }, weakest }: AuditReply): number {
  return worst ? worst.h - worst.bound : -(weakest?.accuracy ?? Infinity);
}

async function drawWorst(
  context: JobContext,
  { name, workload, total }: Audited,
  path: OutputPath,
): Promise<AuditSummary['pictured']> {
  const { map } = workload;
  const space = spaceOf(map);
  const goal = total.admissibility.worst?.goal ?? total.weakest?.goal;
  if (goal === undefined) throw new InputError('no route leads to any of these goals, so there is nothing to draw');
  const { drawPng, sideFor } = await import('../../report/picture/picture.js');
  for await (const { reply } of check(context, { ...workload, isDrawn: true }, Int32Array.of(goal))) {
    const overlay = { kind: 'accuracy', costs: reply.ratios as Float64Array } as const;
    const scene = { map, overlay, goal: space.pictureOf([goal]) };
    await writeWhole(path, [drawPng(scene, sideFor(map), true).png]);
  }
  return { map: name, goal: String(space.placeOf(goal)) };
}

function withNames(map: RouteMap, { worst, ...counts }: Verdict<number>, mapName?: string): Verdict {
  if (!worst) return counts;
  const name = (node: number): string => String(spaceOf(map).placeOf(node));
  const next = worst.next === undefined ? undefined : name(worst.next);
  return { ...counts, worst: { ...worst, map: mapName, goal: name(worst.goal), node: name(worst.node), next } };
}
