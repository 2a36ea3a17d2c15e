import fs from 'node:fs';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { createPlanner, InputError, loadMap } from '../../dist/src/index.js';
import { answers, warmFolder } from '../support/folder.js';
import { geopackage, graphml, WRITERS, workbook } from '../support/writers.js';

const line = (properties, ...coordinates) => ({ properties, geometry: { type: 'LineString', coordinates } });
const point = (properties, ...coordinates) => ({ properties, geometry: { type: 'Point', coordinates } });

// A town of 4 x 4 junctions whose streets bend. Each runs forward, backward or both ways.
const random = seededRandom(Number(process.env.SEED ?? 1));
const junctions = Array.from({ length: 16 }, (_, i) => [10 + (i % 4) / 1000, 50 + (i >> 2) / 1000]);
const streets = junctions.flatMap((from, u) =>
  [...(u % 4 < 3 ? [u + 1] : []), ...(u < 12 ? [u + 4] : [])].map((v) => {
    const bend = from.map((value, axis) => (value + junctions[v][axis]) / 2 + 0.0001);
    return { u, v, seconds: 1 + random(90), way: [0, 0, 1, -1][random(4)], points: [from, bend, junctions[v]] };
  }),
);
const turned = ({ u, v, points, ...rest }) => ({ ...rest, u: v, v: u, points: points.toReversed() });
const arcs = streets.flatMap((street) => [
  ...(street.way >= 0 ? [street] : []),
  ...(street.way <= 0 ? [turned(street)] : []),
]);
const forward = streets.map((street) => (street.way < 0 ? turned(street) : street));

// Floyd and Warshall.
const truth = junctions.map((_, u) => junctions.map((_, v) => (u === v ? 0 : Infinity)));
for (const { u, v, seconds } of arcs) truth[u][v] = seconds;
for (const k of truth.keys())
  for (const row of truth) for (const v of row.keys()) row[v] = Math.min(row[v], row[k] + truth[k][v]);

async function expectTown(
  path,
  options = {},
  place = (node) => ({ lon: junctions[node][0], lat: junctions[node][1] }),
) {
  const planner = await createPlanner(await loadMap(path, { cost: 'seconds', ...options }), { snap: 'edge' });
  const costs = truth.map((row, u) =>
    row.map((_, v) => Number((planner.route(place(u), place(v)).cost ?? Infinity).toFixed(6))),
  );
  await planner.close();
  expect(costs, path).toEqual(truth);
}

const saved = (list, properties) =>
  list.map((street) => line({ ...properties(street), seconds: street.seconds }, ...street.points));
const CONVENTIONS = {
  oneway: saved(streets, ({ way }) => ({ oneway: ['-1', 'no', 'yes'][way + 1] })),
  Geofabrik: saved(streets, ({ way }) => ({ fclass: 'residential', oneway: 'TBF'[way + 1] })),
  'packed tags': saved(streets, ({ way }) => ({ other_tags: way ? `"lanes"=>"1","oneway"=>"${way}"` : '"lit"=>"no"' })),
  OSMnx: saved(arcs, ({ u, v, way }) => ({ u, v, key: 0, oneway: way !== 0 })),
  'OSMnx, undirected': saved(forward, ({ u, v, way }) => ({
    u: Math.min(u, v),
    v: Math.max(u, v),
    oneway: way !== 0,
    from: u,
    to: v,
  })),
  'a row for each direction': saved(arcs, ({ u, v }) => ({ init_node: u, term_node: v })),
  GMNS: saved(forward, ({ u, v, way }) => ({ from_node_id: u, to_node_id: v, directed: way !== 0 })),
  'GMNS, drawn backward': forward.map(({ u, v, way, seconds, points }) =>
    line({ from_node_id: u, to_node_id: v, dir_flag: way && -1, seconds }, ...points.toReversed()),
  ),
  AequilibraE: saved(streets, ({ u, v, way }) => ({ a_node: u, b_node: v, direction: way })),
  pgRouting: saved(streets, ({ u, v, way }) => ({
    source: u,
    target: v,
    cost: way < 0 ? -1 : 5,
    reverse_cost: way > 0 ? null : 5,
  })),
  osm2po: saved(forward, ({ u, v, way }) => ({ source: u, target: v, cost: 5, reverse_cost: way ? 1e6 : 5 })),
};

