// The limits on input files, each far above what real files hold. Those on the size of a map are in `base/limits.ts`.

import { InputError } from '../base/errors.js';

const MIB = 2 ** 20;

/** Each limit, and the words for it in an error. */
const LIMITS = {
  nesting: [200, 'the nesting'],
  recordBytes: [16 * MIB, 'a line or a record'],
  /** Parsed JSON takes several times its size on the heap, so this is well below Node's limit on a string. */
  wholeBytes: [256 * MIB, 'a file that is read whole'],
  containers: [2 ** 24, 'the number of arrays and objects in a JSON text'],
  /** A shapefile allows 2 GiB each for its shapes and its attributes. */
  unpackedBytes: [4096 * MIB, 'what the archive unpacks to'],
  /** A workbook's texts are in one table, which is held in memory. */
  workbookTextBytes: [512 * MIB, "the size of the workbook's texts"],
  parts: [10_000, 'the number of sheets, layers or files in it'],
  columns: [100_000, 'the number of columns or keys'],
  /** For one OpenStreetMap element. OpenStreetMap's own database allows 2,000 nodes in a way, and 32,000 members. */
  members: [1_000_000, "the number of one element's nodes, members or tags"],
  /** A DIMACS header may declare nodes that the file never names. */
  bareNodes: [2 ** 22, 'the number of declared nodes that no arc touches'],
  profileEntries: [10_000, "the number of a profile's entries"],
  /** A page of a Parquet file is unpacked whole, and a row group may be one page. */
  groupRows: [2 ** 27, 'the number of rows in one row group'],
  /** A GeoPackage's view is an SQL query, which may never end. Each megabyte of the file adds a second to this. */
  viewSeconds: [3, 'the time in seconds that a view takes'],
} as const;

type Name = keyof typeof LIMITS;

export const INPUT_LIMITS = Object.fromEntries(Object.entries(LIMITS).map(([name, [most]]) => [name, most])) as Record<
  Name,
  number
>;

export function checkLimit(name: Name, amount: number): void {
  if (amount > INPUT_LIMITS[name]) throw new InputError(pastLimit(name));
}

export function pastLimit(name: Name): string {
  const [most, what] = LIMITS[name];
  return `${what} is past the limit of ${name.endsWith('Bytes') ? `${most / MIB} MiB` : most.toLocaleString('en-US')}`;
}
