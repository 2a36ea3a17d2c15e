import { InputError, quote } from '../errors.js';
import { type Target, writeWhole } from '../formats/output.js';
import { plainNumber } from '../formats/table/numbers.js';
import { extensionOf } from '../formats/text-file.js';
import { blocking } from '../interrupts.js';
import { IntList } from '../map/arrays.js';
import { nodeNamed } from '../map/graph.js';
import { Locator } from '../map/locator.js';
import { OFF_MAP } from '../map/map.js';
import { Spot } from '../map/spot.js';
import { resolve } from '../option.js';
import { drawPng, drawText, type Scene } from '../report/picture.js';
import type { Plan } from '../search/algorithms.js';
import { checkSearchOptions } from '../search/options.js';
import { Router } from '../search/router.js';
import type { Outcome } from '../search/search.js';
import { STATUSES, type Status } from '../search/status.js';
import { JobContext, type JobOptions } from './context.js';
import { type InputOptions, loadInputs } from './inputs.js';
import { DRAW_GROUPS, merged, type OptionsOf } from './options.js';
import { chooseMethod, withIndex } from './prepare.js';

export type DrawOptions = OptionsOf<typeof DRAW_GROUPS> &
  Omit<InputOptions, 'queries'> &
  JobOptions & { output: Target };

export interface DrawSummary {
  text: boolean;
  route?: { status: Status; cost?: number; expanded: number };
}

const SIDE = { least: 1200, most: 4096 };

/** Draws a map, and a search on it. */
export async function draw(options: DrawOptions): Promise<DrawSummary> {
  resolve(merged(DRAW_GROUPS), options);
  checkSearchOptions(options);
  const { output } = options;
  if ((options.start === undefined) !== (options.goal === undefined))
    throw new InputError('give both --start and --goal, or neither');
  if (typeof output === 'string' && /^(?:jpe?g|svg|gif|pdf|bmp|webp)$/.test(extensionOf(output)))
    throw new InputError(`cannot write ${output}: a picture is a .png`);
  const { map, marks } = await loadInputs(options, [output], [options.heuristic]);
  const locator = new Locator(map, options.snapLimit);
  const start = options.start === undefined ? marks?.starts[0] : nodeAt(locator, '--start', options.start);
  const goal = options.goal === undefined ? marks?.goals[0] : nodeAt(locator, '--goal', options.goal);

  const traced = await new JobContext(options).use(async (context) => {
    if (start === undefined || goal === undefined) return undefined;
    const { plan } = await withIndex(context, map, options, (index) => chooseMethod(context, index, options));
    return traceSearch(plan, start, goal);
  });
  const scene = traced?.scene ?? { map };
  const text = typeof output !== 'string' || extensionOf(output) !== 'png';
  const side = Math.min(
    SIDE.most,
    Math.max(
      SIDE.least,
      map.kind === 'grid' ? Math.max(map.width, map.height) : 4 * Math.ceil(Math.sqrt(map.nodeCount)),
    ),
  );
  await writeWhole(output, [text ? drawText(scene) : drawPng(scene, side).png]);
  if (!traced) return { text };
  const { status, outcome } = traced;
  return { text, route: { status, cost: status === 'ok' ? outcome.cost : undefined, expanded: outcome.expanded } };
}

/** Runs one search on this thread, and keeps what it expanded. */
export async function traceSearch(
  plan: Plan,
  start: number,
  goal: number,
): Promise<{ scene: Scene; status: Status; outcome: Outcome }> {
  // The searches that keep no expandedNodes give way to the one that does.
  const algorithm = plan.algorithm === 'tree' ? 'dijkstra' : plan.algorithm;
  const router = await blocking(() =>
    Router.create({ ...plan, algorithm, tieBreak: plan.tieBreak ?? 'goal', needsPath: true }),
  );
  const { outcome } = router;
  outcome.expandedNodes = new IntList();
  const status = STATUSES[await blocking(() => router.route(new Spot().atNode(start), new Spot().atNode(goal)))];
  return {
    scene: {
      map: plan.map,
      start,
      goal,
      route: status === 'ok' ? outcome.path.view() : undefined,
      expanded: outcome.expandedNodes.view(),
    },
    status,
    outcome,
  };
}

function nodeAt(locator: Locator, option: string, place: string): number {
  const { map } = locator;
  const named = map.kind === 'graph' ? nodeNamed(map, place) : OFF_MAP;
  const point = place.split(',').map((part) => plainNumber(part.trim()));
  const node =
    named === OFF_MAP && point.length === 2 && point.every(Number.isFinite)
      ? locator.byPoint(point[0], point[1])
      : named;
  if (node !== OFF_MAP) return node;
  throw new InputError(
    `${option} ${quote(place)} is not on the map. Give ${map.kind === 'graph' ? "a node's id, or an x,y near one" : `an x,y within its ${map.width} x ${map.height} cells`}`,
  );
}
