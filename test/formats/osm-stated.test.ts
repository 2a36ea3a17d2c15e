import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { NodeRules } from '../../dist/src/formats/osm/node-rules.js';
import { PROFILES } from '../../dist/src/formats/osm/profile.js';
import { secondsOf } from '../../dist/src/formats/osm/quantities.js';
import { WayRules } from '../../dist/src/formats/osm/way-rules.js';
import { BARRIER, GATE } from '../../dist/src/map/roads/turns/junctions.js';
import { library, near } from '../support/folder.js';
import { osmPbf, osmXml, sketch } from '../support/osm.js';
import { lacks } from '../support/programs.js';

const { car } = PROFILES;
const TRAVELLERS = { ...PROFILES, lorry: { ...car, weight: 18, height: 4, modes: ['hgv', ...car.modes] } };
const tagsOf = (text) => new Map(text.split(', ').map((tag) => tag.split(/=(.*)/, 2)));

test.each([
  ['car', 'highway=primary, vehicle:backward=no, motor_vehicle=yes', 'open closed'],
  ['car', 'highway=primary, oneway=yes, vehicle:backward=no, motor_vehicle=destination', 'local closed'],
  ['bike', 'highway=primary, vehicle:backward=no, bicycle:backward=yes', 'open open'],
  ['bike', 'highway=primary, vehicle:backward=no, oneway:bicycle=no, bicycle=yes', 'open open'],
  ['foot', 'man_made=pier', 'open open'],
  ['foot', 'public_transport=platform', 'open open'],
  ['car', 'man_made=pier', 'closed closed'],
  ['bike', 'man_made=pier, bicycle=yes', 'open open'],
  ['car', 'route=ferry, foot=yes, hgv=yes', 'open open'],
  ['car', 'route=ferry, foot=yes, ferry=primary', 'open open'],
  ['car', 'route=ferry, ferry=footway', 'closed closed'],
  ['lorry', 'highway=primary, maxweight=7.5, maxweight:conditional=none @ destination', 'local local'],
  ['lorry', 'highway=primary, maxweight=7.5, maxweight:conditional=12 @ (delivery)', 'closed closed'],
  ['lorry', 'highway=primary, maxweight=7.5, maxweight:hgv=none', 'open open'],
  ['car', 'highway=primary, maxweight=7.5, maxweight:conditional=none @ destination', 'open open'],
  ['lorry', 'highway=primary, hgv:conditional=no @ (weight>7.5)', 'closed closed'],
  ['lorry', 'highway=primary, hgv:conditional=no @ (weight>18)', 'open open'],
  ['lorry', 'highway=primary, hgv:conditional=no @ (weight>=18 t); destination @ (height>3)', 'local local'],
  ['lorry', 'highway=primary, hgv:conditional=no @ (weight>7.5 and 22:00-06:00)', 'open open'],
  ['lorry', 'highway=primary, hgv:backward:conditional=no @ length>4', 'open closed'],
  ['car', 'highway=primary, access:conditional=no @ 24/7', 'closed closed'],
  ['car', 'highway=primary, access:conditional=no @ (mo-su 00:00-24:00; su off)', 'open open'],
  ['car', 'highway=primary, access=no, access:conditional=yes @ delivery', 'local local'],
])('a %s on %s is %s', (name, tags, wanted) => {
  const passage = new WayRules(TRAVELLERS[name]).read(tagsOf(tags));
  const found = [0, 1].map((way) => (!passage.speeds?.[way] ? 'closed' : passage.flags[way] & 1 ? 'local' : 'open'));
  expect(found.join(' ')).toBe(wanted);
});

test.each([
  ['lorry', 'maxheight=3.5', BARRIER],
  ['car', 'motor_vehicle=no', BARRIER],
  ['car', 'access=private', GATE],
  ['lorry', 'maxweight=7.5, maxweight:conditional=none @ destination', GATE],
  ['bike', 'highway=crossing, bicycle=no', 0],
])('a %s at a node with %s meets %s', (name, tags, kind) =>
  expect(new NodeRules(TRAVELLERS[name]).read(tagsOf(tags))).toBe(kind),
);

test('a duration may be in words', () =>
  expect(['20 min', '1h30', '1,5 hours', '1 h 5 min', '90', 'pt20m', 'soon'].map(secondsOf)).toEqual([
    1200,
    5400,
    5400,
    3900,
    5400,
    1200,
    NaN,
  ]));

test("a relation's duration is shared among its ferries, and hours are counted", async () => {
  const ferry = { route: 'ferry', 'foot:conditional': 'no @ (nov-mar)' };
  const members = [
    ['way', 1, ''],
    ['way', 2, ''],
  ];
  const extract = sketch(
    [
      [0, 0],
      [1, 0],
      [3, 0],
    ],
    [
      [[1, 2], ferry],
      [[2, 3], ferry],
    ],
    [{ id: 1, members, tags: { route: 'ferry', duration: '00:30' } }],
  );
  const here = library({ 'm.osm': osmXml(extract), 'm.pbf': osmPbf(extract), 'q.csv': 'start,goal\n1,2\n1,3\n' });
  for (const map of ['m.osm', 'm.pbf'])
    expect(await here.answers('run', { map, queries: 'q.csv', profile: 'foot' })).toEqual(near([600, 1800]));
  expect((await here.call('inspect', { map: 'm.pbf', profile: 'foot' })).facts['conditions ignored']).toMatch(
    /of 2 way/,
  );
});

test.skipIf(lacks('osmium', 'The tests of merged extracts'))(
  'several versions of an element are refused, and the remedy works',
  async () => {
    const whole = osmXml(
      sketch(
        [
          [0, 0],
          [1, 0],
          [2, 0],
        ],
        [[[1, 2]], [[2, 3]]],
      ),
    ).replace(/ id="\d"/g, '$& version="1" timestamp="2020-01-01T00:00:00Z"');
    const gone =
      '<way id="2" version="2" timestamp="2021-01-01T00:00:00Z"><nd ref="2"/><nd ref="3"/><tag k="building" v="yes"/></way>';
    const here = library({
      'm.osm': whole.replace('</osm>', `${gone}</osm>`),
      'n.osm': whole.replace('<way', '<node id="2" version="2" lon="0.001" lat="0"/>$&'),
    });
    const remedy = 'osmium sort m.pbf -o s.osh.pbf && osmium time-filter s.osh.pbf -o new.osm.pbf';
    execFileSync('bash', ['-c', `osmium cat m.osm -o m.pbf && osmium cat n.osm -o n.pbf && ${remedy}`], {
      cwd: here.cwd,
    });
    for (const map of ['m.osm', 'm.pbf', 'n.osm', 'n.pbf'])
      await expect(here.call('inspect', { map })).rejects.toThrow(/several versions of (way|node) 2.*time-filter/);
    expect((await here.call('inspect', { map: 'new.osm.pbf' })).nodes).toBe(2);
  },
);
