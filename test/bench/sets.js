// Studies at the size of a paper: a whole set of maps, and a million runs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { study } from '../../dist/src/index.js';
import { linesOf, pathmill, race, randomQueries, sample, save, scratch, show, table, times } from './context.js';

const HEURISTICS = 'octile,euclidean,landmarks:8,fastmap:8';

/** Both builds get a folder with every hundredth query of each scenario, beside its map. */
function thinnedSet({ set, 'set-maps': maps = set }) {
  const names = fs.readdirSync(set).filter((name) => name.endsWith('.map.scen'));
  for (const name of names) {
    const [head, ...rows] = linesOf(path.join(set, name));
    save(`set/${name}`, [head, ...rows.filter((_, i) => i % 100 === Math.min(50, rows.length >> 1))].join('\n'));
    fs.copyFileSync(path.join(maps, name.slice(0, -5)), path.join(scratch, 'set', name.slice(0, -5)));
  }
  return names.length;
}

export function studySet({ rounds, peers }) {
  if (!peers.set) return;
  const count = thinnedSet(peers);
  const whole = (output, options) => () => {
    const result = pathmill(['study', 'set', '--heuristics', HEURISTICS, '-o', output], options);
    return { ...result, time: result.seconds };
  };
  const { mine, earlier } = race(rounds, {
    mine: whole('set-study'),
    earlier: peers.earlier && whole('earlier-set-study', { main: peers.earlier }),
  });
  const work = mine.summary.configurations.reduce(
    (sum, { microsMean, queries, prepareSeconds }) => sum + (microsMean * queries) / 1e6 + prepareSeconds,
    0,
  );
  const spread = work / os.availableParallelism();
  table(
    `A study of ${count} maps under ${HEURISTICS}, whole process`,
    ['Seconds', 'The earlier build', 'Speed', 'Searches and tables over the cores', 'Multiple'],
    [[show(mine.time), show(earlier?.time), times(earlier?.time / mine.time), show(spread), show(mine.time / spread)]],
  );
}

export async function longStudy({ grids }) {
  const twins = save('twins.yaml', '- name: one\n- name: between\n  heuristic: landmarks:4\n- name: two\n');
  table(
    'Two copies of one configuration, µs a query',
    ['Map', 'First', 'Second', 'Multiple'],
    grids.map(({ name, file, queries }) => {
      const { summary } = pathmill(['study', file, sample(queries, 100), '--configurations', twins, '-o', 'twins']);
      const [one, , two] = summary.configurations.map(({ microsMean }) => microsMean);
      return [name, show(one), show(two), (two / one).toFixed(2)];
    }),
  );

  // On so small a map the searches are short, so the statistics have their largest share.
  const small = { name: 'small', file: new URL('../../datasets/warehouse.map', import.meta.url).pathname };
  const rows = [];
  for (const count of [25_000, 250_000]) {
    const queries = randomQueries(small, count);
    const args = ['study', small.file, queries, '--heuristics', HEURISTICS, '-o', 'long-study'];
    const { seconds, peak } = pathmill(args, { peak: true });
    let searched = 0;
    const began = performance.now();
    await study({
      map: small.file,
      queries,
      heuristics: HEURISTICS.split(','),
      output: path.join(scratch, 'long-study'),
      onProgress: ({ unit }) => {
        if (unit === 'runs') searched = performance.now() - began;
      },
    });
    const share = 1 - searched / (performance.now() - began);
    rows.push([show(4 * count), show(seconds), show(peak / 1e6), `${show(100 * share)}%`]);
  }
  table('Long studies on a small map', ['Runs', 'Seconds', 'Peak, MB', 'Statistics and pages'], rows);
}
