// Dijkstra's algorithm with travel times that depend on the time of day: Dreyfus, "An Appraisal of Some Shortest-Path
// Algorithms", 1969. It is exact as long as leaving later never arrives sooner. With a potential it is A*.

import { IntList, reverse } from '../base/arrays.js';
import { UNSET_DOUBLE } from '../base/double.js';
import { InputError } from '../base/errors.js';
import { MinHeap } from '../base/heap.js';
import type { Connector } from '../map/roads/connector.js';
import type { Graph } from '../map/roads/graph.js';
import { departureAt, type Timetable, TravelTimes } from '../map/roads/timetable.js';
import type { SettableRoute } from '../map/space.js';
import { ANY_WAY, AT_NODE, BACKWARD_WAY, FORWARD_WAY, Spot } from '../map/spot.js';
import { ROUNDING } from './search.js';

// A node's words, after the two of its seconds and the two of its potential.
const [STAMP, IS_OPEN, PARENT, ROW, WORDS] = [4, 5, 6, 7, 8];

/** A way between a node and a spot: the turn into a row, and the `length` of that row after `from`. At a node the row is -1. */
interface Link {
  node: number;
  turn: number;
  row: number;
  from: number;
  length: number;
}

/** A tree from one spot, which grows only as far as it is asked to. Times count from the departure. */
export class EarliestArrival {
  /** When the last node that was expanded is reached. */
  radius = UNSET_DOUBLE;
  expanded = 0;
  generated = 0;
  reopened = 0;
  /** If set, gets every node that is expanded. */
  expandedNodes?: IntList;
  maxExpansions = Infinity;
  private readonly timetable: Timetable;
  private readonly times: TravelTimes;
  private readonly words: Int32Array;
  private readonly values: Float64Array;
  private readonly open = new MinHeap();
  private stamp = 0;
  private readonly start = new Spot();
  private depart = UNSET_DOUBLE;
  private potential?: (node: number) => number;
  /** The last link of the last route, or none if it passes no node, and then its nodes and rows. */
  private last?: Link;
  private readonly path = new IntList();
  private readonly timed = { rows: new IntList(), seconds: UNSET_DOUBLE };

  constructor(
    private readonly graph: Graph,
    private readonly connector: Connector,
  ) {
    this.timetable = graph.timetable as Timetable;
    this.times = new TravelTimes(graph);
    this.words = new Int32Array(WORDS * graph.nodeCount);
    this.values = new Float64Array(this.words.buffer);
  }

  /** Starts a tree that leaves `delay` seconds after the start's departure. `potential` is a lower bound on the seconds to the one goal. */
  begin(start: Spot, delay = 0, potential?: (node: number) => number): void {
    if (++this.stamp === 2 ** 31) {
      this.words.fill(0);
      this.stamp = 1;
    }
    Object.assign(this.start, start);
    this.depart = this.departureOf(start) + delay;
    this.potential = potential;
    this.radius = this.expanded = this.generated = this.reopened = 0;
    this.open.clear();
    for (const link of this.linksOf(start, false))
      this.offer(link.node, this.after(link, this.walkOf(start)), -1, link.row);
  }

  protected departureOf(start: Spot): number {
    const time = departureAt(start, this.timetable);
    if (Number.isNaN(time)) throw new InputError('a route under speeds by the time of day needs a departure');
    return time;
  }

  /** Expands the next node and returns it, or -1 if none is left whose key is at most `bound`. */
  grow(bound = Number.MAX_VALUE): number {
    const { open, words, times, depart } = this;
    const { first, row, head, turn } = this.timetable.entrances;
    while (open.size > 0 && open.minKey() <= bound && this.expanded <= this.maxExpansions) {
      const node = open.pop();
      if (words[WORDS * node + IS_OPEN] === 0) continue;
      words[WORDS * node + IS_OPEN] = 0;
      this.expanded++;
      this.expandedNodes?.push(node);
      const reached = this.values[(WORDS / 2) * node];
      this.radius = reached;
      for (let link = first[node]; link < first[node + 1]; link++) {
        const entered = turn ? reached + turn[link] : reached;
        this.offer(head[link], entered + times.through(row[link], depart + entered), node, row[link]);
      }
      return node;
    }
    return -1;
  }

  /** The least seconds to a spot. Unless it `grows`, only the nodes that it has expanded so far count. A result above `limit` may be too high. */
  secondsTo(goal: Spot, grows: boolean, limit = Infinity): number {
    const links = this.linksOf(goal, true);
    const direct = this.directTo(goal);
    let best = this.choose(links, direct, goal);
    // A goal's walk is part of a potential, so that ties need not be looked into there.
    const share = this.potential ? 1 - ROUNDING : 1;
    while (grows && links.length > 0) {
      const node = this.grow(Math.min(Number.MAX_VALUE, limit, best * share));
      if (node < 0) break;
      for (let i = 0; i < links.length; i++) if (links[i].node === node) best = this.choose(links, direct, goal);
    }
    this.timed.seconds = best;
    return best;
  }

