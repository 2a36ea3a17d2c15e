import { describe, expect, test } from 'vitest';
import { metresOf, secondsOf, speedLimitOf, tonnesOf } from '../../dist/src/formats/osm/quantities.js';
import { createPlanner, loadMap } from '../../dist/src/index.js';
import { warmFolder } from '../support/folder.js';
import { osmXml, restriction, sketch } from '../support/osm.js';

const MILLI = (6_371_008.8 * Math.PI) / 180_000;
const LORRY = 'extends: car\nheight: 4\nweight: 18\nspeed_caps: { toll = *: 0 }\nimplied: { route=ferry: closed }\n';
const tagsOf = (text) =>
  Object.fromEntries(
    text
      .split(' ')
      .filter(Boolean)
      .map((tag) => tag.split('=')),
  );

async function plannerOf(extract, profile, options = {}, search = {}) {
  const here = warmFolder({ 'm.osm': osmXml(extract), 'lorry.yaml': LORRY });
  return createPlanner(
    await loadMap(here.at('m.osm'), { profile: profile === 'lorry' ? here.at('lorry.yaml') : profile, ...options }),
    search,
  );
}
const millis = (planner, start, goal) => Math.round((10 * (planner.route(start, goal).cost ?? Infinity)) / MILLI) / 10;
const point = (x, y) => ({ lon: x / 1000, lat: y / 1000 });

/** A short cut of 2 from node 1 to node 3, beside a road of 4. */
const shortCut = (way, middle = '') =>
  sketch(
    [
      [0, 0],
      [1, 0, tagsOf(middle)],
      [2, 0],
      [2, 1],
      [0, 1],
    ],
    [[[1, 2, 3], tagsOf(way)], [[3, 4, 5, 1]]],
  );
/** The directions of the short cut that are taken. */
async function ways(extract, profile) {
  const planner = await plannerOf(extract, profile, { cost: 'metres' });
  return ['none', 'forward', 'back', 'both'][(millis(planner, 1, 3) === 2) + 2 * (millis(planner, 3, 1) === 2)];
}

test.each([
  ['', 'both both both'],
  ['oneway=yes', 'forward forward both'],
  ['oneway=-1', 'back back both'],
  ['oneway=reversible', 'none none both'],
  ['oneway=alternating', 'both both both'],
  ['junction=roundabout', 'forward forward both'],
  ['junction=roundabout oneway=no', 'both both both'],
  ['oneway=yes oneway:bicycle=no', 'forward both both'],
  ['oneway=yes cycleway=opposite_lane', 'forward both both'],
  ['oneway=yes cycleway:left=track cycleway:left:oneway=-1', 'forward both both'],
  ['oneway=yes bicycle:backward=yes', 'forward both both'],
  ['oneway:motor_vehicle=yes oneway:foot=-1', 'forward both back'],
  ['highway=steps conveying=forward', 'none none forward'],
  ['highway=motorway', 'forward none none'],
  ['highway=trunk motorroad=yes', 'both none none'],
  ['highway=footway', 'none none both'],
  ['highway=footway access=yes', 'none none both'],
  ['highway=footway bicycle=Yes', 'none both both'],
  ['highway=pedestrian motor_vehicle=yes', 'both none both'],
  ['highway=pedestrian vehicle=yes', 'both both both'],
  ['oneway=yes vehicle:backward=yes', 'both both both'],
  ['route=ferry foot=no bicycle=yes', 'none both none'],
  ['highway=path sac_scale=alpine_hiking', 'none none none'],
  ['highway=track', 'none both both'],
  ['highway=track motor_vehicle=yes', 'both both both'],
  ['highway=construction', 'none none none'],
  ['access=no', 'none none none'],
  ['access=no foot=yes', 'none none both'],
  ['access=no vehicle=yes motorcar=no', 'none both none'],
  ['vehicle=agricultural;forestry', 'none none both'],
  ['motor_vehicle=forestry;yes', 'both both both'],
  ['access=unknown', 'both both both'],
  ['vehicle:backward=no', 'forward forward both'],
  ['motor_vehicle:forward=no motorcar=yes', 'back both both'],
  ['access=private', 'none none none'],
  ['motor_vehicle=destination', 'none both both'],
  ['bicycle=dismount', 'both both both'],
  ['access:conditional=no@(22:00-06:00)', 'both both both'],
  ['maxheight=1.5', 'none both both'],
  ['smoothness=impassable', 'none none both'],
  ['route=ferry', 'both both both'],
  ['route=ferry foot=yes', 'none both both'],
  ['route=ferry foot=yes motorcar=yes', 'both both both'],
])('a way with %j is open %s to a car, a bike and a walker', async (tags, wanted) => {
  expect((await Promise.all(['car', 'bike', 'foot'].map((profile) => ways(shortCut(tags), profile)))).join(' ')).toBe(
    wanted,
  );
});

