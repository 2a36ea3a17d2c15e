// The rules of docs/architecture.md for what may import what.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from './support/folder.js';

const LAYERS = 'base map search routing core.ts system formats report batch pipeline commands index.ts'.split(' ');
const source = path.join(root, 'src');
const texts = new Map(
  fs
    .readdirSync(source, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => [name.replaceAll(path.sep, '/'), fs.readFileSync(path.join(source, name), 'utf8')]),
);
const namesIn = (file) =>
  Array.from(texts.get(file).matchAll(/(?:from |import |import\()'([^']+)'/g), ([, name]) => name);
const importsOf = (file) =>
  namesIn(file)
    .filter((name) => name[0] === '.')
    .map((name) => path.posix.join(path.posix.dirname(file), name).replace(/\.js$/, '.ts'));
const layerOf = (file) => LAYERS.indexOf(file.split('/')[0]);
const imports = [...texts.keys()].flatMap((file) => importsOf(file).map((other) => [file, other]));

test('a layer imports only from those below it, and a command from no other', () => {
  const commandOf = (file) => /^commands\/(\w+)\//.exec(file)?.[1];
  const isWrong = ([file, other]) =>
    layerOf(file) < 0 ||
    layerOf(other) > layerOf(file) ||
    (commandOf(file) && commandOf(other) && commandOf(file) !== commandOf(other));
  expect(imports.filter(isWrong)).toEqual([]);
});

test('no files import each other in a circle', () => {
  let left = imports;
  for (let before = -1; before !== left.length; ) {
    const importers = new Set(left.map(([file]) => file));
    [before, left] = [left.length, left.filter(([, other]) => importers.has(other))];
  }
  expect(left).toEqual([]);
});

test('the core imports no package, and nothing of Node', () => {
  const core = [...texts.keys()].filter((file) => layerOf(file) <= LAYERS.indexOf('core.ts'));
  expect(core.flatMap(namesIn).filter((name) => name[0] !== '.')).toEqual([]);
});

test('no command asks for the kind of a map', () => {
  const asks = (file) => /map\.kind\b|isDigraph\(|isUniformGrid\(/.test(texts.get(file));
  expect([...texts.keys()].filter((file) => file.startsWith('commands/') && asks(file))).toEqual([]);
});
