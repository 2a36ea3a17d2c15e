import { cachedDataVersionTag } from 'node:v8';
import { expect, test } from 'vitest';
import { stopSafely } from '../../dist/src/batch/stop-safely.js';

// The tag is a hash of V8's flags.
test("V8's flags differ until the last pool has stopped, and are then the host's again", async () => {
  const before = cachedDataVersionTag();
  await stopSafely(async () => {
    await expect(stopSafely(() => Promise.reject(new Error('stuck')))).rejects.toThrow('stuck');
    expect(cachedDataVersionTag()).not.toBe(before);
  });
  expect(cachedDataVersionTag()).toBe(before);
});
