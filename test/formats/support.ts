import { textAt } from '../../dist/src/base/text-column.js';
import { queryId } from '../../dist/src/formats/queries/query-list.js';
import { openQueries } from '../../dist/src/formats/queries/read-queries.js';
import { describePlace } from '../../dist/src/map/places.js';
import { nodeId } from '../../dist/src/map/roads/graph.js';
import { spaceOf } from '../../dist/src/map/spaces.js';
import { loadMap } from '../../dist/src/pipeline/inputs.js';
import { folder } from '../support/folder.js';

/** A graph's arcs as sorted text, or a grid's rows of costs. */
function contentsOf(map) {
  if (map.kind === 'grid') {
    const costOf = (cell) => (spaceOf(map).isWall(cell) ? 0 : (map.cost?.[cell] ?? map.minCost));
    return Array.from({ length: map.height }, (_, y) =>
      Array.from({ length: map.width }, (_, x) => costOf(y * map.width + x)),
    );
  }
  return Array.from(map.head, (head, arc) => {
    const tail = map.firstOut.findLastIndex((first) => first <= arc);
    return `${nodeId(map, tail)}>${nodeId(map, head)} ${+(map.reweighting?.cost ?? map.weight)[arc].toPrecision(9)}`;
  }).sort();
}

export async function contents(name, content, options = {}, others = {}) {
  const here = folder({ [name]: content, ...others });
  return contentsOf((await loadMap(here.at(name), { ...options, nodes: options.nodes && here.at(options.nodes) })).map);
}

/** Each query's id, its places as they were given, and its copied columns. */
export async function queryRows(loaded, path, options = {}) {
  const source = await openQueries(path, loaded, options);
  const rows = [];
  try {
    for await (const batch of source.batches) {
      for (let i = 0; i < batch.length; i++)
        rows.push(
          [
            queryId(batch, i),
            describePlace(batch.start, i),
            describePlace(batch.goal, i),
            ...batch.copied.map((column) => textAt(column, i)),
          ].join(),
        );
    }
  } finally {
    source.close();
  }
  return rows;
}
