import { InputError, messageOf } from '../errors.js';
import type { TextFile } from './text-file.js';

/** Reads a file of settings in YAML, of which JSON is a part. */
export async function readYaml(file: TextFile, limitMiB: number): Promise<unknown> {
  const text = await file.whole(limitMiB);
  const { parse, YAMLError } = await import('yaml');
  try {
    return parse(text, { logLevel: 'error', merge: true });
  } catch (error) {
    const line = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
    throw InputError.at(file.path, line, messageOf(error).replace(/ at line \d+, column[\s\S]*/, ''));
  }
}