describe('one town has the same costs', () => {
  test.each(Object.entries(CONVENTIONS))('in every format, as %s', async (_, features) => {
    const here = warmFolder();
    for (const [ending, write] of Object.entries(WRITERS)) {
      await write(here.at(`town.${ending}`), features);
      await expectTown(here.at(`town.${ending}`));
    }
  });

  test('in GraphML', async () => {
    const nodes = junctions.map((place, id) => [id, ...place]);
    const edges = (list, more) =>
      list.map((street) => ({ u: street.u, v: street.v, seconds: street.seconds, ...more(street) }));
    const here = warmFolder({
      'directed.graphml': graphml(
        nodes,
        edges(arcs, () => ({})),
      ),
      'mixed.xml': graphml(
        nodes,
        edges(forward, ({ way }) => (way ? { directed: true } : {})),
        'undirected',
      ),
      'osmnx.graphml': graphml(
        nodes,
        edges(forward, ({ u, v, way }) => ({ u: v, v: u, from: u, to: v, oneway: way ? 'True' : 'False' })),
        'undirected',
      ),
    });
    for (const name of here.list()) await expectTown(here.at(name));
  });

  test('in TNTP', async () => {
    const links = arcs.map(({ u, v, seconds }) => `\t${u + 1}\t${v + 1}\t900\t1\t${seconds}\t0.15\t4\t0\t0\t1\t;\n`);
    const here = warmFolder({
      'net.tntp': `<FIRST THRU NODE> 1\n<END OF METADATA>\n\n~ Init node Term node ;\n${links.join('')}`,
    });
    await expectTown(here.at('net.tntp'), { cost: undefined }, (node) => node + 1);
  });
});

test.each(Object.keys(WRITERS))('nodes, points and queries are read from %s', async (ending) => {
  const here = warmFolder({ 'e.csv': 'from,to,cost,directed\nMalmö,b,100,0\n' });
  const write = (name, features) => WRITERS[ending](here.at(`${name}.${ending}`), features);
  await write('n', [point({ id: 'Malmö' }, 10, 0), point({ id: 'b' }, 10.001, 0)]);
  await write('p', [point({ name: 'west' }, 10.0001, 0), point({ name: 'east' }, 10.0008, 0.0001)]);
  const trip = { start: 'b', goal: 'Malmö', vans: 1.234 };
  await write('q', [['shp', 'zip'].includes(ending) ? point(trip, 0, 0) : { properties: trip }]);
  const map = `e.csv --nodes n.${ending}`;
  const matrix = here.rows(`matrix ${map} --sources p.${ending}`);
  expect(matrix.map(({ target, cost }) => `${target} ${Math.round(cost)}`)).toEqual([
    'west 0',
    'east 70',
    'west 70',
    'east 0',
  ]);
  expect(here.rows(`run ${map} q.${ending} --keep vans`)).toMatchObject([
    { goal: 'Malmö', cost: '100', vans: '1.234' },
  ]);
});

test.each(Object.keys(WRITERS))('a bridge in %s does not join the road below', async (ending) => {
  const here = warmFolder();
  const path = here.at(`roads.${ending}`);
  await WRITERS[ending](path, [
    line({ n: 1 }, [0, 0, 0], [1, 0, 0], [2, 0, 0]),
    line({ n: 2 }, [1, -1, 8], [1, 0, 8], [1, 1, 8]),
    line({ n: 3 }, [2, 0, 1], [3, 0, 0]),
  ]);
  const planner = await createPlanner(await loadMap(path), { paths: true });
  expect([planner.route('(0 0)', '(1 1)').status, planner.route('(0 0)', '(3 0)').status]).toEqual([
    'unreachable',
    'ok',
  ]);
  expect(planner.route('(1 -1)', '(1 1)').path).toEqual(['(1 -1)', '(1 0 8)', '(1 1)']);
});

