import { InputError, located, messageOf, quote } from '../base/errors.js';
import { checkLimit } from './limits.js';
import { countLines, TextFile } from './text-file.js';

/** Reads a file of settings in YAML, of which JSON is a part. Numbers and truth values stay text: `007` is a name. */
export async function readYaml(file: TextFile, limitMiB: number): Promise<unknown> {
  const text = await file.whole(limitMiB);
  const { isScalar, Lexer, parseDocument, visit, YAMLError } = await import('yaml');
  try {
    checkNesting(new Lexer().lex(text));
    // The library's own check for a repeated key takes quadratic time.
    const document = parseDocument(text, { logLevel: 'error', merge: true, uniqueKeys: false });
    if (document.errors.length > 0) throw document.errors[0];
    visit(document, {
      Map(_, { items }) {
        checkLimit('columns', items.length);
        const keys = new Set<unknown>();
        for (const { key } of items) {
          if (!isScalar(key) || keys.size < keys.add(key.value).size) continue;
          const line = countLines(text.slice(0, key.range?.[0])) + 1;
          throw InputError.at(file.path, line, `the key ${quote(String(key.value))} is given twice`);
        }
      },
      Scalar(_, node) {
        if (typeof node.value === 'number' || typeof node.value === 'boolean') node.value = node.source;
      },
    });
    return document.toJS();
  } catch (error) {
    if (error instanceof InputError) throw located(error, file.path);
    const line = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
    throw InputError.at(file.path, line, messageOf(error).replace(/ at line \d+, column[\s\S]*/, ''));
  }
}

/** The parser recurses, so the depth is judged before it starts: by brackets, by indentation, and by marks such as `- - -`. */
function checkNesting(tokens: Iterable<string>): void {
  const indents: number[] = [];
  let [brackets, marks, isLineStart] = [0, 0, true];
  for (const token of tokens) {
    if (token === '[' || token === '{') brackets++;
    else if (token === ']' || token === '}') brackets--;
    else if (brackets === 0 && (token === '-' || token === '?' || token === ':')) marks++;
    if (isLineStart && brackets === 0) {
      const indent = token[0] === ' ' ? token.length : 0;
      while (indents[indents.length - 1] >= indent) indents.pop();
      indents.push(indent);
    }
    isLineStart = token.endsWith('\n');
    if (isLineStart) marks = 0;
    checkLimit('nesting', brackets + marks + indents.length);
  }
}

/** What `read` makes of the settings in the file at `path`. Its errors name that file. */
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
