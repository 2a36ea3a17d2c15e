import { expect, test } from 'vitest';
import { createPlanner, loadMap } from '../../dist/src/index.js';
import { warmFolder } from '../support/folder.js';

const wallsOf = async (name, text, files = {}) => {
  const here = warmFolder({ [name]: text, ...files });
  const planner = await createPlanner(await loadMap(here.at(name)));
  const isWall = (x, y) => planner.route([x, y], [x, y]).status !== 'ok';
  return [0, 1, 2].map((y) => [0, 1, 2].map((x) => (isWall(x, y) ? '#' : '.')).join('')).join(' ');
};
const walls = (layers, tileset = {}, files = {}) =>
  wallsOf(
    'm.tmj',
    JSON.stringify({
      orientation: 'orthogonal',
      width: 3,
      height: 3,
      tilewidth: 16,
      tileheight: 16,
      tilesets: [{ firstgid: 1, tilewidth: 16, tileheight: 16, ...tileset }],
      layers,
    }),
    files,
  );
const objects = (name, ...list) => [{ name, type: 'objectgroup', objects: list }];
const middle = (gid = 1) => [0, 0, 0, 0, gid, 0, 0, 0, 0];
const marked = (value) => [{ name: 'collides', type: 'bool', value }];
const box = { x: 16, y: 0, width: 16, height: 32 };

test.each([
  ['a layer by its name', objects('Collisions', box), '.#. .#. ...'],
  ['no other layer', objects('NoCollision', box), '... ... ...'],
  ['an object by its property', objects('things', { ...box, properties: marked(true) }), '.#. .#. ...'],
  ['an object by its class', objects('things', { ...box, type: 'collider' }), '.#. .#. ...'],
  ['no object that says otherwise', objects('Collisions', { ...box, properties: marked(false) }), '... ... ...'],
  ['a turned box', objects('collision', { x: 48, y: 0, width: 16, height: 32, rotation: 90 }), '.## ... ...'],
  ['an ellipse', objects('collision', { x: 4, y: 4, width: 40, height: 40, ellipse: true }), '.#. ### .#.'],
  [
    'a polygon',
    objects('collision', {
      x: 0,
      y: 0,
      polygon: [
        { x: 0, y: 0 },
        { x: 40, y: 0 },
        { x: 0, y: 40 },
      ],
    }),
    '##. #.. ...',
  ],
  ['a tile as an object', objects('collision', { gid: 1, x: 0, y: 32, width: 32, height: 16 }), '... ##. ...'],
  ['a layer of tiles by its property', [{ name: 'a', data: middle(), properties: marked(true) }], '... .#. ...'],
  ['an older property', [{ name: 'a', data: middle(), properties: { collides: 'true' } }], '... .#. ...'],
  [
    'offsets of a layer and its group',
    [{ name: 'Collisions', offsetx: 12, layers: [{ name: 'a', offsety: -16, data: middle() }] }],
    '..# ... ...',
  ],
])('walls: %s', async (_, layers, wanted) => expect(await walls(layers)).toBe(wanted));

test("a tile's shapes are flipped with it, and may reach past its cell", async () => {
  const tiles = [{ id: 0, objectgroup: { objects: [{ x: 0, y: 0, width: 16, height: 12 }] } }];
  const by = (flags) => walls([{ name: 'a', data: middle(1 + flags) }], { tilewidth: 32, tileheight: 32, tiles });
  expect(await by(0)).toBe('.#. ... ...');
  expect(await by(2 ** 31)).toBe('..# ... ...');
  expect(await by(2 ** 30)).toBe('... .#. ...');
  expect(
    await walls([{ name: 'a', data: middle() }], {
      tiles: [{ id: 0, objectgroup: { objects: [{ width: 16, height: 4 }] } }],
    }),
  ).toBe('... ... ...');
});

test('the properties of tiles before version 1.2', async () =>
  expect(await walls([{ name: 'a', data: middle() }], { tileproperties: { 0: { collides: true } } })).toBe(
    '... .#. ...',
  ));

