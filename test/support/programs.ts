import { spawnSync } from 'node:child_process';

/** Whether the tests that need `program` must be skipped. They then say so. In CI none may be. */
export function lacks(program, what, args = ['--version']) {
  const isMissing = spawnSync(program, args).status !== 0 && !process.env.PATHMILL_ALL_TESTS;
  if (isMissing) console.warn(`${what} are skipped: "${program} ${args.join(' ')}" fails.`);
  return isMissing;
}
