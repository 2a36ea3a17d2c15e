import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { Parser } from 'yargs/helpers';
import { InputError, located, quote, within } from '../../errors.js';
import { isRecord } from '../../formats/json.js';
import { checkMapOptions } from '../../formats/maps/read-map.js';
import { inFolder, realPath } from '../../formats/paths.js';
import { scenariosIn, stemOf } from '../../formats/queries/scenario-files.js';
import { TextFile } from '../../formats/text-file.js';
import { readYaml } from '../../formats/yaml.js';
import { isModulePath } from '../../search/heuristics/module.js';
import { checkLimits, type Limits } from '../diff/change-tally.js';
import { checkMethodOptions } from '../prepare.js';
import type { RunOptions } from '../run/run.js';
import { JOB_SETTINGS, parseSetting, type Settings } from '../settings.js';
import type { JobOptions } from '../workbench.js';

/** What a job may set. */
export type JobSettings = Omit<
  RunOptions,
  'map' | 'queries' | 'output' | 'resume' | 'afreshIfChanged' | keyof JobOptions
> &
  Limits;

export interface SuiteJob {
  name: string;
  options: JobSettings & Pick<RunOptions, 'map' | 'queries'>;
}

const KEYS: Settings = { name: ['text', ''], map: ['path', ''], queries: ['path', ''], ...JOB_SETTINGS };
/** Options of `run` that the suite has one of, for all its jobs. A job's own is checked and passed over. */
const SHARED: Settings = { workers: ['number', ''], quiet: ['flag', ''], resume: ['flag', ''] };

/** The jobs of a folder of scenarios or of a suite file, checked as far as they can be without reading any map. */
export async function readSuite(path: string, defaults: JobSettings): Promise<SuiteJob[]> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    return named(
      scenariosIn(path).map(({ name, path: map }) => ({ name, given: false, options: checked({ ...defaults, map }) })),
    );
  }
  const file = await TextFile.open(path);
  try {
    const root = await readYaml(file, 16);
    if (!isRecord(root) || !Array.isArray(root.jobs) || root.jobs.length === 0)
      throw new InputError('expected "jobs", a list of at least one job');
    const stray = Object.keys(root).find((key) => key !== 'jobs' && key !== 'defaults');
    if (stray) throw new InputError(`${quote(stray)} is unknown. Options for all jobs go under "defaults"`);
    const shared = { ...defaults, ...within('defaults', () => settingsOf(root.defaults ?? {}, dirname(path))) };
    return named(
      root.jobs.flatMap((job, i) =>
        within(`job ${i + 1}`, () => expand(shared, settingsOf(job, dirname(path)), dirname(path))),
      ),
    );
  } catch (error) {
    throw located(error, path);
  } finally {
    file.close();
  }
}

type Entry = JobSettings & { name?: string; map?: string; queries?: string };

/** Keys may be written as flags, in snake case or in camel case. `map` and `queries` stay as given, for their globs. */
function settingsOf(entry: unknown, folder: string): Entry {
  if (!isRecord(entry)) throw new InputError('expected keys such as name, map and queries');
  const settings = Object.entries(entry).flatMap(([key, given]) => {
    const name = Parser.decamelize(Parser.camelCase(key)).toLowerCase();
    if (given === null) return [];
    if (Object.hasOwn(SHARED, name)) {
      parseSetting(key, SHARED[name], given);
      return [];
    }
    if (name === 'no-reopen') return [['reopen', !parseSetting(key, KEYS.reopen, given)]];
    if (!Object.hasOwn(KEYS, name)) throw new InputError(`${quote(key)} is not an option of a job`);
    if (Array.isArray(given) && KEYS[name][0] !== 'list') throw new InputError(`${key} takes one value, not a list`);
    const terrain =
      name === 'terrain' && isRecord(given)
        ? Object.entries(given)
            .map((pair) => pair.join('='))
            .join()
        : undefined;
    const value = parseSetting(key, KEYS[name], terrain ?? given);
    if (name === 'heuristic' && isModulePath(String(value)))
      return [[name, inFolder(folder, String(value)).replace(/^[^/\\]*$/, './$&')]];
    return [[Parser.camelCase(name), name === 'nodes' || name === 'index' ? inFolder(folder, String(value)) : value]];
  });
  return Object.fromEntries(settings);
}

