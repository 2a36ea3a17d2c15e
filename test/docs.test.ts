// Runs the docs: ```sh blocks of pathmill commands, ```js run blocks, and blocks marked file=NAME as their inputs.
// A block marked `output` must be what the block before it printed, and one marked output=NAME that file. A last line of
// `...` stands for the rest.
// The ```sh redis blocks are run by batch/redis.test.ts.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folder, root } from './support/folder.js';

const pages = [
  'README.md',
  ...fs
    .readdirSync(path.join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

test.each(pages)('%s works as written', (page) => {
  const text = fs.readFileSync(path.join(root, page), 'utf8');
  const here = folder();
  fs.cpSync(path.join(root, 'datasets'), here.at('datasets'), { recursive: true });
  fs.mkdirSync(here.at('node_modules'));
  fs.symlinkSync(root, here.at('node_modules/pathmill'));

  for (const [, link] of text.matchAll(/\]\(([^)#:]+)[)#]/g))
    expect(fs.existsSync(path.join(root, path.dirname(page), link)), link).toBe(true);
  let printed = '';
  for (const [, kind, code] of text.matchAll(/^```(.*)\n([\s\S]*?)^```/gm)) {
    const name = /file=(\S+)/.exec(kind)?.[1];
    if (name) here.write(name, code);
    const shown = / output(?:=(\S+))?$/.exec(kind);
    if (shown) {
      const [real, start] = [shown[1] ? here.read(shown[1]) : printed, code.replace(/^\.\.\.\n$/m, '')];
      expect(start === code ? real : real.slice(0, start.length)).toBe(start);
      expect(start).not.toBe('');
      continue;
    }
    printed = '';
    const commands =
      kind === 'sh'
        ? code.replace('npm run bench --', `"$NODE" ${root}/test/bench/main.js`).replaceAll('\\\n', '').split('\n')
        : [];
    // A scheduler's own lines, less what belongs to its machine.
    if (kind === 'cron') commands.push(code.replace(/^(\S+ ){5}cd \S+ && /, ''));
    if (kind === 'yaml workflow')
      commands.push(
        ...[...code.matchAll(/run: (.*)/g)].map(([, line]) =>
          line.replace('npx ', '').replace('"$GITHUB_STEP_SUMMARY"', 'page.md'),
        ),
      );
    if (kind === 'js run') commands.push(`"$NODE" ${here.write('example.mjs', code)}`);
    for (const line of commands.filter((command) => command !== '' && !command.startsWith('npm '))) {
      // The README's commands get a shell and a process, as does any line that needs them.
      const words = page === 'README.md' ? undefined : /^pathmill ([\w ./:,=%-]+)$/.exec(line)?.[1].trim().split(/ +/);
      const { status, stdout, stderr } = words ? here.warmly(words) : here.shell(line);
      printed += stdout;
      expect(status, `${line}\n${stderr}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0));
    }
  }
});
