import { expect, test } from 'vitest';
import { linesOfText } from '../../dist/src/formats/network/geometry-column.js';
import { loadMap } from '../../dist/src/index.js';
import { joinParts } from '../../dist/src/map/lines.js';
import { nodeNamed } from '../../dist/src/map/roads/graph.js';
import { warmFolder } from '../support/folder.js';

test.each([
  'LINESTRING (0 0, 1 2, 3 2)',
  'LineString(0 0,1e0 2,3 2)',
  'SRID=3857;LINESTRING(0 0 9,1 2 9,3 2 9)',
  'LINESTRING ZM (0 0 9 9, 1 2 9 9, 3 2 9 9)',
  'MULTILINESTRING ((0 0, 1 2, 3 2))',
  `0102000020E610000003000000${Buffer.from(Float64Array.of(0, 0, 1, 2, 3, 2).buffer).toString('hex')}`,
])('%s is one line', async (text) =>
  expect(joinParts(linesOfText(text)).flatMap((vertex) => vertex.slice(0, 2))).toEqual([0, 0, 1, 2, 3, 2]),
);

test('parts are turned to meet, a blank has no line, and other text is refused', async () => {
  const read = (text) => joinParts(linesOfText(text)).flatMap((vertex) => vertex.slice(0, 2));
  expect(read('MULTILINESTRING ((1 2, 0 0), (3 2, 1 2))')).toEqual([3, 2, 1, 2, 1, 2, 0, 0]);
  expect(['', 'NA', 'LINESTRING EMPTY'].map(read)).toEqual([[], [], []]);
  for (const text of ['POINT (1 2)', 'LINESTRING (0 0, 1', 'LINESTRING (0 0, 1 x)', 'curved'])
    expect(() => read(text)).toThrow(/not a line|coordinates must/);
});

test('nodes take their places from the lines, however those are drawn', async () => {
  const rows = [
    'a,b,1,"LINESTRING (5 0, 0 0)"',
    'b,a,1,"LINESTRING (5 0, 0 0)"',
    'b,c,1,"LINESTRING (9 9, 7 1, 5 0)"',
    'x,y,1,"LINESTRING (20 0, 30 0)"',
  ];
  const map = await loadMap(warmFolder().write('e.csv', `from,to,cost,line\n${rows.join('\n')}`));
  expect([...'abcxy'].map((id) => String(map.points.subarray(2 * nodeNamed(map, id)).slice(0, 2)))).toEqual([
    '0,0',
    '5,0',
    '9,9',
    '20,0',
    '30,0',
  ]);
  expect([...map.edges.shapes.points.subarray(0, 14)]).toEqual([0, 0, 5, 0, 5, 0, 0, 0, 5, 0, 7, 1, 9, 9]);
});

test('the edge table is kept only for shapes and for ids that are wanted', async () => {
  const here = warmFolder({ 'plain.csv': 'from,to,cost\na,b,1\n', 'ids.csv': 'link_id,from,to,cost\n7,a,b,1\n' });
  const kept = async (name, options) => 'edges' in (await loadMap(here.at(name), options));
  expect([
    await kept('plain.csv'),
    await kept('plain.csv', { edges: true }),
    await kept('ids.csv'),
    await kept('ids.csv', { edges: false }),
  ]).toEqual([false, true, true, false]);
});
