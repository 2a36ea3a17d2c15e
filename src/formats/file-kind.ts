/** Says what a file that is not text is, from its first bytes. Undefined if they do not show it. */
export async function describeBinary(start: Uint8Array): Promise<string | undefined> {
  // A text file may begin like a signature, such as BM, but has no bytes below 9.
  if (!start.some((byte) => byte < 9)) return undefined;
  const { fileTypeFromBuffer } = await import('file-type');
  const kind = await fileTypeFromBuffer(start).catch(() => undefined);
  if (Buffer.from(start.subarray(0, 32)).includes('OSMHeader'))
    return 'this is an OpenStreetMap extract, which is read as a map from a file whose name ends in .pbf';
  // UTF-16's byte-order mark is also the start of an MPEG audio frame.
  if (!kind || kind.mime.startsWith('audio/')) return undefined;
  return `this is ${kind.ext} data, not text. ${adviceFor(kind)}`;
}

function adviceFor({ ext, mime }: { ext: string; mime: string }): string {
  if (ext.endsWith('gz')) return 'A gzipped file is read if its name ends in .gz';
  if (['parquet', 'xlsx', 'shp', 'sqlite'].includes(ext))
    return `It is read from a file whose name ends in .${ext === 'sqlite' ? 'gpkg, if it is a GeoPackage' : ext}`;
  if (['xz', 'bz2', 'zst', 'lz4', 'lz', 'zip', '7z', 'rar', 'tar'].includes(ext)) return 'Unpack it first';
  if (mime.startsWith('image/')) return 'An image is read from a file whose name ends in .png, .pgm or .tif';
  return 'Export it as CSV, or a network of lines as GeoJSON';
}

const TO_GEOPACKAGE = 'ogr2ogr OUT.gpkg IN';
const TO_GEOTIFF = 'gdal_translate IN OUT.tif';
/** Formats that are not read: a name, its extensions, the command that converts it, and how its text starts. */
const FOREIGN: [string, RegExp, string, RegExp?][] = [
  ['KML', /^km[lz]$/, TO_GEOPACKAGE, /<kml[\s>]/],
  ['GPX', /^gpx$/, TO_GEOPACKAGE, /<gpx[\s>]/],
  ['a graph in GML', /^$/, "NetworkX's write_graphml", /^(?:Creator.*\n)?\s*graph\s*\[/],
  ['GML', /^gml$/, TO_GEOPACKAGE, /xmlns:gml=/],
  ['TopoJSON', /^topojson$/, TO_GEOPACKAGE, /"type"\s*:\s*"Topology"/],
  ["Esri's JSON", /^$/, TO_GEOPACKAGE, /"geometryType"\s*:\s*"esriGeometry/],
  ['FlatGeobuf', /^fgb$/, TO_GEOPACKAGE],
  ['a file geodatabase', /^gdb$/, TO_GEOPACKAGE],
  ['DXF', /^dxf$/, TO_GEOPACKAGE],
  ['MapInfo', /^mif$/, TO_GEOPACKAGE],
  ['GEXF', /^gexf$/, "NetworkX's write_graphml", /<gexf[\s>]/],
  ['a network of SUMO', /^$/, 'sumolib/net2geojson.py -n IN -o OUT.geojson', /<net [^>]*version=/],
  ['a virtual raster', /^vrt$/, TO_GEOTIFF, /<VRTDataset[\s>]/],
  ['a raster', /^(?:img|jp2|hgt|adf|bil|nc|sdat)$/, TO_GEOTIFF],
  ['an extract in another format', /^(?:o5m|opl|osh|osm\.bz2)$/, 'osmium cat IN -o OUT.osm.pbf'],
  ['a spreadsheet in another format', /^(?:xls|xlsb|ods)$/, 'soffice --convert-to xlsx IN'],
];

/** Names a format that is not read, by the file's name or by the start of its text, with the way to convert it. */
export function describeForeign(path: string, head: string): string | undefined {
  const extension = /\.((?:osm\.)?[^./\\]+?)(?:\.gz)?\/?$/.exec(path.toLowerCase())?.[1] ?? 'none';
  const isMarkup = /^\s*(?:[<{]|graph\s*\[|Creator)/.test(head);
  const [name, , command] =
    FOREIGN.find(([, , , start]) => isMarkup && start?.test(head.slice(0, 2000))) ??
    FOREIGN.find(([, extensions]) => extensions.test(extension)) ??
    [];
  return name && `this is ${name}, which is not read. Convert it, as with: ${command}`;
}
