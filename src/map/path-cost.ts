import { straightCost } from './any-angle/any-angle.js';
import type { Grid } from './grid/grid.js';
import type { RouteMap } from './map.js';
import { findArc } from './network.js';

/** The cost of a path of nodes, as searches count it. On a reweighted graph that is not the input's cost. */
export function pathCost(map: RouteMap, path: Int32Array): number {
  if (map.kind === 'grid') return gridPathCost(map, path);
  let sum = 0;
  for (let i = 1; i < path.length; i++)
    sum +=
      map.kind === 'any-angle'
        ? straightCost(map, path[i - 1], path[i])
        : map.weight[findArc(map, path[i - 1], path[i])];
  return sum;
}

/** No step of the map costs less. */
export function leastStepOf(map: RouteMap): number {
  if (map.kind === 'any-angle') return map.grid.minCost / 2;
  return map.kind === 'grid' ? map.minCost : map.weight.reduce((least, cost) => Math.min(least, cost), Infinity);
}

/** Where terms of both signs cancel, what is left may be rounding alone: 0.1 + 0.2 - 0.3 is 0. */
export function withoutNoise(sum: number, magnitude: number): number {
  if (Number.isInteger(sum) || Math.abs(sum) > magnitude / 100) return sum;
  const scale = 10 ** (14 - Math.ceil(Math.log10(magnitude)));
  return Number.isFinite(scale) ? Math.round(sum * scale) / scale + 0 : sum;
}

function gridPathCost({ width, cost, minCost }: Grid, path: Int32Array): number {
  let straight = 0;
  let diagonal = 0;
  for (let i = 1; i < path.length; i++) {
    const [from, to] = [path[i - 1], path[i]];
    const mean = cost ? (cost[from] + cost[to]) / 2 : 1;
    if (from % width !== to % width && Math.floor(from / width) !== Math.floor(to / width)) diagonal += mean;
    else straight += mean;
  }
  return (straight + diagonal * Math.SQRT2) * (cost ? 1 : minCost);
}
