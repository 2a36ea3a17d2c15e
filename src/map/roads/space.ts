import type { Changes } from '../changes.js';
import { FROM_CORE, mayReach, mustReach, TO_CORE } from '../islands.js';
import { besideDateLine } from '../lines.js';
import { backward, costAlong, groupBy, type Network, type StepCosts, stepCostsOf } from '../network.js';
import { AT_DEGREES, AT_POINT } from '../places.js';
import type { Area, Changed, Closures, Loaded, Placer, SettableRoute, Space } from '../space.js';
import type { Spot } from '../spot.js';
import { changedGraph } from './changes.js';
import { streetClosures } from './closures.js';
import { BackwardConnector, Connector } from './connector.js';
import type { EdgeTable, Streets } from './edge-table.js';
import { drawableEdges, type Graph, lineOf, nodeId, nodeNamed, nodeNumber, rowCosts } from './graph.js';
import { placeOfSpot } from './inner-nodes.js';
import { loadedEdges } from './loads.js';
import { RoadPlacer } from './placer.js';
import { RowResolver } from './resolve-changes.js';
import { RoadRoute } from './route.js';
import { RowsByName } from './row-finder.js';
import { RowSegments } from './segments.js';
import { checkCanSnap, type Snapping, withSpatialIndex } from './snap/snapping.js';
import { pointOfSpot } from './snap/streets.js';
import { nodeOfZone } from './zones.js';

/** Any graph, with or without lines, turn rules and inner nodes. */
export class RoadSpace implements Space {
  readonly hasIds = true;
  readonly hasCoordinates = this.map.points !== undefined;
  readonly isGeographic = this.map.geographic;
  readonly perDegree = this.map.perDegree;
  readonly hasHeights = this.map.heights !== undefined;
  readonly hasNegativeCosts = this.map.reweighting !== undefined;
  readonly hasIntegralCosts = this.map.integral;
  readonly measures = this.map.measures;
  readonly edges = this.map.edges;
  readonly isExtract = this.map.inner !== undefined;
  readonly timetable = this.map.timetable;
  readonly bansUTurns = this.map.bansUTurns;
  readonly openCount = this.map.nodeCount;
  readonly placeCount = this.map.nodeCount + (this.map.inner?.ids.count ?? 0);
  readonly partCount = rowCosts(this.map).length;
  readonly stepCount = this.partCount;
  readonly components = this.map.reach.component;
  private drawable?: EdgeTable;
  private leaving?: ReturnType<typeof groupBy>;
  private named?: RowsByName;
  private readonly checked = new Set<boolean>();

  constructor(readonly map: Graph) {}

  isWall = (): boolean => false;
  leadsOut = (node: number): boolean => this.map.firstOut[node] < this.map.firstOut[node + 1];
  mayConnect = (start: number, goal: number): boolean => mayReach(this.map.reach, start, goal);
  mustConnect = (start: number, goal: number): boolean => mustReach(this.map.reach, start, goal);
  isInCore = (node: number): boolean => this.map.reach.core[this.components[node]] === (FROM_CORE | TO_CORE);
  islandOf = (node: number): number => this.map.reach.island[this.components[node]];
  originalOf = (node: number): number => this.map.turns?.original[node] ?? node;
  pathCost = (path: Int32Array): number => costAlong(this.map, path);
  stepCosts = (): StepCosts => stepCostsOf(this.map.weight);
  backward = (): Network => backward(this.map);
  openNodes = (allStates = false): Int32Array => this.map.nodeAt.slice(0, allStates ? undefined : this.map.ids.count);

  statesOf(node: number): number[] {
    const states: number[] = [];
    for (let state = node; state >= 0; state = this.map.turns?.nextCopy[state] ?? -1) states.push(state);
    return states;
  }

  allPlaces(): Int32Array {
    const [open, { nodeCount }] = [this.openNodes(), this.map];
    return new Int32Array(open.length + this.placeCount - nodeCount).map(
      (_, i) => open[i] ?? nodeCount + i - open.length,
    );
  }

