import { shareIds } from '../../base/ids.js';
import type { BuildContext } from '../../search/build-context.js';
import { mapAhead } from '../map-ahead.js';
import type { Elements } from './elements.js';
import { Extract } from './extract.js';
import { type Block, listBlocks } from './pbf-blocks.js';
import { type Decoded, type PbfWorkload, pbfDecoder } from './pbf-decoder.js';
import type { Profile } from './profile.js';
import { IdOrder, Versions } from './versions.js';

/** A smaller file is decoded sooner than threads could start. */
const LEAST_SHARED_BYTES = 2 ** 22;

/** Reads the ways first and then only their nodes, so that memory follows the roads and not the buildings. */
export async function readPbf(path: string, profile: Profile, context: BuildContext): Promise<Extract> {
  const { blocks, hasLocations } = listBlocks(path);
  const isShared = context.threadCount > 1 && blocks.reduce((sum, { size }) => sum + size, 0) > LEAST_SHARED_BYTES;
  async function* pass(workload: PbfWorkload, some: Block[], unit: string): AsyncGenerator<[Block, Decoded]> {
    const threads = isShared ? await context.share<Block, Decoded>(workload) : undefined;
    const decode = threads?.run ?? pbfDecoder(workload);
    const decoded = mapAhead(some, threads ? 4 * context.threadCount : 1, async (block) => decode(block));
    try {
      let done = 0;
      for await (const elements of decoded) {
        yield [some[done], elements];
        await context.tick(unit, ++done, some.length);
      }
    } finally {
      threads?.close();
    }
  }

  const extract = new Extract();
  const workload: PbfWorkload = { kind: 'pbf', path, profile, hasLocations };
  const withNodes: Block[] = [];
  const order = new IdOrder();
  const onWays: Pick<Elements, 'nodes' | 'kinds'>[] = [];
  for await (const [block, decoded] of pass(workload, blocks, 'blocks searched for ways')) {
    extract.addWays(decoded);
    order.addAll(decoded.ranges);
    if (decoded.hasNodes) withNodes.push(block);
    if (hasLocations) onWays.push({ nodes: decoded.nodes, kinds: decoded.kinds });
  }
  extract.nodeIds = shareIds(extract.nodeIds);
  for (const nodes of onWays.splice(0)) extract.addNodes(nodes);
  const later = { ...workload, wanted: extract.nodeIds };
  for await (const [, decoded] of pass(later, withNodes, 'blocks searched for nodes')) {
    extract.addNodes(decoded);
    order.addAll(decoded.ranges);
  }
  if (order.ascends) return extract;
  const versions = new Versions();
  for await (const [, decoded] of pass({ ...later, takesVersions: true }, blocks, 'blocks searched for versions'))
    versions.add(decoded.versions);
  return extract;
}
