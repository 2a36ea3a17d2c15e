// All that is needed to run a study again.

import { relative } from 'node:path';
import { kebabCase, resolve } from '../../base/option.js';
import { hashFile } from '../../formats/hashes.js';
import { merged } from '../../pipeline/options.js';
import { ALGORITHMS } from '../../search/algorithms.js';
import { modulePathOf } from '../../search/heuristics/module.js';
import { VERSIONS } from '../../system/version.js';
import type { Named } from './configurations.js';
import { STUDY_GROUPS, STUDY_TIE_BREAK, type StudyOptions } from './options.js';

/** The manifest's `configurations` are complete, and `--configurations` reads them from it. `files` are all that the study read. */
export async function studyManifest(
  options: StudyOptions,
  configurations: Named[],
  files: Iterable<string>,
): Promise<object> {
  const schema = merged(STUDY_GROUPS);
  const { redis: _, ...all } = resolve(schema, options);
  const fromFolder = (name?: string): string | undefined => {
    const path = modulePathOf(name);
    return path ? `./${relative(options.output, path)}${name?.slice(path.length)}` : name;
  };
  const { tieBreak = STUDY_TIE_BREAK, reopen, priority, bpmx, maxExpansions, queries } = options;
  return {
    versions: VERSIONS,
    finished: new Date(),
    map: typeof options.map === 'string' || Array.isArray(options.map) ? options.map : undefined,
    queries: Array.isArray(queries) && queries.length <= 1 ? queries[0] : queries,
    inputs: Object.fromEntries(await Promise.all([...files].map(async (path) => [path, await hashFile(path)]))),
    options: Object.fromEntries(
      Object.entries(all).flatMap(([name, value]) => (name in schema ? [[kebabCase(name), value]] : [])),
    ),
    configurations: configurations.map(({ label, algorithm, heuristic, largestOf, weight, rules }) => {
      const { maxExpansions: limit, ...own } = { tieBreak, reopen, priority, bpmx, maxExpansions, ...rules };
      const settings = {
        ...own,
        heuristic: largestOf?.map(fromFolder) ?? fromFolder(heuristic),
        weight,
        priority: fromFolder(own.priority),
      };
      const takes: readonly string[] = ALGORITHMS[algorithm].takes;
      const used = Object.entries(settings).filter(([name]) => takes.includes(name));
      return { name: label, algorithm, ...Object.fromEntries(used), maxExpansions: limit };
    }),
  };
}
