import { bytesIn } from '../map/arrays.js';
import type { Grid } from '../map/grid.js';
import type { RouteMap } from '../map/map.js';
import { type Builder, checkFits, IndexTooLarge } from './builder.js';
import { buildHierarchy, type Hierarchy } from './ch/hierarchy.js';
import { type Overlay, overlayOf } from './ch/overlay.js';
import { NO_SUMMIT, type Summit, summitSize, tabulateSummit } from './ch/summit.js';
import { buildJumpGraph, type JumpGraph } from './grid/jump-graph.js';
import { raysToJumpPoints } from './grid/jumps.js';
import { type Rays, rayBytes } from './grid/rays.js';
import { type Landmarks, placeLandmarks } from './heuristics/landmarks.js';
import type { HubLabels } from './hub/labeller.js';
import { buildLabels } from './hub/labels.js';

/** The preprocessing of one map. Each part is built when first asked for, unless an index file has brought it. */
export class IndexParts {
  /** The names of the parts that were built here. */
  readonly built: string[] = [];
  private graph?: Overlay;

  constructor(
    readonly map: RouteMap,
    readonly builder: Builder,
    /** Plain data in shared memory, by name. */
    readonly parts: Record<string, unknown> = {},
    /** Runs before the first part is built. */
    private readonly beforeBuilding?: () => Promise<void>,
  ) {}

  private jumps(grid: Grid): Promise<Rays> {
    return this.obtain('jumps', async () => {
      checkFits(this.builder, rayBytes(grid));
      return raysToJumpPoints(grid);
    });
  }

  jumpGraph(grid: Grid): Promise<JumpGraph> {
    return this.obtain('jump graph', async () => buildJumpGraph(grid, await this.jumps(grid), this.builder));
  }

  landmarks(count: number): Promise<Landmarks> {
    return this.obtain(`landmarks:${count}`, () => placeLandmarks(this.map, count, this.builder));
  }

  async overlay(): Promise<Overlay> {
    const { map } = this;
    this.graph ??= await overlayOf(
      map,
      map.kind === 'grid' && !map.cost ? await this.jumps(map) : undefined,
      this.builder,
    );
    return this.graph;
  }

  hierarchy(): Promise<Hierarchy> {
    return this.obtain('hierarchy', async () => buildHierarchy(this.map, await this.overlay(), this.builder));
  }

  /** It only speeds a hierarchy up, so it is left out where it would not fit. */
  async summit(): Promise<Summit> {
    const hierarchy = await this.hierarchy();
    if (bytesIn(hierarchy) + 8 * summitSize(hierarchy) ** 2 > this.builder.memory) return NO_SUMMIT;
    return this.obtain('summit', () => tabulateSummit(hierarchy, this.builder));
  }

  labels(): Promise<HubLabels> {
    return this.obtain('labels', async () => buildLabels(await this.hierarchy(), this.builder));
  }

  private async obtain<T>(name: string, build: () => Promise<T>): Promise<T> {
    try {
      if (!Object.hasOwn(this.parts, name)) {
        if (this.built.length === 0) await this.beforeBuilding?.();
        this.parts[name] = await build();
        this.built.push(name);
      }
      checkFits(this.builder, bytesIn(this.parts[name]));
      return this.parts[name] as T;
    } catch (error) {
      if (error instanceof IndexTooLarge) error.part ??= name;
      throw error;
    }
  }
}
