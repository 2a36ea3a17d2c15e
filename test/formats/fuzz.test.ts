// Any bytes give a map, or an InputError that names the file, which the command turns into a clean exit 2.
import fc from 'fast-check';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { InputError } from '../../dist/src/index.js';
import { loadMap } from '../../dist/src/pipeline/inputs.js';
import { mapText, warmFolder } from '../support/folder.js';
import '../support/oracle.js';
import { osmPbf, osmXml, restriction, sketch } from '../support/osm.js';
import { queryRows } from './support.js';

const ROS = 'resolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\nimage: ';
const EXTRACT = sketch(
  [
    [0, 0],
    [1, 0, { barrier: 'gate' }],
    [2, 0],
    [2, 1],
  ],
  [[[1, 2, 3], { maxspeed: '30' }], [[3, 4]]],
  [restriction(1, { restriction: 'no_left_turn' }, 1, 3, 2)],
);
const SOUND = {
  'm.osm': osmXml(EXTRACT),
  'dense.pbf': osmPbf(EXTRACT),
  'plain.pbf': osmPbf(EXTRACT, true),
  'p.yaml': 'extends: car\nheight: 4\nspeeds: { residential: 9 }\nmodes: [hgv]\n',
  't.csv': 'from,via,to,cost\n1,2,3,banned\n',
  'm.map': mapText('..@', 'S.T'),
  'cells.csv': '0,1,0\n0,0,0\n',
  'cells.json': '[[0, 1], [0, 0]]',
  'g.gr': 'c x\np sp 3 2\na 1 2 5\na 2 3 1.5\n',
  'n.co': 'p aux sp co 2\nv 1 0 0\nv 2 -3 4\n',
  'n.csv': 'id,lon,lat\n1,10,50\n2,10.5,"50,5"\n',
  'e.csv': 'Roads\nfrom;to;cost;directed\n"a";b;1,5;0\nb;c;2;true\n',
  'g.json': '{"A": [["B", 1]], "B": {"A": 2}}',
  'r.geojson':
    '{"features": [{"type": "Feature", "properties": {"oneway": "yes"}, "geometry": {"type": "LineString", "coordinates": [[0, 0], [1, 1]]}}]}',
  'pgm.yaml': `${ROS}i.pgm`,
  'png.yaml': `${ROS}i.png`,
  'i.pgm': 'P2\n# x\n2 2 255\n0 255 255 254\n',
  'i.png': encode({ width: 2, height: 1, data: Uint8Array.of(0, 255), channels: 1 }),
  'q.csv': 'id,start_x,start_y,goal_x,goal_y,reference\na,0,0,1,1,1.41\n',
  'q.scen': 'version 1\n0\tm.map\t3\t2\t0\t0\t1\t1\t1.41421\n',
  'q.p2p': 'p aux sp p2p 1\nq 1 2\n',
};

const TOKENS = [
  '"',
  ',',
  ';',
  '\n',
  '\r',
  ' ',
  '\t',
  '#',
  '-',
  '.',
  '0',
  '9',
  '1e999',
  '99999999999999999999',
  '[',
  ']',
  '{',
  '}',
  ':',
  'null',
  '[]',
  '*a',
  '\\',
  'é',
];
const edit = fc.tuple(
  fc.nat(),
  fc.nat(4),
  fc.oneof(
    { weight: 5, arbitrary: fc.constantFrom('', ...TOKENS) },
    { weight: 1, arbitrary: fc.uint8Array({ maxLength: 3 }) },
  ),
);
const damaged = (sound) =>
  fc.array(edit, { maxLength: 4 }).map((edits) =>
    edits.reduce((bytes, [at, cut, put]) => {
      const from = at % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, from), Buffer.from(put), bytes.subarray(from + cut)]);
    }, Buffer.from(sound)),
  );

test.each(Object.keys(SOUND))('damage to %s', async (name) => {
  const here = warmFolder(SOUND);
  const read = async () => {
    if (name.startsWith('q.'))
      return queryRows(await loadMap(here.at(name === 'q.p2p' ? 'g.gr' : 'm.map')), here.at(name));
    if (name.startsWith('n.')) return loadMap(here.at('g.gr'), { nodes: here.at(name) });
    if (name === 'p.yaml') return loadMap(here.at('m.osm'), { profile: here.at(name) });
    if (name === 't.csv') return loadMap(here.at('g.gr'), { turns: here.at(name) });
    if (name.startsWith('i.')) return loadMap(here.at(`${name.slice(2)}.yaml`));
    return loadMap(here.at(name), { cells: name.startsWith('cells') ? 'walls' : undefined });
  };
  await read();
  await fc.assert(
    fc.asyncProperty(
      fc.oneof({ weight: 9, arbitrary: damaged(SOUND[name]) }, { weight: 1, arbitrary: fc.uint8Array() }),
      async (bytes) => {
        here.write(name, bytes);
        await read().catch((error) => {
          expect(error, error.stack).toBeInstanceOf(InputError);
          expect(error.file).toBeDefined();
        });
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 300) },
  );
});

test('changed bytes inside the blocks of an extract', async () => {
  const here = warmFolder();
  const sound = osmPbf(EXTRACT, true);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(sound.length - 1), fc.nat(255)), { maxLength: 3 }), async (changes) => {
      const bytes = Buffer.from(sound);
      for (const [at, byte] of changes) bytes[at] = byte;
      await loadMap(here.write('m.pbf', bytes)).catch((error) => expect(error, error.stack).toBeInstanceOf(InputError));
    }),
    { numRuns: 5 * Number(process.env.RUNS ?? 300) },
  );
});
