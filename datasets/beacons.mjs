// A heuristic module. It knows every node's distance from two far corners of the map, and by the triangle inequality
// a route costs at least the difference between those of its ends.

/** @type {import('pathmill').Precompute<Float64Array[]>} Runs once. All threads share the typed arrays. */
export function precompute(map) {
  const open = [...Array(map.size).keys()].filter((node) => !map.isWall(node));
  return [open[0], open.at(-1)].map((beacon) => map.distancesFrom(beacon));
}

/** @type {import('pathmill').HeuristicFactory<Float64Array[]>} Runs once in each worker. */
export default (_map, [one, other]) =>
  (node, goal) => {
    // A beacon that reaches neither end gives NaN, and says nothing.
    const gain = (distance) => distance[goal] - distance[node] || 0;
    return Math.max(0, gain(one), gain(other));
  };
