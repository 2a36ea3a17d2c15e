import { dataUrl, markup } from '../markup.js';

export const SVG = 'http://www.w3.org/2000/svg';

/** One self-contained SVG. `name` is its file's. */
export interface Chart {
  name: string;
  caption: string;
  svg: string;
}

/** A configuration's part of a file's name. The number keeps two names apart that differ only in their marks. */
export function fileNameOf(label: string, index: number): string {
  return [index + 1, ...(label.toLowerCase().match(/[a-z\d]+(?:\.\d+)?/g) ?? [])].join('-').slice(0, 60);
}

/** Whether a study could have written this file. The first release had shorter names. */
export function isChartName(name: string): boolean {
  const own =
    'mean-(?:expansions|time)|expansions-by-(?:route-length(?:-\\d+)?|memory|precomputation|map)|heuristic-accuracy|work-against-suboptimality';
  const numbered = '(?:(?:expansions|microseconds)-by-query|expanded-by)-\\d[a-z\\d.-]*';
  return new RegExp(`^(?:${own}|${numbered})\\.svg$`).test(name);
}

export function pictureChart(
  name: string,
  caption: string,
  { png, width, height }: { png: Uint8Array; width: number; height: number },
): Chart {
  const source = dataUrl(png);
  const svg = markup`<svg xmlns="${SVG}" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img"><image width="${width}" height="${height}" href="${source}"/></svg>`;
  return { name, caption, svg: svg.text };
}
