// OpenStreetMap's tags among a record's fields, and what they say of who may pass.
import { type Header, nameKey } from '../table/header.js';

/** GDAL packs the rarer tags into `other_tags`, and Overpass and osm2pgsql all of them into `tags`. */
export const PACKED_TAGS = ['tags', 'othertags'];

const FOR_CARS =
  /^(?:(?:motorway|trunk|primary|secondary|tertiary)(?:_link)?|unclassified|residential|living_street|service|road)$/;
const NOT_FOR_CARS =
  /^(?:footway|steps|path|pedestrian|cycleway|bridleway|corridor|platform|elevator|busway|construction|proposed)$/;
/** From the most specific to the least. */
const CAR_ACCESS = ['motorcar', 'motor_vehicle', 'vehicle', 'access'];

/**
 * The columns that hold a tag. A name that a shapefile has cut to ten letters counts only if it keeps some of the part
 * after the last colon.
 */
export function columnsOfTag(header: Header, key: string): number[] {
  const whole = header.matchesWhole([nameKey(key)]);
  if (whole.length > 0 || key.length <= 10 || key.lastIndexOf(':') > 7) return whole;
  return header.matchesWhole([nameKey(key.slice(0, 10))]).filter((column) => header.names[column].length === 10);
}

type TagReader = (fields: string[]) => string;

/** Returns the function that gives a tag's value, or ''. It may have a column, or be packed as JSON or hstore. */
export function tagReader(header: Header, key: string): TagReader {
  const alike = columnsOfTag(header, key);
  // osm2pgrouting has a `one_way` of codes beside its `oneway`.
  const exact = alike.filter((column) => header.names[column].toLowerCase() === key);
  const [own, packed] = [exact.length > 0 ? exact : alike, header.matches(PACKED_TAGS)];
  const name = key.replace(/\W/g, '\\$&');
  const pattern = new RegExp(
    `["']${name}["']\\s*(?:=>|:)\\s*(?:"((?:[^"\\\\]|\\\\.)*)"|'([^']*)'|(?!null|None|NULL)([^"',}\\s]+))`,
  );
  const quoted = [`"${key}"`, `'${key}'`];
  return (fields) => {
    for (const column of own) if (fields[column]) return fields[column];
    for (const column of packed) {
      if (!fields[column].includes(quoted[0]) && !fields[column].includes(quoted[1])) continue;
      const [, double, single, bare] = pattern.exec(fields[column]) ?? [];
      const value = double?.replace(/\\(.)/g, '$1') ?? single ?? bare;
      if (value) return value;
    }
    return '';
  };
}

/** Watches for a mix of ways that cars may use and ways that they may not, on which no one traveller can be routed. */
export class AccessSurvey {
  private forCars?: string;
  private notForCars?: string;
  private readonly highway: TagReader;
  private readonly access: TagReader[];

  constructor(header: Header) {
    // Geofabrik's shapefiles call it `fclass`.
    this.highway = tagReader(header, header.has(['fclass']) ? 'fclass' : 'highway');
    this.access = CAR_ACCESS.map((key) => tagReader(header, key));
  }

  /** The mix in words, if there is one. */
  get mix(): string | undefined {
    const { forCars, notForCars } = this;
    if (!forCars || !notForCars) return undefined;
    return `these OpenStreetMap ways mix some for cars (${forCars}) with some that are not (${notForCars})`;
  }

  add(fields: string[]): void {
    if (this.forCars && this.notForCars) return;
    const highway = this.highway(fields).toLowerCase();
    if (highway === '') return;
    if (NOT_FOR_CARS.test(highway)) this.notForCars ??= `highway=${highway}`;
    if (!FOR_CARS.test(highway)) return;
    const said = this.access.findIndex((tag) => tag(fields) !== '');
    if (said >= 0 && this.access[said](fields) === 'no') this.notForCars ??= `${CAR_ACCESS[said]}=no`;
    else this.forCars ??= `highway=${highway}`;
  }
}

/** The keys of GMNS's `allowed_uses`, whole and as a shapefile cuts it. */
export const USES = ['alloweduses', 'allowedus'];

/** Whether records say who may use them, and if so whether by tags, which also give speeds. */
export function accessIn(header: Header): 'uses' | 'tags' | undefined {
  if (header.has(USES)) return 'uses';
  return header.has(['highway', 'fclass', ...PACKED_TAGS]) ? 'tags' : undefined;
}

/** Whether a way with these tags is one-way although it has no `oneway` tag. */
export function impliesOneway(junction?: string, highway?: string): boolean {
  return junction === 'roundabout' || junction === 'circular' || highway === 'motorway';
}
