import { boundsOf } from '../../map/lines.js';
import type { RouteMap } from '../../map/map.js';
import { dataUrl, type Markup, markup } from '../markup.js';
import { drawPng } from './picture.js';
import { squareAround } from './scene.js';

const SIDE = 640;
/** Up to this many changes are always in view. */
const FEW = 10;

/** An image for a page, of the part of the map where routes have changed. */
export function changeFigure(
  map: RouteMap,
  lines: { before: number[][]; after: number[][]; changed: number[][]; ends?: number[][] },
): Markup {
  const box =
    boundsOf([
      ...lines.before,
      ...lines.after,
      ...(lines.ends ?? []),
      ...(lines.changed.length <= FEW ? lines.changed : []),
    ]) ?? boundsOf(lines.changed);
  const window = box && squareAround(box, map);
  const { png, width, height } = drawPng({ map, window, overlay: { kind: 'change', ...lines } }, SIDE, true);
  const source = dataUrl(png);
  return markup`<img src="${source}" width="${width}" height="${height}" alt="The change on the map">`;
}
