import { spawnSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';

const executablePath =
  process.env.CHROMIUM ??
  spawnSync('sh', ['-c', 'command -v chromium || command -v chromium-browser || command -v google-chrome'], {
    encoding: 'utf8',
  }).stdout?.trim();
export const lacksBrowser = !executablePath && !process.env.PATHMILL_ALL_TESTS;
if (lacksBrowser) console.warn('The browser tests are skipped: there is no chromium on PATH, and CHROMIUM is not set.');

export async function openBrowser() {
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-quic', '--disable-background-networking', '--disable-component-update'],
  });
  onTestFinished(() => browser.close());
  return browser;
}
