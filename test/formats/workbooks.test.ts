import { expect, test } from 'vitest';
import { geoJson, library, near } from '../support/folder.js';
import { workbook } from '../support/writers.js';

const FORMATS = [
  '00000',
  '"S"000',
  '[h]:mm:ss',
  '#,##0',
  '0.0',
  '0.00',
  '0\\ "mph"',
  '00 "mph"',
  'General" mph"',
  '0.0\\ \\m\\p\\h;0',
  '0 "km/h"',
  '_(0 "mph"_)',
  '0 "ft/s"',
  '0.0 "km"',
  '0 "m"',
];
const styles = {
  'xl/styles.xml': `<styleSheet><numFmts>${FORMATS.map((code, i) => `<numFmt numFmtId="${164 + i}" formatCode='${code}'/>`).join('')}</numFmts>
    <cellXfs>${FORMATS.map((_, i) => `<xf numFmtId="${164 + i}"/>`).join('')}</cellXfs></styleSheet>`,
};
const shown = (value, format) => ({ attributes: `s="${FORMATS.indexOf(format)}"`, xml: `<v>${value}</v>` });
const formula = (text, value = '') => ({ attributes: '', xml: `<f>${text}</f><v>${value}</v>` });
const error = { attributes: 't="e"', xml: '<v>#N/A</v>' };
const HEADER = ['from', 'to', 'cost', 'remark'];

const costs = (rows, pairs, merges) =>
  library({
    'e.xlsx': workbook({ Roads: [HEADER, ...rows] }, styles, merges),
    'q.csv': `start,goal\n${pairs.join('\n')}\n`,
  }).answers('run', { map: 'e.xlsx', queries: 'q.csv' });

test('an id is read as it is shown, and a cost as it is stored', async () => {
  const rows = [
    [shown(501, '00000'), shown(7, '"S"000'), shown(1.234, '0.0')],
    [shown(1234, '#,##0'), 'b', '2,5'],
  ];
  expect(await costs(rows, ['00501,S007', '1234,b'])).toEqual([1.234, 2.5]);
});

test('a duration is its seconds, also past a day', async () =>
  expect(
    await costs(
      [
        ['a', 'b', shown(1.5, '[h]:mm:ss')],
        ['b', 'c', shown(90 / 86_400, '[h]:mm:ss')],
      ],
      ['a,b', 'b,c'],
    ),
  ).toEqual([129_600, 90]));

test('an error or a formula with no value is bad input only where it is needed', async () => {
  expect(await costs([['a', 'b', formula('1+1', 2), error]], ['a,b'])).toEqual([2]);
  await expect(costs([['a', error, 1]], ['a,b'])).rejects.toThrow(/row 2: to holds the error #N\/A/);
  await expect(costs([['a', 'b', formula('1+1')]], ['a,b'])).rejects.toThrow(/row 2: cost is a formula with no stored/);
});

test('merged cells all hold their value', async () =>
  expect(
    await costs(
      [
        ['a', 'b', 4],
        [null, 'c'],
        [null, 'd', 5],
      ],
      ['a,c', 'a,d'],
      ['A2:A4', 'C2:C3'],
    ),
  ).toEqual([4, 5]));

test.each([[['Total', null, 3]], [[null, null, formula('SUM(C2:C3)', 3)]], [HEADER]])(
  'the row %j is no edge',
  async (last) =>
    expect(await costs([['a', 'b', 1], ['b', 'c', 2], last], ['a,c', 'from,a', 'Total,a'])).toEqual([
      3,
      'start_off_map',
      'start_off_map',
    ]),
);

test('an edge may cost the sum of those above it', async () =>
  expect(
    await costs(
      [
        ['a', 'b', 1],
        ['b', 'c', 4],
        ['c', 'a', formula('SUM(C2:C3)', 5)],
      ],
      ['c,a'],
    ),
  ).toEqual([5]));

test('the ids 1.1 and 1.10 differ', async () =>
  expect(
    await costs(
      [
        [1.1, 'b', 1],
        [shown(1.1, '0.00'), 'b', 2],
      ],
      ['1.1,b', '1.10,b'],
    ),
  ).toEqual([1, 2]));

test('a place may be called Total', async () =>
  expect(
    await costs(
      [
        ['a', 'b', 1],
        ['Total', 'a', 1],
      ],
      ['Total,b'],
    ),
  ).toEqual([2]));

test('a header may take two rows', async () => {
  const rows = [
    ['Start', null, 'Goal'],
    ['lon', 'lat', 'lon', 'lat'],
    [0, 0, 0.001, 0],
  ];
  const here = library({
    'm.geojson': geoJson([
      [
        [
          [0, 0],
          [0.002, 0],
        ],
      ],
    ]),
    'q.xlsx': workbook({ Trips: rows }, {}, ['A1:B1', 'C1:D1']),
  });
  expect(await here.answers('run', { map: 'm.geojson', queries: 'q.xlsx' })).toEqual(near([111.195]));
});

test('skips typed totals under a number format', async () => {
  const rows = [
    ['a', 'b', shown(1.5, '0.00'), 'x'],
    ['b', 'c', shown(2, '0 "m"'), 'x'],
    ['Total', undefined, shown(3.5, '0.00')],
  ];
  expect(await costs(rows, ['a,c'])).toEqual([3.5]);
});

const atSpeed = (length, speed) =>
  library({
    'e.xlsx': workbook(
      {
        Roads: [
          ['id', 'from', 'to', 'seconds', 'length'],
          ['x', 'a', 'b', 1, length],
        ],
      },
      styles,
    ),
    's.xlsx': workbook(
      {
        Speeds: [
          ['edge', 'speed'],
          ['x', speed],
        ],
      },
      styles,
    ),
    'q.csv': 'start,goal\na,b\n',
  }).answers('run', { map: 'e.xlsx', queries: 'q.csv', speeds: 's.xlsx', cost: 'seconds' });

test.each(FORMATS.filter((format) => /h/.test(format) && !format.includes(':')))(
  'obeys the unit of a speed shown as %s',
  async (format) => {
    const [seconds] = await atSpeed(shown(1000, '0 "m"'), shown(36, format));
    expect(seconds).toBeCloseTo(format.includes('km') ? 100 : 100 / 1.609_344, 6);
  },
);

test('refuses a speed or a length that is shown in another unit', async () => {
  await expect(atSpeed(1000, shown(36, '0 "ft/s"'))).rejects.toThrow(/row 2.*unit of speed.*"ft\/s"/);
  await expect(atSpeed(shown(1, '0.0 "km"'), 36)).rejects.toThrow(/row 2.*length is shown in km/);
});
