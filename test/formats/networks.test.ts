import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createPlanner, inspect, loadMap, matrix } from '../../dist/src/index.js';
import { Vertices } from '../../dist/src/map/roads/vertices.js';
import { greatCircle } from '../../dist/src/map/sphere.js';
import { answers, mapText, rowsOf, someThreads, warmFolder } from '../support/folder.js';
import '../support/oracle.js';

const lines = (...features) =>
  JSON.stringify({
    type: 'FeatureCollection',
    features: features.map(([properties, ...coordinates]) => ({
      type: 'Feature',
      properties,
      geometry: { type: 'LineString', coordinates },
    })),
  });

/** The costs between pairs written as `a>b`, and the notes. */
async function read(content, pairs, options = {}) {
  const notes = [];
  const map = await loadMap(warmFolder().write('map', content), { ...options, onNote: (note) => notes.push(note) });
  const planner = await createPlanner(map);
  const costs = pairs.map((pair) => planner.route(...pair.split('>'))).map(({ status, cost }) => cost ?? status);
  return { costs, notes: notes.join('\n') };
}
const NO = 'unreachable';

describe('direction', () => {
  test.each([
    ['from,to,cost,oneway\na,b,1,no\nb,a,5,no\n', {}, [1, 5]],
    ['from,to,cost,oneway\na,b,1,no\nb,a,5,yes\n', {}, [1, 1]],
    ['from,to,cost,oneway\na,b,1,no\n', { directed: true }, [1, NO]],
    ['from,to,cost,oneway,junction\na,b,1,,circular\n', {}, [1, NO]],
    ['from,to,cost,oneway\na,b,1,f\n', {}, [1, 1]],
    ['from,to,cost,oneway\na,b,2,TF\na,b,1,N\n', {}, [NO, 2]],
    ['from,to,cost,oneway\na,b,1,-1.0\n', {}, [NO, 1]],
    ['from,to,cost_len,rcost_len\na,b,1,3\n', {}, [1, 3]],
    ['from,to,cost,reverse_cost\na,b,Infinity,3\n', {}, [NO, 3]],
    ['from,to,cost,reverse_cost\na,b,1,1000000\n', {}, [1, 1e6]],
    ['a_node,b_node,direction,time_ab,time_ba\na,b,0,1,3\n', { cost: 'time' }, [1, 3]],
    ['a_node,b_node,direction,time_ab,time_ba\na,b,1,1,3\n', { cost: 'time_ab' }, [1, NO]],
    ['from,to,cost,directed,dir_flag\na,b,1,1,0\n', {}, [1, NO]],
  ])('of %j with %j', async (text, options, costs) =>
    expect(await read(text, ['a>b', 'b>a'], options)).toEqual({ costs, notes: '' }),
  );

  test.each([
    ['from,to,cost,Direction\na,b,1,N\n', /"Direction" may speak of direction/],
    ['from,to,cost,directed,oneway\na,b,1,0,yes\n', /"oneway" may speak of direction.*by "directed"/],
    ['from,to,cost,foot\na,b,1,no\n', /"foot" may say who can pass/],
    ['from,to,cost,highway\na,b,1,steps\nb,c,1,trunk\n', /highway=trunk.*highway=steps.*open to all/],
    ['from,to,cost,allowed_uses\na,b,1,walk\n', /"allowed_uses" may say who can pass/],
    [lines([{ cost: 3, DIR_TRAVEL: 'F' }, [0, 0], [1, 0]]), /DIR_TRAVEL[\s\S]*To use "cost", name it/],
  ])('a column that is not read is noted: %#', async (text, note) =>
    expect((await read(text, [])).notes).toMatch(note),
  );

  test('inspect names the rule, and counts the one-way edges', async () => {
    const map = warmFolder().write('e.csv', 'a_node,b_node,direction,cost\n1,2,0,1\n2,3,-1,1\n');
    expect(await inspect({ map })).toMatchObject({ facts: { direction: 'by "direction"' }, arcs: 3, oneWayArcs: 1 });
  });

  test('ways for cars among ways that are not need --profile', async () => {
    const text = lines(
      [{ tags: { highway: 'primary' } }, [0, 0], [1, 0]],
      [{ tags: { highway: 'steps' } }, [1, 0], [2, 0]],
    );
    await expect(read(text, [])).rejects.toThrow(/highway=primary.*highway=steps.*--profile any/);
    expect((await read(text, ['(2 0)>(0 0)'], { profile: 'any', unweighted: true })).costs).toEqual([2]);
  });
});

