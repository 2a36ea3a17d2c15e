import { IntList, partitionPoint } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import type { RouteMap } from '../../map/map.js';
import { groupBy } from '../../map/network.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { Spot } from '../../map/spot.js';
import { ShortestPathTree } from '../../search/tree.js';

/** A solvable query between two different nodes. */
export interface Drawn {
  start: number;
  goal: number;
  cost?: number;
  bucket?: number;
}

interface Sampling {
  map: RouteMap;
  random: Random;
  count: number;
  buckets: number;
}

/** Each sampler yields queries until its caller stops. */
export const SAMPLERS = { uniform, length: byLength, rank: byRank };

/** Grows complete shortest-path trees from nodes that have an arc out. */
class Trees {
  readonly starts: Int32Array;
  readonly tree: ShortestPathTree;
  private readonly order = new IntList();
  private backward?: ShortestPathTree;

  constructor(
    private readonly map: RouteMap,
    private readonly random: Random,
  ) {
    this.starts = spaceOf(map).openNodes().filter(spaceOf(map).leadsOut);
    if (this.starts.length === 0) throw new InputError('no route joins two different places on this map');
    this.tree = new ShortestPathTree(map);
  }

  /** Where labels cannot tell, one of the ends reaches little. So both are searched from in turn, until either is done. */
  isSolvable(start: number, goal: number): boolean {
    const space = spaceOf(this.map);
    return space.statesOf(goal).some((end) => {
      if (!space.mayConnect(start, end) || space.mustConnect(start, end)) return space.mayConnect(start, end);
      this.backward ??= new ShortestPathTree(space.backward());
      this.tree.reset(start);
      this.backward.reset(end);
      while (this.tree.grow() >= 0 && this.backward.grow() >= 0 && !this.tree.isSettled(end));
      return this.tree.isSettled(end) || this.backward.isSettled(start);
    });
  }

  /** The nodes that `start` reaches, itself first, nearest first. Of a node's states, only the first counts. */
  grow(start = this.starts[this.random(this.starts.length)]): Int32Array {
    const { connector, originalOf, cells } = spaceOf(this.map);
    this.tree.reset(connector().seed(new Spot().atNode(originalOf(start)), false, new Seeds()));
    this.order.length = 0;
    const seen = new Uint8Array(this.map.nodeCount);
    for (let node = this.tree.grow(); node >= 0; node = this.tree.grow()) {
      const original = originalOf(node);
      if (!seen[original] && original < (cells?.count ?? Infinity)) this.order.push(node);
      seen[original] = 1;
    }
    return this.order.view();
  }
}

/** Every solvable pair is equally likely: an island by its number of pairs, then two of its nodes. */
function* uniform({ map, random }: Sampling): Generator<Drawn> {
  const trees = new Trees(map, random);
  const open = spaceOf(map).openNodes();
  const { first, members: places } = groupBy(
    open.map((node) => spaceOf(map).islandOf(node)),
    map.nodeCount + 1,
  );
  const members = places.map((place) => open[place]);
  const sizeOf = (island: number): number => first[island + 1] - first[island];
  const islands = first.map((_, island) => island).filter((island) => sizeOf(island) > 1);
  let pairs = 0;
  const upTo = Float64Array.from(islands, (island) => {
    pairs += sizeOf(island) * (sizeOf(island) - 1);
    return pairs;
  });

  for (let misses = 0; ; ) {
    const roll = random(pairs);
    const island = islands[partitionPoint(0, islands.length - 1, (i) => upTo[i] <= roll)];
    const [base, size] = [first[island], sizeOf(island)];
    const one = random(size);
    const [start, goal] = [members[base + one], members[base + ((one + 1 + random(size - 1)) % size)]];
    if (trees.isSolvable(start, goal)) yield { start, goal };
    else if (++misses < 100) continue;
    else {
      // Few pairs are solvable, so the goal is drawn from the nodes that a random start reaches.
      const reached = trees.grow();
      yield { start: reached[0], goal: reached[1 + random(reached.length - 1)] };
    }
    misses = 0;
  }
}

/** From each start, the 2nd, 4th, 8th ... node that Dijkstra's algorithm settles. The bucket is the exponent. */
function* byRank({ map, random }: Sampling): Generator<Drawn> {
  for (const trees = new Trees(map, random); ; ) {
    const reached = trees.grow();
    for (let bucket = 1; 2 ** bucket <= reached.length; bucket++) {
      const goal = reached[2 ** bucket - 1];
      yield { start: reached[0], goal, cost: trees.tree.distanceTo(goal), bucket };
    }
  }
}

/** Cuts the costs up to about the longest route's into `buckets` equal ranges, and fills them as evenly as it can. */
function* byLength({ map, random, count, buckets }: Sampling): Generator<Drawn> {
  const trees = new Trees(map, random);
  const costOf = (node: number): number => trees.tree.distanceTo(node);
  let [longest, rim] = [0, trees.starts[0]];
  for (let sweep = 0, far: number | undefined; sweep < 8; sweep++) {
    const reached = trees.grow(sweep % 2 === 0 ? undefined : far);
    far = reached[reached.length - 1];
    if (costOf(far) > longest) [longest, rim] = [costOf(far), reached[0]];
  }
  const bucketOf = (node: number): number => Math.min(buckets - 1, Math.floor((buckets * costOf(node)) / longest) || 0);
  const filled = new Int32Array(buckets);
  // A start serves each bucket once, or more often where that would take too many searches.
  const perStart = Math.ceil(count / buckets / 300);
  for (let quota = Math.max(1, Math.floor(count / buckets)), idle = 0; ; ) {
    // The longest routes start only near `rim`, the start of the longest one found.
    const nearRim = (): number => trees.grow(rim)[random(Math.ceil(trees.tree.settled / 4 ** idle))];
    const reached = trees.grow(idle > 1 ? nearRim() : undefined);
    idle++;
    for (let from = 1, to = 1; from < reached.length; from = to) {
      const bucket = bucketOf(reached[from]);
      while (to < reached.length && bucketOf(reached[to]) === bucket) to++;
      for (let taken = 0; taken < perStart && filled[bucket] < quota; taken++, filled[bucket]++) {
        const goal = reached[from + random(to - from)];
        yield { start: reached[0], goal, cost: costOf(goal), bucket };
        idle = 0;
      }
    }
    if (idle > 12 || filled.every((size) => size >= quota)) {
      quota += Math.ceil((count - filled.reduce((sum, size) => sum + size)) / buckets);
      idle = 0;
    }
  }
}
