// Whole jobs against their parts: what the machinery around the searches costs.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { seededRandom } from '../../dist/src/base/random.js';
import { journalLine } from '../../dist/src/formats/checkpoint/journal.js';
import { openReport } from '../../dist/src/formats/checkpoint/report.js';
import { emptyTally } from '../../dist/src/pipeline/by-trip/tally.js';
import { identify } from '../../dist/src/pipeline/checkpoint.js';
import {
  command,
  execute,
  linesOf,
  ours,
  pathmill,
  race,
  randomQueries,
  sample,
  save,
  saveLines,
  scratch,
  show,
  table,
} from './context.js';

const whole = (args, options) => () => ({ time: pathmill(args, options).seconds });
const row = (name, ours, other, against) => [
  name,
  against,
  show(ours.time),
  show(other.time),
  (ours.time / other.time).toPrecision(3),
];
const HEADER = ['Job', 'Against', 'Seconds', 'Its seconds', 'Multiple'];

export function overheads({ grids, roads, longest, rounds }) {
  const csvParse = JSON.stringify(createRequire(import.meta.url).resolve('csv-parse'));
  const bulk = [...roads.slice(-1), longest].map((map) => {
    const queries = randomQueries(map, 1e6);
    const args = ['run', map.file, queries, '--algorithm', 'hub', '--index', `${map.name}.index`, '-o', 'report.csv'];
    pathmill(args.with(2, sample(map.queries, 1)));
    const read = `fs.createReadStream(${JSON.stringify(queries)}).pipe(require(${csvParse}).parse()).resume()`;
    const { us, parser } = race(rounds, {
      us: whole(args),
      parser: () => ({ time: execute(process.execPath, ['-e', read]).seconds }),
    });
    return row(`A million queries under \`hub\` on ${map.name}, index loaded`, us, parser, 'csv-parse alone');
  });
  const small = [save('one.csv', 'from,to,cost\na,b,1\n'), save('one-query.csv', 'start,goal\na,b\n')];
  const { tiny, real, node } = race(10 * rounds, {
    tiny: whole(['run', ...small, '-o', 'report.csv']),
    real: whole(['run', grids[0].file, sample(grids[0].queries, 1), '-o', 'report.csv']),
    node: () => ({ time: execute(process.execPath, ['-e', '']).seconds }),
  });
  table('Whole processes', HEADER, [
    ...bulk,
    row('One query on one edge', tiny, node, "`node -e ''`"),
    row(`One query on ${grids[0].name}`, real, node, "`node -e ''`"),
  ]);
}

export function studies({ grids: [{ name, file, queries }], rounds }) {
  const some = sample(queries, 150);
  const module = save(
    'octile.mjs',
    `export default (map) => (node, goal) => {
    const dx = Math.abs(map.x(node) - map.x(goal));
    const dy = Math.abs(map.y(node) - map.y(goal));
    return Math.max(dx, dy) + (Math.SQRT2 - 1) * Math.min(dx, dy);
  };`,
  );
  const heuristics = ['octile', 'euclidean', module];
  const plain = [
    ['--algorithm', 'auto'],
    ...heuristics.map((heuristic) => ['--heuristic', heuristic, '--tie-break', 'goal']),
  ];
  const { study, parts } = race(rounds, {
    study: whole(['study', file, some, '--heuristics', heuristics, '-o', 'study']),
    parts: () => ({
      time: plain.reduce(
        (sum, options) => sum + pathmill(['run', file, some, ...options, '-o', 'report.csv']).seconds,
        0,
      ),
    }),
  });
  const search = (heuristic) => () => {
    const { time, costs } = ours(file, some, '--heuristic', heuristic, '--tie-break', 'goal');
    return { time: (time * costs.length) / 1e6, costs };
  };
  const { own, builtIn } = race(rounds, { own: search(module), builtIn: search('octile') });
  table(`Studies, on ${name}`, HEADER, [
    row('A study of three heuristics', study, parts, 'Their plain runs and an exact one'),
    row('Searches with octile distance from a module', own, builtIn, 'The built-in one'),
  ]);
}

