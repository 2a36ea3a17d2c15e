// Which ways a record may be travelled. One rule decides for a whole file, whatever its format.

import { InputError, quote } from '../../base/errors.js';
import type { MapOptions } from '../options.js';
import type { Passage } from '../osm/way-rules.js';
import type { Header } from '../table/header.js';
import { costReader } from '../table/numbers.js';
import type { Table } from '../table/table.js';
import { truthOf } from '../truth.js';
import type { EdgeColumns } from './columns.js';
import { impliesOneway, PACKED_TAGS, tagReader } from './osm-tags.js';

export const OPEN_FORWARD = 1;
export const OPEN_BACKWARD = 2;
export const OPEN_BOTH = OPEN_FORWARD | OPEN_BACKWARD;
/** Two-way, but the way back may be a record of its own. */
export const BOTH_UNLESS_LISTED = OPEN_BOTH | 4;
/** The record does not give its direction, so the rest of the file decides. */
export const UNSAID = OPEN_BOTH | 8;

export interface DirectionRule {
  /** The rule in words. Absent if the file says nothing of direction. */
  title?: string;
  /** The columns whose meaning the rule covers. */
  columns: number[];
  /** Set if it may give `BOTH_UNLESS_LISTED`. */
  needsAllRecords?: boolean;
  /** Set if it reads OpenStreetMap's `oneway`, which does not bind every traveller. */
  isByTags?: boolean;
  /** Set if a closed record is no part of the network, and so neither are its nodes. */
  dropsClosed?: boolean;
  waysOf(fields: string[]): number;
  /** Under a profile, how the last record is travelled. */
  passage?: Passage;
  /** Whether no record so far has stated its direction. Absent if the columns always state it. */
  isSilent?(): boolean;
}

/** A table of edges, and what its columns mean. */
export interface EdgeInput {
  table: Table;
  header: Header;
  columns: EdgeColumns;
  options: MapOptions;
  areLines: boolean;
  /** Set under a profile that reads OpenStreetMap's tags. */
  hasSpeeds: boolean;
}

/** osm2po and pgRouting's older guides close a direction with this cost. */
const CLOSING_COST = 1e6;
const NO_COST = /^(?:|null|\\N|nan?|none|[+-]?inf(?:inity)?)$/i;

/** The first rule that applies decides. */
const RULES = [byOption, byPair, byDirection, byDirected, byDirFlag, byOneway];

export function directionRule(input: EdgeInput): DirectionRule {
  for (const rule of RULES) {
    const found = rule(input);
    if (found) return found;
  }
  return { columns: [], waysOf: () => UNSAID, isSilent: () => true };
}

/** The builder makes every edge two-way under `--undirected`. A pair of costs still closes directions. */
function byOption(input: EdgeInput): DirectionRule | undefined {
  const { directed, undirected } = input.options;
  if (!directed && !undirected) return undefined;
  const open = byPair(input)?.waysOf ?? (() => OPEN_FORWARD);
  return directed
    ? { title: 'one-way, by --directed', columns: [], waysOf: (fields) => open(fields) & OPEN_FORWARD }
    : { title: 'two-way, by --undirected', columns: [], waysOf: open };
}

/** pgRouting: a direction with a negative cost does not exist. */
function byPair(input: EdgeInput): DirectionRule | undefined {
  const { table, header, columns } = input;
  const { pair, measures } = columns;
  if (!pair) return undefined;
  const other = measures[0].isBeside
    ? (byDirection(input) ?? (header.has(['oneway']) ? byOneway(input) : undefined))
    : undefined;
  const lendsDirections = pair.backward !== measures[0].backward;
  const [isOpenForward, isOpenBackward] = [pair.forward, pair.backward].map((column) => {
    const read = costReader(header.names[column], table.numbers(header.names[column], column));
    return (fields: string[]): boolean => {
      if (column < 0) return true;
      // Only the way back may be left blank, unless the row has that way alone.
      const mayBeBlank = column === pair.backward || fields[pair.backward] !== '' || fields[column] !== '';
      if (NO_COST.test(fields[column]) && mayBeBlank) return false;
      const cost = read(fields[column]);
      return cost >= 0 && !(lendsDirections && cost === CLOSING_COST);
    };
  });
  const used = [...[pair.forward, pair.backward].filter((column) => column >= 0), ...(other?.columns ?? [])];
  const waysOf = (fields: string[]): number => {
    const said = other?.waysOf(fields) ?? OPEN_BOTH;
    return (
      (said & OPEN_FORWARD && isOpenForward(fields) ? OPEN_FORWARD : 0) |
      (said & OPEN_BACKWARD && isOpenBackward(fields) ? OPEN_BACKWARD : 0)
    );
  };
  return { title: `by ${header.list(used, ' and ')}`, columns: used, waysOf };
}

/** AequilibraE's `direction`: 1 is forward, -1 backward and 0 both ways. */
function byDirection({ header }: EdgeInput): DirectionRule | undefined {
  if (!header.hasAll(['anode', 'bnode', 'direction'])) return undefined;
  return bySign(header, header.find('the direction', ['direction']), OPEN_BACKWARD);
}

/** GMNS's `dir_flag`. Its -1 says only that the line is drawn backward. */
function byDirFlag({ header }: EdgeInput): DirectionRule | undefined {
  return header.has(['dirflag']) ? bySign(header, header.find('the direction', ['dirflag']), OPEN_FORWARD) : undefined;
}

