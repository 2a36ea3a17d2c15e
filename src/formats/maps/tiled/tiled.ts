import { dirname } from 'node:path';
import { InputError, quote, within } from '../../../base/errors.js';
import { checkGridSize } from '../../../map/grid/grid.js';
import { checkLimit } from '../../limits.js';
import type { MapOptions } from '../../options.js';
import { inFolder } from '../../paths.js';
import { extensionOf, TextFile } from '../../text-file.js';
import { truthOf } from '../../truth.js';
import { finishGrid } from '../finish-grid.js';
import { FOR_ANY_GRID, type MapFormat } from '../format.js';
import { TileCosts } from './cells.js';
import { type Element, listOf, numberOf, readTiledFile, tilesOf } from './files.js';
import { layoutOf } from './layout.js';
import type { Point } from './shapes.js';
import { collides, type Tile, Tilesets } from './tilesets.js';

/** A layer of tiles or objects, with what it has from its groups. */
interface Layer {
  own: Element;
  /** In lower case. */
  names: string[];
  offset: Point;
  isWalls: boolean;
}

/** A cell costs as the dearest of its tiles that has a cost, in any layer, hidden or not. With none it costs 1. */
export const tiled: MapFormat = {
  title: 'Tiled map',
  options: [...FOR_ANY_GRID, 'terrain', 'walls'],
  recognises: ({ path, head }) =>
    ['tmj', 'tmx'].includes(extensionOf(path)) ||
    /^\s*(?:<\?xml[^>]*>\s*<map\b[^>]*\borientation=|\{[\s\S]*"(?:compressionlevel|tiledversion|tilewidth)"\s*:\s*["\d-])/.test(
      head,
    ),

  async read(file, options) {
    const note = (text: string): void => options.onNote?.(`${file.path}: ${text}`);
    const root = await readTiledFile(file);
    const layout = layoutOf(root);
    const { hex } = layout;
    if (hex && ((options.moves ?? 6) !== 6 || (options.hex ?? hex) !== hex))
      throw new InputError(`its cells are hexagons, ${hex}. Leave out --moves and --hex`);
    if (truthOf(String(root.infinite)))
      throw new InputError("this map is infinite. In Tiled, untick Infinite among the map's properties");
    const [width, height] = [Number(root.width), Number(root.height)];
    checkGridSize(width, height);
    const companions = new Companions();
    const tilesets = await companions.tilesetsOf(root, dirname(file.path));
    tilesets.price(options);
    const layers = chosenLayers(root, options, note);
    const cells = new TileCosts(width, height, layout);
    let lineCount = 0;
    for (const { own, offset, isWalls } of layers) {
      const inLayer = <T>(action: () => T): T => within(`the layer ${quote(String(own.name))}`, action);
      if (!own.objects) {
        const gids = await tilesOf(own, width * height);
        inLayer(() => cells.addTiles(gids, tilesets, offset, isWalls));
      }
      for (const given of listOf(own.objects)) {
        const { object, tile } = await companions.complete(given, tilesets, dirname(file.path));
        if (collides(object) === false) continue;
        if (!inLayer(() => cells.addObject(object, tile, offset, isWalls || isMarked(object)))) lineCount++;
      }
    }
    const { costs } = cells;
    if (lineCount > 0) note(`${lineCount} collision object(s) are points or lines, which cover no cell`);
    if (costs.every((cost) => cost === 0))
      note('no tile collides or has a cost, so all are free. Name a layer with --walls, or price tiles with --terrain');
    const costAt = (cell: number): number => (costs[cell] === Infinity ? 0 : costs[cell] || 1);
    return {
      map: await finishGrid({ width, height, costAt }, hex ? { ...options, moves: 6 } : options),
      hex,
      companions: companions.paths,
      facts: { layers: namesOf(layers) },
    };
  },
};

function namesOf(layers: Layer[]): string {
  return layers.map(({ own }) => quote(String(own.name))).join(', ');
}

function chosenLayers(
  root: Element,
  { walls = [], layer: chosen = [] }: MapOptions,
  note: (text: string) => void,
): Layer[] {
  const all = flattened({ own: root, names: [], offset: [0, 0], isWalls: false });
  checkLimit('parts', all.length);
  const isAmong = ({ names }: Layer, wanted: string[]): boolean =>
    wanted.some((name) => names.includes(name.toLowerCase()));
  const unknown = walls.find((name) => !all.some((layer) => isAmong(layer, [name])));
  if (unknown !== undefined) throw new InputError(`it has no layer ${quote(unknown)}. They are ${namesOf(all)}`);
  // A name that fits no layer may be that of a sheet of queries.
  const takesAll = !all.some((layer) => isAmong(layer, chosen));
  if (chosen.length > 0 && takesAll) note('--layer names none of its layers, so all of them count');
  return all
    .filter((layer) => takesAll || isAmong(layer, [...chosen, ...walls]))
    .map((layer) => ({ ...layer, isWalls: layer.isWalls || isAmong(layer, walls) }));
}

function flattened(group: Layer): Layer[] {
  return listOf(group.own.layers).flatMap((own) => {
    const layer: Layer = {
      own,
      names: [...group.names, String(own.name).toLowerCase()],
      offset: [group.offset[0] + numberOf(own.offsetx), group.offset[1] + numberOf(own.offsety)],
      isWalls: collides(own) ?? (group.isWalls || isMarked(own)),
    };
    return (own.data ?? own.tiles ?? own.objects) === undefined ? flattened(layer) : [layer];
  });
}

/** Whether `collides`, or a name or class like `Collisions` or `box_collider` but not `No collision`, marks a wall. */
function isMarked(element: Element): boolean {
  const isForCollisions = (name: unknown): boolean => {
    const words = String(name)
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase();
    return /colli(?:sion|de|da)/.test(words) && !/(?<![a-z])(?:non?|not|un|without)[\W_]*colli/.test(words);
  };
  return collides(element) ?? [element.name, element.class, element.type].some(isForCollisions);
}

/** The files that a map refers to. */
class Companions {
  readonly paths: Record<string, string> = {};
  private readonly templates = new Map<string, { object: Element; tilesets: Tilesets }>();
  private readonly counts = { tileset: 0, template: 0 };

  async tilesetsOf(owner: Element, folder: string): Promise<Tilesets> {
    const tilesets: Element[] = [];
    for (const tileset of listOf(owner.tilesets ?? [owner.tileset])) {
      const { source, firstgid } = tileset;
      this.counts.tileset++;
      tilesets.push(
        typeof source === 'string' ? { ...(await this.read('tileset', inFolder(folder, source))), firstgid } : tileset,
      );
    }
    return new Tilesets(tilesets);
  }

  /** An object with what it takes from its template, and its tile if it is one. */
  async complete(given: Element, tilesets: Tilesets, folder: string): Promise<{ object: Element; tile?: Tile }> {
    const template =
      typeof given.template === 'string' ? await this.template(inFolder(folder, given.template)) : undefined;
    const object = { ...template?.object, ...given };
    if (template) object.properties = [...listOf(template.object.properties), ...listOf(given.properties)];
    const source = template && given.gid === undefined ? template.tilesets : tilesets;
    return { object, tile: object.gid === undefined ? undefined : source.get(numberOf(object.gid)) };
  }

  private async template(path: string): Promise<{ object: Element; tilesets: Tilesets } | undefined> {
    if (!this.templates.has(path)) {
      this.counts.template++;
      const root = await this.read('template', path);
      const [object = {}] = listOf(root.objects ?? [root.object]);
      this.templates.set(path, { object, tilesets: await this.tilesetsOf(root, dirname(path)) });
    }
    return this.templates.get(path);
  }

  private async read(kind: 'tileset' | 'template', path: string): Promise<Element> {
    checkLimit('parts', this.counts[kind]);
    this.paths[`${kind} ${this.counts[kind]}`] = path;
    return readTiledFile(await TextFile.open(path));
  }
}
