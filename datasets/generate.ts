// Writes the sample maps and queries into the folder that it is given. `npm run datasets` refreshes this one.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { seededRandom } from '../src/base/random.js';
import { createGrid, createPlanner } from '../src/index.js';
import { greatCircle } from '../src/map/sphere.js';
import { type Block, townExtract } from './extract.js';

const random = seededRandom(1968);

function save(name: string, lines: (string | (string | number)[])[]): void {
  writeFileSync(join(process.argv[2], name), `${lines.join('\n')}\n`);
}

function saveGrid(name: string, rows: string[][]): void {
  save(name, [
    'type octile',
    `height ${rows.length}`,
    `width ${rows[0].length}`,
    'map',
    ...rows.map((row) => row.join('')),
  ]);
}

function pick<T>(items: T[]): T {
  return items[random(items.length)];
}

function cellsWith(rows: string[][], test: (x: number, y: number) => boolean): [number, number][] {
  return rows.flatMap((row, y) =>
    row.flatMap((letter, x): [number, number][] => (letter !== '@' && test(x, y) ? [[x, y]] : [])),
  );
}

/** A depth-first maze with corridors three cells wide, and a few more doors so that routes have rivals. */
async function maze(): Promise<void> {
  const [rooms, side] = [32, 129];
  const rows = Array.from({ length: side }, () => Array<string>(side).fill('@'));
  const dig = (from: number, to: number): void => {
    const [first, last] = [Math.min(from, to), Math.max(from, to)];
    for (let y = 4 * Math.floor(first / rooms) + 1; y < 4 * Math.floor(last / rooms) + 4; y++) {
      rows[y].fill('.', 4 * (first % rooms) + 1, 4 * (last % rooms) + 4);
    }
  };
  const beside = (room: number): number[] =>
    [room % rooms > 0 ? room - 1 : -1, room % rooms < rooms - 1 ? room + 1 : -1, room - rooms, room + rooms].filter(
      (other) => other >= 0 && other < rooms * rooms,
    );
  const seen = new Set([0]);
  for (const trail = [0]; trail.length > 0; ) {
    const room = trail[trail.length - 1];
    const next = pick(beside(room).filter((other) => !seen.has(other)));
    if (next === undefined) trail.pop();
    else {
      dig(room, next);
      seen.add(next);
      trail.push(next);
    }
  }
  for (const room of Array.from({ length: 60 }, () => random(rooms * rooms))) dig(room, pick(beside(room)));
  saveGrid('maze.map', rows);

  const free = cellsWith(rows, () => true);
  const grid = createGrid({ width: side, height: side, costs: rows.flat().map((letter) => Number(letter === '.')) });
  const planner = await createPlanner(grid, { algorithm: 'dijkstra' });
  const routes = Array.from({ length: 1000 }, () => planner.route(pick(free), pick(free)));
  const lines = routes
    .map(({ query, cost = 0 }) => ({ cost, ends: [query.start, query.goal].flat().join('\t') }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ cost, ends }) => [Math.floor(cost / 4), 'maze.map', side, side, ends, cost.toFixed(6)].join('\t'));
  save('maze.map.scen', ['version 1', ...lines]);
}

/** Rows of racks between a dock on the left and a staging area, `S`, on the right. */
function warehouse(): void {
  const isRack = (x: number, y: number): boolean =>
    x >= 10 && x < 86 && y >= 3 && y < 45 && (x - 10) % 20 < 16 && (y - 3) % 4 < 2;
  const rows = Array.from({ length: 48 }, (_, y) =>
    Array.from({ length: 96 }, (_, x): string => (isRack(x, y) ? '@' : x >= 88 ? 'S' : '.')),
  );
  saveGrid('warehouse.map', rows);
  const docks = cellsWith(rows, (x, y) => x === 0 && y % 8 === 4);
  const shelves = cellsWith(rows, (x, y) => isRack(x, y - 1) || isRack(x, y + 1));
  save('warehouse.queries.csv', [
    'id,start_x,start_y,goal_x,goal_y',
    ...Array.from({ length: 500 }, (_, i) => [`pick-${i + 1}`, ...pick(docks), ...pick(shelves)]),
  ]);
}

/** Crooked blocks on both banks of a river with three bridges. Every sixth street is fast, and some others one-way. */
function town(): void {
  const side = 30;
  const nodes = Array.from({ length: side * side }, (_, i) => ({
    id: `n${i + 1}`,
    lon: Number((10 + (i % side) * 0.002 + random(900) / 1e6).toFixed(6)),
    lat: Number((50 + Math.floor(i / side) * 0.0013 + random(600) / 1e6).toFixed(6)),
  }));
  const blocks: Block[] = [];
  const paths: [number, number][] = [];
  const edges = nodes.flatMap((from, i) =>
    [1, side].flatMap((step) => {
      const [x, y] = [i % side, Math.floor(i / side)];
      const street = step === 1 ? y : x;
      const [to, fast] = [nodes[i + step], street % 6 === 3];
      const overRiver = step === side && y === 13;
      if (!to || (step === 1 && x === side - 1)) return [];
      if (overRiver ? street % 12 !== 3 : !fast && random(10) === 0) {
        if (!overRiver || street === 9) paths.push([i, i + step]);
        return [];
      }
      const metres = Math.ceil(greatCircle(from.lon, from.lat, to.lon, to.lat));
      const oneWay = !fast && street % 3 === 1;
      const ends = oneWay && street % 2 === 0 ? [to.id, from.id] : [from.id, to.id];
      const [first, last] = ends[0] === from.id ? [i, i + step] : [i + step, i];
      blocks.push({ from: first, to: last, isFast: fast, isOneWay: oneWay, isBridge: overRiver });
      return [[...ends, (metres / (fast ? 14 : 8)).toFixed(1), metres, String(oneWay)]];
    }),
  );
  save('town.nodes.csv', ['id,lon,lat', ...nodes.map(({ id, lon, lat }) => [id, lon, lat])]);
  save('town.edges.csv', ['from,to,cost,metres,directed', ...edges]);
  save('town.queries.csv', ['start,goal', ...Array.from({ length: 500 }, () => [pick(nodes).id, pick(nodes).id])]);
  save('town.stops.csv', [
    'id,lon,lat',
    ...Array.from({ length: 12 }, (_, i) => [
      `stop-${i + 1}`,
      (10 + random(580) / 1e4).toFixed(4),
      (50 + random(380) / 1e4).toFixed(4),
    ]),
  ]);

  writeFileSync(
    join(process.argv[2], 'town.osm.gz'),
    gzipSync(`${townExtract(nodes, blocks, paths, random).join('\n')}\n`),
  );
  const place = (): string[] => [(10 + random(5800) / 1e5).toFixed(5), (50 + random(3800) / 1e5).toFixed(5)];
  save('town.homes.csv', [
    'id,lon,lat,people',
    ...Array.from({ length: 400 }, (_, i) => [`home-${i + 1}`, ...place(), 5 + random(60)]),
  ]);
  save('town.trips.csv', [
    'id,start_lon,start_lat,goal_lon,goal_lat,trips',
    ...Array.from({ length: 1000 }, (_, i) => [`trip-${i + 1}`, ...place(), ...place(), 1 + random(20)]),
  ]);
}

await maze();
warehouse();
town();
