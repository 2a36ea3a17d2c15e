// An option is declared once, as an `Option`. Its type, its check, its default, its help and its part in a checkpoint's
// identity all come from that declaration, for the command line, suite files and the library alike.
import { InputError, inRange, oneOf, quote, wholeInRange } from './errors.js';

export interface Option<Value = unknown> {
  syntax: 'flag' | 'number' | 'text' | 'path';
  /** Set if it may be given without a value, which is then true. */
  mayBeBare?: boolean;
  /** Set for a number that may be a word too. */
  mayBeWord?: boolean;
  /** Set for a list. The option may then be repeated, or its items written with `separator` between them. */
  item?: Option;
  separator?: string;
  /** Set for a text of entries with commas between them. If the option is repeated, all its entries count. */
  hasEntries?: boolean;
  /** Set if a second value is refused. Otherwise the last counts. */
  isSingle?: boolean;
  help: string;
  default?: Value;
  /** Throws unless `value` is valid. `flag` names the option in the message. */
  check(flag: string, value: unknown): Value;
  /**
   * What a checkpoint records of a value that is not the default, where undefined is nothing. Without this it records
   * the value, so a new option is compared on `--resume` unless it says otherwise.
   */
  identity?(value: Value, options: Record<string, unknown>): unknown;
}

/** Options by their names in camel case. */
export type Schema = Record<string, Option>;

/** The values that a schema's options may be given. */
export type Given<S> = {
  [Name in keyof S]?: S[Name] extends { check(flag: string, value: unknown): infer Value } ? Value : never;
};

/** The same, with every default filled in. */
export type Resolved<S> = Given<S> & {
  [Name in keyof S as S[Name] extends { default: unknown } ? Name : never]-?: NonNullable<Given<S>[Name]>;
};

export function flag(help: string): Option<boolean> {
  return { syntax: 'flag', help, check: ofType('boolean', 'true or false'), identity: (on) => on || undefined };
}

/** `validate` throws if the text has no meaning. */
export function text(help: string, validate?: (text: string) => unknown): Option<string> {
  const check = (name: string, value: unknown): string => {
    const given = ofType<string>('string', 'text')(name, value);
    validate?.(given);
    return given;
  };
  return { syntax: 'text', help, check };
}

/** A text such as `a=1,b=2`. */
export function entries(help: string, validate: (text: string) => unknown): Option<string> {
  return { ...text(help, validate), hasEntries: true };
}

/** A checkpoint knows an input by its content, and not by its path. */
export function path(help: string): Option<string> {
  return incidental({ ...text(help), syntax: 'path' });
}

/** A file whose rows would be lost if a second took its place. */
export function table(help: string): Option<string> {
  return { ...path(help), isSingle: true };
}

export function number(help: string, least: number, most?: number): Option<number> {
  return { syntax: 'number', help, check: (name, value) => inRange(name, value as number, least, most) };
}

export function integer(help: string, least: number, most?: number): Option<number> {
  return { syntax: 'number', help, check: (name, value) => wholeInRange(name, value as number, least, most) };
}

export function choice<const Value extends string | number>(choices: readonly Value[], help: string): Option<Value> {
  return {
    syntax: typeof choices[0] === 'number' ? 'number' : 'text',
    mayBeWord: choices.some((value) => typeof value === 'string'),
    help,
    check: (name, value) => oneOf(name, value, choices),
  };
}

/** Several values of `item`, whose help it takes. */
export function list<Value>(item: Option<Value>, separator?: string): Option<Value[]> {
  return {
    syntax: item.syntax,
    separator,
    help: item.help,
    item,
    check(name, values) {
      if (!Array.isArray(values)) throw new InputError(`${name} must be a list`);
      return values.map((value) => item.check(name, value));
    },
    identity: (values) => (values.length > 0 ? values : undefined),
  };
}

export function withDefault<Value>(value: NoInfer<Value>, option: Option<Value>): Option<Value> & { default: Value } {
  return { ...option, default: value };
}

/** For an option that cannot change a report's bytes. */
export function incidental<O extends Option>(option: O): O {
  return { ...option, identity: () => undefined };
}

/** `maxExpansions` is `max-expansions` on the command line. */
export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** Throws unless every option of `schema` that was given is valid. */
export function checkOptions(schema: Schema, given: object): void {
  const values: Record<string, unknown> = { ...given };
  for (const [name, option] of Object.entries(schema))
    if (values[name] !== undefined) option.check(`--${kebabCase(name)}`, values[name]);
}

/** Checks the options, and returns all that were given with the defaults of the rest. */
export function resolve<S extends { [Name in keyof S]: Option }, Options extends Given<S>>(
  schema: S,
  given: Options,
): Options & Resolved<S> {
  checkOptions(schema, given);
  const values: Record<string, unknown> = { ...given };
  for (const [name, option] of Object.entries<Option>(schema))
    if (option.default !== undefined) values[name] ??= option.default;
  return values as Options & Resolved<S>;
}

/** The options that decide a report's bytes, by their flags, less those left at their defaults. */
export function identityOf(schema: Schema, options: object): Record<string, unknown> {
  const values: Record<string, unknown> = { ...options };
  const entries = Object.entries(schema).map(([name, option]) => {
    const value = values[name];
    const isDefault = value === undefined || value === option.default;
    return [`--${kebabCase(name)}`, isDefault ? undefined : option.identity ? option.identity(value, values) : value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function ofType<Value>(type: string, wanted: string): (flag: string, value: unknown) => Value {
  return (name, value) => {
    if (typeof value === type) return value as Value;
    throw new InputError(`${name} must be ${wanted}, not ${quote(String(value))}`);
  };
}
