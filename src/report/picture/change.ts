import { boundsOf } from '../../map/lines.js';
import type { RouteMap } from '../../map/map.js';
import { dataUrl, type Markup, markup } from '../markup.js';
import { drawPng } from './picture.js';
import { type ChangeLines, squareAround } from './scene.js';

const SIDE = 640;
/** Up to this many changes are always in view. */
const FEW = 10;

/** An image for a page, of the part of the map where routes have changed. */
export function changeFigure(map: RouteMap, lines: ChangeLines): Markup {
  const { before, after, changed, ends = [] } = lines;
  const box = boundsOf([...before, ...after, ...ends, ...(changed.length <= FEW ? changed : [])]) ?? boundsOf(changed);
  const window = box && squareAround(box, map);
  const { png, width, height } = drawPng({ map, window, overlay: { kind: 'change', ...lines } }, SIDE, true);
  return markup`<img src="${dataUrl(png)}" width="${width}" height="${height}" alt="The change on the map">`;
}