  /** Gives `route` the way to the goal of the last `secondsTo`, which must have found one. */
  trace(goal: Spot, route: SettableRoute): void {
    const { words, path, last, timed, start } = this;
    const { rows } = timed;
    path.length = rows.length = 0;
    if (last && last.row >= 0) rows.push(last.row);
    if (!last && start.street === AT_NODE) path.push(start.node);
    for (let node = last?.node ?? -1; node >= 0; node = words[WORDS * node + PARENT]) {
      path.push(node);
      if (words[WORDS * node + ROW] >= 0) rows.push(words[WORDS * node + ROW]);
    }
    reverse(path, 0);
    reverse(rows, 0);
    route.set(start, path, goal, undefined, timed);
  }

  private offer(node: number, seconds: number, parent: number, row: number): void {
    const { words, values } = this;
    const at = WORDS * node;
    if (words[at + STAMP] !== this.stamp) {
      if (seconds === Infinity) return;
      words[at + STAMP] = this.stamp;
      values[at / 2 + 1] = this.potential ? this.potential(node) : 0;
    } else if (seconds >= values[at / 2] * (1 - ROUNDING)) return;
    else this.reopened += 1 - words[at + IS_OPEN];
    values[at / 2] = seconds;
    words[at + IS_OPEN] = 1;
    words[at + PARENT] = parent;
    words[at + ROW] = row;
    this.open.push(node, seconds + values[at / 2 + 1]);
    this.generated++;
  }

  /** The quickest of the direct way and the links from expanded nodes, and of equals the first. */
  private choose(links: Link[], direct: number, goal: Spot): number {
    const { words } = this;
    let best = direct;
    this.last = undefined;
    for (const link of links) {
      if (words[WORDS * link.node + STAMP] !== this.stamp || words[WORDS * link.node + IS_OPEN] === 1) continue;
      const seconds = this.after(link, this.values[(WORDS / 2) * link.node]) + this.walkOf(goal);
      if (seconds < best) [best, this.last] = [seconds, link];
    }
    return best;
  }

  private directTo(goal: Spot): number {
    const { start, connector } = this;
    const least = connector.direct(start, goal);
    if (least === Infinity || start.isSameNode(goal) || start.street === AT_NODE || start.share === goal.share)
      return least;
    const isForward = goal.share > start.share;
    const link = {
      node: -1,
      turn: connector.turnInto(start, this.graph.turns?.cost),
      row: connector.rowBetween(start.street, start.share, goal.share),
      from: isForward ? start.share : 1 - start.share,
      length: Math.abs(goal.share - start.share),
    };
    return this.after(link, this.walkOf(start)) + this.walkOf(goal);
  }

  private walkOf({ walk }: Spot): number {
    return walk * this.connector.walkCost;
  }

  /** When a link that is begun after so many seconds ends. */
  private after({ turn, row, from, length }: Link, seconds: number): number {
    return row < 0 ? seconds : seconds + turn + this.times.along(row, from, length, this.depart + seconds + turn);
  }

  /** Unlike a spot's seeds, they keep both ways round a loop apart, since either may be the quicker. */
  private linksOf(spot: Spot, arriving: boolean): Link[] {
    const { connector } = this;
    const { turns } = this.graph;
    const links: Link[] = [];
    if (spot.street === AT_NODE) {
      for (
        let node = spot.ways === ANY_WAY ? spot.node : -1;
        node >= 0;
        node = arriving && turns ? turns.nextCopy[node] : -1
      )
        links.push({ node, turn: 0, row: -1, from: 0, length: 0 });
      return links;
    }
    const { table, forward, backward } = connector.streets;
    for (let way = FORWARD_WAY; way <= BACKWARD_WAY; way++) {
      if (!(connector.waysOf(spot) & way)) continue;
      const row = (way === FORWARD_WAY ? forward : backward)[spot.street];
      const share = way === FORWARD_WAY ? spot.share : 1 - spot.share;
      if (!arriving)
        links.push({
          node: (turns?.arrival ?? table.head)[row],
          turn: connector.turnInto(spot, turns?.cost),
          row,
          from: share,
          length: 1 - share,
        });
      else if (!turns) links.push({ node: table.tail[row], turn: 0, row, from: 0, length: share });
      else
        for (let turn = turns.firstTurn[row]; turn < turns.firstTurn[row + 1]; turn++)
          links.push({ node: turns.from[turn], turn: turns.cost[turn], row, from: 0, length: share });
    }
    return links;
  }
}
