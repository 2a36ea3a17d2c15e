// Tables for solvers, near pairs, loads and Parquet, each as a whole process.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import {
  execute,
  linesOf,
  pathmill,
  race,
  randomQueries,
  save,
  saveLines,
  scratch,
  show,
  table,
  times,
} from './context.js';
import { findExtracts, prepareOsrm } from './osm.js';

const PORT = 5_917;

/** From the extract to the table in a file. The peak is the server's. */
async function osrmTable(peers, file, points) {
  const { prepared, time } = prepareOsrm(peers, file);
  const began = performance.now();
  const args = ['--ip', '127.0.0.1', '--port', PORT, '--max-table-size', points.length, prepared];
  const server = spawn(path.join(peers.osrm, 'osrm-routed'), args.map(String));
  let log = '';
  server.stdout.on('data', (text) => (log += text));
  try {
    while (!log.includes('waiting for requests') && server.exitCode === null) await setTimeout(5);
    const url = `http://127.0.0.1:${PORT}/table/v1/driving/${points.join(';')}?annotations=duration,distance&skip_waypoints=true`;
    execute('curl', [
      '--silent',
      '--fail',
      '--noproxy',
      '*',
      '--config',
      save('request', `url = "${url}"`),
      '-o',
      'osrm.json',
    ]);
    const peak = 1024 * Number.parseInt(fs.readFileSync(`/proc/${server.pid}/status`, 'utf8').split('VmHWM:')[1], 10);
    return { time: time + (performance.now() - began) / 1000, peak };
  } finally {
    server.kill('SIGKILL');
  }
}

export async function solverTable({ folder, rounds, peers }) {
  const rows = [];
  for (const { name, file, points } of findExtracts(folder).filter((extract) => fs.existsSync(extract.points))) {
    const places = linesOf(points).slice(1, 5001);
    const sources = saveLines('places.csv', 'lon,lat', places.length, (i) => places[i]);
    const best = {};
    for (let round = 0; round < rounds; round++) {
      const { seconds, peak } = pathmill(
        ['matrix', file, '--sources', sources, '--sum', 'metres', '--wide', '--round', 1, '-o', 'table.json'],
        { peak: true },
      );
      const results = { mine: { time: seconds, peak }, osrm: peers.osrm && (await osrmTable(peers, file, places)) };
      for (const [side, result] of Object.entries(results))
        if (!(best[side]?.time <= result?.time)) best[side] = result;
    }
    const { mine, osrm } = best;
    const sizes = [mine.peak, osrm?.peak].map((bytes) => show(bytes / 1e6));
    rows.push([name, places.length, show(mine.time), show(osrm?.time), times(osrm?.time / mine.time), ...sizes]);
  }
  table(
    'From an extract to times and lengths as JSON',
    ['Extract', 'Points', 'Ours, s', 'OSRM, s', 'Speed', 'Ours, MB', 'OSRM, MB'],
    rows,
  );
}

/** Reads the same files, and prints the seconds of its build and query alone. It writes no report. */
const PANDANA = `
import sys, time, pandas as pd, pandana
graph, coordinates, question, argument = sys.argv[1:]
read = lambda name, letter, columns: pd.read_csv(name, sep=' ', comment='c', names=['kind'] + columns, on_bad_lines='skip', dtype=str).query('kind == @letter')[columns].astype('int64')
edges, nodes = read(graph, 'a', ['tail', 'head', 'cost']), read(coordinates, 'v', ['id', 'x', 'y']).set_index('id')
began = time.perf_counter()
network = pandana.Network(nodes.x, nodes.y, edges['tail'], edges['head'], edges[['cost']], twoway=False)
if question == 'nearest':
    targets = nodes.loc[pd.read_csv(argument).node]
    network.set_pois('targets', 1e9, 3, targets.x, targets.y)
    network.nearest_pois(1e9, 'targets', num_pois=3, include_poi_ids=True)
else:
    network.precompute(float(argument))
    network.set(nodes.index.to_series())
    network.aggregate(float(argument), type='count')
print('\\n', time.perf_counter() - began)
`;

export function nearPairs({ roads, rounds, peers }) {
  const rows = roads
    .filter(({ file }) => fs.existsSync(file.replace('.gr', '.co')))
    .flatMap((road) => {
      const starts = [...new Set(linesOf(randomQueries(road, 2000)).map((line) => line.split(',')[0]))].slice(1);
      const targets = saveLines('targets.csv', 'node', 1000, (i) => starts[i]);
      return [
        ['The nearest 3 of 1,000', ['matrix', '--targets', targets, '--nearest', 3], ['nearest', targets]],
        ['How many nodes lie within 25,100', ['reach', '--within', 25_100], ['within', 25_100]],
      ].map(([name, [command, ...options], question]) => {
        const { mine, pandana } = race(rounds, {
          mine: () => ({ time: pathmill([command, road.file, ...options, '-o', 'pairs.csv']).seconds }),
          pandana:
            peers.pandana &&
            (() => {
              const { stdout } = execute(peers.pandana, [
                '-c',
                PANDANA,
                road.file,
                road.file.replace('.gr', '.co'),
                ...question,
              ]);
              return { time: Number(stdout.trim().split(/\s+/).at(-1)) };
            }),
        });
        fs.rmSync(path.join(scratch, 'pairs.csv'));
        return [name, road.name, show(mine.time), show(pandana?.time), times(pandana?.time / mine.time)];
      });
    });
  table(
    "Near pairs of every node: our whole process, against pandana's build and query",
    ['Question', 'Map', 'Ours, s', 'pandana, s', 'Speed'],
    rows,
  );
}

export function reports({ roads, rounds }) {
  const rows = roads.map((road) => {
    const whole = (command, output) => () => ({
      time: pathmill([command, road.file, randomQueries(road, 1e6), '--algorithm', 'auto', '-o', output]).seconds,
    });
    randomQueries(road, 1e6);
    const { csv, parquet, loads } = race(rounds, {
      csv: whole('run', 'r.csv'),
      parquet: whole('run', 'r.parquet'),
      loads: whole('loads', 'l.csv'),
    });
    return [
      road.name,
      show(csv.time),
      ...[parquet, loads].flatMap(({ time }) => [show(time), (time / csv.time).toFixed(2)]),
    ];
  });
  table('A million trips under `auto`', ['Map', 'CSV, s', 'Parquet, s', 'Multiple', '`loads`, s', 'Multiple'], rows);
}
