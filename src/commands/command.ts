import type { Argv, CommandModule } from 'yargs';
import { flag, kebabCase, path, type Schema } from '../base/option.js';
import { parseOption } from '../formats/option-text.js';
import { writeWhole } from '../formats/output.js';
import { claim, named } from '../formats/own-files.js';
import type { JobOptions } from '../pipeline/context.js';
import { type Groups, merged, WORKER_OPTIONS } from '../pipeline/options.js';
import { onInterrupt } from '../system/interrupts.js';
import { reserveStdout } from '../system/stdout.js';
import { ProgressDisplay } from './progress.js';

const COMMON_OPTIONS = {
  ...WORKER_OPTIONS,
  summary: path('Also write the summary to this file, as JSON'),
  quiet: flag('No progress, notes or summary'),
};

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
  groups: Groups;
  /** The options that `--help` lists beside the general ones. The default is all, as `--help-all` lists. */
  common?: string[];
  required?: string[];
  /** Set if it finishes its work when it is interrupted, and must be waited for. */
  endsItself?: boolean;
  /** Whether an `-o` of this name takes the `text` of its `Ending`. The default is that none does. */
  printsText?(output: string, options: object): boolean;
  examples: [command: string, purpose: string][];
  perform(options: Options & JobOptions): Promise<Ending>;
}

function groupsOf({ groups }: Pick<Command<unknown>, 'groups'>): Groups {
  return { ...groups, General: { ...groups.General, ...COMMON_OPTIONS } };
}

/** Gives a command what all have: typed options, help, progress, notes, the summary and the exit code. */
export function toYargs<Options>(command: Command<Options>, help?: 'common' | 'all'): CommandModule {
  const groups = groupsOf(command);
  return {
    command: command.usage,
    describe: false,
    builder(yargs: Argv): Argv {
      const examples = help ? command.examples.map(([line, purpose]) => `# ${purpose}\n$0 ${line}`) : [];
      yargs.usage([`$0 ${command.usage}`, command.description, ...examples].join('\n\n'));
      const isShown = (name: string): boolean =>
        help === 'all' || (help === 'common' && (name in COMMON_OPTIONS || (command.common?.includes(name) ?? true)));
      if (help === 'common' && command.common)
        yargs.epilogue(`For every option: $0 ${command.usage.split(' ')[0]} --help-all`);
      // Without `nargs`, yargs drops a positional that is a lone dash.
      for (const [name, describe] of Object.entries(command.positionals))
        yargs.positional(name, { describe, type: 'string' }).nargs(name, 1);
      for (const [group, schema] of Object.entries(groups)) {
        for (const [name, option] of Object.entries(schema)) {
          yargs.option(kebabCase(name), {
            describe: option.default === undefined ? option.help : `${option.help} (default ${option.default})`,
            hidden: !isShown(name),
            demandOption: command.required?.includes(name),
            group: help === 'all' ? `${group}:` : undefined,
            alias: name === 'output' ? 'o' : undefined,
            ...(option.syntax === 'flag' ? { type: 'boolean' } : { requiresArg: !option.mayBeBare }),
            coerce: (value: unknown) => parseOption(`--${kebabCase(name)}`, option, value),
          });
        }
      }
      // Scripts may pass this to any command. One that keeps no checkpoint has nothing to resume, and just runs.
      if (!('resume' in merged(groups))) yargs.option('resume', { type: 'boolean', hidden: true });
      return yargs;
    },
    async handler(argv): Promise<void> {
      const { signal, exitIfInterrupted } = onInterrupt(command.endsItself === true);
      const stdout = reserveStdout();
      const given = Object.keys({ ...command.positionals, ...merged(groups) })
        .map((name) => [name, argv[kebabCase(name)]])
        .filter(([name, value]) => value !== undefined && !(name === 'output' && value === '-'));
      const {
        quiet,
        summary: summaryPath,
        ...options
      }: { quiet?: boolean; summary?: string; output?: string } = Object.fromEntries(given);
      const display = quiet
        ? undefined
        : await ProgressDisplay.on(process.stderr, 'output' in options || !process.stdout.isTTY);
      const output = options.output ?? stdout;
      const textPath =
        options.output !== undefined && command.printsText?.(options.output, options)
          ? named(options.output)
          : undefined;
      const summarySink = summaryPath === undefined || summaryPath === '-' ? undefined : claim(summaryPath);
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
          otherOutputs: [summarySink, textPath],
        })
        .finally(() => display?.stop());
      const { summary, lines = [], text, failures = [], exitCode = failures.length > 0 ? 1 : 0 } = ending;
      if (text) await writeWhole(textPath ?? stdout, `${text.join('\n')}\n`);
      for (const line of [...(quiet ? [] : lines), ...failures]) process.stderr.write(`${line}\n`);
      if (summaryPath) await writeWhole(summarySink ?? stdout, `${JSON.stringify({ ...summary, notes }, null, 2)}\n`);
      process.exitCode = exitCode;
      exitIfInterrupted();
    },
  };
}

/** yargs takes a flag with any value but `=true` to be off, so such a word becomes `--flag` or `--no-flag` first. */
export function withPlainFlags(words: string[], commands: Command<unknown>[]): string[] {
  const options = commands.flatMap((command) => Object.entries(merged(groupsOf(command))));
  const all: Schema = Object.fromEntries(options.map(([name, option]) => [kebabCase(name), option]));
  return words.map((word) => {
    const [, no = '', name = '', value] = /^--(no-)?([\w-]+)=(.*)$/s.exec(word) ?? [];
    if (all[name]?.syntax !== 'flag') return word;
    return parseOption(`--${no}${name}`, all[name], value) === (no === '') ? `--${name}` : `--no-${name}`;
  });
}
