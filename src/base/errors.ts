/** Bad usage or bad input: something that the user can fix. The command exits 2. */
export class InputError extends Error {
  override name = 'InputError';

  /** Set once the message names the file at fault. */
  file?: string;
  line?: number;

  static at(file: string, line: number | undefined, cause: string): InputError {
    const place = line === undefined ? file : `${file}, line ${line}`;
    return Object.assign(new InputError(`${place}: ${cause}`), { file, line });
  }

  /** For a fault of a whole file. */
  static of(file: string, cause: string): InputError {
    return InputError.at(file, undefined, cause);
  }
}

/** Puts a file and line on an `InputError` from code that knew neither. Any other error passes through. */
export function located(error: unknown, file: string, line?: number): unknown {
  return error instanceof InputError && !error.file
    ? Object.assign(InputError.at(file, line, error.message), { cause: error })
    : error;
}

/** Runs `action`, and names `part` of a file in its complaints. */
export function within<T>(part: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${part}: ${error.message}`) : error;
  }
}

/** The run broke although its input was good: a full disk, or workers that keep dying. The command exits 3. */
export class RunError extends Error {
  override name = 'RunError';
}

/** The user's text, cut short and with control characters escaped, for use inside a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}...` : text);
}

/** An error in words. Of a system error, such as "ENOENT: no such file or directory, open 'x'", only the middle. */
export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+),/.exec(message)?.[1] ?? message;
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** A value for a message. Text that could pass for a number is called text. */
export function described(value: unknown): string {
  if (typeof value !== 'string') return String(value);
  return Number.isNaN(Number.parseFloat(value)) ? quote(value) : `the text ${quote(value)}`;
}

export function oneOf<T extends string | number>(option: string, value: unknown, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === value);
  if (choice !== undefined) return choice;
  throw new InputError(
    `${option} must be one of ${choices.join(', ')}, not ${choices.some((own) => String(own) === value) ? described(value) : quote(String(value))}`,
  );
}

export function inRange(option: string, value: number, least: number, most = Number.MAX_VALUE): number {
  if (typeof value === 'number' && value >= least && value <= most) return value;
  const range = most >= Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new InputError(`${option} must be a number ${range}, not ${described(value)}`);
}

export function wholeInRange(option: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(inRange(option, value, least, most))) return value;
  throw new InputError(`${option} must be a whole number, not ${value}`);
}

/** Whatever a format's library throws is about the file, in words that mean nothing to its owner. */
export function damaged(error: unknown, format: string): unknown {
  if (error instanceof InputError || error instanceof RunError) return error;
  const isOfSystem = /^E[A-Z]+$/.test(codeOf(error) ?? '');
  return new InputError(isOfSystem ? messageOf(error) : `this ${format} is damaged or cut short`, { cause: error });
}