type Unnamed = SuiteJob & { given: boolean };

/** One job for each file that a glob matches. A glob that matches none stays a path, and that job fails. */
function expand(defaults: Entry, own: Entry, folder: string): Unnamed[] {
  const { name, map, queries, ...settings } = { ...defaults, ...own };
  if (map === undefined) throw new InputError('it has no map');
  const isGlob = (pattern?: string): boolean =>
    pattern !== undefined && isDynamicPattern(pattern) && !existsSync(inFolder(folder, pattern));
  const matches = (pattern: string): string[] => {
    const found = isGlob(pattern) ? glob(folder, pattern) : [];
    return (found.length > 0 ? found : [pattern]).map((path) => inFolder(folder, path));
  };
  // A default such as `moves` is for the jobs that it fits.
  const lenient = Object.keys(defaults).filter((key) => !(key in own));
  return matches(map).flatMap((mapPath) =>
    (queries === undefined ? [undefined] : matches(queries)).map((queriesPath) => {
      const stems = [
        ...(isGlob(map) ? [stemOf(mapPath)] : []),
        ...(isGlob(queries) ? [stemOf(queriesPath as string)] : []),
      ];
      const parts = name === undefined && stems.length === 0 ? [stemOf(queriesPath ?? mapPath)] : stems;
      const options = checked({ ...settings, lenient, map: mapPath, queries: queriesPath });
      return {
        name: [...(name === undefined ? [] : [checkName(name)]), ...parts].join('-'),
        given: parts.length === 0,
        options,
      };
    }),
  );
}

/** The glob library resolves `..` as text, so it starts from the real folder that the pattern's plain part names. */
function glob(folder: string, pattern: string): string[] {
  const parts = pattern.split('/');
  const plain = parts
    .splice(
      0,
      Math.max(
        0,
        parts.findIndex((part) => isDynamicPattern(part)),
      ),
    )
    .map((part) => `${part}/`)
    .join('');
  const root = inFolder(folder, plain || '.');
  if (!existsSync(root)) return [];
  return globSync(parts.join('/'), { cwd: realPath(root), expandDirectories: false })
    .sort()
    .map((path) => plain + path);
}

function checked(options: SuiteJob['options']): SuiteJob['options'] {
  checkMapOptions(options);
  checkMethodOptions(options);
  checkLimits(options);
  return options;
}

const UNSAFE = /[/\\:*?"<>|\p{Cc}]|^[. ]/gu;

function checkName(name: string): string {
  if (name.search(UNSAFE) < 0 && Buffer.byteLength(name) <= 200) return name;
  throw new InputError(
    `the name ${quote(name)} must be a plain file name: no path, none of : * ? " < > |, no dot first, at most 200 bytes`,
  );
}

/** Names must differ even where files ignore case. One that the user gave is refused, and a derived one numbered. */
function named(jobs: Unnamed[]): SuiteJob[] {
  const taken = new Set(['summary']);
  const isNew = (name: string): boolean => taken.size < taken.add(name.normalize().toLowerCase()).size;
  const clash = jobs.find(({ name, given }) => given && !isNew(name));
  if (clash) throw new InputError(`the name ${quote(clash.name)} is taken, by another job or by summary.csv`);
  return jobs.map(({ name: wanted, given, options }) => {
    const stem = wanted.replace(UNSAFE, '_');
    let name = stem;
    for (let copy = 2; !given && !isNew(name); copy++) name = `${stem}-${copy}`;
    return { name, options };
  });
}
