// Files that a released version wrote must go on opening.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { dataset, folder, root } from './support/folder.js';

const stored = (name) => path.join(root, 'test/stored', name);

test.each([['weighted', ['run', dataset('warehouse.map'), dataset('warehouse.queries.csv'), '--weight', 2]]])(
  'the %s checkpoint of format 1 ends with the bytes that its own version would have written',
  (kind, args) => {
    const name = `format-1-${kind}.csv`;
    const here = folder(
      Object.fromEntries(
        ['partial', 'checkpoint'].map((end) => [`r.csv.${end}`, fs.readFileSync(stored(`${name}.${end}`))]),
      ),
    );
    expect(here.exits(0, [...args, '-o', 'r.csv', '--resume']).stderr).toMatch(/resuming after/);
    expect(here.read('r.csv')).toBe(fs.readFileSync(stored(name), 'utf8'));
    expect(here.exits(0, args).stdout).not.toBe(here.read('r.csv'));
  },
);
