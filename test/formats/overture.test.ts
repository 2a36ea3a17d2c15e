import { expect, test } from 'vitest';
import { library, near, trips } from '../support/folder.js';

const STEP = 111.195;
const segment = (id, points, connectors, more = {}) => ({
  type: 'Feature',
  id,
  geometry: { type: 'LineString', coordinates: points.map(([x, y]) => [x / 1000, y / 1000]) },
  properties: {
    subtype: 'road',
    class: 'residential',
    connectors: Object.entries(connectors).map(([connector_id, at]) => ({ connector_id, at })),
    access_restrictions: null,
    ...more,
  },
});
const street = (more) =>
  segment(
    'main',
    [
      [0, 0],
      [1, 0],
      [2, 0],
    ],
    { a: 0, b: 0.5, c: 1 },
    more,
  );
const denied = (when, between) => ({ access_type: 'denied', when, between });
const steps = async (features, pairs, options = {}, files = {}) => {
  const here = library({
    'm.geojson': JSON.stringify({ type: 'FeatureCollection', features }),
    'q.csv': `start,goal\n${pairs.join('\n')}\n`,
    ...files,
  });
  const answers = await here.answers('run', { map: 'm.geojson', queries: 'q.csv', cost: 'metres', ...options });
  return answers.map((answer) => (typeof answer === 'number' ? Math.round(answer / STEP) : answer));
};

test('a one-way rule binds vehicles, and a later rule lifts it for bicycles', async () => {
  const exempt = { access_type: 'allowed', when: { heading: 'backward', mode: ['bicycle'] } };
  const map = [street({ access_restrictions: [denied({ heading: 'backward', mode: null }), exempt] })];
  for (const profile of [undefined, 'car'])
    expect(await steps(map, ['a,c', 'c,a'], { profile })).toEqual([2, 'unreachable']);
  for (const profile of ['bike', 'foot']) expect(await steps(map, ['a,c', 'c,a'], { profile })).toEqual([2, 2]);
});

test('a rule holds only between its bounds', async () => {
  const map = [street({ access_restrictions: [denied({ heading: 'backward' }, [0.75, 1])] })];
  expect(await steps(map, ['b,a', 'c,b', 'a,c'])).toEqual([1, 'unreachable', 2]);
});

test('hours are ignored, and a size is compared', async () => {
  const heavy = { vehicle: [{ dimension: 'weight', comparison: 'greater_than', value: 7500, unit: 'kg' }] };
  const map = [street({ access_restrictions: [denied({ during: 'Mo 08:00-09:00' }), denied(heavy, [0.5, 1])] })];
  expect(await steps(map, ['a,c'], { profile: 'car' })).toEqual([2]);
  const files = { 'lorry.yaml': 'extends: car\nweight: 18\n' };
  expect(await steps(map, ['a,b', 'a,c'], { profile: 'lorry.yaml' }, files)).toEqual([1, 'goal_off_map']);
});

test('segments join at connectors alone, and a railway is no road', async () => {
  const map = [
    street(),
    segment(
      'bridge',
      [
        [1, -1],
        [1, 0],
        [1, 1],
      ],
      { d: 0, e: 1 },
    ),
    segment(
      'rail',
      [
        [2, 0],
        [1, 1],
      ],
      { c: 0, e: 1 },
      { subtype: 'rail', class: 'standard_gauge' },
    ),
  ];
  expect(await steps(map, ['a,e', 'd,e'])).toEqual(['unreachable', 2]);
});

test('a prohibited transition is not made, also over a segment between', async () => {
  const ban = (...sequence) => [
    {
      sequence: sequence.map(([connector_id, segment_id]) => ({ connector_id, segment_id })),
      final_heading: 'forward',
      when: { heading: 'forward' },
    },
  ];
  const others = [
    segment(
      'side',
      [
        [1, 0],
        [1, 1],
        [1, 2],
      ],
      { b: 0, d: 0.5, e: 1 },
    ),
    segment(
      'last',
      [
        [1, 2],
        [0, 2],
      ],
      { e: 0, f: 1 },
    ),
  ];
  const by = (prohibited_transitions, profile = 'car') =>
    steps([street({ prohibited_transitions }), ...others], ['a,e', 'a,f', 'c,e'], { profile });
  expect(await by(ban(['b', 'side']))).toEqual([5, 6, 3]);
  expect(await by(ban(['b', 'side'], ['e', 'last']))).toEqual([3, 6, 3]);
  expect(await by(ban(['b', 'side']), 'foot')).toEqual([3, 4, 3]);
});

test('a speed limit counts, and a cost of the segment is shared among its pieces', async () => {
  const features = [street({ minutes: 6, speed_limits: [{ max_speed: { value: 20, unit: 'km/h' } }] })];
  const here = library({
    'm.geojson': JSON.stringify({ type: 'FeatureCollection', features }),
    'q.csv': trips([0, 0, 0.001, 0]),
  });
  const by = (options) => here.answers('run', { map: 'm.geojson', queries: 'q.csv', ...options });
  expect(await by({ cost: 'minutes' })).toEqual(near([3]));
  expect(await by({ profile: 'car' })).toEqual(near([(STEP * 3.6) / 17]));
});
