import { InputError } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { crsOfPoints, transformInto } from '../../formats/crs/into-map.js';
import { type Target, writeWhole } from '../../formats/output.js';
import { named } from '../../formats/own-files.js';
import { QueryList } from '../../formats/queries/query-list.js';
import { extensionOf } from '../../formats/text-file.js';
import { boundsOf } from '../../map/lines.js';
import { Locator } from '../../map/locator.js';
import { OFF_MAP } from '../../map/places.js';
import { spaceOf } from '../../map/spaces.js';
import { Spot } from '../../map/spot.js';
import type { Status } from '../../map/status.js';
import { JobContext } from '../../pipeline/context.js';
import { addGivenPlace, notOnMap } from '../../pipeline/given-place.js';
import { type InputOptions, loadInputs } from '../../pipeline/inputs.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { withIndex } from '../../pipeline/prepare.js';
import { prepareSnapping } from '../../pipeline/snapping.js';
import { drawPng, sideFor } from '../../report/picture/picture.js';
import type { Scene } from '../../report/picture/scene.js';
import { squareAround } from '../../report/picture/scene.js';
import { drawText } from '../../report/picture/text.js';
import { traceSearch } from '../../report/picture/trace.js';
import { chooseMethod } from '../../routing/methods.js';
import { checkSearchOptions } from '../../routing/options.js';
import { DRAW_GROUPS, parseBox } from './options.js';
import { inPicture, readMarks, readOverlay } from './overlay.js';

/** The arguments and options of `pathmill draw`, in camel case. Its `--help-all` explains each. */
export type DrawOptions = OptionsOf<typeof DRAW_GROUPS> & Omit<InputOptions, 'queries'> & { output: Target };

/** What was drawn. */
export interface DrawSummary {
  /** Whether the picture is text, and not a PNG. */
  text: boolean;
  /** The search, if a start and a goal were given. */
  route?: { status: Status; cost?: number; expanded: number };
}

/** Draws a map, and a search on it. */
export async function draw(options: DrawOptions): Promise<DrawSummary> {
  checkOptions(merged(DRAW_GROUPS), options);
  checkSearchOptions(options);
  const { output } = options;
  if ((options.start === undefined) !== (options.goal === undefined))
    throw new InputError('give both --start and --goal, or neither');
  if (typeof output === 'string' && /^(?:jpe?g|svg|gif|pdf|bmp|webp)$/.test(extensionOf(output)))
    throw new InputError(`cannot write ${output}: a picture is a .png`);
  const text = typeof output !== 'string' || extensionOf(output) !== 'png';
  if (text && options.points !== undefined) throw new InputError('--points needs a picture. Give -o FILE.png');
  if (text && options.zoom !== undefined) throw new InputError('--zoom needs a picture. Give -o FILE.png');
  if (options.columns && options.points === undefined) throw new InputError('--columns applies only to --points');
  const { map, marks } = await loadInputs(
    { ...options, edges: options.report !== undefined, takesDeparture: true },
    [output],
    [options.report, options.points],
  );
  const overlay = options.report === undefined ? undefined : await readOverlay(options.report, map, options);
  const points = options.points === undefined ? undefined : await readMarks(options.points, map, options);
  const [locator, list] = [new Locator(map), new QueryList()];
  if (options.start !== undefined && options.goal !== undefined) {
    addGivenPlace(locator, list.start, options.start, options);
    addGivenPlace(locator, list.goal, options.goal, options);
  } else if (marks && marks.starts.length > 0 && marks.goals.length > 0) {
    locator.addCell(list.start, marks.starts[0]);
    locator.addCell(list.goal, marks.goals[0]);
  }
  const query = list.take();
  if (query.length > 0) locator.checkDepartures();
  const snapping = await prepareSnapping(locator, options);
  const { space } = locator;
  const placer = space.placer(snapping);
  for (const end of query.length > 0 ? (['start', 'goal'] as const) : []) {
    if (placer.place(query[end], 0, new Spot()).node !== OFF_MAP) continue;
    throw notOnMap(`--${end}`, options[end] ?? '', space);
  }

  const traced = await new JobContext(options).use(async (context) => {
    if (query.length === 0) return undefined;
    const { plan } = await withIndex(context, map, options, (index) => chooseMethod(index, options));
    return traceSearch(plan, snapping, query);
  });
  const shown = { map, ...traced?.scene, overlay, points };
  const scene = { ...shown, window: windowOf(shown, options) };
  await writeWhole(named(output), [text ? drawText(scene) : drawPng(scene, sideFor(map), true).png]);
  if (!traced) return { text };
  const { status, outcome } = traced;
  return { text, route: { status, cost: status === 'ok' ? outcome.cost : undefined, expanded: outcome.expanded } };
}

function windowOf({ map, overlay, route = [], start, goal }: Scene, options: DrawOptions): number[] | undefined {
  const { zoom } = options;
  const areas = overlay?.kind === 'areas' ? overlay.areas.flatMap(({ rings }) => rings) : [];
  if (zoom !== undefined && zoom !== 'route') {
    const [west, south, east, north] = parseBox(zoom);
    const corners = [
      [west, south],
      [east, south],
      [east, north],
      [west, north],
    ];
    return boundsOf([inPicture(map, corners, transformInto(map, crsOfPoints(undefined, map, options)))]);
  }
  // Areas often cover a small part of an extract.
  if (zoom === undefined && !(areas.length > 0 && spaceOf(map).hasIds && !start)) return undefined;
  const box = boundsOf([
    route,
    start ?? [],
    goal ?? [],
    ...areas,
    ...(overlay && 'lines' in overlay ? overlay.lines : []),
  ]);
  if (box) return squareAround(box, map);
  throw new InputError('--zoom route needs --start and --goal, or a --report that has routes');
}
