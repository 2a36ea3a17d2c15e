// Apart from the file that -o names, a command replaces or deletes only what pathmill wrote. Such a file is known by its
// content, so this holds for those of earlier releases too, and in a folder that was copied.

import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { constants, gunzipSync } from 'node:zlib';
import { InputError } from '../base/errors.js';
import { finalPath, inFolder, isDescriptor } from './paths.js';

/** A path that may be written. Only `named` and `claim` make one, and nothing opens an output under any other. */
export type OutputPath = string & { readonly isOutputPath: true };

/** Allows the output that the user gave with -o, which is replaced whatever it holds. */
export function named<T extends string | Writable>(target: T): T extends string ? OutputPath : T {
  return target as T extends string ? OutputPath : T;
}

/** Allows any other output, unless a file of the user's is there. Call it before the work starts. */
export function claim(path: string): OutputPath {
  if (mayReplace(path)) return path as OutputPath;
  throw new InputError(`${path} is in the way, and pathmill did not write it. Move it, or choose another output`);
}

/** Whether nothing of the user's is lost if the path is written or deleted. */
export function mayReplace(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0 || isDescriptor(finalPath(path))) return true;
  const { start, end } = endsOf(path);
  return isSigned(start) || isSummary(start, end) || (isTable(start, end) && isAmongResults(path));
}

function isSigned(start: string): boolean {
  return STARTS.some((pattern) => pattern.test(start));
}

/** A user's table may have a report's columns, so a table counts only beside a page or a checkpoint of ours. */
function isAmongResults(path: string): boolean {
  const folders = basename(dirname(path)) === 'changes' ? [dirname(path), dirname(dirname(path))] : [dirname(path)];
  const others = folders.flatMap((folder) =>
    ['report.html', 'manifest.json', 'suite.checkpoint'].map((name) => inFolder(folder, name)),
  );
  const checkpoints = readdirSync(dirname(path)).filter((name) => /^changes\.\w+\.checkpoint$/.test(name));
  return [...others, `${path}.checkpoint`, ...checkpoints.map((name) => inFolder(dirname(path), name))].some(
    (other) =>
      existsSync(other) &&
      (isSigned(endsOf(other).start) || (other.endsWith('.checkpoint') && statSync(other).size === 0)),
  );
}

const STARTS = [
  /^pathmill index\n/,
  // A checkpoint and a lock, which a crash may have torn or left as zeros.
  /^(?:\d{1,10} \{"(?:format|name)"|\{"pid":\d+,"place":|\0+$)/,
  /^<!doctype html>\n<html lang="en">\n.*\n.*\n<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;/,
  /^\{\s*"versions": \{\s*"pathmill":/,
  /^<\?xml.*\n<testsuites>\s*<testsuite name="pathmill"/,
  /^## pathmill: /,
  /^% Needs \\usepackage\{booktabs\}\.\n/,
  /^<svg [^>]*(?:"plot-[\da-f]{6}|role="img"><image )/,
];

/** The starts of tables that have no fixed columns. */
const TABLE_STARTS = [
  /^\{"sources":\[/,
  /^(?:\[|\{"type":"FeatureCollection",.*"features":\[)\n\]\}?\n$/,
  // A wide matrix.
  /^source[,\t](?!target[,\t]).*(?:$|\n(?:"(?:[^"]|"")*"|[^,\t\n]*)(?:[,\t][\d.e+-]*)+(?:\n|$))/,
];

/** The first columns of each table. */
const COLUMNS = [
  'id start goal status cost expanded generated reopened',
  'id start_x start_y goal_x goal_y status cost expanded generated reopened',
  'id start_x start_y start_floor goal_x goal_y goal_floor status cost expanded generated reopened',
  'from_x from_y from_floor to_x to_y to_floor load',
  'source target status cost',
  'source within status targets',
  'edge from to load',
  'from_x from_y to_x to_y load',
  'scenario changed lost gained extra_cost',
  'scenario id status_before status cost_before cost',
  'name result exit_code algorithm',
  'map algorithm heuristic weight',
].map((names) => names.split(' '));

function isSummary(start: string, end: string): boolean {
  return start.startsWith('{\n  "') && /\n {2}"notes": \[(?:.*\n(?: {4}.*\n)* {2})?\]\n\}\n$/.test(end);
}

function isTable(start: string, end: string): boolean {
  if (TABLE_STARTS.some((pattern) => pattern.test(start))) return true;
  if (start.startsWith('PAR1')) return /hyparquet.{0,60}PAR1$/s.test(end);
  const [, row] = /^(?:\[\n|.*\[\n\{"type":"Feature","properties":)?(\{".*)/.exec(start) ?? [];
  const names = row
    ? Array.from(row.matchAll(/[{,]"([^"]*)":/g), ([, key]) => key)
    : start.split('\n', 1)[0].split(/[,\t]/);
  const isWide = row !== undefined && /^\{"source":"(?:[^"\\]|\\.)*"(?:,"(?:[^"\\]|\\.)*":[\dnul.e+-]+)+/.test(row);
  const isOfDiff = names.join().includes(',change,old_ends,new_ends,old_status,');
  // The tables of whatif have no further columns, unless the user has added some.
  const fits = (own: string[]): boolean =>
    own.every((name, i) => names[i] === name) &&
    (own[0] !== 'scenario' || row !== undefined || names.length === own.length);
  return isWide || isOfDiff || COLUMNS.some(fits);
}

const END_BYTES = 2 ** 16;

/** The first and the last bytes of a file, as Latin-1. */
export function endsOf(path: string): { start: string; end: string } {
  try {
    const file = openSync(path, 'r');
    try {
      const [start, end] = [0, Math.max(0, fstatSync(file).size - END_BYTES)].map((position) => {
        const bytes = Buffer.alloc(END_BYTES);
        return bytes.subarray(0, readSync(file, bytes, 0, END_BYTES, position));
      });
      const isPacked = start[0] === 0x1f && start[1] === 0x8b;
      const unpacked = isPacked
        ? gunzipSync(start.subarray(0, 2 ** 12), { finishFlush: constants.Z_SYNC_FLUSH })
        : start;
      return { start: unpacked.toString('latin1'), end: (isPacked ? unpacked : end).toString('latin1') };
    } finally {
      closeSync(file);
    }
  } catch {
    return { start: 'unreadable', end: '' };
  }
}
