import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { lacksBrowser, openBrowser } from '../support/browser.js';
import { dataset, warmFolder } from '../support/folder.js';

test.skipIf(lacksBrowser)(
  "a study's page and a suite's fit a desktop and a phone, offline, with the user's text as text",
  async () => {
    const odd = '<img src=x>&"';
    const here = warmFolder({
      [`${odd}.mjs`]: fs.readFileSync(dataset('beacons.mjs')),
      // The chart by route length needs more than 15 queries.
      'q.csv': `id,sx,sy,gx,gy\n</td><img src=y>,1,1,90,70\n${',1,1,30,30\n'.repeat(16)}`,
      's.json': JSON.stringify({ jobs: [{ name: 'a&b', map: odd }] }),
    });
    here.exits(0, [
      'study',
      dataset('maze.map'),
      'q.csv',
      '--heuristics',
      `octile,./${odd}.mjs`,
      '--weights',
      '1,2',
      '-o',
      'study',
    ]);
    here.exits(2, 'suite s.json -o suite');
    const browser = await openBrowser();

    const page = await browser.newPage();
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));

    for (const [name, figures] of [
      ['study', 14],
      ['suite', 0],
    ]) {
      for (const width of [1280, 375]) {
        await page.setViewportSize({ width, height: 800 });
        await page.goto(pathToFileURL(here.at(`${name}/report.html`)).href);
        const seen = await page.evaluate(() => ({
          overflow: document.documentElement.scrollWidth - innerWidth,
          images: document.images.length,
          drawn: [...document.querySelectorAll('figure > svg')].filter(
            (svg) => svg.getBoundingClientRect().width > 300 && svg.getBBox().height > 50,
          ).length,
        }));
        expect(seen).toEqual({ overflow: 0, images: 0, drawn: figures });
        expect(await page.innerText('body')).toContain(odd);
      }
    }
    for (const chart of here.list('study/charts')) {
      await page.goto(pathToFileURL(here.at(`study/charts/${chart}`)).href);
      expect(
        await page.evaluate(() => [document.documentElement.namespaceURI, document.querySelector('parsererror')]),
        chart,
      ).toEqual(['http://www.w3.org/2000/svg', null]);
    }
    expect(requests.filter((url) => !/^(file|data):/.test(url))).toEqual([]);
  },
);
