// An extract of the size of a country: NAME.osm.pbf, with NAME.trips.csv, NAME.local.csv and NAME.points.csv.
import fs from 'node:fs';
import path from 'node:path';
import { seededRandom } from '../../dist/src/base/random.js';
import { loadMap } from '../../dist/src/index.js';
import { spaceOf } from '../../dist/src/map/spaces.js';
import { linesOf, pathmill, race, randomQueries, sample, saveLines, scratch, show, table, times } from './context.js';
import { generatedExtract } from './osm.js';
import { routingKit } from './peers.js';

const whole = (args, options) => () => {
  const result = pathmill(args, { peak: true, ...options });
  return { ...result, time: result.seconds };
};

/** RoutingKit's order, customization and a million queries, on the graph that we search: its states, in milliseconds. */
async function onOurStates(file, peers) {
  if (!peers.routingkit) return undefined;
  const map = await loadMap(file);
  const { nodeCount, firstOut, head, weight, points } = map;
  const tails = new Int32Array(head.length);
  for (let node = 0; node < nodeCount; node++) tails.fill(node, firstOut[node], firstOut[node + 1]);
  const arcAt = (arc) => `a ${tails[arc] + 1} ${head[arc] + 1} ${Math.round(1000 * weight[arc])}`;
  const graph = saveLines('states.gr', `p sp ${nodeCount} ${head.length}`, head.length, arcAt);
  const [least, most] = [
    tails[0],
    Math.max(
      tails.at(-1),
      head.reduce((a, b) => Math.max(a, b)),
    ),
  ];
  const nodeAt = (i) => `v ${least + i + 1} ${points[2 * (least + i)]} ${points[2 * (least + i) + 1]}`;
  saveLines('states.co', 'c', most - least + 1, nodeAt);
  const core = [...Array(nodeCount).keys()].filter(spaceOf(map).isInCore);
  const random = seededRandom(1);
  const queries = saveLines('states.csv', 'start,goal', 1e6, () =>
    [0, 1].map(() => 1 + core[random(core.length)]).join(),
  );
  const kit = routingKit(peers, graph);
  return () => ({ time: kit.order().time + kit.query('cch', queries).time });
}

export async function country({ rounds, peers }) {
  const file = peers.country;
  if (!file) return;
  const [trips, local, points] = ['trips', 'local', 'points'].map((name) => file.replace(/osm\.pbf$/, `${name}.csv`));
  const run = (queries, ...more) => ['run', file, queries, '--algorithm', 'auto', '-o', 'report.csv', ...more];
  const stops = saveLines(
    'stops.csv',
    linesOf(points)[0],
    5000,
    (
      (lines) => (i) =>
        lines[i + 1]
    )(linesOf(points)),
  );
  pathmill(run(sample(trips, 1), '--index', 'country.index'));
  const jobs = {
    'A million trips': run(trips),
    'The same within towns': run(local),
    'The same with `--sum metres`': run(trips, '--sum', 'metres'),
    'The same, index kept': run(trips, '--index', 'country.index'),
    '`loads` of those trips': ['loads', file, trips, '-o', 'report.csv'],
    '5,000 x 5,000 times and lengths, `--round 1`':
      `matrix ${file} --sources ${stops} --sum metres --wide --round 1 -o report.json`.split(' '),
    '100 closures of 10,000 trips': ['whatif', file, sample(trips, 10_000), '--each-edge', 100, '-o', 'whatif'],
  };
  const results = race(rounds, Object.fromEntries(Object.entries(jobs).map(([name, args]) => [name, whole(args)])));
  const stages = ({ seconds }) => [seconds.load, seconds.prepare].map(show);
  table(
    `${path.basename(file)}, whole process`,
    ['Job', 'Seconds', 'Loading', 'Preparing', 'Peak, MB'],
    Object.entries(results).map(([name, { time, summary, peak }]) => [
      name,
      show(time),
      ...stages(summary),
      show(peak / 1e6),
    ]),
  );
  const others = race(1, {
    pathmill: whole(run(trips)),
    RoutingKit: await onOurStates(file, peers),
    'The earlier build': peers.earlier && whole(run(trips), { main: peers.earlier }),
  });
  table(
    'Its million trips',
    ['Planner', 'Seconds', 'Our speed'],
    Object.entries(others).map(([name, { time }]) => [name, show(time), times(time / others.pathmill.time)]),
  );
  fs.rmSync(path.join(scratch, 'country.index'));
}

/** A lattice with turns has the largest separators that a town can have. */
export function lattice({ rounds, peers }) {
  const file = generatedExtract(1e6);
  const rows = [1000, 30_000, 1e6].map((count) => {
    const args = [
      'run',
      file,
      randomQueries({ name: 'lattice', file }, count),
      '--algorithm',
      'auto',
      '-o',
      'report.csv',
    ];
    const { mine, earlier } = race(rounds, {
      mine: whole(args),
      earlier: peers.earlier && whole(args, { main: peers.earlier }),
    });
    return [
      show(count),
      mine.summary.algorithm,
      show(mine.time),
      show(earlier?.time),
      times(earlier?.time / mine.time),
    ];
  });
  table(
    'A lattice with turns under `auto`, whole process',
    ['Trips', 'Method', 'Seconds', 'The earlier build', 'Speed'],
    rows,
  );
}