describe('joining', () => {
  const once = { unweighted: true };

  test('lines that stop short of each other join at the node that they name', async () => {
    const text = lines([{ u: 1, v: 2 }, [0, 0], [0.99, 0]], [{ u: 2, v: 3 }, [1.01, 0], [2, 0]]);
    expect(await read(text, ['1>3'], once)).toMatchObject({
      costs: [2],
      notes: expect.stringMatching(/join at the nodes in "u" and "v"/),
    });
  });

  test('two named nodes at one place stay apart', async () => {
    const text = lines(
      [{ u: 1, v: 2 }, [0, 0], [1, 0]],
      [{ u: 2, v: 3 }, [1, 0], [2, 0]],
      [{ u: 4, v: 5 }, [1, 0], [1, 1]],
    );
    expect((await read(text, ['1>3', '1>5'], once)).costs).toEqual([2, NO]);
  });

  test('from and to are not nodes if they name the ends of a whole route', async () => {
    const text = lines(...[0, 1, 2].map((x) => [{ from: 'Leeds', to: 'York' }, [x, 0], [x + 1, 0]]));
    expect((await read(text, ['(0 0)>(3 0)'], once)).costs).toEqual([3]);
  });

  test.each([
    ['the date line', 179.9999999, 60],
    ['the pole', 0, 89.9999998],
  ])('vertices near %s are the places that a naive search finds', (_, lon, lat) =>
    fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.nat(99), fc.nat(99), fc.constantFrom(0, 1.5, 8, undefined)), { size: 'large' }),
        (steps) => {
          const [vertices, known] = [new Vertices(true), []];
          for (const [east, north, height] of steps) {
            const vertex = [((lon + 180 + east * 1.1e-8) % 360) - 180, lat + north * 1.3e-9, height];
            const place = known.findIndex(
              ([x, y, z]) => greatCircle(x, y, vertex[0], vertex[1]) <= 0.01 && !(Math.abs(z - height) > 2),
            );
            expect(vertices.numberOf(vertex)).toBe(place < 0 ? known.push(vertex) - 1 : place);
          }
        },
      ),
    ),
  );

  test('vertices keep their numbers as the table grows', () => {
    const vertices = new Vertices(false);
    const numbers = (shift) => Array.from({ length: 5000 }, (_, i) => vertices.numberOf([i * 0.123 + shift, i % 7]));
    expect([numbers(0), numbers(0.009)]).toEqual(Array(2).fill([...Array(5000).keys()]));
  });

  test.each([
    ['from,to,cost\n1,2.0,5\n2,1e+05,5\n', 'start,goal\n1.0,100000.0\n', [10]],
    ['from,to,cost\n1.5,2.0,5\n2,3,5\n', 'start,goal\n1.5,3\n1.5,2.0\n', [NO, 5]],
    ['from;to;cost\n1;1.000;5\n', 'start,goal\n1,1.000\n', [5]],
    ['from,to,cost\nMalmo\u0308,b,2\n', 'start,goal\nMalm\u00f6,b\n', [2]],
    ['from,to,cost\na,b,2\n', '# goal start\nb,a\n', [2]],
  ])('ids in %j', (edges, queries, costs) =>
    expect(answers(warmFolder({ e: edges, q: queries }).rows('run e q'))).toEqual(costs),
  );
});

describe('terminals of a TNTP network', () => {
  const link = fc.tuple(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max: 8 }), fc.nat(20));
  const text = (links, first) =>
    `<NUMBER OF LINKS> ${links.length}\n<FIRST THRU NODE> ${first}\n<END OF METADATA>\n${links.map(([u, v, time]) => `${u} ${v} 1 1 ${time} 0 0 0 0 1 ;\n`).join('')}`;

  test('end routes, and are never passed', () => {
    const here = warmFolder();
    return fc.assert(
      fc.asyncProperty(
        fc.array(link, { minLength: 6, maxLength: 30 }),
        fc.integer({ min: 1, max: 6 }),
        async (links, first) => {
          const naive = (start, goal) => {
            const cost = { [start]: 0 };
            for (const _ of links)
              for (const [u, v, time] of links)
                if (u in cost && (u === start || u >= first)) cost[v] = Math.min(cost[v] ?? Infinity, cost[u] + time);
            return cost[goal] ?? NO;
          };
          const map = here.write('net.tntp', text(links, first));
          for (const algorithm of ['dijkstra', 'ch', 'astar', 'bidirectional', 'hub']) {
            await matrix({ map, algorithm, workers: someThreads(), output: here.at('m.csv') });
            const rows = rowsOf(here.read('m.csv'));
            expect(rows).toHaveLength(new Set(links.flatMap((ends) => ends.slice(0, 2))).size ** 2);
            expect(answers(rows), algorithm).toEqual(rows.map(({ source, target }) => naive(+source, +target)));
          }
        },
      ),
      { numRuns: 4 },
    );
  });

  test('are ends of generated queries, and a file that is cut short is refused', () => {
    const whole = text(
      [
        [1, 3, 1],
        [3, 1, 1],
        [2, 3, 1],
        [3, 2, 1],
      ],
      3,
    );
    const here = warmFolder({ 'net.tntp': whole, 'cut.tntp': whole.replace(/3 2 .*\n$/, '') });
    for (const by of ['uniform', 'length']) {
      const pairs = here.rows(`generate net.tntp --count 80 --by ${by}`).map(({ start, goal }) => `${start}${goal}`);
      expect([...new Set(pairs)].sort()).toEqual(['12', '13', '21', '23', '31', '32']);
    }
    expect(here.refusal('inspect cut.tntp')).toMatch(/promises 4, but the file ends after 3/);
  });
});

