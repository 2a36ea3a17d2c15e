// GraphML, as NetworkX, OSMnx, igraph and Gephi save it. Its edges are the layer, and its nodes are kept aside.

import type { SaxesTagPlain } from 'saxes';
import { FloatList } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { TextList } from '../../base/text-column.js';
import { checkLimit } from '../limits.js';
import { LAT_NAMES, LON_NAMES, nameKey, X_NAMES, Y_NAMES, Z_NAMES } from '../table/header.js';
import { plainNumber } from '../table/numbers.js';
import type { TextFile } from '../text-file.js';
import { truthOf } from '../truth.js';
import { XmlFile } from '../xml-file.js';
import type { Feature, Layer } from './layer.js';

/** Columns that an edge's own attributes fill. */
const OWN = ['u', 'v', 'directed', 'id'];

interface Key {
  name: string;
  domain: string;
  default?: string;
}

export class GraphmlReader {
  /** Every node so far, and its x, y and z or NaN. */
  readonly nodeIds = new TextList();
  readonly points = new FloatList();
  /** The graph's own data, such as OSMnx's `crs`. */
  readonly graph: Record<string, string> = {};
  /** The names of the nodes' data that hold their coordinates. */
  axes: (string | undefined)[] = [];
  hasDegrees = false;
  private readonly xml: XmlFile;
  private readonly keys = new Map<string, Key>();
  private readonly edges: Feature[] = [];
  /** By an element's name, the data that it has unless it says otherwise. */
  private readonly defaults: Record<string, Record<string, string>> = {};
  private isDirected?: boolean;
  private key?: Key;
  /** The data of the elements that are open, the innermost last. */
  private readonly open: Record<string, string>[] = [this.graph];
  private text = '';

  constructor(file: TextFile) {
    this.xml = new XmlFile(file);
    this.xml.on('opentag', (tag) => this.begin(tag));
    this.xml.on('closetag', (tag) => this.end(tag));
    this.xml.on('text', (text) => {
      if (this.key) this.text += text;
      checkLimit('recordBytes', this.text.length);
    });
  }

  /** `hasProfile` is set if a profile will read the edges' tags. */
  async layer(hasProfile: boolean): Promise<Layer> {
    const pieces = this.xml.parse();
    // Keys come before the graph.
    while (this.isDirected === undefined) if ((await pieces.next()).done) throw new InputError('there is no <graph>');
    const data = this.keysOf('edge').map(({ name }) => name);
    // In OSMnx's undirected graphs, from, to and oneway give the direction. In its directed ones, the graph does.
    const hasRowPerStreet = !this.isDirected && ['from', 'to', 'oneway'].every((name) => data.includes(name));
    const hasRowPerDirection = this.isDirected && data.includes('osmid') && !hasProfile;
    const needless = hasRowPerStreet ? 'directed' : hasRowPerDirection ? 'oneway' : undefined;
    const names = [...new Set([...OWN, ...data])].filter((name) => name !== needless);
    const { edges } = this;
    async function* batches(): AsyncGenerator<Feature[]> {
      for await (const _ of pieces) yield edges.splice(0);
    }
    return { names, defaults: this.defaults.edge, unit: 'line', batches: batches() };
  }

  private keysOf(domain: string): Key[] {
    return [...this.keys.values()].filter((key) => key.domain === domain || key.domain === 'all');
  }

  private begin({ name, attributes }: SaxesTagPlain): void {
    if (name === 'key' && attributes['attr.name'] !== undefined) {
      this.key = { name: attributes['attr.name'], domain: attributes.for ?? 'all' };
      checkLimit('columns', this.keys.set(attributes.id, this.key).size);
    } else if (name === 'data') this.key = this.keys.get(attributes.key);
    else if (name === 'node' || name === 'edge') this.open.push(Object.create(null));
    else if (name === 'hyperedge') throw new InputError('hyperedges are not read');
    else if (name === 'graph' && this.isDirected === undefined) {
      this.isDirected = attributes.edgedefault !== 'undirected';
      for (const domain of ['node', 'edge'])
        this.defaults[domain] = Object.fromEntries(
          this.keysOf(domain).flatMap((key) => (key.default === undefined ? [] : [[key.name, key.default.trim()]])),
        );
      const names = this.keysOf('node').map((key) => key.name);
      const find = (keys: string[]): string | undefined => names.find((given) => keys.includes(nameKey(given)));
      this.hasDegrees = Boolean(find(LON_NAMES) && find(LAT_NAMES)) && !(find(X_NAMES) && find(Y_NAMES));
      this.axes = (this.hasDegrees ? [LON_NAMES, LAT_NAMES, Z_NAMES] : [X_NAMES, Y_NAMES, Z_NAMES]).map(find);
    }
    this.text = '';
  }

  private end({ name, attributes }: SaxesTagPlain): void {
    const { key, open } = this;
    if (name === 'default' && key) key.default = this.text;
    if (name === 'data' && key) open[open.length - 1][key.name] = this.text;
    if (name === 'data' || name === 'key') this.key = undefined;
    if (name !== 'node' && name !== 'edge') return;
    const data = open.pop() as Record<string, string>;

    if (name === 'node') {
      if (!attributes.id) throw new InputError('a node has no id');
      this.nodeIds.push(attributes.id.trim());
      for (const axis of this.axes)
        this.points.push(plainNumber((data[axis ?? ''] ?? this.defaults.node?.[axis ?? ''])?.trim() ?? ''));
      return;
    }
    // NetworkX numbers parallel edges from 0 in their ids, so a number there names no edge.
    const id = data.id ?? (/^\d+$/.test(attributes.id) ? undefined : attributes.id);
    const directed = truthOf(attributes.directed ?? '') ?? this.isDirected;
    this.edges.push({
      properties: { ...data, u: attributes.source, v: attributes.target, directed, id },
      line: this.xml.line,
    });
  }
}
