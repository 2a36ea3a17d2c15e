// Saves features in each format. A feature is `{ properties, geometry }`, with a LineString, a Point or no geometry.
import fs from 'node:fs';
import { DBFFile } from 'dbffile';
import { strToU8, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import sqlite from 'node-sqlite3-wasm';
import wkx from 'wkx';

const DEGREES = 'GEOGCS["WGS 84"]';
const namesOf = (features) => [...new Set(features.flatMap(({ properties }) => Object.keys(properties)))];
const wkb = (geometry) => wkx.Geometry.parse(wkt(geometry)).toWkb();
const xml = (value) => String(value).replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function wkt({ type, coordinates }) {
  const points = type === 'Point' ? [coordinates] : coordinates;
  return `${type.toUpperCase()}${points[0].length > 2 ? ' Z ' : ''}(${points.map((point) => point.join(' '))})`;
}

/** A header and rows, with the geometry as WKT. */
function rowsOf(features) {
  const names = namesOf(features);
  const last = (geometry) => (geometry ? [`SRID=4326;${wkt(geometry)}`] : []);
  return [
    [...names, ...(features[0].geometry ? ['geometry'] : [])],
    ...features.map(({ properties, geometry }) => [...names.map((name) => properties[name]), ...last(geometry)]),
  ];
}

/** A cell may also be `{ attributes, xml }`, and `parts` are further files. `merges` are ranges such as `A2:A3`. */
export function workbook(sheets, parts = {}, merges = []) {
  const merged = `<mergeCells>${merges.map((range) => `<mergeCell ref="${range}"/>`).join('')}</mergeCells>`;
  const cell = (value, column, row) => {
    const at = `r="${String.fromCharCode(65 + column)}${row + 1}"`;
    if (value === undefined || value === null) return '';
    if (value.xml) return `<c ${at} ${value.attributes}>${value.xml}</c>`;
    if (typeof value === 'string') return `<c ${at} t="inlineStr"><is><t>${xml(value)}</t></is></c>`;
    return `<c ${at}${typeof value === 'boolean' ? ' t="b"' : ''}><v>${Number(value)}</v></c>`;
  };
  const office = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const each = (part) => Object.entries(sheets).map(([name, rows], i) => part(i + 1, name, rows));
  const files = {
    ...parts,
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${office}"><sheets>${each((i, name) => `<sheet name="${name}" sheetId="${i}" r:id="r${i}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((i) => `<Relationship Id="r${i}" Type="${office}/worksheet" Target="worksheets/sheet${i}.xml"/>`).join('')}</Relationships>`,
    ...Object.fromEntries(
      each((i, _, rows) => [
        `xl/worksheets/sheet${i}.xml`,
        `<worksheet ${main}><sheetData>${rows.map((row, y) => `<row r="${y + 1}">${row.map((value, x) => cell(value, x, y)).join('')}</row>`).join('')}</sheetData>${merged}</worksheet>`,
      ]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
}

export function geopackage(path, layers, definition = DEGREES) {
  const db = new sqlite.Database(path);
  db.exec(`CREATE TABLE gpkg_contents (table_name, data_type); CREATE TABLE gpkg_spatial_ref_sys (srs_id, definition);
    CREATE TABLE gpkg_geometry_columns (table_name, column_name, srs_id); BEGIN`);
  db.run('INSERT INTO gpkg_spatial_ref_sys VALUES (1, ?)', definition);
  for (const [layer, features] of Object.entries(layers)) {
    const names = namesOf(features);
    db.run('INSERT INTO gpkg_contents VALUES (?, ?)', [layer, features[0].geometry ? 'features' : 'attributes']);
    if (features[0].geometry) db.run("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', 1)", layer);
    db.exec(
      `CREATE TABLE "${layer}" (${names.map((name) => `"${name}"${name === 'fid' ? ' INTEGER PRIMARY KEY' : ''}, `).join('')}${features[0].geometry ? 'geom' : 'note'})`,
    );
    for (const { properties, geometry } of features) {
      const blob = geometry ? Buffer.concat([Buffer.from('GP\0\x01\x01\0\0\0', 'latin1'), wkb(geometry)]) : null;
      db.run(`INSERT INTO "${layer}" VALUES (${'?, '.repeat(names.length)}?)`, [
        ...names.map((name) => properties[name] ?? null),
        blob,
      ]);
    }
  }
  db.exec('COMMIT');
  db.close();
}

async function shapefile(path, features) {
  const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
  const doubles = (...values) => Buffer.from(Float64Array.from(values).buffer);
  const shapeOf = ({ type, coordinates: points }) => {
    if (type === 'Point') return Buffer.concat([ints(1), doubles(...points)]);
    const heights = points[0].length > 2 ? [0, 0, ...points.map((point) => point[2])] : [];
    const flat = points.flatMap((point) => point.slice(0, 2));
    return Buffer.concat([
      ints(heights.length > 0 ? 13 : 3),
      doubles(0, 0, 0, 0),
      ints(1, points.length, 0),
      doubles(...flat, ...heights),
    ]);
  };
  const shapes = features.map(({ geometry }) => shapeOf(geometry));
  const body = Buffer.concat(shapes.flatMap((shape, i) => [ints(i + 1, shape.length / 2).swap32(), shape]));
  const header = [
    ints(9994, 0, 0, 0, 0, 0, 50 + body.length / 2).swap32(),
    ints(1000),
    shapes[0].subarray(0, 4),
    Buffer.alloc(64),
  ];
  fs.writeFileSync(path, Buffer.concat([...header, body]));
  fs.writeFileSync(path.replace(/shp$/, 'prj'), DEGREES);
  fs.writeFileSync(path.replace(/shp$/, 'cpg'), 'UTF-8');
  const names = namesOf(features);
  const fields = names.map((name) => {
    const type =
      { number: 'N', boolean: 'L' }[
        typeof features.find(({ properties }) => properties[name] != null)?.properties[name]
      ] ?? 'C';
    return { name: name.slice(0, 10), type, size: { N: 18, L: 1, C: 80 }[type] };
  });
  const table = await DBFFile.create(path.replace(/shp$/, 'dbf'), fields, { encoding: 'utf-8' });
  await table.appendRecords(
    features.map(({ properties }) => Object.fromEntries(names.map((name) => [name.slice(0, 10), properties[name]]))),
  );
}

function parquet(features) {
  const columnData = namesOf(features).map((name) => ({
    name,
    data: features.map(({ properties }) => properties[name] ?? null),
  }));
  const hasGeometry = features[0].geometry !== undefined;
  if (hasGeometry)
    columnData.push({ name: 'geometry', type: 'BYTE_ARRAY', data: features.map(({ geometry }) => wkb(geometry)) });
  const geo = JSON.stringify({ primary_column: 'geometry', columns: { geometry: { encoding: 'WKB' } } });
  return new Uint8Array(
    parquetWriteBuffer({ columnData, rowGroupSize: 7, kvMetadata: hasGeometry ? [{ key: 'geo', value: geo }] : [] }),
  );
}

const asFeature = (feature) => ({ type: 'Feature', geometry: null, ...feature });

/** By the ending of a file's name. */
export const WRITERS = {
  csv: (path, features) =>
    fs.writeFileSync(
      path,
      rowsOf(features)
        .map((row) => `${row.map((value) => `"${String(value ?? '').replaceAll('"', '""')}"`)}\n`)
        .join(''),
    ),
  xlsx: (path, features) => fs.writeFileSync(path, workbook({ Sheet1: rowsOf(features) })),
  parquet: (path, features) => fs.writeFileSync(path, parquet(features)),
  geojson: (path, features) =>
    fs.writeFileSync(path, JSON.stringify({ type: 'FeatureCollection', features: features.map(asFeature) })),
  geojsonl: (path, features) =>
    fs.writeFileSync(path, features.map((feature) => `${JSON.stringify(asFeature(feature))}\n`).join('')),
  gpkg: (path, features) => geopackage(path, { layer: features }),
  shp: shapefile,
  async zip(path, features) {
    await shapefile(`${path}.shp`, features);
    const parts = ['shp', 'dbf', 'prj', 'cpg'].map((ending) => [
      `data/roads.${ending}`,
      fs.readFileSync(`${path}.${ending}`),
    ]);
    fs.writeFileSync(path, zipSync(Object.fromEntries(parts)));
  },
};

/** `nodes` are `[id, x, y]`, and each edge has `u`, `v`, any `directed`, and its data. */
export function graphml(nodes, edges, edgedefault = 'directed') {
  const dataOf = ({ u, v, directed, ...data }) => data;
  const keys = namesOf(edges.map((edge) => ({ properties: dataOf(edge) })));
  const data = (values) =>
    Object.entries(values)
      .map(([key, value]) => `<data key="${key}">${xml(value)}</data>`)
      .join('');
  return `<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
${[...keys.map((key) => [key, 'edge']), ['lon', 'node'], ['lat', 'node']].map(([key, domain]) => `<key id="${key}" for="${domain}" attr.name="${key}"/>`).join('')}
<graph edgedefault="${edgedefault}">
${nodes.map(([id, lon, lat]) => `<node id="${id}">${data({ lon, lat })}</node>`).join('\n')}
${edges.map((edge) => `<edge source="${edge.u}" target="${edge.v}"${'directed' in edge ? ` directed="${edge.directed}"` : ''}>${data(dataOf(edge))}</edge>`).join('\n')}
</graph></graphml>`;
}
