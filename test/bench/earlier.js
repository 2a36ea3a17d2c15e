// This build against an earlier one, on a job from each part of the benchmark.
import { nodePicker } from './bulk.js';
import { pathmill, race, randomQueries, sample, save, saveLines, show, table } from './context.js';
import { latticeGraph } from './memory.js';

export function earlier({ grids: [grid], roads, rounds, peers }) {
  if (!peers.earlier) return;
  const road = roads.at(-1);
  const pick = nodePicker(road);
  const stops = saveLines('stops.csv', 'id,node', 2000, (i) => `p${i},${pick()}`);
  const [onGrid, onRoads] = [
    ['run', grid.file],
    ['run', road.file],
  ];
  const tiny = [save('one.csv', 'from,to,cost\na,b,1\n'), save('one-query.csv', 'start,goal\na,b\n')];
  const suite = save(
    'earlier.json',
    JSON.stringify({ jobs: Array(20).fill({ map: grid.file, queries: sample(grid.queries, 100) }) }),
  );
  // Each build keeps an index of its own, which its first round makes.
  const INDEX = ['--index', 'INDEX'];
  const jobs = {
    [`A* on ${grid.name}`]: [...onGrid, grid.queries],
    'The same, `--tie-break goal`': [...onGrid, sample(grid.queries, 300), '--tie-break', 'goal'],
    '`jps --paths`': [...onGrid, randomQueries(grid, 20_000), '--algorithm', 'jps', '--paths'],
    'A million under `auto`': [...onGrid, randomQueries(grid, 1e6), '--algorithm', 'auto'],
    'A study': ['study', grid.file, sample(grid.queries, 150), '--heuristics', 'octile,landmarks:4'],
    'A suite': ['suite', suite],
    [`A* on ${road.name}`]: [...onRoads, road.queries],
    '`dijkstra`': [...onRoads, sample(road.queries, 250), '--algorithm', 'dijkstra'],
    '`bidirectional`': [...onRoads, sample(road.queries, 250), '--algorithm', 'bidirectional'],
    '`ch`, with its build': [...onRoads, randomQueries(road, 200_000), '--algorithm', 'ch'],
    'A million under `hub`, index loaded': [...onRoads, randomQueries(road, 1e6), '--algorithm', 'hub', ...INDEX],
    'A 2,000 x 2,000 matrix, index loaded': ['matrix', road.file, '--sources', stops, ...INDEX],
    'The same, `--wide`': ['matrix', road.file, '--sources', stops, '--wide', ...INDEX],
    'Loading 5 million arcs': ['inspect', latticeGraph(2e6)],
    'One query': ['run', ...tiny],
  };
  const rows = Object.entries(jobs).map(([name, args], job) => {
    const peaks = { now: [], before: [] };
    const contestant = (side, main) => () => {
      const own = args.map((word) => (word === 'INDEX' ? `${side}.index` : word));
      const { seconds, peak } = pathmill(
        [...own, '-o', ['study', 'suite'].includes(args[0]) ? `out-${job}` : 'report.csv'],
        { main, peak: true },
      );
      peaks[side].push(peak);
      return { time: seconds };
    };
    const { now, before } = race(name === 'One query' ? 10 * rounds : 2 * rounds, {
      now: contestant('now'),
      before: contestant('before', peers.earlier),
    });
    return [
      name,
      show(now.time),
      show(before.time),
      (now.time / before.time).toFixed(2),
      ...Object.values(peaks).map((all) => show(Math.min(...all) / 1e6)),
    ];
  });
  table(
    'Against an earlier build, whole process',
    ['Job', 'Seconds', 'Its seconds', 'Multiple', 'Peak MB', 'Its peak MB'],
    rows,
  );
}
