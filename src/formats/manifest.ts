// The manifest.json of a suite or a study. A report may have any further columns, so its content does not show that a user
// added one. The manifest therefore records how many columns each table was written with.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import { InputError } from '../base/errors.js';
import { isRecord } from './json.js';
import { endsOf } from './own-files.js';
import { inFolder } from './paths.js';

/** A folder need not have a manifest, so one that cannot be read is empty. */
export async function manifestIn(folder: string): Promise<Record<string, unknown>> {
  const manifest: unknown = await readFile(inFolder(folder, 'manifest.json'), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  return isRecord(manifest) ? manifest : {};
}

/** The manifest's `columns`, for those of the `paths` that are CSV or TSV files. */
export function columnCounts(folder: string, paths: string[]): Record<string, number> {
  const tables = paths.filter((path) => /\.[ct]sv$/.test(path) && existsSync(path));
  return Object.fromEntries(
    tables.map((path) => [
      relative(folder, path).replaceAll(sep, '/'),
      endsOf(path).start.split('\n', 1)[0].split(/[,\t]/).length,
    ]),
  );
}

/** Refuses to replace a table that has gained a column. While there is a `checkpoint`, tables may be newer than the manifest. */
export async function checkNoAddedColumns(folder: string, paths: string[], checkpoint: string): Promise<void> {
  const { columns } = await manifestIn(folder);
  if (!isRecord(columns) || existsSync(checkpoint)) return;
  for (const [name, count] of Object.entries(columnCounts(folder, paths)))
    if (count > Number(columns[name]))
      throw new InputError(
        `${name} in ${folder} is in the way: it has a column that pathmill did not write. Move it, or choose another output`,
      );
}
