import { shared } from '../base/arrays.js';
import type { Components } from './components.js';
import { legalSteps, type Movement, stepOffsets } from './grid/moves.js';
import type { Adjacency } from './network.js';

/** Union-find over `labels`, where a member holds its parent's number plus 1 and a parent never follows its child. */
function unite(labels: Int32Array, one: number, other: number): void {
  const a = rootOf(labels, one);
  const b = rootOf(labels, other);
  labels[Math.max(a, b)] = Math.min(a, b) + 1;
}

function rootOf(labels: Int32Array, member: number): number {
  let node = member;
  while (labels[node] - 1 !== node) {
    labels[node] = labels[labels[node] - 1];
    node = labels[node] - 1;
  }
  return node;
}

/** Gives each member the label of its root. One pass is enough, since parents come first. */
function flatten(labels: Int32Array): Int32Array {
  for (let node = 0; node < labels.length; node++) if (labels[node] > 0) labels[node] = labels[labels[node] - 1];
  return labels;
}

/** Among a cell's neighbours: the one to the west, and with it those to the north-west and north. */
const [WEST, BLOCK] = [0b00000100, 0b01001100];

/** Labels each free cell with the number, plus 1, of the first cell on its island. Walls get 0. */
export function gridIslands(free: Uint8Array, neighbours: Uint8Array, width: number, movement: Movement): Int32Array {
  const legal = legalSteps(movement);
  const offset = stepOffsets(width);
  // Under the stricter corner rules, two straight steps can stand in for any diagonal one.
  const towardEarlierCells = movement.corners === 'always' ? 0b11001100 : 0b00001100;
  const labels = shared(Int32Array, free.length);
  for (let cell = 0; cell < free.length; cell++) {
    if (free[cell] === 0) continue;
    const around = neighbours[cell];
    labels[cell] = around & WEST ? labels[cell - 1] : cell + 1;
    // The cell to the west has been joined to all of these already.
    if ((around & BLOCK) === BLOCK) continue;
    for (let steps = legal[around] & towardEarlierCells & ~WEST; steps !== 0; steps &= steps - 1) {
      unite(labels, cell, cell + offset[31 - Math.clz32(steps & -steps)]);
    }
  }
  return flatten(labels);
}

/** Labels on a digraph that prove most unreachable goals to be so, at once. */
export interface Reachability {
  /** Each node's strongly connected component. An arc never leads to a component with a higher number. */
  component: Int32Array;
  /** The rest is by component. Its island ignores the direction of arcs. */
  island: Int32Array;
  /** `FROM_CORE` and `TO_CORE`, where the core is the largest component. */
  core: Uint8Array;
}

export const FROM_CORE = 1;
export const TO_CORE = 2;

/** False only if no route leads from `start` to `goal`. */
export function mayReach({ component, island, core }: Reachability, start: number, goal: number): boolean {
  const from = component[start];
  const to = component[goal];
  if (from === to) return true;
  if (from < to || island[from] !== island[to]) return false;
  return (core[from] & ~core[to] & FROM_CORE) === 0 && (core[to] & ~core[from] & TO_CORE) === 0;
}

/** True only if some route does. */
export function mustReach({ component, core }: Reachability, start: number, goal: number): boolean {
  return (
    component[start] === component[goal] ||
    Boolean(core[component[start]] & TO_CORE && core[component[goal]] & FROM_CORE)
  );
}

export function labelReachability(
  { firstOut, head }: Adjacency,
  { component, members, count }: Components,
): Reachability {
  const island = shared(Int32Array, count);
  for (let i = 0; i < count; i++) island[i] = i + 1;
  const core = shared(Uint8Array, count);
  const size = new Int32Array(count);
  for (let node = 0; node < component.length; node++) size[component[node]]++;
  core[size.reduce((best, _, i) => (size[i] > size[best] ? i : best), 0)] = FROM_CORE | TO_CORE;

  for (let node = 0; node < component.length && count > 1; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++)
      if (component[head[arc]] !== component[node]) unite(island, component[node], component[head[arc]]);
  }
  if (count > 1) spreadCoreFlags({ firstOut, head }, component, members, core);
  return { component, island: flatten(island), core };
}

/**
 * Gives `TO_CORE` to every component that can reach one that has it, and `FROM_CORE` likewise. `members` are the nodes
 * sorted by component. An arc never leads to a higher component, so one pass in each direction is enough.
 */
export function spreadCoreFlags(
  { firstOut, head }: Adjacency,
  component: Int32Array,
  members: Int32Array,
  flags: Uint8Array,
): void {
  for (let i = 0; i < members.length; i++) {
    if (flags[component[members[i]]] & TO_CORE) continue;
    for (let arc = firstOut[members[i]]; arc < firstOut[members[i] + 1]; arc++)
      flags[component[members[i]]] |= flags[component[head[arc]]] & TO_CORE;
  }
  for (let i = members.length - 1; i >= 0; i--) {
    for (let arc = firstOut[members[i]]; arc < firstOut[members[i] + 1]; arc++)
      flags[component[head[arc]]] |= flags[component[members[i]]] & FROM_CORE;
  }
}

/** Two nodes have the same label, from 1 to `nodeCount`, exactly when these edges join them in either direction. */
export function weakComponents(nodeCount: number, tail: Int32Array, head: Int32Array): Int32Array {
  const labels = new Int32Array(nodeCount).map((_, node) => node + 1);
  for (let row = 0; row < tail.length; row++) unite(labels, tail[row], head[row]);
  return flatten(labels);
}
