// Prints one planner's milliseconds and costs. Its code is loaded before the clock starts.
import EasyStar from 'easystarjs';
import PF from 'pathfinding';
import { seededRandom } from '../../dist/src/base/random.js';
import { createGrid, createPlanner } from '../../dist/src/core.js';

const [name, side, moves, isWarm] = process.argv.slice(2).map((word) => Number(word) || word);
const random = seededRandom(side);
// Rectangles of wall, which cover about a fifth of the map.
const walls = new Uint8Array(side * side);
for (let covered = 0; covered < walls.length / 4; ) {
  const [width, height, x, y] = [1 + random(side / 8), 1 + random(side / 8), random(side), random(side)];
  for (let row = y; row < Math.min(side, y + height); row++)
    walls.fill(1, row * side + x, row * side + Math.min(side, x + width));
  covered += width * height;
}
const costs = walls.map((wall) => 1 - wall);
const rows = Array.from({ length: side }, (_, y) => [...walls.subarray(y * side, (y + 1) * side)]);
const place = () => {
  const cell = random(walls.length);
  return walls[cell] ? place() : [cell % side, Math.floor(cell / side)];
};
const queries = Array.from({ length: 100 }, () => [place(), place()]);

const pathFinding = (Finder) => () => {
  const grid = new PF.Grid(rows);
  const finder = new Finder({
    heuristic: PF.Heuristic[moves === 4 ? 'manhattan' : 'octile'],
    diagonalMovement: PF.DiagonalMovement[moves === 4 ? 'Never' : 'OnlyWhenNoObstacles'],
  });
  return queries.map(([start, goal]) => finder.findPath(...start, ...goal, grid.clone()));
};
const contestants = {
  async us() {
    const planner = await createPlanner(createGrid({ width: side, height: side, costs, moves }), { paths: true });
    return queries.map(([start, goal]) => planner.route(start, goal).path ?? []);
  },
  astar: pathFinding(PF.AStarFinder),
  jump: pathFinding(PF.JumpPointFinder),
  easystar() {
    const finder = new EasyStar.js();
    finder.setGrid(rows);
    finder.setAcceptableTiles([0]);
    finder.enableSync();
    if (moves === 8) finder.enableDiagonals();
    finder.disableCornerCutting();
    const paths = [];
    for (const [start, goal] of queries) {
      finder.findPath(...start, ...goal, (path) => paths.push((path ?? []).map(({ x, y }) => [x, y])));
      finder.calculate();
    }
    return paths;
  },
};

// A game loads one level after another, so the job is also timed once its code has been compiled.
for (const until = performance.now() + (isWarm ? 500 : 0); performance.now() < until; ) await contestants[name]();
const began = performance.now();
const paths = await contestants[name]();
const time = performance.now() - began;
const lengthOf = (path) =>
  path.slice(1).reduce((sum, [x, y], i) => sum + Math.hypot(x - path[i][0], y - path[i][1]), 0);
// With diagonals, EasyStar's paths are not always the shortest.
console.log(JSON.stringify({ time, costs: name === 'easystar' && moves === 8 ? undefined : paths.map(lengthOf) }));
