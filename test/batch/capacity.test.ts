import os from 'node:os';
import { afterEach, expect, test, vi } from 'vitest';
import { cpuQuota, defaultThreadCount } from '../../src/batch/capacity.js';

vi.mock('node:os', async (original) => {
  const mocked = { ...(await original()), availableParallelism: () => 4, totalmem: () => 64e9, freemem: vi.fn() };
  return { ...mocked, default: mocked };
});
afterEach(() => vi.restoreAllMocks());

test.each([
  ['macOS with few free pages', 'darwin', 1e8, 0, 4],
  ['a container whose page cache is full', 'linux', 32e9, 16e9, 4],
  ['a small container', 'linux', 32e9, 2e9, 1],
  ['a busy Linux machine', 'linux', 2e9, 0, 1],
])('threads of 1 GB on %s', (_, platform, free, limit, count) => {
  os.freemem.mockReturnValue(free);
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.spyOn(process, 'constrainedMemory').mockReturnValue(limit);
  vi.spyOn(process, 'availableMemory').mockReturnValue(1e8);
  expect(defaultThreadCount(1e9)).toBe(Math.min(count, Math.ceil(cpuQuota())));
});
