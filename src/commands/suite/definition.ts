import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { InputError, quote, within } from '../../base/errors.js';
import { checkOptions, choice, flag, type Schema, text } from '../../base/option.js';
import { isRecord } from '../../formats/json.js';
import { checkMapOptions } from '../../formats/maps/read-map.js';
import { inFolder, realPath } from '../../formats/paths.js';
import { scenariosIn, stemOf } from '../../formats/queries/scenario-files.js';
import { readSettings } from '../../formats/yaml.js';
import type { InputOptions } from '../../pipeline/inputs.js';
import { type SuiteJobOptions, WORKER_OPTIONS } from '../../pipeline/options.js';
import { settingsOf } from '../../pipeline/settings.js';
import { checkSearchOptions } from '../../routing/options.js';
import { type CommandName, SUITE_COMMANDS } from '../in-suite.js';

export interface SuiteJob {
  name: string;
  /** The options that every job has, and those of this job's command. */
  options: SuiteJobOptions &
    Pick<InputOptions, 'queries' | 'lenient'> & { map: string } & {
      command?: CommandName;
      sources?: string;
      targets?: string;
    };
}

const COMMAND_NAMES = Object.keys(SUITE_COMMANDS) as CommandName[];
const COMMAND = choice(COMMAND_NAMES, '');

function keysOf(command: CommandName): Schema {
  const { schema, hasQueries } = SUITE_COMMANDS[command];
  return { name: text(''), command: COMMAND, map: text(''), ...(hasQueries && { queries: text('') }), ...schema };
}

/** Options of `run` that the suite has one of, for all its jobs. If a job gives one, it is checked and then ignored. */
const SHARED: Schema = { ...WORKER_OPTIONS, quiet: flag(''), resume: flag('') };

/** The jobs of a folder of scenarios or of a suite file, checked as far as they can be without reading any map. */
export async function readSuite(path: string, defaults: SuiteJobOptions): Promise<SuiteJob[]> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    return named(
      scenariosIn(path).map(({ name, path: map }) => ({ name, given: false, options: checked({ ...defaults, map }) })),
    );
  }
  return readSettings(path, 16, (root) => {
    if (!isRecord(root) || !Array.isArray(root.jobs) || root.jobs.length === 0)
      throw new InputError('expected "jobs", a list of at least one job');
    const stray = Object.keys(root).find((key) => key !== 'jobs' && key !== 'defaults');
    if (stray) throw new InputError(`${quote(stray)} is unknown. Options for all jobs go under "defaults"`);
    const folder = dirname(path);
    const shared = within('defaults', () => defaultsByCommand(root.defaults ?? {}, defaults, folder));
    const usual = within('defaults', () => commandOf(root.defaults, 'run'));
    return named(
      root.jobs.flatMap((job, i) =>
        within(`job ${i + 1}`, () => {
          const command = commandOf(job, usual);
          return expand(shared[command], entryOf(job, folder, command), folder);
        }),
      ),
    );
  });
}

type Entry = Partial<SuiteJob['options']> & { name?: string };

function commandOf(entry: unknown, usual: CommandName): CommandName {
  const [, given] = Object.entries(isRecord(entry) ? entry : {}).find(([key]) => key.toLowerCase() === 'command') ?? [];
  return given === undefined || given === null ? usual : COMMAND.check('command', String(given).toLowerCase());
}

/** Each command takes the defaults that fit it. A default that fits no command is an error. */
function defaultsByCommand(entry: unknown, given: SuiteJobOptions, folder: string): Record<CommandName, Entry> {
  if (!isRecord(entry)) throw new InputError('expected keys such as name, map and queries');
  const all = Object.fromEntries(COMMAND_NAMES.map((command) => [command, {}])) as Record<CommandName, Entry>;
  const offer = (read: (command: CommandName) => Entry): void => {
    const faults = COMMAND_NAMES.flatMap((command) => {
      try {
        const own = read(command);
        checkOptions(keysOf(command), own);
        Object.assign(all[command], Object.fromEntries(Object.entries(own).filter(([key]) => key in keysOf(command))));
        return [];
      } catch (error) {
        return [error];
      }
    });
    if (faults.length === COMMAND_NAMES.length) throw faults[0];
  };
  for (const [key, value] of Object.entries(given)) offer(() => ({ [key]: value }));
  for (const [key, value] of Object.entries(entry)) offer((command) => entryOf({ [key]: value }, folder, command));
  return all;
}

/** `map` and `queries` stay as given, for their globs. */
function entryOf(entry: unknown, folder: string, command: CommandName): Entry {
  if (!isRecord(entry)) throw new InputError('expected keys such as name, map and queries');
  const settings = settingsOf(entry, { ...keysOf(command), ...SHARED }, folder, command === 'run' ? 'a job' : command);
  const own = Object.entries(settings).filter(([key]) => !(key in SHARED));
  return { ...Object.fromEntries(own), ...('command' in settings && { command: commandOf(entry, command) }) };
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
      const { command = 'run' } = settings;
      const plain = [stemOf(queriesPath ?? settings.sources ?? mapPath), ...(command === 'run' ? [] : [command])];
      const parts = name === undefined && stems.length === 0 ? plain : stems;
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
  const firstGlob = parts.findIndex((part) => isDynamicPattern(part));
  const plain = firstGlob > 0 ? `${parts.splice(0, firstGlob).join('/')}/` : '';
  const root = inFolder(folder, plain || '.');
  if (!existsSync(root)) return [];
  return globSync(parts.join('/'), { cwd: realPath(root), expandDirectories: false })
    .sort()
    .map((path) => plain + path);
}

function checked(options: SuiteJob['options']): SuiteJob['options'] {
  checkMapOptions(options);
  const { schema, check } = SUITE_COMMANDS[options.command ?? 'run'];
  checkOptions(schema, options);
  checkSearchOptions(options);
  check?.(options);
  return options;
}

const UNSAFE = /[/\\:*?"<>|\p{Cc}]|^[. ]/gu;

function checkName(name: string): string {
  if (name.search(UNSAFE) < 0 && Buffer.byteLength(name) <= 200) return name;
  throw new InputError(
    `the name ${quote(name)} must be a plain file name: no path, none of : * ? " < > |, no dot first, at most 200 bytes`,
  );
}

/** Names must differ even where files ignore case. A given name that clashes is refused, and a derived one numbered. */
function named(jobs: Unnamed[]): SuiteJob[] {
  const taken = new Set(['summary']);
  if (jobs.some(({ options }) => options.outputFormat === 'json')) taken.add('manifest');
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