test("a zone is the node that GMNS's nodes give it", () => {
  const here = warmFolder({
    'e.csv': 'from_node_id,to_node_id,length\n1,2,6\n2,3,4\n',
    'n.csv': 'node_id,x_coord,y_coord,zone_id\n1,0,0,\n2,1,0,1\n3,2,0,2\n',
    'q.csv': 'o_zone_id,d_zone_id,volume\n1,2,40\n',
    'stops.txt': 'stop_id,stop_name,stop_lat,stop_lon,zone_id\nA,Mill,0,0,1\nB,Farm,0,2,1\n',
  });
  expect(['', ' --nodes n.csv'].map((nodes) => answers(here.rows(`run e.csv q.csv${nodes}`)))).toEqual([[6], [4]]);
  expect(here.exits(0, 'matrix e.csv --nodes n.csv --sources stops.txt --wide').stdout).toBe(
    'source,A,B\nA,0,10\nB,,0\n',
  );
});

test('DIMACS times find the coordinates of the distances, which take points in degrees too', () => {
  const here = warmFolder({
    'USA-road-t.NY.gr': 'a 1 2 100\n',
    'USA-road-d.NY.co': 'v 1 -74000000 40000000\nv 2 -74000000 40001000\n',
    'degrees.csv': 'start_lon,start_lat,goal_lon,goal_lat\n-74,40.00025,-74,40.001\n',
    'units.csv': 'sx,sy,gx,gy\n-74000000,40000250,-74000000,40001000\n',
  });
  for (const queries of ['degrees.csv', 'units.csv'])
    expect(answers(here.rows(`run USA-road-t.NY.gr ${queries}`))[0]).toBeCloseTo(75);
});

test('placeholders are not taken for costs or lengths', () => {
  const here = warmFolder({
    'e.csv': 'from,to,length,cost\n1,2,6,0\n',
    'm.map': mapText('...'),
    'm.scen': 'version 1\n0 m.map 3 1 0 0 2 0 0.00\n0 m.map 3 1 1 0 2 0 0\n',
  });
  expect(here.refusal('inspect e.csv')).toMatch(/every "cost" is 0.*"length".*--cost/);
  expect(answers(here.rows('matrix e.csv --cost cost'))).toEqual([0, 0, NO, 0]);
  expect(here.rows('run m.scen').map(({ cost, reference }) => cost + reference)).toEqual(['2', '1']);
});

test('messages and one-column tables show the header as it is', () => {
  const here = warmFolder({
    'e.csv': 'from,to,"a""b"\nMain St,(1 2),6\n',
    'p.csv': 'Main St\n(1 2)\n',
    'n.csv': 'a,b,c\n1,2,3\n',
  });
  expect(answers(here.rows('matrix e.csv --cost a"b --sources p.csv'))).toEqual([0, 6, NO, 0]);
  expect(here.refusal('inspect n.csv --from orig --to b')).toMatch(
    /line 1: found "a", "b", "c".*"orig", which --from names/,
  );
});

test('a point in WKT is not taken for a header', () => {
  const here = warmFolder({
    'e.csv': 'from,to,cost,wkt\na,b,9,"LINESTRING (0 0, 9 0)"\n',
    'p.csv': 'name,wkt\n"Main\nSt",POINT (1 1)\nMill,POINT (5 1)\n',
  });
  expect(answers(here.rows('matrix e.csv --sources p.csv'))).toEqual([0, 4, NO, 0]);
});
