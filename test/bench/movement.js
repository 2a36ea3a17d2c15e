// Any-angle routes against the competition's entries, and the other kinds of movement against the plain grid.
import {
  asScenario,
  fastest,
  linesOf,
  ours,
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
import { gppcEntry } from './peers.js';

const MILLION = 1e6;
/** The entries answer this many of the million, and their time is scaled. */
const SAMPLE = 1000;
const AT_CORNERS = ['--moves', 'any', '--anchor', 'corner', '--algorithm', 'auto', '-o', 'report.csv'];

export function anyAngle({ grids, rounds, peers }) {
  const rows = grids.map((grid) => {
    const { name, file, queries } = grid;
    const entries = [peers.rayscan, peers.polyanya].map((program) => gppcEntry(program, file)).filter(Boolean);
    const scenario = race(rounds, {
      mine: () => ({
        time: pathmill(['run', file, queries, '--paths', '--workers', 1, ...AT_CORNERS]).seconds,
        costs: linesOf(`${scratch}/report.csv`)
          .slice(1)
          .map((line) => Number(line.split(',')[6] || Infinity)),
      }),
      ...entries.map((entry) => () => {
        const { build, seconds, costs } = entry(queries);
        return { time: build + seconds, costs };
      }),
    });
    const best = fastest(scenario[0], scenario[1]);
    const million = randomQueries(grid, MILLION);
    const some = asScenario(
      grid,
      save(
        'some.csv',
        `${linesOf(million)
          .slice(0, SAMPLE + 1)
          .join('\n')}\n`,
      ),
    );
    const theirs = Math.min(...entries.map((entry) => entry(some)).map(({ build, time }) => build + time));
    const bulk = pathmill(['run', file, million, ...AT_CORNERS]);
    return [
      name,
      ...[scenario.mine.time, best?.time].map(show),
      times(best?.time / scenario.mine.time),
      bulk.summary.algorithm,
      ...[bulk.seconds, theirs].map(show),
      times(theirs / bulk.seconds),
    ];
  });
  table(
    'Any angle, whole process: the scenario with paths on one thread, and a million costs',
    ['Map', 'Scenario, s', 'Best entry, s', 'Speed', 'Million by', 'Million, s', 'Best entry, s', 'Speed'],
    rows,
  );
}

export function hexagons({ grids, rounds }) {
  const rows = grids.map(({ name, file, queries }) => {
    const perExpansion =
      (...options) =>
      () => {
        const { time, summary } = ours(file, queries, ...options);
        return { time: (1000 * time) / summary.expanded.mean };
      };
    const { square, hex } = race(rounds, { square: perExpansion(), hex: perExpansion('--moves', 6) });
    return [name, show(square.time), show(hex.time), times(square.time / hex.time)];
  });
  table('A* on one thread, nanoseconds an expansion', ['Map', '8 moves', 'Hexagons', 'Rate'], rows);
}

/** Racks of 10 x 2 cells, with aisles of one cell between them and a hall at each end. */
export function warehouse({ rounds }) {
  const [width, height] = [161, 63];
  const isRack = (x, y) => x > 25 && x < 135 && (x - 26) % 11 < 10 && y > 1 && y < height - 2 && (y - 2) % 3 < 2;
  const isWall = (x, y) => x === 0 || y === 0 || x === width - 1 || y === height - 1 || isRack(x, y);
  const file = saveLines('warehouse.map', `type octile\nheight ${height}\nwidth ${width}\nmap`, height, (y) =>
    Array.from({ length: width }, (_, x) => (isWall(x, y) ? '@' : '.')).join(''),
  );
  const queries = randomQueries({ name: 'warehouse', file }, MILLION);
  const aisles = saveLines('aisles.csv', 'from_x,from_y,to_x,to_y,cost', 19 * 109, (i) => {
    const [x, y] = [26 + (i % 109), 4 + 3 * Math.floor(i / 109)];
    return [...(y % 2 ? [x, y, x + 1, y] : [x + 1, y, x, y]), 'closed'];
  });
  const lifts = saveLines('lifts.csv', 'from_floor,from_x,from_y,to_floor,to_x,to_y,cost', 4, (i) => {
    const x = i < 2 ? 5 : width - 6;
    return [i % 2, x, 30, 1 - (i % 2), x, 30, 20];
  });
  const [head, ...trips] = linesOf(queries);
  const onFloors = saveLines('floors.csv', `${head},start_floor,goal_floor`, MILLION, (i) => [
    trips[i],
    i & 1,
    (i >> 1) & 1,
  ]);
  const cases = {
    Plain: [queries],
    'Turn costs': [queries, '--turn-cost', 2],
    'One-way aisles': [queries, '--links', aisles],
    'Two floors': [onFloors, '--floor', `1=${file}`, '--links', lifts],
  };
  const rows = [4, 8].flatMap((moves) => {
    const run = (args) => () => {
      const { seconds, summary } = pathmill([
        'run',
        file,
        ...args,
        '--moves',
        moves,
        '--algorithm',
        'auto',
        '-o',
        'report.csv',
      ]);
      return { time: seconds, summary };
    };
    const best = race(rounds, Object.fromEntries(Object.entries(cases).map(([name, args]) => [name, run(args)])));
    return Object.entries(best).map(([name, { time, summary }]) => [
      `${name}, ${moves} moves`,
      summary.algorithm,
      show(summary.seconds.prepare),
      show(time),
      times(time / best.Plain.time),
    ]);
  });
  table(
    'A million queries in a warehouse under `auto`, whole process',
    ['Rules', 'By', 'Preparing', 'Seconds', 'Of plain'],
    rows,
  );
}