test.each([
  ['barrier=bollard', 'none both both'],
  ['barrier=bollard access=yes', 'none both both'],
  ['barrier=bollard motorcar=yes', 'both both both'],
  ['barrier=gate', 'both both both'],
  ['barrier=gate locked=yes', 'none none none'],
  ['barrier=gate access=no foot=yes', 'none none both'],
  ['barrier=lift_gate access=private', 'none none none'],
  ['barrier=stile', 'none none both'],
  ['barrier=wall', 'none none none'],
  ['barrier=height_restrictor maxheight=1.5', 'none both both'],
  ['highway=crossing bicycle=no foot=no', 'both both both'],
])('a node with %j is open %s to a car, a bike and a walker', async (tags, wanted) => {
  expect(
    (await Promise.all(['car', 'bike', 'foot'].map((profile) => ways(shortCut('', tags), profile)))).join(' '),
  ).toBe(wanted);
});

test.each([
  ['maxheight=3.5', 'none'],
  ['maxheight=13\'6"', 'both'],
  ['maxheight=default', 'both'],
  ['maxweight:forward=7.5', 'back'],
  ['maxheight=3.5;3.8', 'none'],
  ['toll=yes hgv=yes', 'none'],
  ['route=ferry', 'none'],
  ['hgv=no', 'none'],
  ['motor_vehicle=no hgv=yes', 'both'],
])('a way with %j is open %s to a lorry', async (tags, wanted) =>
  expect(await ways(shortCut(tags), 'lorry')).toBe(wanted),
);

test.each([
  [
    speedLimitOf,
    {
      50: 50,
      '30 mph': 48.28,
      '10 knots': 18.52,
      none: Infinity,
      walk: 7,
      'de:urban': 50,
      'de:rural': 100,
      'ru:urban': 60,
      'de:zone30': 30,
      'gb:zone:20': 32.19,
      '70;50': 50,
      signals: NaN,
      0: NaN,
      constructor: NaN,
    },
  ],
  [metresOf, { 3.5: 3.5, '3,5 m': 3.5, '12\'6"': 3.81, '10 ft': 3.05, none: NaN }],
  [tonnesOf, { 7.5: 7.5, '3500 kg': 3.5, '10 st': 9.07, '10,000 lbs': 4.54 }],
  [secondsOf, { 30: 1800, '01:15': 4500, '0:05:30': 330, pt1h30m: 5400, p1dt2h: 93_600, soon: NaN }],
])('%o reads its units', (parse, table) => {
  expect(Object.fromEntries(Object.keys(table).map((text) => [text, Math.round(100 * parse(text)) / 100]))).toEqual(
    table,
  );
});

test.each([
  ['car', '', 25, 25],
  ['car', 'maxspeed=20', 17, 17],
  ['car', 'maxspeed=20 maxspeed:backward=40', 17, 34],
  ['car', 'maxspeed=100', 50, 50],
  ['car', 'highway=primary source:maxspeed=DE:urban', 42.5, 42.5],
  ['car', 'highway=primary surface=gravel', 35, 35],
  ['car', 'highway=trunk maxspeed=none', 130, 130],
  ['car', 'route=ferry duration=00:01', 13.3, 13.3],
  ['lorry', 'highway=primary maxspeed=100 maxspeed:hgv=60', 51, 51],
  ['bike', 'maxspeed=50', 17, 17],
  ['bike', 'bicycle=dismount', 4, 4],
  ['foot', 'highway=steps', 3, 3],
])('by %s, %j is %d km/h forward and %d back', async (profile, tags, ...wanted) => {
  const planner = await plannerOf(
    sketch(
      [
        [0, 0],
        [1, 0],
        [2, 0],
      ],
      [[[1, 2, 3], tagsOf(tags)]],
    ),
    profile,
  );
  expect([planner.route(1, 3), planner.route(3, 1)].map(({ cost }) => Math.round((72 * MILLI) / cost) / 10)).toEqual(
    wanted,
  );
});

test('a trip may start or end on a private road, and behind a private gate only if it must', async () => {
  const road = await plannerOf(shortCut('access=private'), 'car', { cost: 'metres' });
  expect([
    millis(road, 1, 2),
    millis(road, 2, 3),
    millis(road, point(0.5, 0), 3),
    millis(road, 1, point(1.5, 0)),
  ]).toEqual([1, 1, 1.5, 1.5]);
  const gate = shortCut('', 'barrier=gate access=private');
  const open = await plannerOf(gate, 'car', { cost: 'metres' });
  expect([millis(open, point(0.5, 0), 3), millis(open, 1, point(1.5, 0)), millis(open, 1, 2)]).toEqual([4.5, 4.5, 1]);
  const estate = await plannerOf(
    sketch(
      [
        [0, 0],
        [1, 0],
        [2, 0],
        [3, 0, tagsOf('barrier=gate access=private')],
        [4, 0],
      ],
      [[[1, 2]], [[2, 3]], [[3, 4, 5]]],
    ),
    'car',
    { cost: 'metres' },
  );
  expect([millis(estate, 1, 5), millis(estate, 5, 1), millis(estate, 1, point(3.5, 0))]).toEqual([4, 4, 3.5]);
});

