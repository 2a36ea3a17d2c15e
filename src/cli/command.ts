import type { Argv, CommandModule } from 'yargs';
import { writeWhole } from '../formats/output.js';
import {
  camelCase,
  GRAPH_SETTINGS,
  GRID_SETTINGS,
  INPUT_SETTINGS,
  parseSetting,
  type Settings,
} from '../jobs/settings.js';
import type { JobOptions } from '../jobs/workbench.js';
import { ProgressDisplay } from './progress.js';

export const MAP_GROUPS = { Input: INPUT_SETTINGS, Grids: GRID_SETTINGS, Graphs: GRAPH_SETTINGS };

export const REPORT_SETTINGS = {
  output: ['path', 'Where the report goes (default: standard output). A name that ends in .gz is gzipped'],
} satisfies Settings;

export const RESUMABLE_SETTINGS = {
  ...REPORT_SETTINGS,
  resume: ['flag', 'Continue an unfinished run from its checkpoint. With none, just run'],
} satisfies Settings;

export const WORKER_SETTINGS = {
  workers: ['number', 'How many threads search (default: one a core)'],
} satisfies Settings;

const COMMON_SETTINGS = {
  summary: ['path', 'Also write the summary to this file, as JSON'],
  quiet: ['flag', 'No progress, notes or summary'],
} satisfies Settings;

/** How a command ended. */
export interface Ending {
  /** Goes to `--summary`. */
  summary: object;
  /** The same for people. */
  lines: string[];
  /** Checks that failed, which even `--quiet` shows. */
  failures?: string[];
  /** The default is 1 if there are failures, else 0. */
  exitCode?: number;
}

export interface Command<Options> {
  usage: string;
  description: string;
  positionals: Record<string, string>;
  /** The options, by the heading that they have in the help. */
  groups: Record<string, Settings>;
  examples: [command: string, purpose: string][];
  perform(options: Options & JobOptions): Promise<Ending>;
}

/** Gives a command what all have: typed options, help, progress, notes, the summary and the exit code. */
export function toYargs<Options>(command: Command<Options>, signal: AbortSignal): CommandModule {
  const groups = Object.entries({ ...command.groups, General: { ...command.groups.General, ...COMMON_SETTINGS } });
  return {
    command: command.usage,
    describe: command.description,
    builder(yargs: Argv): Argv {
      for (const [name, describe] of Object.entries(command.positionals))
        yargs.positional(name, { describe, type: 'string' });
      for (const [group, settings] of groups) {
        for (const [name, setting] of Object.entries(settings)) {
          const [type, describe] = setting;
          yargs.option(name, {
            describe,
            group: `${group}:`,
            alias: name === 'output' ? 'o' : undefined,
            ...(type === 'flag' ? { type: 'boolean' } : { requiresArg: true }),
            coerce: (value: unknown) => parseSetting(`--${name}`, setting, value),
          });
        }
      }
      return yargs.example(command.examples.map(([line, purpose]) => [`# ${purpose}\n$0 ${line}`]));
    },
    async handler(argv): Promise<void> {
      const given = Object.entries(argv).flatMap(([name, value]) =>
        name === 'output' && value === '-' ? [] : [[camelCase(name), value]],
      );
      const {
        quiet,
        summary: summaryPath,
        ...options
      }: { quiet?: boolean; summary?: string } = Object.fromEntries(given);
      const display = quiet
        ? undefined
        : await ProgressDisplay.on(process.stderr, 'output' in options || !process.stdout.isTTY);
      const notes: string[] = [];
      const onNote = (note: string): void => {
        notes.push(note);
        display?.say(`note: ${note}`);
      };
      signal.addEventListener('abort', () => display?.stop());
      const ending = await command
        .perform({ ...(options as Options), signal, onNote, onProgress: display?.show, otherOutputs: [summaryPath] })
        .finally(() => display?.stop());
      const { summary, lines, failures = [], exitCode = failures.length > 0 ? 1 : 0 } = ending;
      for (const line of [...(quiet ? [] : lines), ...failures]) process.stderr.write(`${line}\n`);
      if (summaryPath) await writeWhole(summaryPath, `${JSON.stringify({ ...summary, notes }, null, 2)}\n`);
      process.exitCode = exitCode;
    },
  };
}
