// Runs the command again and again on one thread, whose modules stay loaded and compiled. See `warmFolder`.
import { workerData } from 'node:worker_threads';

const { port, done } = workerData;
let count = 0;

port.on('message', async (words) => {
  const printed = { stdout: [], stderr: [] };
  for (const [name, pieces] of Object.entries(printed))
    process[name].write = (piece, callback) => {
      pieces.push(Buffer.from(piece));
      if (typeof callback === 'function') callback();
      return true;
    };
  process.argv = ['node', 'pathmill', ...words];
  process.exitCode = 0;
  try {
    // A new URL runs this one module again.
    await import(`../../dist/src/commands/main.js?${count++}`);
  } finally {
    for (const signal of ['SIGINT', 'SIGTERM']) process.removeAllListeners(signal);
    for (const name of Object.keys(printed)) process[name].removeAllListeners('error');
    const [stdout, stderr] = Object.values(printed).map((pieces) => Buffer.concat(pieces).toString());
    port.postMessage({ status: process.exitCode, stdout, stderr });
    Atomics.store(done, 0, 1);
    Atomics.notify(done, 0);
  }
});
