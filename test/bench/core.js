// The core beside the planners that games use, each in a fresh process: from an array of walls to 100 paths.
import { fileURLToPath } from 'node:url';
import { execute, fastest, race, show, table, times } from './context.js';

const script = fileURLToPath(new URL('core-contestant.js', import.meta.url));

export function core({ rounds }) {
  const rows = [64, 256, 1024].flatMap((side) =>
    [
      [4],
      [8],
      ...(side > 256
        ? []
        : [
            [4, 'warm'],
            [8, 'warm'],
          ]),
    ].map(([moves, warm = '']) => {
      const run = (name) => () =>
        JSON.parse(execute(process.execPath, [script, name, side, moves, warm].map(String)).stdout);
      const found = race(
        side > 256 ? 1 : rounds,
        Object.fromEntries(['us', 'astar', 'jump', 'easystar'].map((name) => [name, run(name)])),
      );
      const pf = fastest(found.astar, found.jump);
      return [
        side,
        moves,
        warm || 'cold',
        ...[found.us, pf, found.easystar].map(({ time }) => show(time)),
        times(fastest(pf, found.easystar).time / found.us.time),
      ];
    }),
  );
  table(
    'pathmill/core, ms for the set-up and 100 paths',
    ['Side', 'Moves', 'Code', 'pathmill', 'PathFinding.js', 'EasyStar.js', 'Ratio'],
    rows,
  );
}
