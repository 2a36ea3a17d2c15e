import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPlanner, loadMap } from '../../dist/src/index.js';
import { warmFolder } from '../support/folder.js';
import { distancesFrom } from '../support/oracle.js';
import { osmPbf, osmXml } from '../support/osm.js';
import { randomExtract } from '../support/osm-town.js';

const METHODS = [
  {},
  { heuristic: 'landmarks:3' },
  { algorithm: 'dijkstra' },
  { algorithm: 'bidirectional' },
  { algorithm: 'tree' },
  { algorithm: 'ch' },
  { algorithm: 'hub' },
  { algorithm: 'cch' },
];
const seeds = fc.noBias(fc.nat());
const runs = { numRuns: Number(process.env.RUNS ?? 20), endOnFailure: true };
/** A turn's cost is rounded to a tenth of a second, and the oracle may round one the other way. */
const isNear = (found, wanted, unit) =>
  found === wanted || Math.abs(found - wanted) < (unit === 'seconds' ? 0.21 : 1e-3);

test.each(['seconds', 'metres'])(
  'every exact method agrees with the oracle in %s, by routes that keep the rules',
  (unit) =>
    fc.assert(
      fc.asyncProperty(seeds, async (seed) => {
        const town = randomExtract(seed);
        const other = unit === 'seconds' ? 'metres' : 'seconds';
        const map = await loadMap(warmFolder().write('m.osm.pbf', osmPbf(town)), { cost: unit, sum: [other] });
        const wanted = town.used.map((start) => town.costsFrom(start, unit));
        for (const options of METHODS) {
          const planner = await createPlanner(map, { ...options, paths: true });
          const wrong = town.used.flatMap((start, i) =>
            town.used.flatMap((goal) => {
              const { cost = Infinity, path, sums } = planner.route(start, goal);
              const least = wanted[i].get(goal) ?? Infinity;
              const nodes = path?.map(Number);
              const isSound =
                !nodes ||
                (nodes[0] === start &&
                  nodes.at(-1) === goal &&
                  (i % 4 > 0 ||
                    (isNear(town.costOfPath(nodes, unit), cost, unit) &&
                      isNear(town.costOfPath(nodes, other), sums[other], other))));
              return isNear(cost, least, unit) && isSound ? [] : { options, start, goal, cost, least, path };
            }),
          );
          expect(wrong.slice(0, 3)).toEqual([]);
        }
      }),
      runs,
    ),
);

test.each(['ch', 'cch', 'tree'])('a matrix of points by %s agrees with the oracle', (algorithm) => {
  const town = randomExtract(7, { side: 5 });
  const points = town.used.map((id) => [id, town.nodes[id - 1].lon, town.nodes[id - 1].lat]);
  const here = warmFolder({ 'm.osm': osmXml(town), 'p.csv': ['id,lon,lat', ...points].join('\n') });
  const wanted = new Map(town.used.map((start) => [start, town.costsFrom(start, 'seconds')]));
  for (const sources of ['--sources p.csv --snap edge', '--sources p.csv --snap node', '--workers 2']) {
    const rows = here.rows(`matrix m.osm ${sources} --algorithm ${algorithm}`);
    expect(rows).toHaveLength(points.length ** 2);
    const isRight = ({ source, target, cost }) =>
      isNear(Number(cost || Infinity), wanted.get(+source).get(+target) ?? Infinity, 'seconds');
    expect(rows.filter((row) => !isRight(row))).toEqual([]);
  }
});

test('local roads carry no through traffic, and cut no trip off', () =>
  fc.assert(
    fc.asyncProperty(seeds, async (seed) => {
      const town = randomExtract(seed, { side: 5, local: true });
      const here = warmFolder({ 'm.osm': osmXml(town), 'p.yaml': 'extends: car\nu_turns_anywhere: true' });
      const planner = await createPlanner(
        await loadMap(here.at('m.osm'), { cost: 'metres', profile: here.at('p.yaml') }),
        { algorithm: seed % 2 ? 'ch' : 'cch' },
      );
      const size = town.nodes.length + 1;
      const tableOf = (steps) =>
        Array.from({ length: size }, (_, node) =>
          distancesFrom({ size, arcs: steps.map(({ from, to, metres }) => [from, to, metres]) }, node),
        );
      const [anyhow, publicly] = [tableOf(town.steps), tableOf(town.steps.filter(({ isLocal }) => !isLocal))];
      const corners = town.used.filter((node) => node <= 25);
      const partOf = (node) => corners.filter((other) => publicly[node][other] + publicly[other][node] < Infinity);
      const main = corners.map(partOf).find((part) => 2 * part.length > corners.length + 4) ?? [];
      for (const start of town.used) {
        for (const goal of town.used) {
          const { cost = Infinity } = planner.route(start, goal);
          expect(cost < Infinity).toBe(anyhow[start][goal] < Infinity);
          expect(cost).toBeGreaterThan(Math.min(1e9, anyhow[start][goal]) - 1e-3);
          if (main.includes(start) && main.includes(goal)) expect(cost).toBeCloseTo(publicly[start][goal], 2);
        }
      }
    }),
    runs,
  ));
