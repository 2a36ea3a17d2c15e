import { readFileSync } from 'node:fs';
import { availableParallelism, freemem, totalmem } from 'node:os';
import { dirname, join } from 'node:path';

/** A thread's own heap and buffers. */
const THREAD_BYTES = 48 * 2 ** 20;

/** One thread a core, or fewer if a CPU quota or the free memory has no room for that many. */
export function defaultThreadCount(scratchBytes: number, freeBytes = usableMemory()): number {
  const fitInMemory = Math.floor((0.8 * freeBytes) / (scratchBytes + THREAD_BYTES));
  return Math.max(1, Math.min(availableParallelism(), Math.ceil(cpuQuota()), fitInMemory));
}

/**
 * The bytes that this process could still take. `process.availableMemory()` counts the page cache as used, on macOS and
 * under a container's limit, although the system gives it up on demand. On Linux and Windows `freemem()` does not.
 */
function usableMemory(): number {
  const limit = Math.min(totalmem(), process.constrainedMemory() || Infinity) - process.memoryUsage.rss();
  return process.platform === 'darwin' ? limit : Math.min(limit, freemem());
}

/** The cores' worth of time that this process's control group, or any above it, allows. Node 20 does not look. */
export function cpuQuota(root = '/'): number {
  const read = (...path: string[]): string => {
    try {
      return readFileSync(join(root, ...path), 'utf8');
    } catch {
      return '';
    }
  };
  const groups = read('proc/self/cgroup').matchAll(/^\d+:(?:(?:[^:]*,)?cpu(?:,[^:]*)?)?:(\/.*)$/gm);
  let least = Infinity;
  for (const own of ['/', ...[...groups].map((match) => match[1])]) {
    for (let group = own, below = ''; group !== below; [group, below] = [dirname(group), group]) {
      const version1 = ['cpu.cfs_quota_us', 'cpu.cfs_period_us'].map((name) => read('sys/fs/cgroup/cpu', group, name));
      for (const [quota, period] of [version1, read('sys/fs/cgroup', group, 'cpu.max').split(' ')]) {
        if (Number(quota) > 0 && Number(period) > 0) least = Math.min(least, Number(quota) / Number(period));
      }
    }
  }
  return least;
}
