// What makes a finished job fail: its own checks, too few routes, or changes from the baseline.

import { rm } from 'node:fs/promises';
import { messageOf } from '../../base/errors.js';
import { figure } from '../../base/wording.js';
import { diff } from '../../pipeline/compare/diff.js';
import type { JobContext, JobOptions } from '../../pipeline/context.js';
import { loadInputs } from '../../pipeline/inputs.js';
import { type Comparison, describeComparison, passes } from '../../report/changes.js';
import type { Markup } from '../../report/markup.js';
import type { JobSummary } from '../in-suite.js';
import type { SuiteJob } from './definition.js';
import { causesOf, countsAlike, type RecordedJob } from './manifest.js';

/** Pictures are limited, since each loads its map again. */
const MOST_PICTURES = 12;

export function ownProblems(
  { references, verified, statuses, cost }: JobSummary,
  options: SuiteJob['options'],
): string[] {
  const { minOk, command, targets } = options;
  const problems = Object.entries({ 'their reference': references, "Dijkstra's": verified }).flatMap(
    ([against, check]) =>
      check?.wrong ? `${check.wrong} of ${check.checked} costs differ from ${against}: ${check.examples[0]}` : [],
  );
  const counts = Object.entries(statuses).filter(([, count]) => count > 0);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  // A matrix's pairs of a point with itself do not count as routes.
  const isDiagonal = command === 'matrix' && !targets && cost?.max === 0 && cost.min === 0 && statuses.ok < total;
  if (minOk === undefined ? (statuses.ok > 0 && !isDiagonal) || total === 0 : 100 * statuses.ok >= minOk * total)
    return problems;
  const shortfall = minOk === undefined ? 'No query has a route' : `Fewer than ${minOk}% of the queries have a route`;
  return [...problems, `${shortfall}: ${counts.map(([status, count]) => `${figure(count)} ${status}`).join(', ')}`];
}

interface Baseline {
  /** The paths of the accepted report, of tonight's, and of the file for their differences. */
  old: string;
  report: string;
  changes: string;
  recorded?: RecordedJob;
  /** The pictures so far, by the name of their job. */
  pictures: Map<string, Markup>;
}

export async function againstBaseline(
  context: JobContext,
  job: SuiteJob,
  run: JobSummary,
  { old, report, changes, recorded, pictures }: Baseline,
  common: JobOptions,
): Promise<{ comparison: Comparison; problems: string[] }> {
  const { tolerance, slack, maxChanged, sameRoutes, maxExpansionGrowth, command = 'run' } = job.options;
  const ignoresExpansions = !countsAlike(recorded, run);
  const comparison = await diff({
    ...{ ...common, old, new: report, output: changes, tolerance, slack, maxChanged, sameRoutes, ignoresExpansions },
    maxExpansionGrowth: command === 'run' ? maxExpansionGrowth : undefined,
  });
  const { worst } = comparison;
  if (worst.length === 0) await rm(changes);
  if (ignoresExpansions && maxExpansionGrowth !== undefined)
    common.onNote?.(
      `expansions are not compared, as ${recorded?.run?.algorithm} and ${run.algorithm} count different things`,
    );
  if (passes(comparison)) return { comparison, problems: [] };

  const problems = [`Against the baseline: ${describeComparison(comparison)}`, ...causesOf(recorded, run)];
  if (worst.length === 0 || pictures.size >= MOST_PICTURES) return { comparison, problems };
  try {
    const [{ pictureChanges }, { lostStreets }] = await Promise.all([
      import('./picture.js'),
      import('./lost-streets.js'),
    ]);
    const { map } = await loadInputs({ ...job.options, edges: true, takesDeparture: true, signal: common.signal }, []);
    problems.push(...(await lostStreets(map, old)));
    const picture = await pictureChanges(context, job, map, worst, old);
    if (picture) pictures.set(job.name, picture);
  } catch (error) {
    // The verdict stands without its picture.
    common.onNote?.(`its changes cannot be pictured: ${messageOf(error)}`);
  }
  return { comparison, problems };
}
