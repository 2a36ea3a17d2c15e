// The scenarios in a file of changes.

import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FloatList } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { readChangeTable } from '../../formats/changes.js';
import { discardDraft, draftName } from '../../formats/drafts.js';
import { writing } from '../../formats/output.js';
import { stemOf } from '../../formats/queries/scenario-files.js';
import type { Changes } from '../../map/changes.js';
import type { RouteMap } from '../../map/map.js';
import type { JobContext } from '../../pipeline/context.js';

export interface Scenarios {
  count: number;
  /** How many closures of used edges are not among them. */
  leftOut?: number;
  nameOf(scenario: number): string;
  changesOf(scenario: number): Promise<Changes>;
}

/** Past this many numbers, the changes that have been read go to a temporary file. */
const MOST_HELD = 2 ** 21;

/** In the order that they first appear. A scenario's rows may lie anywhere in the file. */
export async function readScenarios(
  context: JobContext,
  path: string,
  map: RouteMap,
  options: Parameters<typeof readChangeTable>[2],
): Promise<Scenarios> {
  const spool = draftName(join(tmpdir(), 'pathmill-changes'));
  context.deferEvenIfAborted(() => discardDraft(spool));
  const file = await writing(spool, () => open(spool, 'wx+', 0o600));
  context.defer(() => file.close());
  /** For each scenario, the offset and the length of each of its pieces in turn. */
  const pieces = new Map<string, number[]>();
  const held = new Map<string, FloatList>();
  let bytes = 0;
  const spill = async (): Promise<void> => {
    const lists = [...held].map(([name, list]) => {
      pieces.get(name)?.push(bytes, 8 * list.length);
      bytes += 8 * list.length;
      return new Uint8Array(list.items.buffer, 0, 8 * list.length);
    });
    held.clear();
    await writing(spool, () => file.appendFile(Buffer.concat(lists)));
  };
  const listOf = (name: string): FloatList => {
    if (!pieces.has(name)) pieces.set(name, []);
    return held.get(name) ?? (held.set(name, new FloatList()).get(name) as FloatList);
  };
  await readChangeTable(path, map, options, listOf, async (rows, share) => {
    context.options.signal?.throwIfAborted();
    context.options.onProgress?.({ unit: 'changes read', done: rows, total: Math.round(rows / share) });
    if ([...held.values()].reduce((sum, list) => sum + list.items.length, 0) > MOST_HELD) await spill();
  });
  await spill();
  const names = [...pieces.keys()];
  if (names.length === 0) throw InputError.of(path, 'there are no changes');
  const spellings = new Map<string, string>();
  const twin = names.find((name) => spellings.has(name.toLowerCase()) || !spellings.set(name.toLowerCase(), name));
  if (twin !== undefined)
    throw InputError.of(
      path,
      `${quote(spellings.get(twin.toLowerCase()) ?? '')} and ${quote(twin)} may be one scenario or two. Spell them alike, or apart`,
    );
  return {
    count: names.length,
    nameOf: (scenario) => names[scenario] || stemOf(path),
    async changesOf(scenario) {
      const own = pieces.get(names[scenario]) as number[];
      const changes = new Uint8Array(own.reduce((sum, value, i) => sum + (i % 2) * value, 0));
      for (let i = 0, at = 0; i < own.length; at += own[i + 1], i += 2)
        await file.read(changes, at, own[i + 1], own[i]);
      return new Float64Array(changes.buffer);
    },
  };
}
