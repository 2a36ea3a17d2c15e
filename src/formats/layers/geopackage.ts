// OGC GeoPackage 1.4: an SQLite database with a table for each layer.

import { constants, existsSync, statSync } from 'node:fs';
import { chmod, copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import sqlite, { type Database, type Statement } from 'node-sqlite3-wasm';
import { codeOf, InputError, quote } from '../../base/errors.js';
import { readCrs } from '../crs/read-crs.js';
import { linesIn, pointIn, polygonsIn } from '../geometry.js';
import { checkLimit, INPUT_LIMITS, pastLimit } from '../limits.js';
import { realPath } from '../paths.js';
import { Header } from '../table/header.js';
import { parseWkb } from '../wkb.js';
import { chooseLayer, inBatches, type Layer, type LayerRequest } from './layer.js';
import { makeScratch, removeScratch } from './scratch.js';
import { asDate, NUMBER, Typed } from './values.js';

/** The size of a geometry's envelope, by the code in its flags. */
const ENVELOPE_BYTES = [0, 32, 48, 48, 64];
const LAYERS = `SELECT table_name AS name, g.*, column_name AS geometry, s.* FROM gpkg_contents
  LEFT JOIN gpkg_geometry_columns AS g USING (table_name) LEFT JOIN gpkg_spatial_ref_sys AS s ON s.srs_id = g.srs_id
  WHERE data_type IN ('features', 'attributes')`;

type LayerRow = {
  name: string;
  geometry: string | null;
  definition: string | null;
  definition_12_063?: string;
  geometry_type_name?: string;
};
type ColumnRow = { name: string; type: string; pk: number };

/** The declared types of the layers that may hold each kind of geometry, and the first such part of a value. */
const GEOMETRIES = {
  lines: { types: /^GEOM|STRING$|CURVE$/i, first: (geometry: unknown): unknown => linesIn(geometry)[0] },
  points: { types: /^GEOM|POINT$/i, first: pointIn },
  polygons: { types: /^GEOM|POLYGON$|SURFACE$/i, first: (geometry: unknown): unknown => polygonsIn(geometry)[0] },
};

export async function open(path: string, { wanted, layout, options }: LayerRequest): Promise<Layer> {
  // node-sqlite3-wasm locks a file by making a folder beside it, so it gets a copy. The write-ahead log is copied too,
  // since it may hold edits that QGIS has saved.
  const folder = makeScratch();
  let database: Database | undefined;
  let statement: Statement | undefined;
  const close = (): void => {
    if (statement?.isFinalized === false) statement.finalize();
    if (database?.isOpen) database.close();
    removeScratch(folder);
  };
  try {
    const [source, copy] = [realPath(path), join(folder, 'copy.gpkg')];
    for (const ending of existsSync(`${source}-wal`) ? ['', '-wal'] : ['']) {
      await copyFile(source + ending, copy + ending, constants.COPYFILE_FICLONE);
      await chmod(copy + ending, 0o600);
    }
    const db = new sqlite.Database(copy, { fileMustExist: true });
    database = db;
    // Without shared memory, SQLite reads a write-ahead log only in this mode.
    db.exec('PRAGMA locking_mode = EXCLUSIVE');

    const all = db.all(LAYERS) as LayerRow[];
    checkLimit('parts', all.length);
    const columnsOf = ({ name, geometry }: LayerRow): ColumnRow[] =>
      (db.all('SELECT * FROM pragma_table_info(?)', name) as ColumnRow[]).filter((row) => row.name !== geometry);
    const namesOf = (layer: LayerRow): string[] => columnsOf(layer).map(({ name }) => name);
    const countOf = ({ name }: LayerRow): number => {
      const count = (): number => Number(db.get(`SELECT count(*) AS n FROM ${sql(name)}`)?.n);
      if (!db.get("SELECT 1 FROM sqlite_master WHERE type = 'view' AND name = ? COLLATE NOCASE", name)) return count();
      try {
        // node-sqlite3-wasm cannot interrupt a query, but Node can time out a script that runs one.
        const timeout = 1000 * INPUT_LIMITS.viewSeconds + Math.ceil(statSync(copy).size / 1000);
        return runInNewContext('count()', { count }, { timeout });
      } catch (error) {
        if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
        database = undefined;
        throw new InputError(
          `${quote(name)}: ${pastLimit('viewSeconds')}. Save it as a table, as with: ogr2ogr OUT.gpkg IN`,
        );
      }
    };
    const holding = (kind: LayerRequest['wanted']): LayerRow[] =>
      all.filter((layer) => {
        const { name, geometry, geometry_type_name: type = 'GEOMETRY' } = layer;
        const { types, first } = GEOMETRIES[kind];
        if (!geometry || !types.test(type) || countOf(layer) === 0) return false;
        const shapes = db.prepare(`SELECT ${sql(geometry)} AS g FROM ${sql(name)} WHERE g NOT NULL`);
        try {
          for (const { g } of shapes.iterate()) if (first(geometryOf(g))) return true;
          return false;
        } finally {
          shapes.finalize();
        }
      });
    const own = holding(wanted);
    const standIns = wanted === 'points' ? holding('polygons') : [];
    const withGeometry = [...own, ...standIns.filter(({ name }) => own.length === 0 || options.layer?.includes(name))];
    const fits = (layer: LayerRow): boolean =>
      withGeometry.includes(layer)
        ? wanted !== 'points' || layout.isHeader(new Header([...namesOf(layer), 'geometry']))
        : (wanted === 'points' || withGeometry.length === 0) && layout.isHeader(new Header(namesOf(layer)));
    const fitting = all.filter(fits);
    const points = fitting.filter((layer) => withGeometry.includes(layer) || options.layer?.includes(layer.name));
    const expected = wanted === 'lines' ? 'lines' : layout.expected;
    const layer = chooseLayer(all, points.length > 0 ? points : fitting, expected, options);

    const hasGeometry = withGeometry.includes(layer);
    const [columns, count] = [columnsOf(layer), countOf(layer)];
    const keys = columns.filter(({ pk }) => pk > 0);
    const typed = columns.filter(({ type }) => /^(?:BOOLEAN|DATE|REAL|DOUBLE|FLOAT)/i.test(type));
    statement = db.prepare(`SELECT * FROM ${sql(layer.name)}`);
    return {
      names: namesOf(layer),
      unit: 'feature',
      hasGeometry,
      crs: readCrs(layer.definition ?? '') ?? readCrs(layer.definition_12_063 ?? ''),
      key: keys.length === 1 ? { name: keys[0].name, isSerial: true } : undefined,
      count,
      batches: inBatches(statement.iterate(), (row) => ({
        properties: withTypes(row, typed),
        geometry: hasGeometry ? geometryOf(row[layer.geometry as string]) : undefined,
      })),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

/** SQLite stores a truth value as a number and a date as text, and hands a whole real over as an integer. */
function withTypes(row: Record<string, unknown>, columns: ColumnRow[]): Record<string, unknown> {
  for (const { name, type } of columns) {
    const value = row[name];
    if (/^DATE/i.test(type)) row[name] = typeof value === 'string' ? asDate(value) : value;
    else if (/^BOOL/i.test(type)) row[name] = value === 0 || value === 1 ? value === 1 : value;
    else if (Number.isInteger(value)) row[name] = new Typed(String(value), NUMBER, value as number);
  }
  return row;
}

function sql(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** WKB follows a header of 8 bytes and an envelope. Bit 4 of the flags marks an empty geometry. */
function geometryOf(blob: unknown): unknown {
  if (!(blob instanceof Uint8Array) || blob[3] & 16) return undefined;
  return parseWkb(blob.subarray(8 + ENVELOPE_BYTES[(blob[3] >> 1) & 7]));
}
