import { gather, shared } from '../../base/arrays.js';
import type { RouteMap } from '../map.js';
import { groupBy } from '../network.js';
import { edgesOf, type Graph } from './graph.js';
import type { Entrances } from './timetable.js';
import { findTurn, rowsOfTurns } from './turns/expand.js';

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

/** Each of a map's measures by arc, with what the arc's turn adds. */
export function sumsByArc(map: RouteMap): Float64Array[] {
  const { edges, turns, firstOut, nodeCount, measures = [] } = map as Graph;
  return measures.map(({ values, ofTurns }) => {
    if (!edges) return values;
    const ofArcs = gather(values, edges.rowOfArc);
    for (let node = 0; turns && ofTurns && node < nodeCount; node++)
      for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++)
        ofArcs[arc] += ofTurns[findTurn(turns, node, edges.rowOfArc[arc])];
    return ofArcs;
  });
}

export function entrancesOf(graph: Graph): Entrances {
  const { tail, head, row, extra } = linksOf(graph);
  const { first, members } = groupBy(tail, graph.nodeCount);
  return { first, row: gather(row, members), head: gather(head, members), turn: extra && gather(extra, members) };
}
