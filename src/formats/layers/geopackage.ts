// OGC GeoPackage 1.4: an SQLite database with a table for each layer.

import { constants, existsSync } from 'node:fs';
import { chmod, copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import sqlite, { type Database, type Statement } from 'node-sqlite3-wasm';
import { readCrs } from '../crs/read-crs.js';
import { linesIn, parseWkb, pointIn } from '../geometry.js';
import { realPath } from '../paths.js';
import { Header } from '../table/header.js';
import { chooseLayer, inBatches, type Layer, type LayerRequest } from './layer.js';
import { makeScratch, removeScratch } from './scratch.js';

/** By the code in a geometry's flags. */
const ENVELOPE_BYTES = [0, 32, 48, 48, 64];
const LAYERS = `SELECT table_name AS name, column_name AS geometry, definition FROM gpkg_contents
  LEFT JOIN gpkg_geometry_columns AS g USING (table_name) LEFT JOIN gpkg_spatial_ref_sys AS s ON s.srs_id = g.srs_id
  WHERE data_type IN ('features', 'attributes')`;

type LayerRow = { name: string; geometry: string | null; definition: string | null };

export async function open(path: string, { wanted, layout, options }: LayerRequest): Promise<Layer> {
  // This SQLite locks by making a folder beside the file, so it gets a copy. Edits that QGIS has saved may be in the log.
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
    const namesOf = ({ name, geometry }: LayerRow): string[] =>
      db
        .all('SELECT name FROM pragma_table_info(?)', name)
        .flatMap((row) => (row.name === geometry ? [] : String(row.name)));
    const withGeometry = all.filter(({ name, geometry }) => {
      if (!geometry) return false;
      const first = db.all(`SELECT ${sql(geometry)} AS g FROM ${sql(name)} WHERE g NOT NULL LIMIT 20`);
      return first
        .map(({ g }) => geometryOf(g))
        .some((shape) => (wanted === 'lines' ? linesIn(shape)[0] : pointIn(shape)));
    });
    const fits = (layer: LayerRow): boolean =>
      withGeometry.includes(layer)
        ? wanted === 'lines' || layout.isHeader(new Header([...namesOf(layer), 'geometry']))
        : (wanted === 'points' || withGeometry.length === 0) && layout.isHeader(new Header(namesOf(layer)));
    const fitting = all.filter(fits);
    const points = fitting.filter((layer) => withGeometry.includes(layer) || options.layer?.includes(layer.name));
    const layer = chooseLayer(
      all,
      points.length > 0 ? points : fitting,
      wanted === 'lines' ? 'lines' : layout.expected,
      options,
    );

    const hasGeometry = withGeometry.includes(layer);
    statement = db.prepare(`SELECT * FROM ${sql(layer.name)}`);
    return {
      names: namesOf(layer),
      unit: 'feature',
      hasGeometry,
      crs: readCrs(layer.definition ?? ''),
      count: Number(db.get(`SELECT count(*) AS n FROM ${sql(layer.name)}`)?.n),
      batches: inBatches(statement.iterate(), (row) => ({
        properties: row,
        geometry: hasGeometry ? geometryOf(row[layer.geometry as string]) : undefined,
      })),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

function sql(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** WKB follows a header of 8 bytes and an envelope. Bit 4 of the flags marks an empty geometry. */
function geometryOf(blob: unknown): unknown {
  if (!(blob instanceof Uint8Array) || blob[3] & 16) return undefined;
  return parseWkb(blob.subarray(8 + ENVELOPE_BYTES[(blob[3] >> 1) & 7]));
}
