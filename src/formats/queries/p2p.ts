import { InputError } from '../../base/errors.js';
import type { Locator } from '../../map/locator.js';
import { dimacsLine } from '../dimacs-lines.js';
import { Lines } from '../lines.js';
import { extensionOf, type TextFile } from '../text-file.js';
import { QueryList, type QueryStream } from './query-list.js';

export function isP2p({ path, head }: TextFile): boolean {
  return extensionOf(path) === 'p2p' || /^p aux sp p2p \d/im.test(head);
}

/** The 9th DIMACS challenge's point-to-point queries: `p aux sp p2p COUNT`, then `q START GOAL` lines. */
export function readP2p(file: TextFile, locator: Locator): QueryStream {
  const lines = new Lines(file);
  const list = new QueryList();
  let promised = 0;
  const onLine = dimacsLine(lines, 'q', {
    problem() {
      promised += lines.lastCount();
    },
    record() {
      locator.addId(list.start, String(lines.count('the start')));
      locator.addId(list.goal, String(lines.count('the goal')));
    },
  });
  async function* scan(): AsyncGenerator<void> {
    yield* lines.scan(onLine);
    if (list.count >= promised) return;
    throw InputError.of(file.path, `the p line promises ${promised} queries, but the file ends after ${list.count}`);
  }
  return { ownColumns: [], batches: list.batches(scan()) };
}
