#!/usr/bin/env node
import { createRequire } from 'node:module';
import yargs from 'yargs';
import { codeOf, InputError, messageOf, RunError } from '../errors.js';
import { toYargs } from './command.js';
import { inspectCommand } from './inspect.js';
import { matrixCommand } from './matrix.js';
import { runCommand } from './run.js';

const interrupt = new AbortController();
for (const [signal, code] of [
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const) {
  process.on(signal, () => {
    // Whatever must be tidied or saved listens for the abort, and does so at once.
    interrupt.abort();
    process.exit(code);
  });
}
process.stderr.on('error', () => {});

try {
  await yargs(process.argv.slice(2))
    .scriptName('pathmill')
    .usage('Plans many routes on one map, on every core.\n\nUsage: $0 <command> [options]')
    .command([
      toYargs(runCommand, interrupt.signal),
      toYargs(matrixCommand, interrupt.signal),
      toYargs(inspectCommand, interrupt.signal),
    ])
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
    .version(createRequire(import.meta.url)('pathmill/package.json').version)
    .alias('h', 'help')
    .wrap(Math.min(120, process.stdout.columns || 100))
    .fail((message, error) => {
      throw message ? new InputError(`${message}\nSee pathmill --help`) : error;
    })
    .parseAsync();
} catch (error) {
  // A reader that has seen enough, such as `head`, is no fault.
  if (!(error instanceof RunError && codeOf(error.cause) === 'EPIPE')) {
    const expected = error instanceof InputError || error instanceof RunError || error instanceof RangeError;
    process.stderr.write(`pathmill: ${expected || !(error instanceof Error) ? messageOf(error) : error.stack}\n`);
    process.exitCode = error instanceof InputError ? 2 : 3;
  }
}
