import { basename } from 'node:path';
import { InputError, quote } from '../../base/errors.js';
import type { Locator } from '../../map/locator.js';
import { floorsOf } from '../../map/map.js';
import { Lines } from '../lines.js';
import { plainNumber } from '../table/numbers.js';
import { extensionOf, type TextFile } from '../text-file.js';
import { QueryList, type QueryStream } from './query-list.js';

const FIELDS = ['bucket', 'map width', 'map height', 'start x', 'start y', 'goal x', 'goal y', 'length'];

export function isScenario({ path, head }: Pick<TextFile, 'path' | 'head'>): boolean {
  return extensionOf(path) === 'scen' || /^version 1(?:\.0)?\s*\n\d+\s/i.test(head);
}

/** One row of a MovingAI `.scen` file, in either dialect. Only the map's name can hold spaces. */
export function parseRow(text: string): { map: string; numbers: number[] } | undefined {
  if (/^(?:version\b|#)/i.test(text)) return undefined;
  const words = text.split(/\s+/);
  if (words.length < 9) throw new InputError(`a scenario row has 9 fields, and this has ${words.length}`);
  const numbers = [words[0], ...words.slice(-7)].map((word, i) => {
    const value = plainNumber(word.replace(',', '.'));
    if (i === 7 ? Number.isFinite(value) : Number.isInteger(value)) return value;
    throw new InputError(`the ${FIELDS[i]} must be a ${i === 7 ? '' : 'whole '}number, not ${quote(word)}`);
  });
  return { map: words.slice(1, -7).join(' ').replaceAll('\\', '/'), numbers };
}

/** `lengthsHold` says whether the map is under the rules that the published lengths assume. */
export function readScenario(file: TextFile, locator: Locator, lengthsHold: boolean): QueryStream {
  const { map } = locator;
  if (map.kind === 'graph' || floorsOf(map)[0].grid.frame)
    throw InputError.of(file.path, 'a scenario needs a grid of plain cells');
  if (file.head.trim() === '') throw InputError.of(file.path, 'the file is empty');
  const lines = new Lines(file);
  const ownColumns = lengthsHold ? ['reference', 'bucket'] : ['bucket'];
  const list = new QueryList(ownColumns.length);
  // A file whose lengths were never worked out has 0 for each.
  const hasPlaceholders = !/^(?:\S+[ \t]+){8,}\S*[1-9]\S*[ \t]*\n/m.test(`${file.head}\n`);
  let named: string | undefined;
  const onLine = (): void => {
    const parsed = parseRow(lines.rest());
    if (!parsed) return;
    const [bucket, width, height, startX, startY, goalX, goalY, length] = parsed.numbers;
    if (width !== map.width || height !== map.height) {
      throw new InputError(
        `the scenario is for a map of ${width} x ${height} cells, but the map is ${map.width} x ${map.height}`,
      );
    }
    named ??= parsed.map;
    if (parsed.map !== named && basename(parsed.map) !== basename(named)) {
      throw new InputError(
        `a run has one map, but this row is for ${quote(parsed.map)} and the first for ${quote(named)}`,
      );
    }
    locator.addPoint(list.start, startX, startY);
    locator.addPoint(list.goal, goalX, goalY);
    list.copied[ownColumns.length - 1].push(String(bucket));
    if (!lengthsHold) return;
    const isNoLength = length === 0 && (startX !== goalX || startY !== goalY);
    const cost = !isNoLength ? length : hasPlaceholders ? NaN : Infinity;
    list.copied[0].push(!isNoLength ? String(cost) : hasPlaceholders ? '' : 'unreachable');
    // Lengths are published with as few as two decimals, or six digits.
    list.addReference(cost, Math.max(0.0051, 1e-5 * length));
  };
  return { ownColumns, batches: list.batches(lines.scan(onLine)) };
}
