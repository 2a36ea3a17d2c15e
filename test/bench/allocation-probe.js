// Run with a young generation too large to fill, so that the heap's growth is all that was allocated.
import { createPlanner, loadMap } from '../../dist/src/index.js';
import { linesOf } from './context.js';

const [file, queriesFile, weight] = process.argv.slice(2);
const map = await loadMap(file);
const queries = linesOf(queriesFile)
  .slice(1)
  .map((line) => {
    const cell = (first) =>
      line
        .split(/\s+/)
        .slice(first, first + 2)
        .map(Number);
    return map.kind === 'grid' ? [cell(4), cell(6)] : line.split(',');
  });
const settled = () => {
  globalThis.gc();
  globalThis.gc();
  return process.memoryUsage();
};

const empty = settled();
const planner = await createPlanner(map, { weight: +weight });
const expandAll = () => queries.reduce((sum, [start, goal]) => sum + planner.route(start, goal).expanded, 0);
expandAll();
const scratch = (settled().arrayBuffers - empty.arrayBuffers) / map.nodeCount;
// A full collection throws optimised code away, so warm up after it.
for (let warm = 0; warm < 2; warm++) expandAll();
globalThis.gc({ type: 'minor' });
const before = process.memoryUsage();
const expanded = expandAll();
const heap = (process.memoryUsage().heapUsed - before.heapUsed) / expanded;
console.log(JSON.stringify({ heap, scratch }));
