import { Writable } from 'node:stream';

/**
 * Sends whatever is printed on this thread to standard error, since a heuristic module's output must not end up in a
 * report. Returns the only stream that still leads to standard output.
 */
export function reserveStdout(): Writable {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  // The callback of `write` reports the error.
  stdout.on('error', () => {});
  stdout.write = stderr.write.bind(stderr);
  return Object.assign(new Writable({ write: (chunk: Uint8Array, _, done) => void write(chunk, done) }), {
    fd: stdout.fd,
  });
}
