// KILLS in the environment is how many kills to make in all, and SEED varies their moments.
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { dataset, firstRows, folder } from '../support/folder.js';
import { FAST_CLOCK, hurried, marksOf, ring } from '../support/slow.js';

const [town, trips, stops, maze] = ['town.osm.gz', 'town.trips.csv', 'town.stops.csv', 'maze.map'].map(dataset);
/** The command, its `-o`, and the report in that whose checkpoint is watched. */
const CASES = [
  [`run ${town} ${trips} --paths`, 'r.csv'],
  ...['csv.gz', 'tsv', 'jsonl', 'json', 'parquet', 'geojson'].map((format) => [
    `run ${dataset('town.edges.csv')} ${dataset('town.queries.csv')} --nodes ${dataset('town.nodes.csv')} --paths`,
    `r.${format}`,
  ]),
  ['run e.csv long.csv --algorithm cch', 'long-report.csv'],
  [`matrix ${town} --sources homes.csv --sum metres`, 'm.csv'],
  [`matrix ${town} --sources homes.csv --sum metres --wide`, 'm.json'],
  [`matrix ${town} --sources homes.csv --nearest 50 --algorithm tree`, 'm.parquet'],
  [`reach ${town} --sources homes.csv --within 120,300`, 'reach.csv'],
  [`reach ${town} --sources ${stops} --within 60,120,300`, 'reach.geojson'],
  [`field ${maze} --targets cells.csv`, 'field.jsonl'],
  [`loads ${town} ${trips} --volume trips --algorithm dijkstra`, 'loads.csv'],
  [`loads ${maze} few.scen --turn-cost 1 --algorithm astar`, 'turns.csv'],
  [`run ${dataset('maze.map.scen')} --moves any --paths --algorithm tree`, 'any.csv'],
  [`whatif ${town} ${trips} --each-edge 20`, 'whatif', '/changes.csv'],
  [`study ${maze} few.scen --heuristics octile,zero`, 'study', '/runs.csv'],
  ['suite s.json --maps-in-memory 2', 'suite', '/b.csv'],
];
const KILLS = Math.ceil(Number(process.env.KILLS ?? 1) / CASES.length);
/** About what a process of its own adds to the time of a run. */
const START_MS = 250;
const FILES = {
  ...ring(0),
  'long.csv': ring(60_000)['q.csv'],
  'homes.csv': firstRows('town.homes.csv', 150),
  'few.scen': firstRows('maze.map.scen', 300),
  'cells.csv': 'x,y\n10,62\n',
  's.json': JSON.stringify({ jobs: ['a', 'b', 'c'].map((name) => ({ name, map: dataset('maze.map.scen') })) }),
  ...FAST_CLOCK,
};

test.each(CASES)(
  '%s -o %s has the same bytes after kills at random moments',
  { timeout: 100_000 + 20_000 * KILLS },
  async (args, output, report = '') => {
    const random = seededRandom(Number(process.env.SEED ?? 1) + args.length + output.length);
    const here = folder(FILES);
    // The summaries of a suite and of a study have times.
    const timeless = { suite: ['/a.csv', '/b.csv', '/c.csv'], study: ['/runs.csv'] };
    const parts = () => timeless[output] ?? (report ? here.list(output).map((name) => `/${name}`) : ['']);
    const contents = () =>
      Buffer.concat(
        parts()
          .map((part) => fs.readFileSync(here.at(output + part)))
          .map((bytes) => (output.endsWith('.gz') ? gunzipSync(bytes) : bytes)),
      );
    const began = performance.now();
    here.warmly(`${args} -o ${output}`);
    const [whole, names, duration] = [contents(), here.list(), performance.now() - began + START_MS];

    let [kills, resumes] = [0, 0];
    for (let round = 0; kills < KILLS || (resumes === 0 && round < 10); round++) {
      fs.rmSync(here.at(output), { recursive: true });
      for (let code = null, attempt = 0; code !== 0; attempt++) {
        const child = here.start(`${args} -o ${output} --resume --workers ${1 + random(3)}`, {
          ...hurried,
          stdio: ['ignore', 'ignore', 'pipe'],
        });
        let said = '';
        child.stderr.on('data', (text) => (said += text));
        const exit = once(child, 'close');
        const signal = ['SIGKILL', 'SIGKILL', 'SIGINT', 'SIGTERM'][random(4)];
        if (attempt < Math.min(8, KILLS)) {
          // Most kills come soon after a new mark, and the rest at any time from the start to the end.
          const [marks, waitsForMark] = [
            Math.max(0, marksOf(here.at(output + report))),
            attempt === 0 || random(3) > 0,
          ];
          while (waitsForMark && child.exitCode === null && marksOf(here.at(output + report)) <= marks)
            await setTimeout(2);
          await Promise.race([
            exit,
            setTimeout(random(waitsForMark ? 30 : Math.ceil(duration))).then(() => child.kill(signal)),
          ]);
        }
        [code] = await exit;
        expect([0, null, { SIGINT: 130, SIGTERM: 143 }[signal]], said).toContain(code);
        if (code !== 0) kills++;
        if (said.includes('resuming after')) resumes++;
        if (!report && fs.existsSync(here.at(output)))
          expect(contents().equals(whole), 'a file at -o is whole').toBe(true);
      }
      expect([contents().equals(whole), here.list()]).toEqual([true, names]);
    }
    expect(resumes, 'runs that went on from a mark').toBeGreaterThan(0);
    if (process.env.KILLS) console.log(`${output}: ${kills} kills, ${resumes} runs that went on from a mark`);
  },
);
