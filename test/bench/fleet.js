// Speeds, departures, tours and kerbs on the extract of `country.js`, each against the plainer job.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { seededRandom } from '../../dist/src/base/random.js';
import { execute, linesOf, pathmill, race, sample, saveLines, scratch, show, table } from './context.js';

/** By the hour, how much of a way's greatest slowing holds. */
const TRAFFIC = [
  0, 0, 0, 0, 0, 0.1, 0.4, 0.9, 1, 0.7, 0.5, 0.5, 0.5, 0.5, 0.6, 0.7, 0.9, 1, 0.8, 0.5, 0.3, 0.2, 0.1, 0,
];
const clock = (minutes) => new Date(60_000 * minutes).toISOString().slice(11, 16);

const whole = (args) => () => {
  const result = pathmill(args, { peak: true });
  return { ...result, time: result.seconds };
};

/** Each way is slower than its profile says by up to a fifth, and at the rush hour by up to half of that. */
function speedFiles(file) {
  const random = seededRandom(1);
  pathmill(['inspect', file, '-o', 'network.csv']);
  const rows = linesOf(path.join(scratch, 'network.csv'))
    .slice(1)
    .map((line) => line.split(','));
  const ways = [...new Map(rows.map((row) => [Number.parseInt(row[0], 10), row.at(-1) * (1 - random(200) / 1000)]))];
  const hourly = ([way, speed], depth = random(500) / 1000) => [
    way,
    ...TRAFFIC.map((share) => (speed * (1 - depth * share)).toFixed(1)),
  ];
  return {
    fixed: saveLines('speeds.csv', 'way,speed', ways.length, (i) => `${ways[i][0]},${ways[i][1].toFixed(1)}`),
    hourly: saveLines('hourly.csv', `way,${TRAFFIC.map((_, hour) => clock(60 * hour))}`, ways.length, (i) =>
      hourly(ways[i]).join(),
    ),
    long: saveLines('long.csv', 'way,speed', 1e7, () => `${ways[random(ways.length)][0]},${(50 + random(500)) / 10}`),
  };
}

export function fleet({ rounds, peers: { country: file } }) {
  if (!file) return;
  const random = seededRandom(2);
  const [trips, local, points] = ['trips', 'local', 'points'].map((name) => file.replace(/osm\.pbf$/, `${name}.csv`));
  const speeds = speedFiles(file);
  const run = (queries, ...more) => ['run', file, queries, '--algorithm', 'auto', '-o', 'report.csv', ...more];
  const kept = ['--index', 'fleet.index'];
  pathmill(run(sample(trips, 1), ...kept));

  const places = linesOf(points).slice(1);
  const stops = Array.from({ length: 300_000 }, () => places[random(places.length)]);
  const tours = saveLines('tours.csv', 'van,lon,lat', stops.length, (i) => `${Math.floor(i / 30)},${stops[i]}`);
  const firsts = [...stops.keys()].filter((i) => i % 30 < 29);
  const legs = saveLines('legs.csv', linesOf(sample(trips, 1))[0], firsts.length, (i) =>
    stops.slice(firsts[i], firsts[i] + 2).join(),
  );
  const matrix = ['matrix', file, '--sources', sample(points, 1000), '--wide', '-o', 'report.csv'];
  const one = run(sample(trips, 1), ...kept, '--algorithm', 'astar').toSpliced(3, 2);
  const parser = JSON.stringify(createRequire(import.meta.url).resolve('csv-parse'));
  const parse = `fs.createReadStream(${JSON.stringify(speeds.long)}).pipe(require(${parser}).parse()).resume()`;
  const contests = [
    [
      'A million trips with a speed for every way, index kept',
      run(trips, ...kept, '--speeds', speeds.fixed),
      'No speeds',
      whole(run(trips, ...kept)),
    ],
    [
      '10,000 tours of 30 stops, with kerbs',
      run(tours, '--tour', 'van', '--approach', 'kerb'),
      'Their legs as trips',
      whole(run(legs)),
    ],
    ['The same without kerbs', run(tours, '--tour', 'van'), 'Their legs as trips', whole(run(legs))],
    ['A 1,000 x 1,000 matrix with kerbs', [...matrix, '--approach', 'kerb'], 'No kerbs', whole(matrix)],
  ];
  table(
    'Fleets, whole process',
    ['Job', 'Against', 'Seconds', 'Its seconds', 'Multiple', 'Peak, MB'],
    contests.map(([name, args, against, other]) => {
      const { mine, plain } = race(rounds, { mine: whole(args), plain: other });
      return [name, against, ...[mine.time, plain.time, mine.time / plain.time, mine.peak / 1e6].map(show)];
    }),
  );

  const { long, short, alone } = race(rounds, {
    long: whole([...one, '--speeds', speeds.long]),
    short: whole([...one, '--speeds', speeds.fixed]),
    alone: () => ({ time: execute(process.execPath, ['-e', parse]).seconds }),
  });
  const reading = long.time - short.time;
  table(
    'Reading 10 million speeds: what they add to one trip with a speed for every way',
    ['Seconds', 'csv-parse alone', 'Multiple', 'Peak, MB', 'With a speed for every way'],
    [[reading, alone.time, reading / alone.time, long.peak / 1e6, short.peak / 1e6].map(show)],
  );

  const timed = (source, count, algorithm) => {
    const [head, ...lines] = linesOf(sample(source, count));
    const queries = saveLines(
      'timed.csv',
      `${head},depart`,
      count,
      (i) => `${lines[i]},${clock(360 + ((i * 7919) % 840))}`,
    );
    const { seconds, summary } = pathmill([
      'run',
      file,
      queries,
      '--speeds',
      speeds.hourly,
      '--algorithm',
      algorithm,
      '-o',
      'report.csv',
    ]);
    const each = summary.seconds.queries / count;
    return { each, all: seconds + (100_000 - count) * each, expanded: summary.expanded.mean };
  };
  table(
    'Trips with departures and 24 speeds a way. The whole process is scaled from a sample to 100,000',
    ['Trips', '`auto`, ms a trip', '`dijkstra`', 'Their expansions', '100,000 under `auto`, s', 'Speed'],
    [
      ['Across the country', trips, 2000, 200],
      ['Within towns', local, 20_000, 2000],
    ].map(([name, source, count, few]) => {
      const [auto, plain] = [timed(source, count, 'auto'), timed(source, few, 'dijkstra')];
      const expansions = `${show(auto.expanded)} and ${show(plain.expanded)}`;
      return [
        name,
        show(1000 * auto.each),
        show(1000 * plain.each),
        expansions,
        show(auto.all),
        `${show(plain.all / auto.all)}x`,
      ];
    }),
  );
  fs.rmSync(path.join(scratch, 'fleet.index'));
}
