// The inner layer of the wiki's "PBF Format": the elements of one block. This is the half that runs in workers.

import type { PbfReader } from 'pbf';
import { FloatList } from '../../base/arrays.js';
import { findNumber, type Ids } from '../../base/ids.js';
import { ElementList, type Elements, keyOf, tagValue } from './elements.js';
import { type Block, fieldEnd, readBlock } from './pbf-blocks.js';
import type { Profile } from './profile.js';
import type { Member } from './restriction-rules.js';
import { ELEMENT_TYPES, IdOrder, type IdRanges } from './versions.js';
import { WAY_KEYS } from './way-rules.js';

/** One pass over a file. The first takes the ways and relations, and the second the nodes that are `wanted`. A third, if ids do not ascend, takes only versions. */
export interface PbfWorkload {
  kind: 'pbf';
  path: string;
  profile: Profile;
  hasLocations: boolean;
  wanted?: Ids;
  takesVersions?: boolean;
}

export interface Decoded extends Elements {
  hasNodes: boolean;
  ranges: IdRanges;
  /** The type, id and version of each element in turn. */
  versions: Float64Array;
}

const [NODE, DENSE_NODES, WAY, RELATION] = [1, 2, 3, 4];
/** Fields that elements of every type have. */
const [ID, KEYS, VALUES, INFO] = [1, 2, 3, 4];
const DENSE_INFO = 5;

export const pbfKind = { attach: async (workload: PbfWorkload) => ({ answer: pbfDecoder(workload) }) };

export function pbfDecoder(workload: PbfWorkload): (block: Block) => Decoded {
  const list = new ElementList(workload.profile);
  return (block) => {
    const found = readBlock(workload.path, block, (pbf) => new BlockDecoder(pbf, workload, list).decode());
    return { ...list.take(), ...found };
  };
}

class BlockDecoder {
  /** Where each string starts and ends. Most are names, and are never decoded. */
  private readonly spans: number[] = [];
  private readonly strings: (string | undefined)[] = [];
  private readonly bytes: Buffer;
  private readonly order = new IdOrder();
  private readonly versions = new FloatList();
  /** A coordinate is `offset + granularity * value` billionths of a degree. */
  private granularity = 100;
  private latOffset = 0;
  private lonOffset = 0;
  /** Where the fields of the present element start and end, by their numbers. */
  private readonly starts = new Float64Array(11);
  private readonly ends = new Float64Array(11);
  private readonly lists = Array.from({ length: 11 }, () => new FloatList());

  constructor(
    private readonly pbf: PbfReader,
    private readonly workload: PbfWorkload,
    private readonly list: ElementList,
  ) {
    this.bytes = Buffer.from(pbf.buf.buffer, pbf.buf.byteOffset, pbf.length);
  }

  decode(): Omit<Decoded, keyof Elements> {
    const { pbf } = this;
    const groups: [start: number, end: number][] = [];
    for (let field = pbf.nextField(); field; field = pbf.nextField()) {
      if (field === 1) this.findStrings(fieldEnd(pbf, pbf.length));
      else if (field === 2) {
        const end = fieldEnd(pbf, pbf.length);
        groups.push([pbf.pos, end]);
        pbf.pos = end;
      } else if (field === 17) this.granularity = pbf.readVarint();
      else if (field === 19) this.latOffset = pbf.readVarint(true);
      else if (field === 20) this.lonOffset = pbf.readVarint(true);
    }
    let hasNodes = false;
    for (const [start, groupEnd] of groups) {
      for (pbf.pos = start; pbf.pos < groupEnd; ) {
        const key = pbf.readVarint();
        pbf.type = key & 7;
        const end = fieldEnd(pbf, groupEnd);
        const type = key >> 3;
        hasNodes ||= type === NODE || type === DENSE_NODES;
        if (
          type <= RELATION &&
          (this.workload.takesVersions || type <= DENSE_NODES === (this.workload.wanted !== undefined))
        )
          this.decodeElement(type, end);
        pbf.pos = end;
      }
    }
    return { hasNodes, ranges: this.order.ranges, versions: this.versions.view().slice() };
  }

  private findStrings(end: number): void {
    const { pbf } = this;
    for (let field = pbf.nextField(end); field; field = pbf.nextField(end)) {
      const stop = fieldEnd(pbf, end);
      if (field === 1) this.spans.push(pbf.pos, stop);
      pbf.pos = stop;
    }
    this.strings.length = this.spans.length / 2;
  }

  private stringAt(index: number): string {
    if (!(index < this.strings.length)) throw new Error('a tag is not among its strings');
    this.strings[index] ??= this.bytes.toString('utf8', this.spans[2 * index], this.spans[2 * index + 1]);
    return this.strings[index];
  }

