// What a search allocates, and how a run's memory grows.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execute, pathmill, sample, save, saveLines, show, table, times } from './context.js';

const probe = fileURLToPath(new URL('allocation-probe.js', import.meta.url));

export function allocation({ longest, roads }) {
  const cases = [[longest, 1], [longest, 1.5], ...roads.slice(-1).map((road) => [road, 1])];
  const rows = cases.map(([{ name, file, queries }, weight]) => {
    const flags = ['--expose-gc', '--min-semi-space-size=512', '--max-semi-space-size=512'];
    const { heap, scratch } = JSON.parse(
      execute(process.execPath, [...flags, probe, file, sample(queries, 100), weight]).stdout,
    );
    return [`${name}, weight ${weight}`, heap.toFixed(3), scratch.toFixed(1)];
  });
  table(
    'Memory of a search, in bytes',
    ['A* on', 'Allocated per expansion', 'Scratch per node, with the open list'],
    rows,
  );
}

export function manyQueries() {
  const map = save('open.map', `height 64\nwidth 64\nmap\n${`${'.'.repeat(64)}\n`.repeat(64)}`);
  const [small, large] = [1e6, 1e7].map((count) => {
    const queries = saveLines('many.csv', 'start_x,start_y,goal_x,goal_y', count, (i) => [
      i % 64,
      i % 61,
      i % 59,
      i % 53,
    ]);
    return pathmill(['run', map, queries, '-o', 'report.csv'], { peak: true }).peak;
  });
  table(
    'Peak memory of a run, MB',
    ['Map', '1 million queries', '10 million', 'Ratio'],
    [['64 x 64', show(small / 1e6), show(large / 1e6), times(large / small)]],
  );
}

export function latticeGraph(nodes) {
  // A lattice 4,000 wide: both ways along the rows, and one way down every other column.
  const ends = (arc, node = arc % nodes) =>
    arc < nodes ? [node, node + 1] : arc < 2 * nodes ? [node + 1, node] : [2 * node, 2 * node + 4000];
  return saveLines('huge.gr', `p sp ${nodes} ${2.5 * nodes}`, 2.5 * nodes, (arc) => {
    const [from, to] = ends(arc);
    return `a ${(from % nodes) + 1} ${(to % nodes) + 1} ${(arc % 9973) + 1}`;
  });
}

export function hugeGraph() {
  const results = [2e6, 2e7].map((nodes) => {
    const file = latticeGraph(nodes);
    const { seconds, peak } = pathmill(['inspect', file], { peak: true });
    fs.rmSync(file);
    return [`${show(nodes)} nodes, ${show(2.5 * nodes)} arcs`, show(seconds), show(peak / 1e6)];
  });
  table('Loading a DIMACS graph', ['Size', 'Seconds', 'Peak MB'], results);
}