describe('layers', () => {
  const road = (length) => [line({ u: 1, v: 2 }, [500_000, 0], [500_000, length])];

  test('--layer chooses among those of a GeoPackage, whose projected lines are planar', () => {
    const here = warmFolder();
    const stops = [point({ id: 'p' }, 500_001, 5), point({ id: 'q' }, 500_000, 25)];
    geopackage(here.at('m.gpkg'), { stops, roads: road(50), rail: road(80) }, 'PROJCS["UTM", GEOGCS["WGS 84"]]');
    expect(here.refusal('inspect m.gpkg')).toMatch(/"roads", "rail". Choose one with --layer/);
    expect(answers(here.rows('matrix m.gpkg --layer Rail'))).toEqual([0, 80, 80, 0]);
    expect(answers(here.rows('matrix m.gpkg --layer roads --layer stops --sources m.gpkg'))).toEqual([0, 20, 20, 0]);
    expect(here.refusal('matrix m.gpkg --layer roads --sources m.gpkg')).toMatch(/names no layer here.*"stops"/);
    expect(here.list()).toEqual(['m.gpkg']);
  });

  test('a workbook gives each table from its own sheet, below any title', () => {
    const book = workbook({
      about: [['Our network']],
      links: [['Links'], [], ['From', 'To', 'Cost'], [1, 2, 1.234]],
      stops: [['node'], [1], [2]],
    });
    const { stdout, stderr } = warmFolder({ 'all.xlsx': book }).exits(
      0,
      'matrix all.xlsx --sources all.xlsx --wide --decimal comma',
    );
    expect(stdout).toBe('source,1,2\n1,0,1.234\n2,,0\n');
    expect(stderr).toMatch(/skipped the title above row 3/);
  });

  test("a workbook's shared texts, formulas and dates are read as they show", () => {
    const cell = (attributes, value, formula = '') => ({ attributes, xml: `${formula}<v>${value}</v>` });
    const trip = [
      cell('t="s"', 0),
      cell('t="str"', 'b', '<f>LOWER("B")</f>'),
      cell('s="1"', 46_023),
      cell('s="2"', 0.375),
      cell('s="3"', 5),
    ];
    const book = workbook(
      { trips: [['start', 'goal', 'day', 'time', 'load'], trip] },
      {
        'xl/sharedStrings.xml': '<sst><si><r><t>00</t></r><r><t>7</t></r><rPh><t>guide</t></rPh></si></sst>',
        'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="hh:mm"/><numFmt numFmtId="165" formatCode="0 &quot;days&quot;"/></numFmts>
          <cellXfs>${[0, 14, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
      },
    );
    const here = warmFolder({ 'e.csv': 'from,to,cost\n007,b,3\n', 'q.xlsx': book });
    expect(here.rows('run e.csv q.xlsx --keep day --keep time --keep load')).toMatchObject([
      { start: '007', cost: '3', day: '2026-01-01', time: '09:00:00', load: '5' },
    ]);
  });

  test('a shapefile skips its deleted records, and no output replaces a part of it', async () => {
    const here = warmFolder();
    await WRITERS.shp(here.at('r.shp'), [line({ n: 'gone' }, [0, 0], [1, 0]), line({ n: 'kept' }, [1, 0], [2, 0])]);
    fs.writeFileSync(here.at('r.dbf'), fs.readFileSync(here.at('r.dbf'), 'latin1').replace(' gone', '*gone'), 'latin1');
    expect(here.rows('matrix r.shp')).toHaveLength(4);
    expect(here.refusal('matrix r.shp -o r.dbf --output-format csv')).toMatch(/would replace the input r.dbf/);
  });
});

describe('a damaged file is bad input', () => {
  const expectRefusal = async (path) => {
    const error = await loadMap(path, { cost: 'seconds' }).catch((thrown) => thrown);
    expect(error, path).toBeInstanceOf(InputError);
    expect(error.message).toContain('town.');
  };

  test.each(['xlsx', 'parquet', 'geojson', 'geojsonl', 'gpkg', 'shp', 'dbf', 'zip', 'graphml'])(
    '%s, cut short',
    async (ending) => {
      const here = warmFolder({
        'town.graphml': graphml(
          [],
          arcs.map(({ u, v, seconds }) => ({ u, v, seconds })),
        ),
      });
      const map = here.at(`town.${ending.replace('dbf', 'shp')}`);
      await WRITERS[ending.replace('dbf', 'shp')]?.(map, CONVENTIONS.OSMnx);
      const bytes = fs.readFileSync(here.at(`town.${ending}`));
      for (const length of [0, 50, bytes.length >> 1, bytes.length - 4100].filter((size) => size >= 0)) {
        here.write(
          `town.${ending}`,
          bytes.subarray(0, bytes[length - 1] === 10 || bytes[length] === 10 ? length - 2 : length),
        );
        await expectRefusal(map);
      }
    },
  );

  test('an archive with a changed byte, or one that claims to be huge', async () => {
    const here = warmFolder();
    await WRITERS.shp(here.at('town.shp'), CONVENTIONS.OSMnx);
    const parts = ['shp', 'dbf'].map((ending) => [`town.${ending}`, fs.readFileSync(here.at(`town.${ending}`))]);
    const archive = zipSync(Object.fromEntries(parts), { level: 0 });
    archive[300] ^= 1;
    await expect(loadMap(here.write('town.zip', archive))).rejects.toThrow(/damaged in the archive/);
    const book = Buffer.from(workbook({ a: [['from', 'to', 'cost']] }));
    book.writeUInt32LE(2 ** 31, book.indexOf('PK\x01\x02') + 24);
    await expect(loadMap(here.write('town.xlsx', book))).rejects.toThrow(/past the limit of 512 MiB/);
  });
});
