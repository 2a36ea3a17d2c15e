import { existsSync } from 'node:fs';

/** The other files of a shapefile that are there, by their endings. GDAL gives a CSV file a .prj too. */
export function partsOfShapefile(path: string): Record<string, string> {
  const endings = /\.shp$/i.test(path) ? ['dbf', 'prj', 'cpg', 'shx'] : /\.[ct]sv$/i.test(path) ? ['prj'] : [];
  const parts = endings.map((ending) => [
    ending,
    [ending, ending.toUpperCase()].map((spelled) => path.slice(0, -3) + spelled).find(existsSync),
  ]);
  return Object.fromEntries(parts.filter(([, found]) => found));
}
