// OpenStreetMap: the import, what turns cost a hierarchy, and how far routes agree with other routers.
import fs from 'node:fs';
import path from 'node:path';
import { seededRandom } from '../../dist/src/base/random.js';
import { pbfBlock, pbfHeader } from '../support/osm.js';
import { execute, ours, pathmill, race, readCsv, save, saveLines, scratch, show, table } from './context.js';

const WITHOUT_TURNS = `extends: car
turn_restrictions: false
u_turns_anywhere: true
turn_seconds: { left: 0, right: 0, back: 0, signal: 0 }
`;

/** NAME.osm.pbf or NAME.osm.gz, with trips in NAME.PROFILE.csv. */
export function findExtracts(folder) {
  const files = fs
    .readdirSync(folder, { recursive: true })
    .map((file) => path.resolve(folder, file))
    .sort();
  return files.flatMap((file) => {
    const [, stem] = /^(.*)\.osm(?:\.pbf|\.gz)?$/.exec(file) ?? [];
    const trips = ['car', 'bike', 'foot']
      .map((profile) => ({ profile, queries: `${stem}.${profile}.csv` }))
      .filter(({ queries }) => files.includes(queries));
    return trips.length > 0 ? { name: path.basename(stem), file, trips, points: `${stem}.points.csv` } : [];
  });
}

/** Runs OSRM's two steps on a copy of the extract, and returns their seconds and the prepared file. */
export function prepareOsrm({ osrm, osrmProfile }, file) {
  const copy = save(`osrm/${path.basename(file)}`, fs.readFileSync(file));
  const prepared = copy.replace(/\.osm.*/, '.osrm');
  const steps = [
    ['osrm-extract', '-p', osrmProfile, copy],
    ['osrm-contract', prepared],
  ];
  return {
    prepared,
    time: steps.reduce((sum, [program, ...args]) => sum + execute(path.join(osrm, program), args).seconds, 0),
  };
}

/** A lattice of streets with a quarter of them missing and three bends in each, and houses of four corners. */
export function generatedExtract(nodeCount) {
  const random = seededRandom(1);
  const side = Math.round(Math.sqrt(nodeCount / 3 / 5.5));
  const file = save(`${nodeCount}.osm.pbf`, pbfHeader());
  const batch = { nodes: [], ways: [], relations: [] };
  const blocks = { nodes: [], ways: [], relations: [] };
  const flush = (kind) => blocks[kind].push(pbfBlock({ [kind]: batch[kind].splice(0) }));
  const add = (kind, element) => batch[kind].push(element) === 8000 && flush(kind);
  let [nodes, ways] = [0, 0];
  const addNode = (x, y, tags) => {
    add('nodes', {
      id: ++nodes,
      lon: 5 + x * 0.002 + random(2000) / 1e7,
      lat: 45 + y * 0.0014 + random(1400) / 1e7,
      tags,
    });
    return nodes;
  };
  const corner = new Int32Array(side * side);
  const eastward = new Int32Array(side * side);
  for (let n = 0; n < side * side; n++) {
    const [x, y] = [n % side, Math.floor(n / side)];
    corner[n] = addNode(x, y, random(50) === 0 ? { highway: 'traffic_signals' } : undefined);
    for (const [dx, dy] of [
      [1, 0],
      [0, 1],
    ]) {
      const isMain = (dx ? y : x) % 16 === 0;
      if (x < dx || y < dy || (!isMain && random(15) < 4)) continue;
      const bends = [3, 2, 1].map((part) => addNode(x - (dx * part) / 4, y - (dy * part) / 4));
      const tags = {
        highway: isMain ? 'primary' : 'residential',
        name: `Street ${dx ? y : x}`,
        ...(!isMain && random(10) === 0 && { oneway: 'yes' }),
        ...(!isMain && random(30) === 0 && { access: 'destination' }),
      };
      add('ways', { id: ++ways, refs: [corner[n - dx - dy * side], ...bends, corner[n]], tags });
      if (dx) eastward[n] = ways;
      else if (eastward[n] && random(40) === 0) {
        const members = [
          ['way', eastward[n], 'from'],
          ['node', corner[n], 'via'],
          ['way', ways, 'to'],
        ];
        add('relations', { id: ways, members, tags: { type: 'restriction', restriction: 'no_right_turn' } });
      }
    }
    while (nodes < ((n + 1) * nodeCount) / side ** 2) {
      const refs = [0, 1, 2, 3].map(() => addNode(x + 0.4, y + 0.4));
      add('ways', { id: ++ways, refs: [...refs, refs[0]], tags: { building: 'yes' } });
    }
  }
  for (const kind of Object.keys(batch)) {
    flush(kind);
    for (const block of blocks[kind]) fs.appendFileSync(file, block);
  }
  return file;
}

