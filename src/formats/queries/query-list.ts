import { FloatList, joinArrays } from '../../base/arrays.js';
import { isBlank, joinTexts, sliceTexts, type TextColumn, TextList, textAt } from '../../base/text-column.js';
import { describePlace, joinPlaces, PlaceList, type Places, slicePlaces } from '../../map/places.js';
import type { ValueType } from '../layers/values.js';

/** A batch of queries, as typed columns. */
export interface Queries {
  length: number;
  /** How many queries come before these. */
  first: number;
  start: Places;
  goal: Places;
  /** A blank one is none. */
  via?: Places;
  /** Set if the queries are the legs of whole tours: each one's number in its tour, from 1. */
  legs?: Int32Array;
  /** A query without an id, or with a blank one, goes by its number from 1. */
  ids?: TextColumn;
  /** The columns that are copied into the report. */
  copied: TextColumn[];
  /** For each query in turn, a known optimal cost (Infinity for no route, NaN for none) and the error that it may have. */
  references?: Float64Array;
  /** How many trips each query stands for, if that is not 1. */
  volumes?: Float64Array;
  /** In a study, each query's true cost. */
  optimal?: Float64Array;
}

export interface KeptColumn {
  name: string;
  type?: ValueType;
}

/** A file of queries, being read. */
export interface QueryStream {
  /** The names of the first copied columns, which have a meaning, such as `reference`. */
  ownColumns: string[];
  /** The rest, which `--keep` asked for. */
  keptColumns?: KeptColumn[];
  /** Set if a column was taken for the volume without being named. */
  hasFoundVolume?: boolean;
  /** Set if the ends are names from `--places`. */
  hasNames?: boolean;
  hasVias?: boolean;
  /** Set for tours. A batch then counts tours, and this is their mean number of legs. */
  legsEach?: number;
  batches: AsyncGenerator<Queries>;
}

/** Collects queries into batches. Each query gets one item in each column that is used. */
export class QueryList {
  readonly start = new PlaceList();
  readonly goal = new PlaceList();
  readonly via = new PlaceList();
  readonly ids?: TextList;
  readonly copied: TextList[];
  readonly volumes = new FloatList();
  private readonly references = new FloatList();
  private first = 0;

  constructor(copiedCount = 0, hasIds = false) {
    this.copied = Array.from({ length: copiedCount }, () => new TextList());
    if (hasIds) this.ids = new TextList();
  }

  /** In all batches so far. */
  get count(): number {
    return this.first + this.start.length;
  }

  addReference(cost: number, slack: number): void {
    this.references.push(cost);
    this.references.push(slack);
  }

  /** The queries since the last call. */
  take(): Queries {
    const { first, start, goal, ids, copied, references } = this;
    const known = references.length > 0 ? references.view().slice() : undefined;
    const { length } = start;
    const volumes = this.volumes.length > 0 ? this.volumes.view().slice() : undefined;
    references.length = this.volumes.length = 0;
    this.first += length;
    return {
      length,
      first,
      start: start.take(),
      goal: goal.take(),
      via: this.via.length > 0 ? this.via.take() : undefined,
      ids: ids?.take(),
      copied: copied.map((column) => column.take()),
      references: known,
      volumes,
    };
  }

  /** Makes a batch of what was added during each step of `scan`. */
  async *batches(scan: AsyncIterable<void> | Iterable<void>): AsyncGenerator<Queries> {
    for await (const _ of scan) if (this.start.length > 0) yield this.take();
  }
}

export function sliceQueries(queries: Queries, from: number, to: number): Queries {
  const { first, start, goal, via, legs, ids, copied, references, volumes, optimal } = queries;
  return {
    length: to - from,
    first: first + from,
    start: slicePlaces(start, from, to),
    goal: slicePlaces(goal, from, to),
    via: via && slicePlaces(via, from, to),
    legs: legs?.slice(from, to),
    ids: ids && sliceTexts(ids, from, to),
    copied: copied.map((column) => sliceTexts(column, from, to)),
    references: references?.slice(2 * from, 2 * to),
    volumes: volumes?.slice(from, to),
    optimal: optimal?.slice(from, to),
  };
}

/** A batch of that one query. */
export function queryAt(queries: Queries, query: number): Queries {
  return sliceQueries(queries, query, query + 1);
}

/** Consecutive batches of one file, as one. */
export function joinQueries(parts: Queries[]): Queries {
  if (parts.length === 1) return parts[0];
  const [{ first, via, legs, ids, copied, references, volumes }] = parts;
  return {
    length: parts.reduce((sum, { length }) => sum + length, 0),
    first,
    start: joinPlaces(parts.map(({ start }) => start)),
    goal: joinPlaces(parts.map(({ goal }) => goal)),
    via: via && joinPlaces(parts.map((part) => part.via as Places)),
    legs: legs && joinArrays(parts.map((part) => part.legs as Int32Array)),
    ids: ids && joinTexts(parts.map((part) => part.ids as TextColumn)),
    copied: copied.map((_, column) => joinTexts(parts.map((part) => part.copied[column]))),
    references: references && joinArrays(parts.map((part) => part.references as Float64Array)),
    volumes: volumes && joinArrays(parts.map((part) => part.volumes as Float64Array)),
  };
}

export function queryId({ first, ids }: Queries, index: number): string {
  return ids && !isBlank(ids, index) ? textAt(ids, index) : String(first + index + 1);
}

/** A query's id and ends, for a message. */
export function describeQuery(queries: Queries, index: number): string {
  const ends = [queries.start, queries.goal].map((places) => describePlace(places, index));
  return `query ${queryId(queries, index)} (${ends})`.replace(/\p{Cc}/gu, ' ');
}
