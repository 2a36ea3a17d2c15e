const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };

/**
 * A signal that SIGINT and SIGTERM abort. Whatever must be tidied listens for that and does so at once, since the
 * process ends next. With `wait` it ends only at a second signal, or at the returned `exitIfInterrupted`.
 */
export function onInterrupt(wait: boolean): { signal: AbortSignal; exitIfInterrupted(): void } {
  const controller = new AbortController();
  let exitCode: number | undefined;
  for (const [name, code] of Object.entries(EXIT_CODES)) {
    process.on(name, () => {
      const again = controller.signal.aborted;
      exitCode = code;
      controller.abort();
      if (again || !wait) process.exit(code);
    });
  }
  return { signal: controller.signal, exitIfInterrupted: () => exitCode && process.exit(exitCode) };
}