test.each(['tunnel=yes', 'highway=motorway oneway=no', 'route=ferry'])(
  'a point joins a street rather than %s',
  async (tags) => {
    const distances = [];
    for (const snap of ['connected', 'edge'])
      distances.push(
        (await plannerOf(shortCut(tags), 'car', {}, { snap })).route(point(1, 0.1), 3).startSnapDistance / MILLI,
      );
    expect(distances).toEqual([expect.closeTo(0.9), expect.closeTo(0.1)]);
  },
);

describe('a restriction', () => {
  // From the south at node 1, the left turn to node 3 can be avoided by the block to the north-east.
  const block = (tags) =>
    sketch(
      [
        [0, -1],
        [0, 0],
        [-1, 0],
        [0, 1],
        [1, 1],
        [1, 0],
      ],
      [
        [1, 2],
        [2, 3],
        [2, 4, 5],
        [5, 6, 2],
      ].map((refs) => [refs, { oneway: 'yes' }]),
      [restriction(1, tagsOf(tags), 1, 2, 2)],
    );
  test.each([
    ['restriction=no_left_turn', 'car lorry bike'],
    ['restriction=no_left_turn except=psv;bicycle', 'car lorry'],
    ['restriction=no_left_turn except=motorcar', 'lorry bike'],
    ['restriction:hgv=no_left_turn', 'lorry'],
    ['restriction:bicycle=no_left_turn', 'bike'],
    ['type=restriction:motorcar restriction=no_left_turn', 'car lorry'],
    ['restriction:conditional=no_left_turn@(Mo-Fr)', ''],
    ['restriction=no_left_turn hour_on=07:00', ''],
    ['restriction=only_left_turn', ''],
  ])('with %j binds: %s', async (tags, wanted) => {
    const bound = [];
    for (const profile of ['car', 'lorry', 'bike', 'foot', 'any'])
      if (millis(await plannerOf(block(tags), profile, { cost: 'metres' }), 1, 3) === 6) bound.push(profile);
    expect(bound.join(' ')).toBe(wanted);
  });

  test('may also come from --turns, by the nodes beside the junction', async () => {
    const turns = warmFolder().write('t.csv', 'from,via,to,cost\n1,2,3,banned\n6,2,3,1\n');
    const { cost, path } = (await plannerOf(block(''), 'car', { cost: 'metres', turns }, { paths: true })).route(1, 3);
    expect([cost, path.join()]).toEqual([expect.closeTo(6 * MILLI + 1), '1,2,4,5,6,2,3']);
  });
});

test.each(['barrier=gate access=private', ''])(
  'two large networks stay joined by a private link (%s)',
  async (gate) => {
    const ring = (first) => Array.from({ length: 1100 }, (_, i) => [[first + i, first + ((i + 1) % 1100)]]);
    const nodes = [0, 2].flatMap((y) => Array.from({ length: 1100 }, (_, i) => [i / 100, y]));
    const extract = sketch(
      [...nodes, [0, 1, tagsOf(gate)]],
      [...ring(1), ...ring(1101), [[1, 2201, 1101], gate ? {} : { access: 'private' }]],
    );
    expect(millis(await plannerOf(extract, 'foot', { cost: 'metres' }), 11, 1111)).toBe(2.2);
  },
);

test('a lone street is not cut by its private gate', async () => {
  const street = sketch(
    [
      [0, 0],
      [1, 0, tagsOf('barrier=gate access=private')],
      [2, 0],
    ],
    [[[1, 2, 3]]],
  );
  expect(millis(await plannerOf(street, 'car', { cost: 'metres' }), 1, 3)).toBe(2);
});

test('a car turns round where it is told to, and not where the extract ends', async () => {
  const nodes = [
    [0, -1],
    [0, 0],
    [-1, 0],
    [0, 1],
    [0, 2],
  ];
  const banned = restriction(1, { restriction: 'no_left_turn' }, 1, 2, 2);
  const costOf = async (ahead, ...more) =>
    millis(
      await plannerOf(sketch(nodes, [[[1, 2]], [[2, 3]], ...ahead], [banned, ...more]), 'car', { cost: 'metres' }),
      1,
      3,
    );
  expect(await costOf([[[2, 4]]])).toBe(4);
  expect(await costOf([[[2, 4, 99]]])).toBe(Infinity);
  expect(await costOf([[[2, 4]], [[4, 5]]], restriction(2, { restriction: 'only_u_turn' }, 3, 4, 3))).toBe(4);
});

test('a private road is followed on where the turn out of it is banned', async () => {
  const extract = sketch(
    [
      [0, -1],
      [0, 0],
      [0, 1],
      [-1, 0],
    ],
    [[[1, 2], tagsOf('access=private oneway=yes')], [[2, 3], tagsOf('access=private oneway=yes')], [[2, 4]], [[4, 3]]],
    [restriction(1, { restriction: 'no_left_turn' }, 1, 2, 3)],
  );
  expect(millis(await plannerOf(extract, 'car', { cost: 'metres' }), 1, 3)).toBe(2);
});
