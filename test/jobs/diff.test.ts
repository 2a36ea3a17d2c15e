import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diff } from '../../dist/src/index.js';
import { Repeats } from '../../dist/src/pipeline/compare/repeats.js';
import { rowsOf, warmFolder } from '../support/folder.js';
import '../support/oracle.js';

const report = (...rows) => ['id,start,goal,status,cost,expanded,generated,reopened', ...rows].join('\n');

test('any two reports, in any order, give the changes that a plain lookup gives', () => {
  const here = warmFolder();
  const rows = fc.uniqueArray(
    fc.record({
      id: fc.nat(30),
      goal: fc.constantFrom('b', 'b', 'c'),
      answer: fc.constantFrom('ok,1', 'ok,2', 'unreachable,', 'limit,'),
    }),
    { selector: ({ id }) => id, maxLength: 25, size: 'max' },
  );
  const kindOf = (a, b) => {
    if (!a || !b) return a ? 'removed' : b && 'added';
    if (a.goal !== b.goal) return 'moved';
    const [had, has] = [a, b].map(({ answer }) => answer.startsWith('ok'));
    if (had !== has) return had ? 'lost' : 'gained';
    return a.answer === b.answer ? undefined : had ? (b.answer > a.answer ? 'dearer' : 'cheaper') : 'status';
  };
  return fc.assert(
    fc.asyncProperty(rows, rows, async (before, after) => {
      const [old, next] = [before, after].map((side, i) =>
        here.write(`${i}.csv`, report(...side.map(({ id, goal, answer }) => `${id},a,${goal},${answer},1,1,0`))),
      );
      const { changed } = await diff({ old, new: next, output: here.at('changes.csv') });
      const wanted = [...Array(31).keys()]
        .map((id) => `${id} ${kindOf(...[before, after].map((side) => side.find((row) => row.id === id)))}`)
        .filter((line) => !line.endsWith('undefined'));
      expect(
        rowsOf(here.read('changes.csv'))
          .map(({ id, change }) => `${id} ${change}`)
          .sort(),
      ).toEqual(wanted.sort());
      expect(changed).toBe(wanted.length);
    }),
  );
});

test('the command shows the worst changes first, and heeds its limits', () => {
  const here = warmFolder({
    'old.csv': report('1,a,b,ok,10,10,0,0', '2,a,c,ok,10,10,0,0'),
    'new.csv': report('1,a,b,ok,10.5,10,0,0', '2,a,c,ok,12,15,0,0'),
    'saved.csv': `\ufeff${report('2,a,c,ok,10,10,0,0', '1,a,b,ok,10.00000001,10,0,0').replaceAll(',', ';').replace('.', ',')}`,
    'twice.csv': report('1,a,b,ok,10,10,0,0', '2,a,c,ok,10,10,0,0', '1,a,b,ok,10,10,0,0'),
    'wide.csv': 'source,x,y\ndepot,1,\n',
    'wider.csv': 'source,y,x\ndepot,3,1\n',
  });
  expect(here.exits(1, 'diff old.csv new.csv').stdout).toMatch(
    /^2 dearer; expansions \+25%\n.*\n2 .* 10 +12 +\+20%\n1 /,
  );
  here.exits(0, 'diff old.csv new.csv --tolerance 0.25');
  here.exits(1, 'diff old.csv new.csv --tolerance 0.25 --max-expansion-growth 24');
  here.exits(0, 'diff old.csv saved.csv');
  expect(here.refusal('diff twice.csv twice.csv')).toMatch(/twice.csv, line 4: "1" is on line 2 too/);
  expect(here.exits(1, 'diff wide.csv wider.csv').stdout).toMatch(/^1 gained\n.*\ndepot to y/);
  expect(here.refusal('diff old.csv wide.csv')).toMatch(/report of a run/);
  expect(here.refusal('diff old.csv new.csv -o old.csv')).toMatch(/would replace/);
});

test('one repeated id is found among more than memory holds', () => {
  const repeats = new Repeats();
  for (let id = 0; id < 1_300_000; id++) repeats.add(String(id));
  expect(repeats.find()).toBeUndefined();
  repeats.add('77');
  expect(['76', '77'].map(repeats.find())).toEqual([false, true]);
  repeats.close();
});
