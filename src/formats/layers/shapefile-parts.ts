import { existsSync } from 'node:fs';

/** The other files of a shapefile that are there, by their endings. Any other path has none. */
export function partsOfShapefile(path: string): Record<string, string> {
  if (!/\.shp$/i.test(path)) return {};
  const parts = ['dbf', 'prj', 'cpg', 'shx'].map((ending) => [
    ending,
    [ending, ending.toUpperCase()].map((spelled) => path.slice(0, -3) + spelled).find(existsSync),
  ]);
  return Object.fromEntries(parts.filter(([, found]) => found));
}
