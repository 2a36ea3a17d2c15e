// A scratch folder in which to run the real command, or the library's `run`.
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { parse } from 'csv-parse/sync';
import { expect, onTestFinished } from 'vitest';
import { V8_FLAGS } from './v8-flags.js';

export const root = fileURLToPath(new URL('../..', import.meta.url));
const command = path.join(root, 'dist/bin/main.js');
export const dataset = (name) => path.join(root, 'datasets', name);
/** The header of a dataset's table, and that many rows. */
export const firstRows = (name, count) =>
  `${fs
    .readFileSync(dataset(name), 'utf8')
    .split('\n', count + 1)
    .join('\n')}\n`;
export const rowsOf = (text) => parse(text, { columns: true });
export const mapText = (...rows) =>
  `type octile\nheight ${rows.length}\nwidth ${rows[0].length}\nmap\n${rows.join('\n')}\n`;
export const cellQueries = (...queries) => `start_x,start_y,goal_x,goal_y\n${queries.join('\n')}\n`;
/** Each row's cost, or its status if it has none. */
export const answers = (rows) => rows.map(({ status, cost }) => (status === 'ok' ? Number(cost) : status));

const inProcess = (words, options) =>
  spawnSync(process.execPath, [...V8_FLAGS, command, ...words], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: 100_000,
    ...options,
  });

/** Each call is a process of its own, unless `execute` says otherwise. */
export function folder(files = {}, execute = inProcess) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'pathmill-'));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true, force: true }));
  const at = (name) => path.join(cwd, name);
  const wordsOf = (args) => (Array.isArray(args) ? args : args.split(' ')).map(String);
  const here = {
    cwd,
    at,
    list: (name = '.') => fs.readdirSync(at(name)).sort(),
    read: (name) => fs.readFileSync(at(name), 'utf8'),
    write(name, content) {
      fs.mkdirSync(path.dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), content);
      return at(name);
    },
    start(args, options = {}) {
      const child = spawn(process.execPath, [...V8_FLAGS, command, ...wordsOf(args)], {
        cwd,
        stdio: 'ignore',
        ...options,
      });
      onTestFinished(() => void child.kill('SIGKILL'));
      return child;
    },
    exits(code, args, options) {
      const result = (options ? inProcess : execute)(wordsOf(args), { cwd, ...options });
      expect(result.status, result.stderr).toBe(code);
      expect(result.stderr).not.toMatch(/^\s+at .*:\d+:\d+/m);
      return result;
    },
    /** The same as `exits(0, args)` in a `warmFolder`. */
    warmly(args) {
      const result = onThread(wordsOf(args), { cwd });
      expect(result.status, result.stderr).toBe(0);
      return result;
    },
    rows: (args) => rowsOf(here.exits(0, args).stdout),
    refusal: (args) => here.exits(2, args).stderr,
    /** A line of bash, in which `pathmill` is the built command. */
    shell: (line) =>
      spawnSync('bash', ['-c', `pathmill() { "$NODE" ${V8_FLAGS.join(' ')} "$MAIN" "$@"; }\n${line}`], {
        cwd,
        encoding: 'utf8',
        env: { ...process.env, NODE: process.execPath, MAIN: command },
      }),
  };
  for (const [name, content] of Object.entries(files)) here.write(name, content);
  return here;
}

function startCommandThread() {
  const { port1, port2 } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { port: port2, done };
  new Worker(new URL('command-thread.js', import.meta.url), {
    workerData,
    transferList: [port2],
    execArgv: [],
  }).unref();
  return { port: port1, done };
}

function onThread(words, { cwd }) {
  // Test files share one thread, as they share this process.
  globalThis.commandThread ??= startCommandThread();
  const { port, done } = globalThis.commandThread;
  process.chdir(cwd);
  Atomics.store(done, 0, 0);
  port.postMessage(words);
  const hasEnded = Atomics.wait(done, 0, 0, 60_000) !== 'timed-out';
  process.chdir(root);
  if (hasEnded) return receiveMessageOnPort(port).message;
  globalThis.commandThread = undefined;
  return { status: null, stderr: 'the command did not end' };
}

/** For tests whose subject is not the process. The command runs on a thread that is kept, which is several times as quick. */
export const warmFolder = (files) => folder(files, onThread);

/** The same folder, in which a job of the library runs on this thread. Names of its files stand for their paths. */
export function library(files = {}) {
  const here = warmFolder(files);
  const notes = [];
  const call = async (command, given) => {
    const isFile = (value) => typeof value === 'string' && /^\w[\w./-]*\.[a-z]+$/.test(value);
    const options = Object.entries({ output: 'report.csv', ...given }).map(([key, value]) => [
      key,
      isFile(value) ? here.at(value) : value,
    ]);
    const jobs = await import('../../dist/src/index.js');
    return jobs[command]({ onNote: (note) => notes.push(note), ...Object.fromEntries(options) });
  };
  const rows = async (command, options) => {
    await call(command, options);
    return rowsOf(here.read('report.csv'));
  };
  return { ...here, notes, call, rows, answers: async (command, options) => answers(await rows(command, options)) };
}

/** Matches each cost to within `slack`, and each status exactly. */
export const near = (wanted, slack = 0.01) =>
  wanted.map((value) => (typeof value === 'number' ? expect.closeTo(value, -Math.log10(2 * slack)) : value));
export const trips = (...rows) => `start_lon,start_lat,goal_lon,goal_lat\n${rows.join('\n')}\n`;
/** A feature for each pair of coordinates and properties. Coordinates that are two or three numbers make a point. */
export const geoJson = (features, crs) =>
  JSON.stringify({
    type: 'FeatureCollection',
    crs: crs && { type: 'name', properties: { name: crs } },
    features: features.map(([coordinates, properties = {}]) => ({
      type: 'Feature',
      properties,
      geometry: { type: Array.isArray(coordinates[0]) ? 'LineString' : 'Point', coordinates },
    })),
  });

let calls = 0;
/** The option `workers` for one case of a property. A small job starts no thread unless it is told to, which every fifth is. */
export const someThreads = () => (calls++ % 5 === 0 ? 1 : undefined);
