// Scenarios on a road map, against RoutingKit's customizable hierarchy.
import fs from 'node:fs';
import path from 'node:path';
import { seededRandom } from '../../dist/src/base/random.js';
import { linesOf, pathmill, race, randomQueries, readCsv, saveLines, scratch, show, table, times } from './context.js';
import { routingKit } from './peers.js';

const TRIPS = 10_000;
/** RoutingKit's infinite weight. */
const CLOSED = 2 ** 31 - 1;

export function scenarios({ roads, rounds, peers }) {
  const rows = roads
    .filter(({ file }) => fs.existsSync(file.replace('.gr', '.co')))
    .flatMap((road) => {
      const trips = randomQueries(road, TRIPS);
      const weights = linesOf(road.file).flatMap((line) => (line[0] === 'a' ? Number(line.split(' ')[3]) : []));
      const report = (command) => {
        pathmill([command, road.file, trips, '--algorithm', 'ch', '-o', 'report.csv']);
        return readCsv(path.join(scratch, 'report.csv'));
      };
      const before = report('run').map(({ cost }) => Number(cost));
      const busiest = report('loads')
        .sort((a, b) => b.load - a.load)
        .slice(0, weights.length / 100);
      const random = seededRandom(1);
      const closures = (count) =>
        Uint32Array.from(
          Array.from({ length: count }, (_, s) => [
            s,
            busiest[Math.floor((s * busiest.length) / count)].edge - 1,
            CLOSED,
          ]).flat(),
        );
      const everywhere = new Uint32Array(3 * 24 * weights.length);
      for (let i = 0; i < 24 * weights.length; i++) {
        const edge = i % weights.length;
        everywhere.set(
          [Math.floor(i / weights.length), edge, Math.ceil((weights[edge] * (70 + random(80))) / 100)],
          3 * i,
        );
      }
      const kit = routingKit(peers, road.file);
      return [
        ['100 closures', closures(100), kit],
        ['1,000 closures', closures(1000)],
        ['24 changes of every edge', everywhere, kit],
      ].map(([name, changes, peer]) => {
        const file = saveLines('changes.csv', 'scenario,edge,cost', changes.length / 3, (i) =>
          [
            changes[3 * i],
            changes[3 * i + 1] + 1,
            changes[3 * i + 2] === CLOSED ? 'closed' : changes[3 * i + 2],
          ].join(),
        );
        const ours = () => {
          const { seconds, summary, peak } = pathmill(['whatif', road.file, trips, '--changes', file, '-o', 'whatif'], {
            peak: true,
          });
          const costs = peer && Array.from({ length: summary.scenarios }, () => before).flat();
          for (const { scenario, id, cost } of peer ? readCsv(path.join(scratch, 'whatif/changes.csv')) : [])
            costs[scenario * TRIPS + (id - 1)] = cost === '' ? Infinity : Number(cost);
          const reading = changes === everywhere ? summary.seconds.changes : 0;
          return { time: seconds - reading, reading, peak, costs };
        };
        const { mine, theirs } = race(rounds, { mine: ours, theirs: peer && (() => peer.scenarios(trips, changes)) });
        return [
          name,
          road.name,
          show(mine.time),
          show(theirs?.time),
          times(theirs?.time / mine.time),
          mine.reading ? show(mine.reading) : '',
          show(mine.peak / 1e6),
        ];
      });
    });
  table(
    '`whatif` with 10,000 trips',
    ['Scenarios', 'Map', 'Ours, s', 'RoutingKit, s', 'Speed', 'Reading, left out, s', 'Ours, MB'],
    rows,
  );
}