export function osmImport({ folder, rounds, peers }) {
  const rows = findExtracts(folder)
    .filter(({ file }) => file.endsWith('.pbf'))
    .map(({ name, file }) => {
      const ends = save('one.csv', 'start,goal\n0,0\n');
      const { mine, osrm } = race(rounds, {
        mine: () => {
          fs.rmSync(path.join(scratch, 'osm.index'), { force: true });
          return {
            time: pathmill(['run', file, ends, '--algorithm', 'ch', '--index', 'osm.index', '-o', 'report.csv'])
              .seconds,
          };
        },
        osrm: peers.osrm && (() => prepareOsrm(peers, file)),
      });
      return [name, show(mine.time), show(osrm?.time), show(mine.time / osrm?.time)];
    });
  table(
    'From the extract to a saved hierarchy for cars, whole process',
    ['Extract', 'pathmill, s', 'OSRM, s', 'Multiple'],
    rows,
  );
}

export function hugeExtract({ folder, rounds }) {
  if (findExtracts(folder).length === 0) return;
  const rows = [3e6, 3e7].map((count) => {
    const file = generatedExtract(count);
    const { time, peak, usage, summary } = race(Math.min(2, rounds), {
      mine: () => {
        const result = pathmill(['inspect', file], { peak: true });
        return { ...result, time: result.seconds };
      },
    }).mine;
    fs.rmSync(file);
    return [
      show(count),
      show(summary.turns.states),
      show(time),
      show((1e6 * time) / count),
      show(usage.seconds / time),
      show(peak / 1e6),
    ];
  });
  table(
    'Importing a generated extract, by `inspect`',
    ['Nodes', 'States', 'Seconds', 'µs a node', 'Cores busy', 'Peak, MB'],
    rows,
  );
}

export function turns({ folder, rounds }) {
  const real = findExtracts(folder);
  const extracts = real.length > 0 ? [...real, { name: 'generated, 500,000 nodes', file: generatedExtract(5e5) }] : [];
  const plain = save('no-turns.yaml', WITHOUT_TURNS);
  const rows = extracts.map(({ name, file }) => {
    pathmill(['generate', file, '--count', 110_000, '-o', 'pairs.csv']);
    const pairs = [...new Set(readCsv(path.join(scratch, 'pairs.csv')).map(({ start, goal }) => `${start},${goal}`))];
    const queries = saveLines('distinct.csv', 'start,goal', Math.min(1e5, pairs.length), (i) => pairs[i]);
    const measure = (profile) => () => {
      const { time, summary } = ours(file, queries, '--algorithm', 'ch', '--profile', profile);
      return { time, build: summary.seconds.prepare };
    };
    const results = Array.from({ length: rounds }, () => race(1, { turning: measure('car'), plain: measure(plain) }));
    const best = (side, part) => Math.min(...results.map((result) => result[side][part]));
    return [
      name,
      ...['build', 'time'].flatMap((part) => [
        show(best('turning', part)),
        show(best('plain', part)),
        show(best('turning', part) / best('plain', part)),
      ]),
    ];
  });
  table(
    '`ch` for cars, with turns and without',
    ['Extract', 'Build, s', 'Without', 'Multiple', 'Query, µs', 'Without', 'Multiple'],
    rows,
  );
}

export function agreement({ folder }) {
  const rows = findExtracts(folder).flatMap(({ name, file, trips }) =>
    trips.flatMap(({ profile, queries }) => {
      const theirs = readCsv(queries);
      if (!('osrm_metres' in theirs[0])) return [];
      pathmill(['run', file, queries, '--profile', profile, '--sum', 'metres', '-o', 'report.csv']);
      const mine = readCsv(path.join(scratch, 'report.csv'));
      const share = (column, unit, margin) => {
        const agrees = (row, i) =>
          ['osrm', 'valhalla'].some((peer) => Math.abs(row[column] / theirs[i][`${peer}_${unit}`] - 1) <= margin);
        return `${show((100 * mine.filter(agrees).length) / mine.length)}%`;
      };
      return [[`${name}, ${profile}`, mine.length, share('metres', 'metres', 0.1), share('cost', 'seconds', 0.25)]];
    }),
  );
  table(
    "Trips that agree with OSRM's or Valhalla's",
    ['Extract', 'Trips', 'Length within 10%', 'Time within 25%'],
    rows,
  );
}
