// What every part of the benchmark shares: the maps, a scratch folder, and a way to race contestants.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';

export const command = fileURLToPath(new URL('../../dist/bin/main.js', import.meta.url));
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'pathmill-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

export function save(name, content) {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

/** Writes `count` lines without holding them all. */
export function saveLines(name, head, count, lineAt) {
  const file = save(name, `${head}\n`);
  for (let from = 0; from < count; from += 1e5) {
    fs.appendFileSync(
      file,
      `${Array.from({ length: Math.min(1e5, count - from) }, (_, i) => lineAt(from + i)).join('\n')}\n`,
    );
  }
  return file;
}

export const readText = (file) =>
  (file.endsWith('.gz') ? gunzipSync(fs.readFileSync(file)) : fs.readFileSync(file)).toString();
export const linesOf = (file) => readText(file).trim().split(/\r?\n/);
export const readCsv = (file) => parse(readText(file), { columns: true });

/** Grids are NAME.map with NAME.map.scen, and roads NAME.gr or NAME.gr.gz with NAME.queries.csv. */
export function findMaps(folder, names) {
  const files = fs
    .readdirSync(folder, { recursive: true })
    .map((file) => path.resolve(folder, file))
    .sort();
  const found = (pattern, queriesOf) =>
    files
      .filter((file) => pattern.test(file))
      .map((file) => ({ name: path.basename(file).replace(pattern, ''), file, queries: queriesOf(file) }))
      .filter(({ name, queries }) => files.includes(queries) && (!names || names.includes(name)));
  const road = /\.gr(\.gz)?$/;
  return {
    grids: found(/\.map$/, (file) => `${file}.scen`),
    roads: found(road, (file) => file.replace(road, '.queries.csv')),
  };
}

/** At most `count` of a file's rows, evenly spread, under its first line. */
export function sample(file, count) {
  const [head, ...rows] = linesOf(file);
  const kept = rows.filter((_, i) => i % Math.ceil(rows.length / count) === 0);
  return save(`${count}-${path.basename(file)}`, `${[head, ...kept].join('\n')}\n`);
}

/** Distinct random pairs that have a route, so that neither a warm cache nor island labels answer them. */
export function randomQueries({ name, file }, count) {
  const saved = path.join(scratch, `${name}-${count}.csv`);
  if (fs.existsSync(saved)) return saved;
  execute(process.execPath, [command, 'generate', file, '--count', Math.ceil(1.1 * count), '-o', saved]);
  const [head, ...rows] = linesOf(saved).map((line) => line.slice(line.indexOf(',') + 1));
  const distinct = [...new Set(rows)];
  if (distinct.length < count) throw new Error(`${name} is too small for ${count} distinct queries`);
  return saveLines(path.basename(saved), head, count, (i) => distinct[i]);
}

/** A table of grid queries as a MovingAI scenario, without lengths. */
export function asScenario({ file }, queries) {
  const [height, width] = linesOf(file)
    .slice(1, 3)
    .map((line) => line.split(' ')[1]);
  const rows = linesOf(queries).slice(1);
  return saveLines(`${path.basename(queries)}.scen`, 'version 1', rows.length, (i) =>
    [0, path.basename(file), width, height, ...rows[i].split(','), 0].join('\t'),
  );
}

export function execute(program, args, options = {}) {
  const began = performance.now();
  const result = spawnSync(program, args.map(String), {
    cwd: scratch,
    encoding: 'utf8',
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 28,
    ...options,
  });
  if (result.error?.code === 'ETIMEDOUT') return undefined;
  if (result.status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${result.error ?? result.stderr}`);
  return { seconds: (performance.now() - began) / 1000, stdout: result.stdout };
}

// On Linux `maxRSS` is at least what the parent held when it forked, and the status file's figure is not.
const reportPeak = `data:text/javascript,import { isMainThread } from 'node:worker_threads'; import fs from 'node:fs';
  if (isMainThread) process.on('exit', () => fs.writeFileSync('usage', JSON.stringify({ ...process.resourceUsage(),
    ...(process.platform === 'linux' && { maxRSS: parseInt(fs.readFileSync('/proc/self/status', 'utf8').split('VmHWM:')[1]) }) })));`;

/**
 * Runs the real command. Returns the whole process's seconds and its summary, and on request its peak memory and
 * processor time.
 */
export function pathmill(args, { peak = false, main = command, ...options } = {}) {
  const node = peak ? ['--import', reportPeak] : [];
  const result = execute(process.execPath, [...node, main, ...args, '--quiet', '--summary', 'summary.json'], options);
  const read = (name) => JSON.parse(readText(path.join(scratch, name)));
  if (!result) return undefined;
  const { maxRSS, userCPUTime, systemCPUTime } = peak ? read('usage') : {};
  return {
    ...result,
    summary: read('summary.json'),
    peak: 1024 * maxRSS,
    usage: { seconds: (userCPUTime + systemCPUTime) / 1e6 },
  };
}

/** Paths make a report too long for one string, and too long to be worth parsing. */
function withoutPaths(report) {
  const pieces = [];
  let from = 0;
  for (let open = report.indexOf('"['); open >= 0; open = report.indexOf('"[', from)) {
    pieces.push(report.subarray(from, open));
    from = report.indexOf('"', open + 1) + 1;
  }
  return Buffer.concat([...pieces, report.subarray(from)]);
}

/** Our search time on one thread, in microseconds a query: the mean of the report's `micros` column. */
export function ours(map, queries, ...options) {
  const { summary } = pathmill(['run', map, queries, '--workers', 1, '--timing', '-o', 'report.csv', ...options]);
  const rows = parse(withoutPaths(fs.readFileSync(path.join(scratch, 'report.csv'))), { columns: true });
  return {
    time: mean(rows.map((row) => +row.micros)),
    costs: rows.map((row) => (row.cost ? +row.cost : Infinity)),
    summary,
  };
}

/**
 * Runs the contestants in turn, `rounds` times over, so that a slow spell of the machine falls on all alike.
 * Keeps each one's fastest round, and fails unless all that give costs agree.
 */
export function race(rounds, contestants) {
  const best = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, contestant] of Object.entries(contestants)) {
      const result = contestant ? contestant() : undefined;
      if (result && !(best[name]?.time <= result.time)) best[name] = result;
    }
  }
  const [[model, { costs = [] }], ...others] = Object.entries(best);
  for (const [name, other] of others.filter(([, result]) => result.costs)) {
    const wrong = costs.findIndex(
      (cost, i) =>
        cost !== other.costs[i] && !(Math.abs(cost - other.costs[i]) <= 1e-6 * Math.min(cost, other.costs[i])),
    );
    if (wrong >= 0)
      throw new Error(`query ${wrong + 1}: ${model} says ${costs[wrong]}, but ${name} says ${other.costs[wrong]}`);
  }
  return best;
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const geometricMean = (values) => Math.exp(mean(values.map(Math.log)));
export const show = (value) =>
  Number.isFinite(value)
    ? (value >= 100 ? Math.round(value) : +value.toPrecision(3)).toLocaleString('en-US')
    : 'not run';
export const times = (value) => (Number.isFinite(value) ? `${value.toFixed(value < 10 ? 2 : 1)}x` : 'not run');

/** Prints a Markdown table. */
export function table(title, header, rows) {
  const lines = [header, header.map((_, i) => (i === 0 ? '---' : '--:')), ...rows].map(
    (cells) => `| ${cells.join(' | ')} |`,
  );
  if (rows.length > 0) console.log(`\n${title}\n\n${lines.join('\n')}`);
}

export const fastest = (...results) => results.filter(Boolean).sort((a, b) => a.time - b.time)[0];
