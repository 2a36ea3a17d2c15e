// The format of Bar-Gera's Transportation Networks for Research: metadata in angle brackets, then a link on each line.

import { InputError, quote } from '../../base/errors.js';
import { numberAt } from '../../base/ids.js';
import { makeTerminals } from '../../map/roads/turns/terminals.js';
import type { Feature, Layer } from '../layers/layer.js';
import { nameKey } from '../table/header.js';
import { extensionOf, type TextFile } from '../text-file.js';
import { finishGraph } from './finish-graph.js';
import type { MapFormat } from './format.js';
import { networkOfLayer } from './layer.js';

/** The usual columns. The header is a comment that each file words its own way, and that some leave out. */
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
/** The other names that headers give them, without their spaces and units. */
const SYNONYMS: Record<string, RegExp> = {
  init_node: /^(?:init|initial|tail|from|a)(?:node)?$/,
  term_node: /^(?:term|terminal|head|to)(?:node)?$|^bnode$/,
  free_flow_time: /^(?:freeflow(?:travel)?time|fftt?|fftime|ftime)$/,
  speed: /^speed(?:limit)?$/,
  link_type: /^(?:link)?type$/,
};
const COUNTS = ['firstthrunode', 'numberoflinks'];

export const tntp: MapFormat = {
  title: 'TNTP network',
  options: ['undirected', 'directed', 'nodes', 'turns', 'cost', 'sum', 'unweighted', 'mapCrs'],
  recognises: ({ path, head }) =>
    extensionOf(path) === 'tntp' || /^\s*<(?:FIRST THRU NODE|NUMBER OF LINKS)>/im.test(head),

  async read(file, options) {
    const metadata = new Map<string, number>();
    const names = namesIn(file.head);
    const cost = options.unweighted ? undefined : (options.cost ?? 'free_flow_time');
    const layer: Layer = { names, unit: 'line', batches: links(file, names.length, metadata) };
    const given = { ...options, cost, from: NAMES[0], to: NAMES[1] };
    const { builder, facts } = await networkOfLayer(file.path, 'TNTP', given, async () => layer);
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

/** The columns' names, from the last line above the links that names both nodes. */
function namesIn(head: string): string[] {
  const above = head.split(/^\s*\d+\s+\d+\s/m, 1)[0].split('\n');
  const headers = above
    .filter((line) => !line.includes('<'))
    .map((line) => {
      const text = line.replace(/^\s*[~#]|;.*|\([^)]*\)/g, '').trim();
      const words = /\S\s*\t/.test(text)
        ? text.split(/\s*\t\s*/)
        : text.replace(/(?<=\w) (?=(?:node|flow|time|limit)\b)|(?<=link) (?=type)/gi, '_').split(/\s+/);
      return words.map(
        (word) => Object.keys(SYNONYMS).find((name) => SYNONYMS[name].test(nameKey(word))) ?? word.toLowerCase(),
      );
    });
  return headers.findLast((names) => names.includes(NAMES[0]) && names.includes(NAMES[1]) && names.length > 2) ?? NAMES;
}

async function* links(file: TextFile, width: number, metadata: Map<string, number>): AsyncGenerator<Feature[]> {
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
      if (fields.length < Math.min(5, width) || !/^\d+$/.test(fields[0]) || !/^\d+$/.test(fields[1]))
        throw fault(`expected a link: two nodes, its capacity, length and free flow time, but found ${quote(text)}`);
      if (hasEnds && fields.length < width && !text.includes(';')) throw fault('the link is cut short');
      hasEnds ||= text.includes(';');
      count++;
      return [{ properties: fields, line }];
    });
  }
  const promised = metadata.get('numberoflinks') ?? 0;
  if (count < promised)
    throw new InputError(`<NUMBER OF LINKS> promises ${promised}, but the file ends after ${count}`);
}
