import { expect, test } from 'vitest';
import { library } from '../support/folder.js';

const times = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join('');
const inspect = (files, options) => library(files).call('inspect', { map: Object.keys(files)[0], ...options });
const STREET =
  '<osm><node id="1" lon="0" lat="0"/><node id="2" lon="0.001" lat="0"/><way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way></osm>';

test.each([
  ['m.gr', 'p sp 100000000 1\na 1 2 3\n', /m\.gr: .*no arc touches is past the limit/],
  ['m.osm', `<osm version="0.6">${'<a>'.repeat(300)}`, /m\.osm.*nesting is past the limit/],
  ['m.geojson', `{"type":"FeatureCollection","features":${'['.repeat(1e5)}`, /m\.geojson.*nesting is past the limit/],
  ['m.csv', `from,to,cost\n${'a'.repeat(2 ** 25)}`, /m\.csv.*record is past the limit of 16 MiB/],
])('%s past a limit is refused by name', (name, text, message) =>
  expect(inspect({ [name]: text })).rejects.toThrow(message),
);

test.each([
  ['['.repeat(1e4), /nesting/],
  ['- '.repeat(1e4), /nesting/],
  [times(300, (i) => `${' '.repeat(i)}a:\n`), /nesting/],
  ['extends: car\nheight: 1\nheight: 2\n', /line 3: the key "height" is given twice/],
])('a profile is refused in way %#', (text, message) =>
  expect(inspect({ 'm.osm': STREET, 'p.yaml': text }, { profile: 'p.yaml' })).rejects.toThrow(message),
);

test("a hub's banned turns all hold, and too many are refused", async () => {
  const hub = (count) =>
    library({
      'e.csv': `from,to,cost\n${times(count, (i) => `h,${i},1\n${i},h,1\n`)}`,
      't.csv': `from,via,to,cost\n${times(count, (i) => `${i},h,${(i + 1) % count},banned\n`)}`,
      'q.csv': `start,goal\n${times(100, (i) => `${i},${(i + 1) % 100}\n${i},${(i + 2) % 100}\n`)}`,
    }).answers('run', { map: 'e.csv', turns: 't.csv', queries: 'q.csv' });
  expect(await hub(100)).toEqual(Array(100).fill([4, 2]).flat());
  await expect(hub(5000)).rejects.toThrow(/turns at one node are past the limit/);
});

test('each of many parallel streets is left both ways', async () => {
  const rows = times(
    40,
    (i) => `a,b,100,"LINESTRING (0 0, 500 ${100 * i}, 1000 0)"\nb,a,100,"LINESTRING (1000 0, 500 ${100 * i}, 0 0)"\n`,
  );
  const here = library({
    'e.csv': `from,to,cost,wkt\n${rows}`,
    'q.csv': `start_x,start_y,goal_x,goal_y\n${times(40, (i) => `500,${100 * i},0,0\n`)}`,
  });
  expect(await here.answers('run', { map: 'e.csv', queries: 'q.csv' })).toEqual(Array(40).fill(50));
});