export async function nightly({ longest, rounds }) {
  // The machine's noise is larger than the cost of checkpoints, so their work is timed on its own.
  const inputs = [longest.file, randomQueries(longest, 1e6)];
  const { run } = race(rounds, { run: whole(['run', ...inputs, '--algorithm', 'hub', '-o', 'report.csv']) });
  const rows = fs.readFileSync(path.join(scratch, 'report.csv'));
  const bookkeeping = { time: Infinity };
  for (let round = 0; round < rounds; round++) {
    const began = performance.now();
    const report = await openReport(path.join(scratch, 'marks.csv'), () => identify('run', { ...inputs }, {}), {});
    crc32(rows);
    for (let second = 0; second < run.time; second++)
      await appendFile(path.join(scratch, 'marks.csv.checkpoint'), journalLine(emptyTally()));
    await report.close(false);
    bookkeeping.time = Math.min(bookkeeping.time, (performance.now() - began) / 1000);
  }

  const random = seededRandom(1);
  for (let map = 0; map < 150; map++) {
    const cells = Array.from({ length: 128 }, () =>
      Array.from({ length: 128 }, () => (random(5) === 0 ? '@' : '.')).join(''),
    );
    save(`small/${map}.map`, `height 128\nwidth 128\nmap\n${cells.join('\n')}`);
  }
  save('small/q.csv', Array.from({ length: 2000 }, () => [0, 1, 2, 3].map(() => random(128))).join('\n'));
  const suite = save('small/suite.json', JSON.stringify({ jobs: [{ map: '*.map', queries: 'q.csv' }] }));
  const { all, ideal } = race(rounds, {
    all: whole(['suite', suite, '-o', 'suite']),
    // One job at a time on one thread, so that nothing else is in the figures.
    ideal() {
      const runs = pathmill(['suite', suite, '-o', 'suite', '--workers', 1, '--maps-in-memory', 1]).summary.jobs.map(
        ({ run }) => run,
      );
      return {
        time: runs.reduce((sum, { seconds }) => sum + seconds.threads / os.availableParallelism() + seconds.load, 0),
      };
    },
  });
  table('Nightly runs', HEADER, [
    row(
      'The hashes, claim, checksums and marks of a checkpoint',
      bookkeeping,
      run,
      `A million queries under \`hub\` on ${longest.name}`,
    ),
    row(
      'A suite of 150 maps of 128 x 128 cells, 2,000 queries each',
      all,
      ideal,
      'Its search time over the cores, plus loading',
    ),
  ]);
}

export async function machines({ longest, rounds }) {
  if (spawnSync('redis-server', ['--version']).status !== 0) return;
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const redis = ['--redis', `redis://127.0.0.1:${port}`];
  const children = [
    spawn('redis-server', ['--port', port, '--bind', '127.0.0.1', '--save', ''], { cwd: scratch, stdio: 'ignore' }),
  ];
  try {
    await setTimeout(500);
    for (const _ of [1, 2])
      children.push(spawn(process.execPath, [command, 'worker', '--workers', 1, ...redis], { stdio: 'ignore' }));
    await setTimeout(2000);
    const args = ['run', longest.queries, '-o', 'report.csv'];
    const { remote, local } = race(rounds, {
      remote: whole([...args, ...redis]),
      local: whole([...args, '--workers', 2]),
    });
    table('Many machines', HEADER, [
      row(`Two one-thread workers on ${longest.name}`, remote, local, 'Two local threads'),
    ]);

    // Each is one thread, so its ceiling is the rows that a second of its own processor time handles.
    const redisSeconds = () =>
      [...execute('redis-cli', ['-p', port, 'info', 'cpu']).stdout.matchAll(/used_cpu_(?:sys|user):(\S+)/g)].reduce(
        (sum, [, time]) => sum + +time,
        0,
      );
    const before = redisSeconds();
    const { summary, usage } = pathmill(
      ['run', longest.file, randomQueries(longest, 1e6), '--algorithm', 'hub', '-o', 'report.csv', ...redis],
      { peak: true },
    );
    const rates = [usage.seconds, redisSeconds() - before, summary.seconds.threads].map((seconds) =>
      show(1e6 / seconds),
    );
    const [head, ...rows] = linesOf(randomQueries(longest, 1e6));
    const longer = saveLines('longer.csv', head, 4e6, (i) => rows[i % 1e6]);
    const more = pathmill(['run', longest.file, longer, '--algorithm', 'hub', '-o', 'report.csv', ...redis], {
      peak: true,
    });
    const plain = pathmill(
      [...args, '--workers', 1].with(1, longest.file).toSpliced(2, 0, sample(longest.queries, 500)),
    ).summary;
    table(
      'Rows for each second of processor time',
      [
        'Map',
        'Coordinator, once started',
        'With its start and build',
        'Redis',
        'A thread under `hub`',
        'A thread under `astar`',
      ],
      [
        [
          longest.name,
          show(3e6 / (more.usage.seconds - usage.seconds)),
          ...rates,
          show(plain.queries / plain.seconds.threads),
        ],
      ],
    );
  } finally {
    for (const child of children) child.kill('SIGKILL');
  }
}
