import { bytesIn } from '../../base/arrays.js';
import { Seeds } from '../../map/seeds.js';
import { type BuildContext, checkFits } from '../build-context.js';
import type { Hierarchy } from '../ch/hierarchy.js';
import { UpwardSearch } from '../ch/upward-search.js';
import { checkRoom, entryBytes, fillRange, reserveLabels, trimLabels } from './label-store.js';
import { type HubLabels, type LabelWorkload, type LevelRange, labeller } from './labeller.js';

const SAMPLES = 32;
/** Below this many nodes a round trip to a thread costs more than it saves. */
const LEAST_SHARED = 128;
const PIECE = 128;

/** The mean size of a label, from a sample of upward searches: pruning leaves about nine tenths of what a search expands. */
export function estimateLabelSize({ up, down }: Hierarchy): number {
  const search = new UpwardSearch(up, down);
  let expanded = 0;
  for (let i = 0; i < SAMPLES && up.nodeCount > 0; i++) {
    expanded += search.runAll(new Seeds().only(Math.floor(((i + 0.5) * up.nodeCount) / SAMPLES))).expanded;
  }
  return Math.max(1, (0.9 * expanded) / SAMPLES);
}

/** A hub is reached by upward arcs, so no distance in a label is more than the sum of them all. */
function hasShortDistances({ up, down, slack }: Hierarchy): boolean {
  return slack === 1 && [up, down].every(({ weight }) => weight.reduce((sum, length) => sum + length, 0) < 2 ** 31);
}

/** Labels the levels from the top down. The nodes of a level do not depend on each other, so threads share them. */
export async function buildLabels(hierarchy: Hierarchy, hasRoutes: boolean, context: BuildContext): Promise<HubLabels> {
  const { up, down, levelStarts } = hierarchy;
  const { nodeCount } = up;
  const parts = { isShort: hasShortDistances(hierarchy), hasRoutes };
  const directions = up === down ? (['forward'] as const) : (['forward', 'backward'] as const);
  const estimate =
    bytesIn(hierarchy) + directions.length * nodeCount * (4 + entryBytes(parts) * estimateLabelSize(hierarchy));
  checkFits(context, estimate);
  const room = (Math.min(context.memory, 16 * estimate + 2 ** 24) - bytesIn(hierarchy)) / directions.length;
  const [forward, backward = forward] = directions.map(() => reserveLabels(nodeCount, parts, room));
  const workload: LabelWorkload = { kind: 'labels', hierarchy, forward, backward };
  const here = labeller(workload);
  const threads =
    context.threadCount > 1 && estimate > 2 ** 22 ? await context.share<LevelRange, void>(workload) : undefined;

  try {
    for (let level = 0; level + 1 < levelStarts.length; level++) {
      const end = levelStarts[level + 1];
      const pool = end - levelStarts[level] >= LEAST_SHARED ? threads : undefined;
      // This thread takes a few nodes at a time, so that it sees a signal between them. A node of the core takes a whole search.
      const piece =
        pool && level > 0 ? Math.min(PIECE, Math.ceil((end - levelStarts[level]) / context.threadCount / 4)) : 16;
      const step = pool ? piece * (level > 0 ? 64 : 8) * context.threadCount : piece;
      for (let from = levelStarts[level]; from < end; from += step) {
        await context.tick('nodes labelled', from, nodeCount);
        for (const direction of directions) {
          const range = { from, to: Math.min(end, from + step), piece, direction };
          await fillRange(range, here, pool, context.threadCount);
          checkRoom(workload[direction], range, (bytes) => bytesIn(hierarchy) + directions.length * bytes);
        }
      }
    }
  } finally {
    threads?.close();
  }
  for (const labels of new Set([forward, backward])) trimLabels(labels);
  return { hierarchy, forward, backward };
}
