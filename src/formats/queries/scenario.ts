import { basename } from 'node:path';
import { InputError, quote } from '../../base/errors.js';
import type { Locator } from '../../map/locator.js';
import { floorsOf } from '../../map/map.js';
import { Lines } from '../lines.js';
import { plainNumber } from '../table/numbers.js';
import { extensionOf, type TextFile } from '../text-file.js';
import { QueryList, type QueryStream } from './query-list.js';

const WHOLE_FIELDS = ['map width', 'map height', 'start x', 'start y', 'goal x', 'goal y'].map((name) => `the ${name}`);
const withEitherMark = (word: string): number => plainNumber(word.replace(',', '.'));

export function isScenario({ path, head }: Pick<TextFile, 'path' | 'head'>): boolean {
  return extensionOf(path) === 'scen' || /^version 1(?:\.0)?\s*\n\d+\s/i.test(head);
}

/** One row of a MovingAI `.scen` file, in either dialect. Only the map's name can hold spaces. */
export function parseRow(lines: Lines): { map: string; numbers: number[] } | undefined {
  if (/^(?:version\b|#)/i.test(lines.rest())) return undefined;
  const count = lines.wordCount();
  if (count < 9) throw new InputError(`a scenario row has 9 fields, and this has ${count}`);
  const numbers = [wholeNumber(lines, 'the bucket')];
  let map = lines.word();
  for (let word = 9; word < count; word++) map += ` ${lines.word()}`;
  for (const name of WHOLE_FIELDS) numbers.push(wholeNumber(lines, name));
  numbers.push(lines.number('the length', withEitherMark));
  return { map: map.replaceAll('\\', '/'), numbers };
}

function wholeNumber(lines: Lines, what: string): number {
  const value = lines.number(what, withEitherMark);
  if (Number.isInteger(value)) return value;
  throw new InputError(`${what} must be a whole number, not ${quote(String(value))}`);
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
    const parsed = parseRow(lines);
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
