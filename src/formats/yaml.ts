import { InputError, messageOf } from '../errors.js';
import type { TextFile } from './text-file.js';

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
