// TNTP's table of demand: `Origin N`, and then entries `DESTINATION : VOLUME;` on any number of lines.

import { InputError, quote } from '../../base/errors.js';
import { Lines } from '../lines.js';
import { formatNumber } from '../number-text.js';
import { plainNumber } from '../table/numbers.js';
import type { TextFile } from '../text-file.js';
import type { Feature, Layer } from './layer.js';
import { NUMBER } from './values.js';

export function isTntpTrips({ head }: TextFile): boolean {
  return (
    /^\s*(?:<(?:NUMBER OF ZONES|TOTAL OD FLOW)>|Origin\s+\d+\s*\n\s*\d+\s*:)/i.test(head) &&
    /^\s*Origin\s+\d/im.test(head)
  );
}

/** A pair without demand is no trip. */
export function openTntpTrips(file: TextFile): Layer {
  async function* batches(): AsyncGenerator<Feature[]> {
    const [lines, features] = [new Lines(file), [] as Feature[]];
    let [origin, promised, total] = ['', 0, 0];
    const onLine = (): void => {
      const text = lines.rest();
      promised = Number(/^<TOTAL OD FLOW>\s*(\S+)/i.exec(text)?.[1] ?? promised);
      const [lead = '', own = origin] = /^Origin\s+(\d+)/i.exec(text) ?? [];
      origin = own;
      const entries = /^[<~#]/.test(text) ? [] : text.slice(lead.length).split(';');
      for (const entry of entries.filter((part) => part.trim())) {
        const [, goal, amount = ''] = /^\s*(\d+)\s*:\s*(\S+)\s*$/.exec(entry) ?? [];
        const volume = plainNumber(amount);
        if (!origin || Number.isNaN(volume))
          throw new InputError(`expected "Origin 1" and then entries such as "2 : 100.0;", not ${quote(entry.trim())}`);
        total += volume;
        if (volume !== 0) features.push({ properties: [origin, goal, volume], line: lines.line });
      }
    };
    for await (const _ of lines.scan(onLine)) yield features.splice(0);
    if (total < 0.99 * promised)
      throw new InputError(`<TOTAL OD FLOW> promises ${promised}, but the file ends after ${formatNumber(total)}`);
  }
  return {
    names: ['start', 'goal', 'volume'],
    types: [undefined, undefined, NUMBER],
    unit: 'line',
    batches: batches(),
    close: () => file.close(),
  };
}