test('XML has the same shapes, and an object takes its template', async () => {
  const tile =
    '<tile id="0"><objectgroup><object x="4" y="4"><polygon points="0,0 10,0 10,10 0,10"/></object></objectgroup></tile>';
  const map = `<map orientation="orthogonal" width="3" height="3" tilewidth="16" tileheight="16">
    <tileset firstgid="1" tilewidth="16" tileheight="16">${tile}</tileset>
    <layer name="a"><data encoding="csv">${middle()}</data></layer>
    <objectgroup name="b"><object template="rock.tx" x="32" y="32"/></objectgroup></map>`;
  const template =
    '<template><object width="16" height="16"><properties><property name="collides" value="true"/></properties><ellipse/></object></template>';
  expect(await wallsOf('m.tmx', map, { 'rock.tx': template })).toBe('... .#. ..#');
});

test('a layer far longer than the map is refused before it is parsed', () =>
  expect(walls([{ name: 'a', data: Array(1e5).fill(1) }])).rejects.toThrow(/far more tiles/));

const ISOMETRIC = { orientation: 'isometric', tilewidth: 32, tileheight: 16 };
const POINTY = {
  orientation: 'hexagonal',
  tilewidth: 16,
  tileheight: 16,
  hexsidelength: 8,
  staggeraxis: 'y',
  staggerindex: 'odd',
};
const FLAT = { ...POINTY, staggeraxis: 'x', staggerindex: 'even' };
const speck = (x, y) => ({ x: x - 1, y: y - 1, width: 2, height: 2 });
const shaped = (...shapes) => ({ tiles: [{ id: 0, objectgroup: { objects: shapes } }] });
const laidOut = (layout, layers, tileset) =>
  JSON.stringify({
    width: 3,
    height: 3,
    ...layout,
    tilesets: [{ firstgid: 1, tilewidth: layout.tilewidth, tileheight: 16, ...tileset }],
    layers,
  });

test.each([
  ["an isometric object, along the map's axes", ISOMETRIC, objects('collision', box), {}, '.#. .#. ...'],
  [
    'an isometric tile as an object, on its bottom',
    ISOMETRIC,
    objects('collision', { gid: 1, x: 32, y: 32, width: 8, height: 12 }),
    {},
    '... .#. ...',
  ],
  [
    'an isometric layer that is raised by a tile',
    ISOMETRIC,
    [{ name: 'collision', offsety: -16, data: middle() }],
    {},
    '#.. ... ...',
  ],
  [
    'the shape of a tall isometric tile',
    ISOMETRIC,
    [{ name: 'a', data: middle() }],
    { tileheight: 32, ...shaped(speck(16, 8), speck(16, 24)) },
    '#.. .#. ...',
  ],
  [
    'specks at the centres of hexagons in rows',
    POINTY,
    objects('collision', speck(8, 8), speck(32, 20), speck(24, 20)),
    {},
    '#.. .#. ...',
  ],
  [
    'specks at the centres of hexagons in columns',
    FLAT,
    objects('collision', speck(8, 16), speck(20, 40), speck(32, 8)),
    {},
    '#.. ... .#.',
  ],
  [
    'a shape that reaches the next hexagon',
    POINTY,
    [{ name: 'a', data: middle() }],
    shaped(speck(16, 20)),
    '... ... ..#',
  ],
  [
    'a layer of hexagons that is moved by one',
    POINTY,
    [{ name: 'collision', offsetx: 8, offsety: -12, data: middle() }],
    {},
    '..# ... ...',
  ],
])('walls: %s', async (_, layout, layers, tileset, wanted) =>
  expect(await wallsOf('m.tmj', laidOut(layout, layers, tileset))).toBe(wanted),
);

test('a hexagonal map says its own moves', async () => {
  const here = warmFolder({ 'm.tmj': laidOut(FLAT, [{ name: 'a', data: middle() }]), 'q.csv': '0,0,1,1\n0,1,1,0\n' });
  expect(here.rows('run m.tmj q.csv').map(({ cost }) => cost)).toEqual(['1', '2']);
  expect(here.refusal('run m.tmj q.csv --moves 8')).toMatch(/hexagons, even-q/);
});
