import { InputError, located, messageOf } from '../errors.js';
import { TextFile } from './text-file.js';

/** Reads a file of settings in YAML, of which JSON is a part. Numbers and truth values stay text: `007` is a name. */
export async function readYaml(file: TextFile, limitMiB: number): Promise<unknown> {
  const text = await file.whole(limitMiB);
  const { parseDocument, visit, YAMLError } = await import('yaml');
  try {
    const document = parseDocument(text, { logLevel: 'error', merge: true });
    if (document.errors.length > 0) throw document.errors[0];
    visit(document, {
      Scalar(_, node) {
        if (typeof node.value === 'number' || typeof node.value === 'boolean') node.value = node.source;
      },
    });
    return document.toJS();
  } catch (error) {
    const line = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
    throw InputError.at(file.path, line, messageOf(error).replace(/ at line \d+, column[\s\S]*/, ''));
  }
}

/** What `read` makes of the settings in the file at `path`. Its complaints name that file. */
export async function readSettings<T>(
  path: string,
  limitMiB: number,
  read: (root: unknown) => T,
  encoding?: string,
): Promise<T> {
  const file = await TextFile.open(path, encoding);
  try {
    return read(await readYaml(file, limitMiB));
  } catch (error) {
    throw located(error, path);
  } finally {
    file.close();
  }
}
