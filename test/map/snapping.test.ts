import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPlanner, loadMap, matrix } from '../../dist/src/index.js';
import { rowsOf, someThreads, warmFolder } from '../support/folder.js';
import { randomTown, SURFACES } from '../support/town.js';

const METHODS = [
  {},
  { heuristic: 'landmarks:3' },
  { heuristic: 'euclidean', tieBreak: 'goal' },
  { algorithm: 'dijkstra' },
  { algorithm: 'bidirectional' },
  { algorithm: 'bidirectional', heuristic: 'landmarks:2' },
  { algorithm: 'mm' },
  { algorithm: 'nbs' },
  { algorithm: 'bae', heuristic: 'fastmap:2' },
  { algorithm: 'tree' },
  { algorithm: 'ch' },
  { algorithm: 'hub' },
  { algorithm: 'cch' },
];
const seeds = fc.noBias(fc.nat());
/** The oracle finds a spot to about a millimetre, and a dear street costs 900 over 50 m. */
const isNear = (found, wanted, slack = 0.02) => found === wanted || Math.abs(found - wanted) <= slack;

function expectAnswers(found, wanted) {
  const wrong = wanted.findIndex(
    ({ cost, snaps }, i) =>
      !isNear(found[i].cost, cost) ||
      (found[i].snaps && !snaps.every((snap, end) => isNear(found[i].snaps[end], snap, 0.002))),
  );
  if (wrong >= 0)
    expect.fail(`pair ${wrong}: wanted ${JSON.stringify(wanted[wrong])}, found ${JSON.stringify(found[wrong])}`);
  expect(found).toHaveLength(wanted.length);
}

const answerOf = (row) => ({
  cost: row.cost === '' ? Infinity : Number(row.cost),
  snaps: [row.start_snap_distance ?? row.source_snap_distance, row.goal_snap_distance ?? row.target_snap_distance].map(
    Number,
  ),
});

test.each(Object.keys(SURFACES))('every exact method agrees with the oracle on %s', async (name) => {
  let moved = 0;
  await fc.assert(
    fc.asyncProperty(
      seeds,
      fc.constantFrom('connected', 'connected', 'edge'),
      fc.boolean(),
      async (seed, snap, negative) => {
        const { files, points, answers } = randomTown(seed, SURFACES[name], { negative });
        const here = warmFolder(files);
        const map = await loadMap(here.at('e.csv'), { nodes: here.at('n.csv'), allowNegative: true, sum: ['cost'] });
        const wanted = answers(snap);
        moved += wanted.filter(({ isMoved }) => isMoved).length;
        for (const options of METHODS) {
          const planner = await createPlanner(map, { ...options, snap, snapLimit: 1000 });
          const routes = points.flatMap((start) => points.map((goal) => planner.route(start, goal)));
          expectAnswers(
            routes.map((route) => ({
              cost: route.cost ?? Infinity,
              snaps: [route.startSnapDistance, route.goalSnapDistance],
            })),
            wanted,
          );
          // The sum is along the route's own edges, so this checks the route.
          expectAnswers(
            routes.map(({ sums }) => ({ cost: sums?.cost ?? Infinity })),
            wanted,
          );
        }
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 25), endOnFailure: true },
  );
  expect(moved).toBeGreaterThan(50);
});

test.each(['ch', 'cch', 'tree', 'auto', 'hub'])('a matrix by %s agrees with the oracle', (algorithm) =>
  fc.assert(
    fc.asyncProperty(
      seeds,
      fc.constantFrom(...Object.values(SURFACES)),
      fc.boolean(),
      async (seed, surface, negative) => {
        const { files, answers } = randomTown(seed, surface, { negative });
        // With few targets, `auto` grows its trees from them.
        const width = algorithm === 'auto' ? 3 : 12;
        const here = warmFolder({
          ...files,
          't.csv': files['p.csv']
            .split('\n')
            .slice(0, 1 + width)
            .join('\n'),
        });
        const [map, nodes, sources, targets, output] = ['e', 'n', 'p', 't', 'out'].map((file) =>
          here.at(`${file}.csv`),
        );
        const { verified } = await matrix({
          map,
          nodes,
          sources,
          targets,
          output,
          algorithm,
          allowNegative: true,
          snapLimit: 1000,
          workers: someThreads(),
          verify: 30,
        });
        expectAnswers(
          rowsOf(here.read('out.csv')).map(answerOf),
          answers('connected').filter((_, pair) => pair % 12 < width),
        );
        expect(verified).toMatchObject({ checked: 30, wrong: 0 });
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 8), endOnFailure: true },
  ),
);

test.each(Object.keys(SURFACES))(
  "the command, a study and the library's threads agree with the oracle on %s",
  async (name) => {
    const { files, points, answers } = randomTown(5, SURFACES[name]);
    const here = warmFolder({ ...files, 'h.mjs': 'export default () => () => 0;' });
    const wanted = answers('connected');
    const inputs = 'e.csv q.csv --nodes n.csv --snap-limit 1000';
    const { stdout } = here.exits(0, `run ${inputs} --workers 3 --verify 50`);
    expectAnswers(rowsOf(stdout).map(answerOf), wanted);
    expect(here.exits(0, `run ${inputs} --workers 1`).stdout).toBe(stdout);

    here.exits(0, `study ${inputs} --heuristics landmarks:2,./h.mjs -o study`);
    const runs = rowsOf(here.read('study/runs.csv'));
    expectAnswers(runs.map(answerOf), [...wanted, ...wanted]);
    const isSound = (row) =>
      Number(row.h_start) <= Number(row.optimal) + 1e-9 &&
      Number(row.necessary) <= Number(row.expanded) &&
      row.reopened === '0';
    expect(runs.filter((row) => !isSound(row))).toEqual([]);

    const planner = await createPlanner(await loadMap(here.at('e.csv'), { nodes: here.at('n.csv') }), {
      snapLimit: 1000,
      workers: 2,
    });
    const found = [];
    // The threads start before there is a spatial index.
    for await (const { cost } of planner.routes([{ start: 'n0', goal: 'n0' }])) expect(cost).toBe(0);
    for await (const { cost = Infinity } of planner.routes(
      points.flatMap((start) => points.map((goal) => ({ start, goal }))),
    ))
      found.push({ cost });
    await planner.close();
    expectAnswers(found, wanted);
  },
);

test.each([
  [{ weight: 2 }, 2],
  [{ weight: 1.2, priority: 'xdp' }, 1.2],
  [{ weight: 1.2, algorithm: 'focal' }, 1.2],
  [{ algorithm: 'greedy' }, Infinity],
])('%j keeps its bound between spots', (options, bound) =>
  fc.assert(
    fc.asyncProperty(seeds, async (seed) => {
      const { files, points, answers } = randomTown(seed, SURFACES['a plane']);
      const here = warmFolder(files);
      const planner = await createPlanner(await loadMap(here.at('e.csv'), { nodes: here.at('n.csv') }), {
        ...options,
        snapLimit: 1000,
      });
      const costs = points.flatMap((start) => points.map((goal) => planner.route(start, goal).cost ?? Infinity));
      expect(
        answers('connected').filter(({ cost }, i) => costs[i] < cost - 0.02 || costs[i] > bound * (cost + 0.02)),
      ).toEqual([]);
    }),
    { numRuns: 10 },
  ),
);
