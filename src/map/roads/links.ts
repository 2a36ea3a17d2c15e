import { shared } from '../../base/arrays.js';
import { edgesOf, type Graph } from './graph.js';
import { rowsOfTurns } from './turns/expand.js';

/**
 * Every way from one of a graph's nodes to another, with the parallel ones and loops that its arcs leave out. Which of
 * them is the cheapest depends on the costs. A link is a row of the edge table, or a turn and the row that it enters.
 */
export interface Links {
  tail: Int32Array;
  head: Int32Array;
  /** Ascending. */
  row: Int32Array;
  /** What each costs beside its row. */
  extra?: Float64Array;
}

export function linksOf(graph: Graph): Links {
  const { turns } = graph;
  if (turns) return { tail: turns.from, head: turns.to, row: rowsOfTurns(turns), extra: turns.cost };
  const { tail, head } = edgesOf(graph);
  const row = shared(Int32Array, tail.length);
  for (let link = 0; link < row.length; link++) row[link] = link;
  return { tail, head, row };
}