function bySign(header: Header, column: number, negative: number): DirectionRule {
  const waysOf = (fields: string[]): number => {
    const text = fields[column];
    const [, sign] = /^\+?(-1|0|1)(?:[.,]0+)?$/.exec(text) ?? [];
    if (sign) return sign === '0' ? OPEN_BOTH : sign === '1' ? OPEN_FORWARD : negative;
    if (text === '') return UNSAID;
    throw new InputError(`${header.names[column]} must be 1, 0 or -1, not ${quote(text)}`);
  };
  return { title: `by ${header.list([column])}`, columns: [column], waysOf };
}

/** GMNS's `directed`, its opposites, and Gephi's `Type`. */
function byDirected({ table, header, hasSpeeds }: EdgeInput): DirectionRule | undefined {
  // A directed graph of streets is drawn for cars, and a profile has its own directions.
  if (hasSpeeds && header.has(['oneway'])) return undefined;
  const directed = header.find('the direction', ['directed']);
  const undirected = header.find('the direction', ['undirected', 'bidirectional', 'twoway']);
  const [type = -1] = header.matches(['type']);
  const hasTypes =
    type >= 0 &&
    Math.max(directed, undirected) < 0 &&
    table.watch((row) => /^(?:un)?directed$/i.test(row[type] ?? ''))();
  const used = [directed, undirected, hasTypes ? type : -1].filter((column) => column >= 0);
  if (used.length === 0) return undefined;
  const truthIn = (fields: string[], column: number): boolean | undefined => {
    const truth = column < 0 ? undefined : truthOf(fields[column]);
    if (truth !== undefined || !fields[column]) return truth;
    throw new InputError(`${header.names[column]} must be true or false, not ${quote(fields[column])}`);
  };
  const waysOf = (fields: string[]): number => {
    const [isDirected, isUndirected] = [truthIn(fields, directed), truthIn(fields, undirected)];
    const kind = type < 0 ? '' : fields[type].toLowerCase();
    if (isDirected === false || isUndirected || kind === 'undirected') return OPEN_BOTH;
    return isDirected || isUndirected === false || kind === 'directed' ? OPEN_FORWARD : UNSAID;
  };
  return { title: `by ${header.list(used)}`, columns: [...used, ...header.matches(['dirflag'])], waysOf };
}

/** OpenStreetMap's tag, with the codes that Geofabrik, ArcGIS and osm2pgrouting put in its place. */
function byOneway({ table, header, columns, areLines }: EdgeInput): DirectionRule | undefined {
  const [oneway, junction, highway] = ['oneway', 'junction', 'highway'].map((key) => tagReader(header, key));
  const used = header.matches(['oneway', ...PACKED_TAGS, ...(areLines ? ['junction', 'highway'] : [])]);
  const hasValue = (pattern: RegExp): (() => boolean) => table.watch((row) => pattern.test(oneway(row)));
  if (used.length === 0 || !(areLines || header.has(['oneway']) || hasValue(/./)())) return undefined;
  const hasLetters = header.has(['fclass']) ? () => true : hasValue(/^(?:b|ft|tf)$/i);
  const hasPairsOfLetters = hasValue(/^(?:ft|tf)$/i);
  const [directed = -1] = header.matches(['directed']);
  const both = columns.hasRowPerStreet ? OPEN_BOTH : BOTH_UNLESS_LISTED;
  let isSilent = true;

  const waysOf = (fields: string[]): number => {
    const text = oneway(fields);
    const value = text.toLowerCase().replace(/^(-?\d)[.,]0+$/, '$1');
    if (value === '' || value === 'unknown') {
      const isImplied =
        (directed >= 0 && truthOf(fields[directed])) ||
        impliesOneway(junction(fields).toLowerCase(), highway(fields).toLowerCase());
      return isImplied ? OPEN_FORWARD : areLines ? UNSAID : both;
    }
    isSilent = false;
    if (value === 'b' || value === 'alternating' || value === 'reversible') return both;
    if (value === '-1' || value === 'reverse' || value === 'reversed') return OPEN_BACKWARD;
    // F is forward and T backward, and in a file with FT or TF, N is closed. Otherwise N is no, and t is true.
    if (value === 'ft' || value === 'tf') return value === 'ft' ? OPEN_FORWARD : OPEN_BACKWARD;
    if ((value === 'f' || value === 't') && hasLetters()) return value === 'f' ? OPEN_FORWARD : OPEN_BACKWARD;
    if (value === 'n' && hasPairsOfLetters()) return 0;
    // OSMnx lists the values of the ways that it has merged, and gives each direction a record.
    const truth = value[0] === '[' && columns.from >= 0 ? true : /^[TF]$/.test(text) ? undefined : truthOf(value);
    if (truth !== undefined) return truth ? OPEN_FORWARD : both;
    throw new InputError(
      `oneway must be yes, no or -1, not ${quote(text)}. To ignore it, give --directed or --undirected`,
    );
  };
  const shown = header.has(['oneway']) ? header.matches(['oneway']) : used;
  return {
    title: `by ${header.list(shown)}`,
    columns: used,
    needsAllRecords: true,
    isByTags: true,
    waysOf,
    isSilent: () => isSilent,
  };
}