  nodeNamed = (id: string): number => nodeNamed(this.map, id);
  nodeOfZone = (id: string): number | undefined => this.map.zones && nodeOfZone(this.map.zones, id);
  nodeAt = (_x: number, _y: number, degrees: boolean): number => (degrees ? AT_DEGREES : AT_POINT);

  snaps(degrees: boolean): boolean {
    if (!this.checked.has(degrees)) checkCanSnap(this.map, degrees);
    this.checked.add(degrees);
    return true;
  }

  placeOf = (place: number): string => nodeId(this.map, place);
  numberOf = (place: number): number => nodeNumber(this.map, place);
  xOf = (place: number): number => this.coordinate(place, 0);
  yOf = (place: number): number => this.coordinate(place, 1);
  placeOfSpot = (spot: Spot): number => placeOfSpot(this.map, spot);
  pointOfSpot: Space['pointOfSpot'] = (spot, streets, spherical) => pointOfSpot(this.map, streets, spot, spherical);

  snapping: Space['snapping'] = (degrees, options, known, toDegrees) =>
    withSpatialIndex(this.map, options, degrees, known, toDegrees);
  placer = (snapping?: Snapping): Placer => new RoadPlacer(this.map, snapping);
  connector = (streets?: Streets, isBackward = false): Connector =>
    new (isBackward ? BackwardConnector : Connector)(this.map, streets);
  route = (connector: Connector): SettableRoute => new RoadRoute(this.map, connector);

  inPicture = (line: number[]): number[] => line;
  lineOfPart = (row: number): number[] => lineOf(this.map, this.table, row);

  pictureOf = (places: Iterable<number>): number[] => this.lineThrough(places);

  lineThrough(given: Iterable<number>): number[] {
    const [{ table }, places] = [this, [...given]];
    this.leaving ??= groupBy(table.tail, this.map.nodeCount);
    const { first, members } = this.leaving;
    return places.flatMap((place, i) => {
      // With inner nodes, a path lists every vertex.
      const rows =
        this.isExtract || i === 0 ? [] : [...members.subarray(first[places[i - 1]], first[places[i - 1] + 1])];
      const [row] = rows.filter((own) => table.head[own] === place).sort((a, b) => table.cost[a] - table.cost[b]);
      return row === undefined ? [this.xOf(place), this.yOf(place)] : this.lineOfPart(row).slice(2);
    });
  }

  linesOfStep([edge]: string[]): number[][] {
    this.named ??= new RowsByName(this.table);
    return Array.from(this.named.rowsOf(edge), this.lineOfPart);
  }

  loaded = (loads: Float64Array): Iterable<Loaded> => loadedEdges(this.map, loads);
  closures = (loads: Float64Array): Closures => streetClosures(this.map, loads);
  changeResolver: Space['changeResolver'] = (rules) => new RowResolver(this.map, rules);
  withChanges = (changes: Changes): Graph => changedGraph(this.map, changes);

  changer(): (changes: Changes) => Changed {
    return (changes) => {
      const map = changes.length > 0 ? this.withChanges(changes) : this.map;
      const [before, after] = [this.map, map].map((own) => ({ values: rowCosts(own), uneven: own.edges?.uneven }));
      return { map, costlier: new RowSegments(map).costlier(before, after, changes) };
    };
  }

  partsIn(area: Area, visit: (row: number) => void): void {
    const touches = (line: number[]): boolean => area.crosses(line) || area.contains(line[0], line[1]);
    for (let row = 0; row < this.partCount; row++) {
      const line = this.lineOfPart(row);
      if (this.isGeographic ? besideDateLine(line).some(touches) : touches(line)) visit(row);
    }
  }

  private get table(): EdgeTable {
    this.drawable ??= drawableEdges(this.map);
    return this.drawable;
  }

  private coordinate(place: number, axis: number): number {
    const { points, edges, nodeCount } = this.map;
    return (
      (place < nodeCount ? points?.[2 * place + axis] : edges?.shapes?.points[2 * (place - nodeCount) + axis]) ?? NaN
    );
  }
}
