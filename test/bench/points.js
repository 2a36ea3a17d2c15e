// Points that must be snapped, against the same work from node ids.
import fs from 'node:fs';
import { seededRandom } from '../../dist/src/base/random.js';
import { linesOf, pathmill, race, randomQueries, sample, saveLines, show, table } from './context.js';

/** Returns the function that gives a point up to about one edge's length from a node, so that most land inside edges. */
function pointsNear({ file }) {
  const random = seededRandom(1);
  const words = (name, letter) =>
    linesOf(name).flatMap((line) => (line[0] === letter ? [line.split(' ').slice(1)] : []));
  const places = new Map(words(file.replace('.gr', '.co'), 'v').map(([node, x, y]) => [node, [+x, +y]]));
  const spans = words(file, 'a').map(([from, to]) =>
    Math.hypot(...places.get(from).map((value, axis) => value - places.get(to)[axis])),
  );
  const spread = Float64Array.from(spans).sort()[spans.length >> 1];
  return (node) => places.get(node).map((value) => (value + spread * (random(2001) / 1000 - 1)).toFixed(1));
}

export function points({ roads, rounds }) {
  const rows = roads
    .filter(({ file }) => fs.existsSync(file.replace('.gr', '.co')))
    .flatMap((road) => {
      const near = pointsNear(road);
      const ids = randomQueries(road, 1e6);
      const pairs = linesOf(ids)
        .slice(1)
        .map((line) => line.split(','));
      const trips = saveLines('trips.csv', 'start_x,start_y,goal_x,goal_y', pairs.length, (i) => pairs[i].map(near));
      const index = ['--index', `${road.name}.index`];
      for (const algorithm of ['hub', 'ch'])
        pathmill(['run', road.file, sample(road.queries, 1), '--algorithm', algorithm, ...index]);
      const side = (end, asPoints) => [
        end ? '--targets' : '--sources',
        saveLines(`side-${end}-${asPoints}.csv`, asPoints ? 'id,x,y' : 'id,node', 2000, (i) => [
          `p${i}`,
          asPoints ? near(pairs[i][end]) : pairs[i][end],
        ]),
      ];
      const matrix =
        (...options) =>
        (asPoints) => ['matrix', road.file, ...side(0, asPoints), ...side(1, asPoints), ...options];
      const jobs = {
        'A million `hub` queries, index loaded': (asPoints) => [
          'run',
          road.file,
          asPoints ? trips : ids,
          '--algorithm',
          'hub',
          ...index,
        ],
        'A 2,000 x 2,000 matrix, `--wide`': matrix('--wide'),
        'The same, index loaded': matrix('--wide', ...index),
        'The same, long': matrix(),
        'The same, long, index loaded': matrix(...index),
      };
      return Object.entries(jobs).map(([name, argsOf]) => {
        const whole = (args) => () => ({ time: pathmill([...args, '-o', 'report.csv']).seconds });
        const { snapped, named } = race(rounds, { snapped: whole(argsOf(true)), named: whole(argsOf(false)) });
        return [name, road.name, show(snapped.time), show(named.time), (snapped.time / named.time).toFixed(2)];
      });
    });
  table('Points against node ids, whole process', ['Job', 'Map', 'Points, s', 'Node ids, s', 'Multiple'], rows);
}
