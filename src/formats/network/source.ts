import type { GraphBuilder } from '../../map/roads/graph-builder.js';
import type { Ground } from '../crs/ground.js';
import type { MapOptions } from '../options.js';
import type { DirectionRule, EdgeInput } from './direction.js';
import type { AccessSurvey } from './osm-tags.js';

/** A table of edges, with all that is needed to read its records. */
export interface Source extends EdgeInput {
  direction: DirectionRule;
  /** The network's reader must call `add` with the fields of each edge. */
  access: AccessSurvey;
  /** The column with each edge's line as text, or -1. */
  geometry: number;
}

/** A graph that lacks only a file of its nodes, and what was understood of its records. */
export interface NetworkReading {
  builder: GraphBuilder;
  /** The options that apply to this network. */
  options: MapOptions;
  facts: Record<string, string>;
  /** Present if its records are lines. */
  ground?: Ground;
}
