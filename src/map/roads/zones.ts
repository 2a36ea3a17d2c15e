import { IntList, sharedCopy } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { emptyIds, findId, type Ids, internId, shareIds } from '../../base/ids.js';

/** The node of each zone, as a table of GMNS nodes gives them. A zone's id need not be its node's. */
export interface Zones {
  ids: Ids;
  nodes: Int32Array;
}

const SEVERAL = -2;

export class ZoneList {
  private readonly ids = emptyIds();
  private readonly positions = new IntList();

  add(zone: string, position: number): void {
    const index = internId(this.ids, zone);
    if (index === this.positions.length) this.positions.push(position);
    else if (this.positions.items[index] !== position) this.positions.items[index] = SEVERAL;
  }

  share(nodeAt: Int32Array): Zones {
    return {
      ids: shareIds(this.ids),
      nodes: sharedCopy(this.positions.view().map((position) => nodeAt[position] ?? SEVERAL)),
    };
  }
}

/** The zone's node, or -1. */
export function nodeOfZone({ ids, nodes }: Zones, zone: string): number {
  const node = nodes[findId(ids, zone)] ?? -1;
  if (node !== SEVERAL) return node;
  throw new InputError(`the zone ${quote(zone)} has several nodes. If this column holds nodes, name it with --columns`);
}
