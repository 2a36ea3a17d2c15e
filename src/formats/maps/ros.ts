import { dirname } from 'node:path';
import { InputError, inRange, oneOf } from '../../base/errors.js';
import { costOfValue } from '../../map/grid/inflation.js';
import { isRecord, numberFrom } from '../json.js';
import { inFolder } from '../paths.js';
import { extensionOf } from '../text-file.js';
import { truthOf } from '../truth.js';
import { readYaml } from '../yaml.js';
import { finishGrid } from './finish-grid.js';
import { FOR_ANY_GRID, type MapFormat } from './format.js';
import { readImage } from './image.js';

const UNKNOWN = 205 / 255;

/** A map_server YAML file and its image. Cells that are occupied or unknown are walls, and costs are metres. */
export const ros: MapFormat = {
  title: 'ROS map',
  options: [...FOR_ANY_GRID, 'inflation', 'inflationScaling'],
  recognises: ({ path }) => ['yaml', 'yml'].includes(extensionOf(path)),

  async read(file, options) {
    const settings = await readYaml(file, 1);
    if (!isRecord(settings) || typeof settings.image !== 'string')
      throw new InputError('expected a ROS map, whose "image" names a file');
    const mode = oneOf('mode', String(settings.mode ?? 'trinary').toLowerCase(), ['trinary', 'scale', 'raw']);
    const resolution = inRange('resolution', numberOf('resolution', settings.resolution), 1e-6, 1e6);
    const [free, occupied] = ['free_thresh', 'occupied_thresh'].map((key) =>
      inRange(key, numberOf(key, settings[key]), 0, 1),
    );
    if (free > occupied) throw new InputError('free_thresh must not be above occupied_thresh');
    if (!Array.isArray(settings.origin) || settings.origin.length !== 3)
      throw new InputError('origin must be [x, y, yaw]');
    const [x, y, yaw] = settings.origin.map((value) => numberOf('origin', value));
    const negate = negateOf(settings.negate);

    const path = inFolder(dirname(file.path), settings.image);
    const { width, height, shadeAt } = await readImage(path);
    /** From 0 to 100, or NaN for unknown. */
    const occupancyOf = (shade: number): number => {
      if (mode === 'raw') return Math.round(255 * shade);
      // Nav2 compares in single precision, which decides the greys that lie on the threshold.
      const darkness = negate ? Math.fround(shade) : Math.fround(1 - Math.fround(shade));
      if (darkness <= Math.fround(free)) return 0;
      return mode === 'scale' ? Math.round((100 * (darkness - free)) / (occupied - free)) : NaN;
    };
    const costAt = (cell: number): number => {
      const occupancy = occupancyOf(shadeAt(cell));
      return occupancy < 100 ? resolution * costOfValue(Math.floor(2.54 * occupancy)) : 0;
    };
    if (mode === 'trinary' && occupancyOf(UNKNOWN) === 0 && hasShade(shadeAt, width * height, UNKNOWN))
      options.onNote?.(
        `${file.path}: at a free_thresh of ${free}, the grey that map_saver gives to unknown cells is free, as it is in Nav2. To keep out of them, set it to 0.196`,
      );
    return {
      map: await finishGrid({ width, height, costAt, frame: { resolution, x, y, yaw: yaw || undefined } }, options),
      companions: { "map's second file": path },
      facts: {
        image: path,
        frame: `${resolution} m a cell, lower left corner at ${x}, ${y}${yaw ? `, turned by ${yaw}` : ''}`,
      },
    };
  },
};

function hasShade(shadeAt: (pixel: number) => number, count: number, shade: number): boolean {
  for (let pixel = 0; pixel < count; pixel++) if (shadeAt(pixel) === shade) return true;
  return false;
}

function numberOf(key: string, value: unknown): number {
  const number = numberFrom(value);
  if (Number.isFinite(number)) return number;
  throw new InputError(value === undefined ? `${key} is missing` : `${key} must be a number`);
}

function negateOf(value: unknown): boolean {
  const truth = typeof value === 'object' ? undefined : truthOf(String(value));
  if (truth !== undefined) return truth;
  throw new InputError(value === undefined ? 'negate is missing' : 'negate must be 0 or 1');
}
