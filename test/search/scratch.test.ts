// A search reuses its scratch. These look inside it, to be sure that it really grew or wrapped round.

import { expect, test } from 'vitest';
import { createGraph, createGrid } from '../../dist/src/index.js';
import { nodeNamed } from '../../dist/src/map/roads/graph.js';
import { Seeds } from '../../dist/src/map/seeds.js';
import { bucketsFor } from '../../dist/src/search/astar/buckets.js';
import { Dial, packArcs } from '../../dist/src/search/astar/dial.js';
import { TerrainAStar } from '../../dist/src/search/astar/terrain.js';
import { UniformAStar } from '../../dist/src/search/astar/uniform.js';
import { BucketQueue } from '../../dist/src/search/bucket-queue.js';
import { DISTANCES } from '../../dist/src/search/heuristics/distances.js';
import { NodeStates } from '../../dist/src/search/node-states.js';
import { Outcome } from '../../dist/src/search/search.js';
import { ShortestPathTree } from '../../dist/src/search/tree.js';

const NO_LIMIT = 2 ** 29;

/** With `dear`, the top left cell costs 2. */
function openGrid(side, dear) {
  return createGrid({ width: side, height: side, costs: new Uint8Array(side * side).fill(1).fill(2, 0, Number(dear)) });
}

const GRID_SEARCHES = {
  uniform: (side) => new UniformAStar(openGrid(side, false), DISTANCES.zero, NO_LIMIT),
  terrain(side) {
    const grid = openGrid(side, true);
    return new TerrainAStar(grid, bucketsFor(grid), DISTANCES.zero, NO_LIMIT);
  },
};

function answer(searcher, start, goal) {
  const outcome = new Outcome();
  searcher.search(start, goal, outcome);
  return { cost: outcome.cost, expanded: outcome.expanded, path: [...outcome.path.view()] };
}

test.each(Object.keys(GRID_SEARCHES))('the %s open list grows with the frontier, and no answer changes', (kind) => {
  const side = 2400;
  const searcher = GRID_SEARCHES[kind](side);
  const room = searcher.words.length;
  const [first, second] = [0, 1].map(() => answer(searcher, 1200 * side + 1200, side));
  expect(searcher.words.length).toBeGreaterThan(room);
  expect([first.cost, second]).toEqual([expect.closeTo(1 + 1199 * Math.SQRT2, 9), first]);
});

test.each([
  ['uniform', 2 ** 14 - 8],
  ['terrain', 2 ** 30],
])('the %s stamp wraps round without a trace of the first query', (kind, last) => {
  const searcher = GRID_SEARCHES[kind](9);
  answer(searcher, 80, 1);
  const { stamp } = searcher;
  searcher.stamp = last;
  expect([answer(searcher, 1, 80), searcher.stamp]).toEqual([answer(GRID_SEARCHES[kind](9), 1, 80), stamp]);
});

test("Dial's list grows, and its keys wrap round without a trace of the first query", () => {
  const spokes = Array.from({ length: 3000 }, (_, i) => i + 2);
  const graph = createGraph({
    from: [0, ...spokes.map(() => 1)],
    to: [1, ...spokes],
    cost: [9, ...spokes.map((node) => node % 7)],
  });
  const [start, hub, goal] = ['0', '1', '6'].map((id) => nodeNamed(graph, id));
  const dial = new Dial(packArcs(graph), NO_LIMIT);
  const room = dial.words.length;
  expect([answer(dial, hub, goal).cost, dial.words.length > room]).toEqual([6, true]);
  dial.base = 2 ** 30 - 2 ** 20 - 1;
  answer(dial, start, start);
  expect([dial.base, answer(dial, start, goal).cost]).toEqual([1, 15]);
});

test('the bucket queue grows, and keeps its order', () => {
  const queue = new BucketQueue(1);
  const room = queue.keys.length;
  const nodes = Array.from({ length: 5000 }, (_, node) => node);
  for (const node of nodes.toReversed()) queue.push(node, node + 1);
  expect([queue.keys.length > room, nodes.map(() => queue.pop())]).toEqual([true, nodes]);
});

test("the general search's stamp wraps round, and leaves every other node unreached", () => {
  const nodes = new NodeStates(3, false, true);
  nodes.begin(new Seeds().only(0));
  nodes.stamp = 2 ** 30 - 32;
  nodes.begin(new Seeds().only(1));
  nodes.begin(new Seeds().only(2));
  expect([0, 1, 2].map((node) => nodes.state[4 * node + 2] >= nodes.stamp)).toEqual([false, false, true]);
  expect(nodes.stamp).toBe(32);
});

test("a tree's stamp wraps round without a trace of the first tree", () => {
  const tree = new ShortestPathTree(openGrid(3, false));
  tree.reset(0);
  tree.distanceTo(8);
  tree.stamp = 2 ** 31 - 1;
  tree.reset(2);
  expect([tree.stamp, tree.distanceTo(0)]).toEqual([1, 2]);
});
