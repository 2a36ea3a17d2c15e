import { bytesIn } from '../base/arrays.js';
import type { AnyAngle } from '../map/any-angle/any-angle.js';
import type { Grid } from '../map/grid/grid.js';
import { isUniformGrid, type RouteMap } from '../map/map.js';
import type { Graph } from '../map/roads/graph.js';
import { type BuildContext, checkFits, IndexTooLarge } from './build-context.js';
import type { Dissection } from './cch/dissection.js';
import { withoutClosedArcs } from './cch/dissection.js';
import type { Cch } from './cch/hierarchy.js';
import { inNode } from './cch/in-node.js';
import { buildHierarchy, type Hierarchy } from './ch/hierarchy.js';
import { type SearchGraph, searchGraphOf } from './ch/search-graph.js';
import { buildTopTable, NO_TOP_TABLE, type TopTable, topTableSize } from './ch/top-table.js';
import type { BorderLandmarks } from './grid/border-landmarks.js';
import { placeBorderLandmarks } from './grid/border-landmarks.js';
import { type JumpDistances, jumpDistanceBytes } from './grid/jump-distances.js';
import { buildJumpGraph, type JumpGraph } from './grid/jump-graph.js';
import { distancesToJumpPoints } from './grid/jumps.js';
import { type Embedding, embed } from './heuristics/fastmap.js';
import { type Landmarks, placeLandmarks } from './heuristics/landmarks.js';
import { host } from './host.js';
import { buildCellLabels, type CellLabels } from './hub/cell-labels.js';
import type { HubLabels } from './hub/labeller.js';
import { buildLabels } from './hub/labels.js';
import { labelCorners } from './hub/pruned.js';

/** The preprocessing of one map. Each part is built when first asked for, unless an index file has brought it. */
export class IndexParts {
  /** The names of the parts that were built here. */
  readonly built: string[] = [];
  private graph?: SearchGraph;
  private restricted?: Dissection;

  constructor(
    readonly map: RouteMap,
    readonly context: BuildContext,
    /** Plain data in shared memory, by name. */
    readonly parts: Record<string, unknown> = {},
    /** Runs before the first part is built. */
    private readonly beforeBuilding?: () => Promise<void>,
  ) {}

  private jumps(grid: Grid): Promise<JumpDistances> {
    return this.obtain('jumps', async () => {
      checkFits(this.context, jumpDistanceBytes(grid));
      return distancesToJumpPoints(grid);
    });
  }

  jumpGraph(grid: Grid): Promise<JumpGraph> {
    return this.obtain('jump graph', async () => buildJumpGraph(grid, await this.jumps(grid), this.context));
  }

  landmarks(count: number, isRandom = false): Promise<Landmarks> {
    return this.obtain(`landmarks:${count}${isRandom ? ':random' : ''}`, () =>
      placeLandmarks(this.map, count, isRandom, this.context),
    );
  }

  borderLandmarks(grid: Grid): Promise<BorderLandmarks> {
    return this.obtain('border landmarks', () => placeBorderLandmarks(grid, this.context));
  }

  embedding(count: number): Promise<Embedding> {
    return this.obtain(`fastmap:${count}`, () => embed(this.map, count, this.context));
  }

  async searchGraph(): Promise<SearchGraph> {
    const { map } = this;
    this.graph ??= await searchGraphOf(map, isUniformGrid(map) ? await this.jumps(map) : undefined, this.context);
    return this.graph;
  }

  hierarchy(): Promise<Hierarchy> {
    return this.obtain('hierarchy', async () => buildHierarchy(this.map, await this.searchGraph(), this.context));
  }

  /** The table only speeds a hierarchy up, so it is left out where it would not fit, or where there is no sweep to build it. */
  async topTable(): Promise<TopTable> {
    const hierarchy = await this.hierarchy();
    if (!host.kernel || bytesIn(hierarchy) + 8 * topTableSize(hierarchy) ** 2 > this.context.memory)
      return NO_TOP_TABLE;
    // Index files and summaries know it by this name.
    return this.obtain('summit', () => buildTopTable(hierarchy, this.context));
  }

  labels(hasRoutes = false): Promise<HubLabels> {
    const { map, context } = this;
    return this.obtain(
      'labels',
      async () =>
        map.kind === 'any-angle'
          ? labelCorners(map, await this.searchGraph(), context)
          : buildLabels(await this.hierarchy(), hasRoutes, context),
      ({ forward }) => hasRoutes && !forward.next,
    );
  }

  cellLabels(grid: Grid | AnyAngle, hasRoutes: boolean): Promise<CellLabels> {
    return this.obtain(
      'cell labels',
      async () => buildCellLabels(grid, await this.labels(hasRoutes), hasRoutes, this.context),
      ({ ofCells }) => hasRoutes && !ofCells.next,
    );
  }

  /** The one that is kept is of the graph before any changes, so it holds whatever they close. */
  async dissection(): Promise<Dissection> {
    const graph = this.map as Graph;
    const { unchanged = graph } = graph;
    const whole = await this.obtain('dissection', () => inNode.dissect(unchanged, this.context));
    this.restricted ??= withoutClosedArcs(whole, unchanged, graph);
    return this.restricted;
  }

  /** The map must be a graph. */
  async customized(hasWitnesses: boolean): Promise<Cch> {
    const dissection = await this.dissection();

    const build = (): Promise<Omit<Cch, 'dissection'>> =>
      inNode.customize(this.map as Graph, dissection, { hasWitnesses, hasHubs: true }, this.context);
    return { dissection, ...(await this.obtain('metric', build, ({ blocks }) => hasWitnesses && !blocks.witnesses)) };
  }

  /** Takes a part that was made elsewhere, in place of any that the file brought. */
  async add(name: string, part: unknown): Promise<void> {
    if (this.built.length === 0) await this.beforeBuilding?.();
    this.parts[name] = part;
    this.built.push(name);
  }

  /** A part that was built for costs alone is built again by the first job for which it `lacksRoutes`. */
  private async obtain<T>(name: string, build: () => Promise<T>, lacksRoutes?: (part: T) => boolean): Promise<T> {
    try {
      if (!Object.hasOwn(this.parts, name) || lacksRoutes?.(this.parts[name] as T)) {
        if (this.built.length === 0) await this.beforeBuilding?.();
        this.parts[name] = await build();
        this.built.push(name);
      }
      checkFits(this.context, bytesIn(this.parts[name]));
      return this.parts[name] as T;
    } catch (error) {
      if (error instanceof IndexTooLarge) error.part ??= name;
      throw error;
    }
  }
}
