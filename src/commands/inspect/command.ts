import { quote } from '../../base/errors.js';
import { counted, figure, labelled, size } from '../../base/wording.js';
import { formatNumber } from '../../formats/number-text.js';
import type { GraphFacts, GridFacts, Sample, Traps } from '../../report/facts.js';
import type { Command } from '../command.js';
import type { Inspection, InspectOptions } from './inspect.js';
import { INSPECT_GROUPS, writesNetwork } from './options.js';

export const inspectCommand: Command<InspectOptions> = {
  usage: 'inspect <map>',
  description: 'Say what was understood of a map',
  positionals: { map: 'A grid or a graph' },
  printsText: (output, options) => !writesNetwork({ ...options, output }),
  groups: INSPECT_GROUPS,
  common: [
    'output',
    'format',
    'profile',
    'cost',
    'nodes',
    'from',
    'to',
    'undirected',
    'mapCrs',
    'cells',
    'terrain',
    'layer',
  ],
  examples: [
    ['inspect edges.csv --nodes nodes.csv', 'Check the columns, the islands and the one-way traps before a long run'],
    ['inspect city.osm.pbf --speeds speeds.csv -o network.geojson', 'Every street with its speed, to open in a GIS'],
  ],

  async perform(options) {
    const summary = await (await import('./inspect.js')).inspect(options);
    // The network may be on standard output.
    return options.outputFormat && typeof options.output !== 'string'
      ? { summary, lines: describe(summary) }
      : { summary, text: describe(summary) };
  },
};

function describe(found: Inspection): string[] {
  const { cost, islands, heuristic, memory } = found;
  const grid = found.kind === 'grid' ? found : undefined;
  const graph = found as GraphFacts;
  const [unit, step] = grid ? ['cell', 'cell'] : ['node', 'arc'];
  const cellSize = grid?.cellSize || 1;
  const scaled = heuristic.name === 'zero' ? '' : ` times ${Number(heuristic.scale.toPrecision(6))}`;
  return labelled({
    file: found.file,
    format: found.format,
    ...found.facts,
    size: grid
      ? `${(grid.floors ?? [grid]).map(sizeOfFloor).join(', ')}, ${figure(grid.freeCells)} free`
      : `${counted(graph.nodes, 'node')} (${figure(graph.nodesWithCoordinates)} with coordinates), ${counted(graph.arcs, 'arc')}`,
    costs:
      cost &&
      `${formatNumber(cost.min)} to ${formatNumber(cost.max)} per ${step}${cellSize === 1 ? '' : `, or ${figure(cost.min / cellSize)} to ${figure(cost.max / cellSize)} per unit of length`}`,
    islands: `${figure(islands.count)}, the largest with ${counted(islands.largest, unit)}`,
    ...(grid ? describeSteps(grid) : describeArcs(graph)),
    heuristic: `${heuristic.name}${scaled}${heuristic.limitingEdge ? `, limited by the edge ${heuristic.limitingEdge}` : ''}`,
    memory: `${size(memory.map + memory.workers * memory.perWorker)} beside Node's own: ${size(memory.map)} of map, and up to ${size(memory.perWorker)} for each of ${counted(memory.workers, 'worker')}`,
  });
}

function sizeOfFloor({ width, height, name }: { width: number; height: number; name?: string }): string {
  return `${figure(width)} x ${figure(height)} cells${name === undefined ? '' : ` on floor ${name}`}`;
}

function describeSteps({ moves, corners, hex, turnCost, links, traps }: GridFacts): Record<string, string | undefined> {
  const steps = moves === 'any' ? 'at any angle' : hex ? `hexagons, ${hex}` : `${moves} moves, corners ${corners}`;
  return {
    movement: `${steps}${turnCost ? `, ${formatNumber(turnCost)} for a turn of 90 degrees` : ''}`,
    links:
      links &&
      `${figure(links.count)}, of which ${figure(links.closed)} closed and ${figure(links.portals)} between cells that are apart`,
    'one-way traps': traps && describeTraps(traps, 'cell'),
  };
}

function describeTraps({ noWayOut, noWayIn }: Traps, unit: string): string {
  const some = ({ count, examples }: Sample, fault: string): string =>
    `${counted(count, unit)} with ${fault}${count > 0 ? ` (${examples.map(quote).join(', ')}${count > examples.length ? ', ...' : ''})` : ''}`;
  return `${some(noWayOut, 'no way out')}, ${some(noWayIn, 'no way in')}`;
}

function describeArcs(graph: GraphFacts): Record<string, string | undefined> {
  const { traps, arcs, oneWayArcs, parallelArcs, selfLoops, turns } = graph;
  return {
    'one-way edges': `${figure(oneWayArcs)}, and ${figure((arcs - oneWayArcs) / 2)} two-way`,
    'one-way traps': describeTraps(traps, 'node'),
    'parallel edges': `${figure(parallelArcs)} set aside for a cheaper one, and ${counted(selfLoops, 'self loop')}`,
    'with turns': turns && `${counted(turns.states, 'state')} and ${counted(turns.arcs, 'arc')} are searched`,
  };
}
