#!/usr/bin/env node
import yargs from 'yargs';
import { codeOf, InputError, messageOf, RunError } from '../base/errors.js';
import { VERSION } from '../system/version.js';
import { auditCommand } from './audit/command.js';
import { type Command, toYargs, withPlainFlags } from './command.js';
import { diffCommand } from './diff/command.js';
import { drawCommand } from './draw/command.js';
import { explainCommand } from './explain/command.js';
import { fieldCommand } from './field/command.js';
import { generateCommand } from './generate/command.js';
import { inspectCommand } from './inspect/command.js';
import { loadsCommand } from './loads/command.js';
import { matrixCommand } from './matrix/command.js';
import { profileCommand } from './profile/command.js';
import { reachCommand } from './reach/command.js';
import { runCommand } from './run/command.js';
import { studyCommand } from './study/command.js';
import { suiteCommand } from './suite/command.js';
import { whatifCommand } from './whatif/command.js';
import { workerCommand } from './worker/command.js';

const JOBS: Record<string, Command<unknown>[]> = {
  'Plan routes': [runCommand, matrixCommand, explainCommand],
  'Ask about a network': [reachCommand, fieldCommand, loadsCommand, whatifCommand],
  'Check how a map is read': [inspectCommand, drawCommand, profileCommand],
  'Compare heuristics': [studyCommand, auditCommand, generateCommand],
  'Run every night, or on many machines': [suiteCommand, diffCommand, workerCommand],
};
const COMMANDS = Object.values(JOBS).flat();

/** yargs can only list commands as one group. */
const OVERVIEW = Object.entries(JOBS).map(([job, commands]) =>
  [`${job}:`, ...commands.map(({ usage, description }) => `$0 ${usage.split(' ')[0].padEnd(10)}${description}`)].join(
    '\n',
  ),
);

// yargs lays out the help on every run, which would take as long as a small job unless there is none.
const words = process.argv.slice(2).map((word) => (word === '--help-all' ? '--help' : word));
const showsHelp = words.some((word) => /^(?:-h|(?:--)?help)$/.test(word));
const help = process.argv.includes('--help-all') ? 'all' : showsHelp ? 'common' : undefined;

process.stderr.on('error', () => {});

try {
  await yargs(withPlainFlags(words, COMMANDS))
    .scriptName('pathmill')
    .usage(['Plans many routes on one map, on every core.', 'Usage: $0 <command> [options]', ...OVERVIEW].join('\n\n'))
    .command(COMMANDS.map((command) => toYargs(command, help)))
    .epilogue('Each command has its own help, with examples: pathmill run --help')
    .parserConfiguration({
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'dot-notation': false,
      'camel-case-expansion': false,
    })
    .demandCommand(1, 'give a command, such as: pathmill run MAP QUERIES')
    .strict()
    .recommendCommands()
    .detectLocale(false)
    .version(VERSION)
    .alias('h', 'help')
    .wrap(showsHelp ? Math.min(120, process.stdout.columns || 100) : null)
    .fail((message, error) => {
      throw message ? new InputError(`${message}\nSee pathmill --help`) : error;
    })
    .parseAsync();
} catch (error) {
  // A reader that has seen enough, such as `head`, is no fault.
  if (!(error instanceof RunError && codeOf(error.cause) === 'EPIPE')) {
    const expected = error instanceof InputError || error instanceof RunError || error instanceof RangeError;
    const message = expected || !(error instanceof Error) ? messageOf(error) : String(error.stack);
    // A URL that is typed in the wrong place comes back in the complaint.
    process.stderr.write(`pathmill: ${message.replace(/(rediss?:\/+)\S*@/gi, '$1***@')}\n`);
    process.exitCode = error instanceof InputError ? 2 : 3;
  }
}
