import { InputError } from '../../base/errors.js';
import type { MapOptions } from '../options.js';
import { finishGrid } from './finish-grid.js';
import { type BinaryMapFormat, FOR_ANY_GRID } from './format.js';
import { type Image, readImage } from './image.js';
import { OTHERS, pricesOf } from './terrain.js';

const [BLACK, WHITE] = [0, 0xffffff];

/** A cell for each pixel. */
export const imageMap: BinaryMapFormat = {
  title: 'image',
  options: [...FOR_ANY_GRID, 'terrain', 'cells'],
  extensions: ['png', 'pgm'],

  async read(path, options) {
    if (options.cells && options.cells !== 'costs')
      throw new InputError(`--cells ${options.cells} does not apply to an image`);
    const image = await readImage(path);
    const costAt = pixelPricer(image, options);
    return { map: await finishGrid({ ...image, costAt }, options) };
  },
};

function pixelPricer({ width, white, shadeAt, colourAt }: Image, options: MapOptions): (pixel: number) => number {
  const prices = pricesOf(options, 'colours such as #00ff00, or grey values', (key) => colourOf(key, white));
  return (pixel) => {
    const colour = colourAt(pixel);
    const price = prices.get(colour);
    if (price !== undefined) return price;
    const isGrey = colour === 0x010101 * (colour & 255);
    if (options.cells === 'costs' && isGrey) return Math.round(white * shadeAt(pixel));
    if (Number.isNaN(colour) && options.cells === 'costs') return 0;
    const usual = prices.get(OTHERS) ?? (colour === WHITE ? 1 : colour === BLACK ? 0 : undefined);
    if (usual !== undefined) return usual;
    const name = Number.isNaN(colour) ? 'transparent' : `#${colour.toString(16).padStart(6, '0')}`;
    const advice = isGrey ? ', or take grey values as costs with --cells costs. For a ROS map, give its YAML file' : '';
    throw new InputError(
      `the pixel at ${pixel % width},${Math.floor(pixel / width)} is ${name}, which has no cost. Give it one, as in --terrain '${name}=3'${advice}`,
    );
  };
}

function colourOf(key: string, white: number): number | string | undefined {
  if (key === OTHERS) return key;
  if (key.toLowerCase() === 'transparent') return NaN;
  if (/^\d+$/.test(key) && white <= 255 && Number(key) <= white)
    return 0x010101 * Math.round((255 * Number(key)) / white);
  const [, digits] = /^#([\da-f]{3}|[\da-f]{6})$/i.exec(key) ?? [];
  return digits ? Number.parseInt(digits.length === 3 ? digits.replace(/./g, '$&$&') : digits, 16) : undefined;
}