  private decodeElement(type: number, end: number): void {
    const { pbf, starts, ends, list } = this;
    ends.fill(0);
    for (let field = pbf.nextField(end); field; field = pbf.nextField(end)) {
      if (!(field < ends.length) || (pbf.type !== 0 && pbf.type !== 2)) continue;
      if (ends[field] > 0) throw new Error('a list in it is not packed');
      const isPacked = pbf.type === 2;
      const stop = isPacked ? fieldEnd(pbf, end) : 0;
      starts[field] = pbf.pos;
      if (isPacked) pbf.pos = stop;
      else pbf.readVarint();
      ends[field] = pbf.pos;
    }
    if (this.workload.takesVersions) {
      this.decodeVersions(type);
      return;
    }
    if (type === NODE || type === DENSE_NODES) {
      this.decodeNodes(type === DENSE_NODES);
      return;
    }
    pbf.pos = starts[ID];
    const id = pbf.readVarint(true);
    this.order.add(type - DENSE_NODES, id);
    // Most ways are buildings.
    if (type === WAY && !this.hasKey(WAY_KEYS)) return;
    if (type === RELATION) list.addRelation(id, this.tags(), () => this.members());
    else if (list.addWay(id, this.tags(), () => this.deltas(8)) && this.workload.hasLocations)
      this.forEachNode(8, 9, 10, (ref, lon, lat) => list.addNode(ref, lon, lat));
  }

  /** A version is the first field of an element's info. Dense nodes have a list of them there. */
  private decodeVersions(type: number): void {
    const { pbf, starts, ends, versions } = this;
    const ids = type <= DENSE_NODES ? this.deltas(ID) : this.numbers(ID);
    const info = type === DENSE_NODES ? DENSE_INFO : INFO;
    pbf.pos = starts[info];
    if (!(ends[info] > pbf.pos && pbf.readVarint() >> 3 === 1)) return;
    if (type === DENSE_NODES) pbf.readVarint();
    for (const id of ids) {
      const version = pbf.readVarint(true);
      const isWanted = type > DENSE_NODES || findNumber(this.workload.wanted as Ids, keyOf(id)) >= 0;
      if (version > 0 && isWanted)
        versions.extend(3).set([Math.max(0, type - DENSE_NODES), id, version], versions.length - 3);
    }
  }

  private decodeNodes(areDense: boolean): void {
    const wanted = this.workload.wanted as Ids;
    // In dense nodes each one's keys and values alternate, and end with a 0.
    const tagged = this.numbers(10);
    let at = 0;
    this.forEachNode(ID, 8, 9, (id, lon, lat) => {
      const first = at;
      while (at < tagged.length && tagged[at] !== 0) at += 2;
      const end = at++;
      if (findNumber(wanted, keyOf(id)) < 0) return;
      this.order.add(0, id);
      let tags = !areDense && this.ends[KEYS] > 0 ? this.tags() : undefined;
      if (end > first) tags = new Map();
      for (let i = first; i < end; i += 2) this.setTag(tags as Map<string, string>, tagged[i], tagged[i + 1]);
      this.list.addNode(id, lon, lat, tags);
    });
  }

  private forEachNode(
    idField: number,
    latField: number,
    lonField: number,
    visit: (id: number, lon: number, lat: number) => void,
  ): void {
    const { granularity, latOffset, lonOffset } = this;
    const [ids, lats, lons] = [idField, latField, lonField].map((field) => this.deltas(field));
    if (lats.length !== ids.length || lons.length !== ids.length)
      throw new Error('its nodes and coordinates differ in number');
    for (let i = 0; i < ids.length; i++)
      visit(ids[i], (lonOffset + granularity * lons[i]) / 1e9, (latOffset + granularity * lats[i]) / 1e9);
  }

  private members(): Member[] {
    const [roles, ids, types] = [this.numbers(8), this.deltas(9), this.numbers(10)];
    return Array.from(ids, (id, i) => ({
      id,
      role: tagValue('role', this.stringAt(roles[i])),
      type: ELEMENT_TYPES[types[i]],
    }));
  }

  private hasKey(keys: string[]): boolean {
    const { pbf } = this;
    for (pbf.pos = this.starts[KEYS]; pbf.pos < this.ends[KEYS]; )
      if (keys.includes(this.stringAt(pbf.readVarint()))) return true;
    return false;
  }

  private tags(): Map<string, string> {
    const [keys, values] = [this.numbers(KEYS), this.numbers(VALUES)];
    const tags = new Map<string, string>();
    for (let i = 0; i < keys.length; i++) this.setTag(tags, keys[i], values[i]);
    return tags;
  }

  private setTag(tags: Map<string, string>, key: number, value: number): void {
    tags.set(this.stringAt(key), tagValue(this.stringAt(key), this.stringAt(value)));
  }

  /** A field of the present element. It is valid until that field is read again. */
  private numbers(field: number): Float64Array {
    const { pbf } = this;
    const list = this.lists[field];
    const end = this.ends[field];
    list.length = 0;
    // No number is shorter than a byte.
    const items = list.extend(Math.max(0, end - this.starts[field]));
    let count = 0;
    for (pbf.pos = this.starts[field]; pbf.pos < end; ) items[count++] = pbf.readVarint(true);
    return items.subarray(0, count);
  }

  /** As `numbers`, for signed numbers that are each stored as the change from the one before. */
  private deltas(field: number): Float64Array {
    const values = this.numbers(field);
    // Zigzag coding: the lowest bit is the sign.
    for (let i = 0, sum = 0; i < values.length; values[i++] = sum)
      sum += values[i] % 2 === 1 ? (values[i] + 1) / -2 : values[i] / 2;
    return values;
  }
}
