import { setImmediate } from 'node:timers/promises';

const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };

/** The command's handlers. A program that uses the library has none here, and keeps its own. */
const handlers = new Map<string, () => void>();
let blockingSteps = 0;

/**
 * A signal that SIGINT and SIGTERM abort. Its listeners must clean up synchronously, since the process exits next.
 * With `wait`, the process exits only at a second signal, or when `exitIfInterrupted` is called.
 */
export function onInterrupt(wait: boolean): { signal: AbortSignal; exitIfInterrupted(): void } {
  const controller = new AbortController();
  let exitCode: number | undefined;
  for (const [name, code] of Object.entries(EXIT_CODES)) {
    const handler = (): void => {
      const again = controller.signal.aborted;
      exitCode = code;
      controller.abort();
      if (again || !wait) process.exit(code);
    };
    handlers.set(name, handler);
    process.on(name, handler);
  }
  return { signal: controller.signal, exitIfInterrupted: () => exitCode && process.exit(exitCode) };
}

/**
 * Runs a step that may hold this thread for long. A handler could not run until it ended, so the handlers are removed
 * meanwhile and the system ends the process. As after SIGKILL, the next run clears up.
 */
export async function blocking<T>(step: () => T | Promise<T>): Promise<T> {
  // Two turns of the event loop deliver any signal that has already come.
  for (let turn = 0; turn < 2 && handlers.size > 0; turn++) await setImmediate();
  if (blockingSteps++ === 0) for (const [name, handler] of handlers) process.off(name, handler);
  try {
    return await step();
  } finally {
    if (--blockingSteps === 0) for (const [name, handler] of handlers) process.on(name, handler);
  }
}

/** As `blocking`, but only if the step has so many cells, arcs or bytes to get through that it takes a second or more. */
export async function blockingIfLarge<T>(size: number, step: () => T): Promise<T> {
  return size > 2 ** 23 ? blocking(step) : step();
}
