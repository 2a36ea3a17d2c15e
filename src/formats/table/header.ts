import { InputError, quote } from '../../base/errors.js';

/** A name without its case, spaces and punctuation, and without a unit in brackets: "Start X (m)" is `startx`. */
export function nameKey(name: string): string {
  return name
    .toLowerCase()
    .replace(/(?<=\S)\s?(?:\([^()]*\)|\[[^[\]]*\])$/, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Every name made of one word from each list. */
export function compounds(firsts: readonly string[], seconds: readonly string[]): string[] {
  return firsts.flatMap((first) => seconds.map((second) => first + second));
}

export const FLOOR_NAMES = ['floor', 'level', 'storey', 'z'];
/** A cost that closes an edge, a cell or a step. */
export const CLOSED_WORDS = /^(?:closed?|blocked|wall|banned|\+?inf(?:inity)?)$/i;
export const X_NAMES = ['x', 'xcoord', 'xcoordinate', 'coordx', 'posx', 'xpos', 'easting'];
export const Y_NAMES = ['y', 'ycoord', 'ycoordinate', 'coordy', 'posy', 'ypos', 'northing'];
export const Z_NAMES = ['z', 'zcoord', 'zcoordinate', 'coordz', 'posz', 'zpos'];
export const LON_NAMES = ['lon', 'lng', 'long', 'longitude'];
export const LAT_NAMES = ['lat', 'latitude'];
export const GEOMETRY_NAMES = ['geometry', 'geom', 'thegeom', 'wkt'];
export const START_WORDS = ['start', 'from', 'source', 'origin', 'src', 'orig'];
export const GOAL_WORDS = ['goal', 'to', 'target', 'destination', 'dest', 'dst', 'end', 'tgt'];
const NODE_SUFFIXES = ['', 'id', 'node', 'nodeid', 'vid', 'vertex', 'station', 'stationid', 'stop', 'stopid'];
export const START_NODE_NAMES = [
  ...compounds(START_WORDS, NODE_SUFFIXES),
  'u',
  'tail',
  'node1',
  'anode',
  'onodeid',
  'initnode',
  'fnode',
];
export const GOAL_NODE_NAMES = [
  ...compounds(GOAL_WORDS, NODE_SUFFIXES),
  'v',
  'head',
  'node2',
  'bnode',
  'dnodeid',
  'termnode',
  'tnode',
];
export const WAY_NAMES = ['way', 'wayid', 'osmway', 'osmwayid', 'osmid'];
export const EDGE_ID_NAMES = ['id', 'edgeid', 'linkid'];

/** A table's column names. Columns are numbered from 0, and -1 is one that is not there. */
export class Header {
  private readonly keys: string[];

  /** With `hasCutNames`, as in a shapefile, a name of ten letters stands for any that begins with it. */
  constructor(
    readonly names: string[],
    private readonly hasCutNames = false,
  ) {
    this.keys = names.map(nameKey);
  }

  matches(keys: readonly string[]): number[] {
    const whole = this.matchesWhole(keys);
    if (whole.length > 0 || !this.hasCutNames) return whole;
    return this.keys.flatMap((key, column) =>
      this.isCut(column) && keys.some((own) => own.startsWith(key)) ? [column] : [],
    );
  }

  matchesWhole(keys: readonly string[]): number[] {
    return this.keys.flatMap((key, column) => (keys.includes(key) ? [column] : []));
  }

  has(keys: readonly string[]): boolean {
    return this.matches(keys).length > 0;
  }

  hasAll(keys: readonly string[]): boolean {
    return keys.every((key) => this.has([key]));
  }

  /** The columns with any of these keys, in the order of the keys. */
  ranked(keys: readonly string[]): number[] {
    return keys.flatMap((key) => this.matches([key]));
  }

  private isCut(column: number): boolean {
    return this.hasCutNames && this.names[column].length === 10;
  }

  private alike(name: string): number[] {
    const spelledAs = (wanted: string): number[] =>
      [...this.names.keys()].filter((column) => spelled(this.names[column]) === spelled(wanted));
    const whole = spelledAs(name);
    return whole.length > 0 ? whole : spelledAs(name.slice(0, 10)).filter((column) => this.isCut(column));
  }

  /** The one column with any of these keys. `option` is how the user can choose among several. */
  find(role: string, keys: readonly string[], option?: string): number {
    const found = this.matches(keys);
    if (found.length <= 1) return found[0] ?? -1;
    const advice = option ? `Choose one with ${option}` : 'Rename or remove all but one';
    throw new InputError(`${role} could be the column ${this.list(found, ' or ')}. ${advice}`);
  }

  /** As `find`, but the first of `keys` is our own name for the column, and beats its synonyms. */
  prefer(role: string, keys: readonly string[], option?: string): number {
    return this.find(role, this.has(keys.slice(0, 1)) ? keys.slice(0, 1) : keys, option);
  }

  /** Whether `named` would find any column. */
  isNamed(name: string): boolean {
    return this.alike(name).length > 0;
  }

  /** The column that the user named with `option`, in any case and spacing. */
  named(option: string, name: string): number {
    const alike = this.alike(name);
    const found = alike.length > 1 ? alike.filter((column) => this.names[column] === name) : alike;
    if (found.length === 1) return found[0];
    const fault = alike.length === 0 ? 'is not a column' : 'fits several columns';
    throw new InputError(`${option} ${quote(name)} ${fault}. The columns are ${this.list()}`);
  }

  list(columns = this.names.map((_, column) => column), joiner = ', '): string {
    const shown = columns.slice(0, 40).map((column) => quote(this.names[column]));
    return [...shown, ...(columns.length > shown.length ? ['more'] : [])].join(joiner);
  }
}

function spelled(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, ' ');
}
