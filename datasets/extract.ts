// The sample town as an OpenStreetMap extract. It is invented, so no licence but the project's applies to it.
import type { Random } from '../src/base/random.js';

export interface Corner {
  lon: number;
  lat: number;
}

/** A street between two corners, in the direction of its traffic if it is one-way. */
export interface Block {
  from: number;
  to: number;
  isFast: boolean;
  isOneWay: boolean;
  isBridge: boolean;
}

type Tags = Record<string, string | false>;

/** `paths` are the pairs of corners that only walkers and bikes can use. Returns the lines of the XML. */
export function townExtract(corners: Corner[], blocks: Block[], paths: [number, number][], random: Random): string[] {
  const tagged = (tags: Tags): string =>
    Object.entries(tags)
      .map(([key, value]) => (value ? `<tag k="${key}" v="${value}"/>` : ''))
      .join('');
  const node = ({ lon, lat }: Corner, id: number, tags: Tags = {}): string =>
    `<node id="${id}" lon="${lon.toFixed(6)}" lat="${lat.toFixed(6)}">${tagged(tags)}</node>`;
  const way = (id: number, nodes: number[], tags: Tags): string =>
    `<way id="${id}">${nodes.map((ref) => `<nd ref="${ref}"/>`).join('')}${tagged(tags)}</way>`;
  const waysAt = (corner: number): number[] =>
    [...blocks.keys()].filter((i) => [blocks[i].from, blocks[i].to].includes(corner));
  const crossings = [...corners.keys()].filter((corner) => waysAt(corner).filter((i) => blocks[i].isFast).length === 4);

  const bends = blocks.map(({ from, to, isFast }, i) => {
    const middle = (axis: keyof Corner): number =>
      (corners[from][axis] + corners[to][axis]) / 2 + (random(200) - 100) / 1e6;
    return node({ lon: middle('lon'), lat: middle('lat') }, 1001 + i, {
      barrier: !isFast && random(80) === 0 && 'bollard',
    });
  });
  const streets = blocks.map(({ from, to, isFast, isOneWay, isBridge }, i) =>
    way(1 + i, [from + 1, 1001 + i, to + 1], {
      highway: isFast ? 'secondary' : 'residential',
      maxspeed: isFast ? '50' : '30',
      oneway: isOneWay && 'yes',
      'oneway:bicycle': isOneWay && 'no',
      bridge: isBridge && 'yes',
      maxweight: isBridge && from % 2 === 1 && corners[from].lon > 10.02 && '7.5',
    }),
  );
  const restrictions = crossings
    .filter(() => random(3) === 0)
    .map((corner, i) => {
      const [south, west] = waysAt(corner);
      const members = [
        ['way', south + 1, 'from'],
        ['node', corner + 1, 'via'],
        ['way', west + 1, 'to'],
      ];
      const listed = members.map(([type, ref, role]) => `<member type="${type}" ref="${ref}" role="${role}"/>`);
      return `<relation id="${1 + i}">${listed.join('')}${tagged({ type: 'restriction', restriction: 'no_left_turn' })}</relation>`;
    });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<osm version="0.6" generator="pathmill">',
    ...corners.map((corner, i) => node(corner, i + 1, { highway: crossings.includes(i) && 'traffic_signals' })),
    ...bends,
    ...streets,
    ...paths.map((ends, i) =>
      way(
        5001 + i,
        ends.map((corner) => corner + 1),
        { highway: 'path' },
      ),
    ),
    ...restrictions,
    '</osm>',
  ];
}
