import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { dataset, folder, root } from './support/folder.js';

test('the datasets are what their script makes', () => {
  const here = folder();
  execFileSync(process.execPath, [path.join(root, 'dist/datasets/generate.js'), here.cwd]);
  expect(here.list().length).toBeGreaterThan(5);
  for (const name of here.list()) expect(here.read(name) === fs.readFileSync(dataset(name), 'utf8'), name).toBe(true);
});
