// Each command against its floor: a process that only reads the same inputs and writes as many bytes.
import fs from 'node:fs';
import path from 'node:path';
import { nodePicker } from './bulk.js';
import {
  asScenario,
  execute,
  linesOf,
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

const FLOOR = `
import fs from 'node:fs';
import { finished } from 'node:stream/promises';
import { gunzipSync } from 'node:zlib';
import { Parser } from '${import.meta.resolve('csv-parse')}';
const [bytes, ...inputs] = process.argv.slice(1);
for (const file of inputs) {
  if (file.endsWith('.csv')) await finished(fs.createReadStream(file).pipe(new Parser({})).resume());
  else (file.endsWith('.gz') ? gunzipSync : Buffer.from)(fs.readFileSync(file)).toString();
}
const [output, block] = [fs.openSync('floor.out', 'w'), Buffer.alloc(2 ** 20)];
for (let left = Number(bytes); left > 0; left -= block.length) fs.writeSync(output, block, 0, Math.min(left, block.length));
fs.fsyncSync(output);`;

/** The same job as a call of the library. Its name goes inside the JSON, since a bare `inspect` starts Node's debugger. */
const LIBRARY = `
const [name, options] = JSON.parse(process.argv[1]);
await (await import('${new URL('../../dist/src/index.js', import.meta.url)}'))[name](options);`;

function bytesIn(name) {
  const file = path.join(scratch, name);
  const inside = fs.statSync(file).isDirectory() ? fs.readdirSync(file).map((own) => path.join(file, own)) : [file];
  return inside.reduce((sum, own) => sum + fs.statSync(own).size, 0);
}

export function floors({ grids: [grid], roads, rounds }) {
  const road = roads.at(-1);
  const pick = nodePicker(road);
  const places = (count) => saveLines(`places-${count}.csv`, 'id,node', count, (i) => `p${i},${pick()}`);
  const auto = { algorithm: 'auto' };
  /** By name: the command, and its options for a job that is a tenth as large, or whole. */
  const jobs = {
    '`run` on a grid': ['run', (share) => ({ map: grid.file, queries: randomQueries(grid, 1e6 * share), ...auto })],
    '`run` on roads': ['run', (share) => ({ map: road.file, queries: randomQueries(road, 1e6 * share), ...auto })],
    '`loads` on a grid': ['loads', (share) => ({ map: grid.file, queries: randomQueries(grid, 1e6 * share) })],
    '`loads` on roads': ['loads', (share) => ({ map: road.file, queries: randomQueries(road, 1e6 * share) })],
    '`matrix`': ['matrix', (share) => ({ map: road.file, sources: places(10_000 * share), targets: places(1000) })],
    '`reach`': ['reach', (share) => ({ map: road.file, sources: places(50_000 * share), within: [25_000] })],
    '`field`': ['field', (share) => ({ map: road.file, targets: places(10_000 * share) })],
    '`whatif`': [
      'whatif',
      (share) => ({ map: road.file, queries: randomQueries(road, 10_000), eachEdge: 100 * share }),
    ],
    '`study`': [
      'study',
      (share) => ({ map: grid.file, queries: sample(grid.queries, 1000 * share), heuristics: ['octile', 'landmarks'] }),
    ],
    '`generate`': ['generate', (share) => ({ map: road.file, count: 1e6 * share })],
    '`audit`': ['audit', (share) => ({ map: grid.file, goals: 100 * share })],
    '`inspect`': ['inspect', (share) => ({ map: (share < 1 ? roads[0] : road).file })],
    '`explain`': [
      'explain',
      (share) => {
        const own = share < 1 ? roads[0] : road;
        const [start, goal] = linesOf(randomQueries(own, 10_000))[1].split(',').slice(-2);
        return { map: own.file, start, goal };
      },
    ],
    '`draw`': [
      'draw',
      (share) => {
        const report = path.join(scratch, `paths-${share}.csv`);
        pathmill(['run', grid.file, randomQueries(grid, 10_000 * share), '--paths', '-o', report]);
        return { map: grid.file, report };
      },
    ],
    '`suite`': [
      'suite',
      (share) => {
        const job = { map: grid.file, queries: randomQueries(grid, 1e5), ...auto };
        return { suite: save(`suite-${share}.json`, JSON.stringify({ jobs: Array(10 * share).fill(job) })) };
      },
    ],
    '`diff`': [
      'diff',
      (share) => {
        pathmill(['run', grid.file, randomQueries(grid, 1e6 * share), '--algorithm', 'auto', '-o', `old-${share}.csv`]);
        return { old: path.join(scratch, `old-${share}.csv`), new: path.join(scratch, `old-${share}.csv`) };
      },
    ],
  };
  const rows = Object.entries(jobs).map(([name, [command, optionsOf]]) => {
    const output = ['whatif', 'study', 'suite'].includes(command)
      ? command
      : ({ draw: 'picture.png', audit: 'audit.png' }[command] ?? 'report.csv');
    const [small, large] = [0.1, 1].map(optionsOf);
    const byCommand =
      ({ map, queries, suite, old, new: now, ...options }) =>
      () => {
        const flags = Object.entries(options).map(
          ([key, value]) => `--${key.replace(/[A-Z]/, '-$&').toLowerCase()}=${value}`,
        );
        return {
          time: pathmill([command, ...[map, queries, suite, old, now].filter(Boolean), ...flags, '-o', output]).seconds,
        };
      };
    const script = (code, ...args) => ({
      time: execute(process.execPath, ['--input-type=module', '-e', code, ...args]).seconds,
    });
    const given = large.suite ? JSON.parse(fs.readFileSync(large.suite)).jobs : [large];
    const inputs = given.flatMap(Object.values).filter((value) => typeof value === 'string' && fs.existsSync(value));
    const { tenth, whole, library, floor } = race(rounds, {
      tenth: byCommand(small),
      whole: byCommand(large),
      library: () => script(LIBRARY, JSON.stringify([command, { ...large, output }])),
      floor: () => script(FLOOR, bytesIn(output), ...inputs),
    });
    return [
      name,
      ...[tenth, whole, library, floor].map(({ time }) => show(time)),
      (whole.time / floor.time).toFixed(1),
    ];
  });
  table(
    `Whole processes on ${grid.name} and ${road.name}, in seconds`,
    ['Job', 'A tenth', 'The whole', 'By the library', 'Floor', 'Multiple'],
    rows,
  );
}

/** The same million queries in each format that holds them. */
export function queryFormats({ grids: [grid], rounds }) {
  const csv = randomQueries(grid, 1e6);
  pathmill(['generate', grid.file, '--count', 1e6, '-o', 'queries.parquet']);
  const files = { CSV: csv, Parquet: 'queries.parquet', '`.scen`': asScenario(grid, csv) };
  const whole = (file) => () => ({
    time: pathmill(['run', grid.file, file, '--algorithm', 'auto', '-o', 'report.csv']).seconds,
  });
  const best = race(rounds, Object.fromEntries(Object.entries(files).map(([name, file]) => [name, whole(file)])));
  table(
    `A million queries on ${grid.name}, whole process`,
    ['Format', 'Seconds', 'Multiple'],
    Object.entries(best).map(([name, { time }]) => [name, show(time), (time / best.CSV.time).toFixed(2)]),
  );
}
