// The format of Bar-Gera's Transportation Networks for Research: metadata in angle brackets, then a link on each line.

import { InputError, quote } from '../../errors.js';
import { numberAt } from '../../map/ids.js';
import { makeTerminals } from '../../map/turns/terminals.js';
import type { Feature } from '../layers/layer.js';
import { nameKey } from '../table/header.js';
import { extensionOf, type TextFile } from '../text-file.js';
import { finishGraph } from './finish-graph.js';
import type { MapFormat } from './format.js';
import { networkOfLayer } from './layer.js';

/** The order is fixed, while the header is a comment that each file words its own way. */
const NAMES = [
  'init_node',
  'term_node',
  'capacity',
  'length',
  'free_flow_time',
  'b',
  'power',
  'speed',
  'toll',
  'link_type',
];
const COUNTS = ['firstthrunode', 'numberoflinks'];

export const tntp: MapFormat = {
  title: 'TNTP network',
  options: ['undirected', 'directed', 'nodes', 'turns', 'cost', 'sum', 'unweighted', 'mapCrs'],
  recognises: ({ path, head }) =>
    extensionOf(path) === 'tntp' || /^\s*<(?:FIRST THRU NODE|NUMBER OF LINKS)>/im.test(head),

  async read(file, options) {
    const metadata = new Map<string, number>();
    const cost = options.unweighted ? undefined : (options.cost ?? 'free_flow_time');
    const { builder, facts } = await networkOfLayer(
      file.path,
      'TNTP',
      { ...options, cost, from: NAMES[0], to: NAMES[1] },
      async () => ({
        names: NAMES,
        unit: 'line',
        batches: links(file, metadata),
      }),
    );
    const firstThrough = metadata.get('firstthrunode') ?? 1;
    const terminals = [...Array(builder.ids.count).keys()].filter((node) => {
      const number = numberAt(builder.ids, node);
      return number >= 1 && number < firstThrough;
    });
    if (terminals.length > 0) makeTerminals(builder, terminals);
    const zones = `${terminals.length} nodes below ${firstThrough} can end a route, and none passes them`;
    return finishGraph(builder, options, firstThrough > 1 ? { ...facts, zones } : facts);
  },
};

async function* links(file: TextFile, metadata: Map<string, number>): AsyncGenerator<Feature[]> {
  let [count, hasEnds] = [0, false];
  for await (const block of file.blocks()) {
    yield block.text.split('\n').flatMap((raw, index) => {
      const [text, line] = [raw.trim(), block.line + index];
      const fault = (cause: string): InputError => InputError.at(file.path, line, cause);
      const [, tag, value] = /^<([^>]*)>\s*(\S*)/.exec(text) ?? [];
      if (tag !== undefined && COUNTS.includes(nameKey(tag))) {
        if (!/^\d+$/.test(value)) throw fault(`<${tag}> must be a whole number, not ${quote(value)}`);
        metadata.set(nameKey(tag), Number(value));
      }
      if (tag !== undefined || /^(?:$|[~#]|(?:init|tail|from))/i.test(text)) return [];
      const fields = text.replace(/\s*;.*/, '').split(/\s+/);
      if (fields.length < 5 || !/^\d+$/.test(fields[0]) || !/^\d+$/.test(fields[1]))
        throw fault(`expected a link: two nodes, its capacity, length and free flow time, but found ${quote(text)}`);
      if (hasEnds && fields.length < NAMES.length && !text.includes(';')) throw fault('the link is cut short');
      hasEnds ||= text.includes(';');
      count++;
      return [{ properties: fields, line }];
    });
  }
  const promised = metadata.get('numberoflinks') ?? 0;
  if (count < promised)
    throw new InputError(`<NUMBER OF LINKS> promises ${promised}, but the file ends after ${count}`);
}
