// OSM XML, as the API, JOSM, osmium and Overpass write it.

import type { SaxesTagPlain } from 'saxes';
import { FloatList } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { checkSize } from '../../base/limits.js';
import type { BuildContext } from '../../search/build-context.js';
import { checkLimit } from '../limits.js';
import { plainNumber } from '../table/numbers.js';
import type { TextFile } from '../text-file.js';
import { XmlFile } from '../xml-file.js';
import { ElementList, type Elements, tagValue } from './elements.js';
import { Extract } from './extract.js';
import type { Profile } from './profile.js';
import type { Member } from './restriction-rules.js';
import { ELEMENT_TYPES, IdOrder, Versions } from './versions.js';

/** Elements may come in any order, so every node is held until the ways are known. */
export async function readXml(file: TextFile, profile: Profile, context: BuildContext): Promise<Extract> {
  const extract = new Extract();
  const list = new ElementList(profile);
  const held: Pick<Elements, 'nodes' | 'kinds'>[] = [];
  let nodeCount = 0;
  const xml = new XmlFile(file);
  const [order, versions] = [new IdOrder(), new FloatList()];
  listen(xml, list, (type, id, version) => {
    order.add(type, id);
    if (version > 0) versions.extend(3).set([type, id, version], versions.length - 3);
  });
  for await (const _ of xml.parse()) {
    const elements = list.take();
    const { nodes, kinds } = elements;
    extract.addWays(elements);
    held.push({ nodes, kinds });
    nodeCount += kinds.length;
    checkSize('nodes', nodeCount);
    await context.tick('% of the extract read', Math.floor(100 * file.progress) || 0, 100);
  }
  if (!order.ascends) new Versions().add(versions.view());
  for (const nodes of held) extract.addNodes(nodes);
  return extract;
}

function listen(
  parser: XmlFile,
  list: ElementList,
  onElement: (type: number, id: number, version: number) => void,
): void {
  const tags = new Map<string, string>();
  let refs: Record<string, string>[] = [];
  let members: Member[] = [];
  let isRoot = true;
  const onText = (text: string): void => {
    if (/error/i.test(text)) throw new InputError(`the server cut this extract short: ${quote(text.trim())}`);
  };
  const addNode = ({ lon = '', lat = '' }: Record<string, string>, id: number, own?: typeof tags): void =>
    list.addNode(id, plainNumber(lon), plainNumber(lat), own);

  parser.on('opentag', ({ name, attributes }: SaxesTagPlain) => {
    if (isRoot && name !== 'osm') throw new InputError(`an extract starts with <osm>, not <${name}>`);
    isRoot = false;
    checkLimit('members', Math.max(tags.size, refs.length, members.length));
    if (name === 'tag') tags.set(attributes.k, tagValue(attributes.k, attributes.v ?? ''));
    else if (name === 'nd') refs.push(attributes);
    else if (name === 'member')
      members.push({ type: attributes.type, role: attributes.role?.trim().toLowerCase(), id: idIn(attributes.ref) });
    else if (name === 'remark') parser.on('text', onText);
    else if (name === 'node' || name === 'way' || name === 'relation') {
      if (tags.size > 0) tags.clear();
      if (name !== 'node') [refs, members] = [[], []];
    }
  });
  parser.on('closetag', ({ name, attributes }: SaxesTagPlain) => {
    if (name === 'remark') parser.on('text', undefined);
    if (name !== 'node' && name !== 'way' && name !== 'relation') return;
    const id = idIn(attributes.id);
    onElement(ELEMENT_TYPES.indexOf(name), id, Number(attributes.version));
    if (attributes.action === 'delete' || attributes.visible === 'false') return;
    if (name === 'node') addNode(attributes, id, tags.size > 0 ? tags : undefined);
    else if (name === 'relation') list.addRelation(id, tags, () => members);
    else if (list.addWay(id, tags, () => refs.map(({ ref }) => idIn(ref)))) {
      // Overpass's `out geom` gives the coordinates here.
      for (const node of refs) if (node.lat !== undefined) addNode(node, idIn(node.ref));
    }
  });
}

function idIn(text: string | undefined): number {
  if (text !== undefined && /^-?\d+$/.test(text)) return Number(text);
  throw new InputError(text === undefined ? 'an element has no id' : `${quote(text)} cannot be an id`);
}
