import { bytesIn, gather } from '../../base/arrays.js';
import { quote } from '../../base/errors.js';
import type { Target } from '../../formats/output.js';
import { named } from '../../formats/own-files.js';
import type { ReportFormatName } from '../../formats/reports/names.js';
import { reportFormatOf } from '../../formats/reports/names.js';
import type { Grid } from '../../map/grid/grid.js';
import { FROM_CORE, TO_CORE } from '../../map/islands.js';
import { findArc } from '../../map/network.js';
import { type Graph, nodeId, type Topology } from '../../map/roads/graph.js';
import { deriveTopology } from '../../map/roads/topology.js';
import { spaceOf } from '../../map/spaces.js';
import { JobContext } from '../../pipeline/context.js';
import { type InputOptions, loadInputs } from '../../pipeline/inputs.js';
import { ALGORITHMS } from '../../search/algorithms.js';
import { tightestGeometric } from '../../search/heuristics/geometric.js';
import { writeNetwork } from './network.js';
import { writesNetwork } from './options.js';

/** The map, and the options with which to read it. `output` gets the network, if its name or `outputFormat` gives a format. */
export type InspectOptions = Omit<InputOptions, 'queries' | 'heuristic' | 'priority'> & {
  output?: Target;
  outputFormat?: ReportFormatName;
};

interface MapFacts {
  cost?: { min: number; max: number };
  /** Parts that no step joins, in either direction. */
  islands: { count: number; largest: number };
}

interface GridFacts extends MapFacts, Pick<Grid, 'kind' | 'width' | 'height' | 'moves' | 'corners'> {
  freeCells: number;
  /** In the units of a raster or a ROS map. */
  cellSize?: number;
}

export interface GraphFacts extends MapFacts {
  kind: 'graph';
  nodes: number;
  arcs: number;
  /** How many arcs have no arc the other way. */
  oneWayArcs: number;
  parallelArcs: number;
  selfLoops: number;
  /** The graph that is searched, where turn rules make it another. */
  turns?: { states: number; arcs: number };
  nodesWithCoordinates: number;
  /** Nodes on the main island from which its core cannot be reached, and ones that cannot be reached from it. */
  traps: { noWayOut: Sample; noWayIn: Sample };
}

export interface Sample {
  count: number;
  examples: string[];
}

/** What was understood of a map: its size, its islands, its default heuristic and the memory that it needs. */
export type Inspection = (GridFacts | GraphFacts) & {
  file: string;
  format: string;
  facts: Record<string, string>;
  heuristic: { name: string; scale: number; limitingEdge?: string };
  /** In bytes: the shared map, and the most that each worker's search can touch. */
  memory: { map: number; perWorker: number; workers: number };
};

/** Says what was understood of a map. */
export async function inspect(options: InspectOptions): Promise<Inspection> {
  const { output, outputFormat } = options;
  const target = output !== undefined && writesNetwork(options) ? named(output) : undefined;
  const format = target && reportFormatOf(output, outputFormat);
  const loaded = await loadInputs({ ...options, ...(target && { edges: true, needsMetres: true }) }, [target]);
  const { map, title, facts = {}, files } = loaded;
  if (target && format) await new JobContext(options).use((context) => writeNetwork(context, loaded, target, format));
  const heuristic = tightestGeometric(map);
  const { name, scale, limitingArc } = heuristic;
  const limitingEdge = limitingArc?.map((node) => quote(String(spaceOf(map).placeOf(node)))).join(' -> ');
  const perWorker = ALGORITHMS.astar.scratchBytes * map.nodeCount;
  const context = new JobContext(options);
  context.expectScratch(perWorker);
  return {
    file: files[0],
    format: title,
    facts,
    ...(map.kind === 'grid' ? gridFacts(map) : graphFacts(map)),
    heuristic: { name, scale, limitingEdge },
    memory: { map: bytesIn([map, heuristic]), perWorker, workers: context.threadCount },
  };
}

function gridFacts(grid: Grid): GridFacts {
  const { kind, width, height, moves, corners, freeCount: freeCells, island, frame } = grid;
  const sizes = new Int32Array(island.length + 1);
  for (let cell = 0; cell < island.length; cell++) if (island[cell] > 0) sizes[island[cell]]++;
  const cost = freeCells > 0 ? { min: grid.minCost, max: grid.maxCost } : undefined;
  const islands = islandsOf(sizes);
  return { kind, width, height, moves, corners, freeCells, cellSize: frame?.resolution, cost, islands };
}

function graphFacts(graph: Graph): GraphFacts {
  const { component, island, core } = graph.reach;
  const main = island[core.indexOf(FROM_CORE | TO_CORE)];
  const sizes = new Int32Array(island.length + 1);
  const traps: GraphFacts['traps'] = { noWayOut: { count: 0, examples: [] }, noWayIn: { count: 0, examples: [] } };
  const add = (sample: Sample, node: number): void => {
    if (sample.count++ < 3) sample.examples.push(nodeId(graph, node));
  };
  let nodesWithCoordinates = 0;
  for (const node of spaceOf(graph).openNodes()) {
    const part = component[node];
    sizes[island[part]]++;
    if (graph.points && !Number.isNaN(graph.points[2 * node])) nodesWithCoordinates++;
    if (island[part] === main && !(core[part] & TO_CORE)) add(traps.noWayOut, node);
    const isReached = spaceOf(graph)
      .statesOf(node)
      .some((state) => core[component[state]] & FROM_CORE);
    if (island[part] === main && !isReached) add(traps.noWayIn, node);
  }
  const { arcs, costs, parallel } = withoutTurns(graph);
  return {
    kind: 'graph',
    nodes: graph.ids.count,
    arcs: costs.length,
    oneWayArcs: countOneWay(arcs),
    parallelArcs: parallel,
    turns: graph.turns && { states: graph.nodeCount, arcs: graph.head.length },
    selfLoops: graph.dropped.loops,
    nodesWithCoordinates,
    cost:
      costs.length > 0
        ? { min: costs.reduce((a, b) => Math.min(a, b)), max: costs.reduce((a, b) => Math.max(a, b)) }
        : undefined,
    islands: islandsOf(sizes),
    traps,
  };
}

function withoutTurns(graph: Graph): { arcs: Topology; costs: Float64Array; parallel: number } {
  const { turns, edges, reweighting, weight, dropped } = graph;
  if (!turns || !edges) return { arcs: graph, costs: reweighting?.cost ?? weight, parallel: dropped.parallel };
  const [tail, head] = [edges.tail, edges.head].map((ends) => ends.map((node) => graph.positionOf[node]));
  const loops = tail.filter((node, row) => node === head[row]).length;
  const { topology, rowOfArc } = deriveTopology(graph.ids.count, { tail, head, cost: edges.cost });
  return { arcs: topology, costs: gather(edges.cost, rowOfArc), parallel: tail.length - loops - rowOfArc.length };
}

function countOneWay(arcs: Topology): number {
  const { firstOut, head, nodeCount } = arcs;
  let count = 0;
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const back = findArc(arcs, head[arc], node);
      if (back === firstOut[head[arc] + 1] || head[back] !== node) count++;
    }
  }
  return count;
}

function islandsOf(sizes: Int32Array): MapFacts['islands'] {
  return {
    count: sizes.reduce((count, size) => count + Math.sign(size), 0),
    largest: sizes.reduce((a, b) => Math.max(a, b)),
  };
}
