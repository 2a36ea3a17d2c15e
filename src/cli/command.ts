import type { Argv, CommandModule } from 'yargs';
import { Parser } from 'yargs/helpers';
import { writeWhole } from '../formats/output.js';
import { onInterrupt } from '../interrupts.js';
import { GRAPH_SETTINGS, GRID_SETTINGS, INPUT_SETTINGS, parseSetting, type Settings } from '../jobs/settings.js';
import type { JobOptions } from '../jobs/workbench.js';
import { reserveStdout } from '../stdout.js';
import { ProgressDisplay } from './progress.js';

export const MAP_GROUPS = { Input: INPUT_SETTINGS, Grids: GRID_SETTINGS, Graphs: GRAPH_SETTINGS };

export const REPORT_SETTINGS = {
  output: ['path', 'Where the report goes (default: standard output). A name that ends in .gz is gzipped'],
} satisfies Settings;

export const RESUMABLE_SETTINGS = {
  ...REPORT_SETTINGS,
  resume: ['flag', 'Continue an unfinished run from its checkpoint. With none, just run'],
} satisfies Settings;

export const REDIS_SETTINGS = {
  redis: ['url', 'Search on the machines that run "pathmill worker" with this URL (without one: $PATHMILL_REDIS_URL)'],
} satisfies Settings;

const COMMON_SETTINGS = {
  workers: ['number', 'How many threads search (default: one a core)'],
  summary: ['path', 'Also write the summary to this file, as JSON'],
  quiet: ['flag', 'No progress, notes or summary'],
} satisfies Settings;

/** How a command ended. */
interface Ending {
  /** Goes to `--summary`. */
  summary: object;
  /** The same for people. */
  lines?: string[];
  /** The command's result, if that is a few lines of text. It goes to `-o` under `printsText`, else to standard output. */
  text?: string[];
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
  required?: string[];
  /** Set if it finishes its work when it is interrupted, and must be waited for. */
  endsItself?: boolean;
  /** Set if `-o` takes the `text` of its `Ending`. */
  printsText?: boolean;
  examples: [command: string, purpose: string][];
  perform(options: Options & JobOptions): Promise<Ending>;
}

/** Gives a command what all have: typed options, help, progress, notes, the summary and the exit code. */
export function toYargs<Options>(command: Command<Options>, showsHelp: boolean): CommandModule {
  const groups = Object.entries<Settings>({
    ...command.groups,
    General: { ...command.groups.General, ...COMMON_SETTINGS },
  });
  return {
    command: command.usage,
    describe: command.description,
    builder(yargs: Argv): Argv {
      // Without `nargs`, yargs drops a positional that is a lone dash.
      for (const [name, describe] of Object.entries(command.positionals))
        yargs.positional(name, { describe, type: 'string' }).nargs(name, 1);
      for (const [group, settings] of groups) {
        for (const [name, setting] of Object.entries(settings)) {
          const [type, describe] = setting;
          yargs.option(name, {
            describe,
            hidden: !showsHelp,
            demandOption: command.required?.includes(name),
            group: `${group}:`,
            alias: name === 'output' ? 'o' : undefined,
            ...(type === 'flag' ? { type: 'boolean' } : { requiresArg: type !== 'url' }),
            coerce: (value: unknown) => parseSetting(`--${name}`, setting, value),
          });
        }
      }
      // Scripts may pass this to any command. One that keeps no checkpoint has nothing to resume, and just runs.
      if (!groups.some(([, settings]) => 'resume' in settings))
        yargs.option('resume', { type: 'boolean', hidden: true });
      return yargs.example(showsHelp ? command.examples.map(([line, purpose]) => [`# ${purpose}\n$0 ${line}`]) : []);
    },
    async handler(argv): Promise<void> {
      const { signal, exitIfInterrupted } = onInterrupt(command.endsItself === true);
      const stdout = reserveStdout();
      const given = Object.entries(argv).flatMap(([name, value]) =>
        name === 'output' && value === '-' ? [] : [[Parser.camelCase(name), value]],
      );
      const {
        quiet,
        summary: summaryPath,
        ...options
      }: { quiet?: boolean; summary?: string; output?: string } = Object.fromEntries(given);
      const display = quiet
        ? undefined
        : await ProgressDisplay.on(process.stderr, 'output' in options || !process.stdout.isTTY);
      const output = options.output ?? stdout;
      const notes: string[] = [];
      const onNote = (note: string): void => {
        notes.push(note);
        display?.say(`note: ${note}`);
      };
      signal.addEventListener('abort', () => display?.stop());
      const ending = await command
        .perform({
          ...(options as Options),
          output,
          signal,
          onNote,
          onProgress: display?.show,
          otherOutputs: [
            summaryPath === '-' ? undefined : summaryPath,
            command.printsText ? options.output : undefined,
          ],
        })
        .finally(() => display?.stop());
      const { summary, lines = [], text, failures = [], exitCode = failures.length > 0 ? 1 : 0 } = ending;
      if (text) await writeWhole(command.printsText ? output : stdout, `${text.join('\n')}\n`);
      for (const line of [...(quiet ? [] : lines), ...failures]) process.stderr.write(`${line}\n`);
      if (summaryPath)
        await writeWhole(
          summaryPath === '-' ? stdout : summaryPath,
          `${JSON.stringify({ ...summary, notes }, null, 2)}\n`,
        );
      process.exitCode = exitCode;
      exitIfInterrupted();
    },
  };
}

/** yargs takes a flag with any value but `=true` to be off, so such a word becomes `--flag` or `--no-flag` first. */
export function withPlainFlags(words: string[], commands: Command<unknown>[]): string[] {
  const all: Settings = Object.assign({}, COMMON_SETTINGS, ...commands.flatMap(({ groups }) => Object.values(groups)));
  return words.map((word) => {
    const [, no = '', name = '', value] = /^--(no-)?([\w-]+)=(.*)$/s.exec(word) ?? [];
    if (all[name]?.[0] !== 'flag') return word;
    return parseSetting(`--${no}${name}`, all[name], value) === (no === '') ? `--${name}` : `--no-${name}`;
  });
}
