// npm run bench -- [FOLDER] [options]. docs/performance.md has the method.

import os from 'node:os';
import path from 'node:path';
import yargs from 'yargs';
import { gridAStar, otherGrids, roadSearch, scaling, studyLoop } from './astar.js';
import { auto, openGround } from './auto.js';
import { gridIndexes, matrices, roadIndexes } from './bulk.js';
import { findMaps, linesOf } from './context.js';
import { core } from './core.js';
import { country, lattice } from './country.js';
import { earlier } from './earlier.js';
import { fleet } from './fleet.js';
import { floors, queryFormats } from './floors.js';
import { machines, nightly, overheads, studies } from './jobs.js';
import { allocation, hugeGraph, manyQueries } from './memory.js';
import { anyAngle, hexagons, warehouse } from './movement.js';
import { agreement, hugeExtract, osmImport, turns } from './osm.js';
import { points } from './points.js';
import { nearPairs, reports, solverTable } from './questions.js';
import { hugeRaster, surfaces } from './rasters.js';
import { longStudy, studySet } from './sets.js';
import { scenarios } from './whatif.js';

const parts = {
  gridAStar,
  roadSearch,
  otherGrids,
  core,
  studyLoop,
  scaling,
  gridIndexes,
  anyAngle,
  hexagons,
  warehouse,
  roadIndexes,
  matrices,
  points,
  osmImport,
  hugeExtract,
  turns,
  country,
  fleet,
  lattice,
  agreement,
  solverTable,
  nearPairs,
  reports,
  scenarios,
  surfaces,
  hugeRaster,
  auto,
  openGround,
  floors,
  queryFormats,
  overheads,
  studies,
  studySet,
  longStudy,
  nightly,
  machines,
  allocation,
  manyQueries,
  hugeGraph,
  earlier,
};
const program = (describe) => ({ describe, type: 'string', coerce: (file) => path.resolve(file), group: 'Peers:' });
const list = (describe) => ({ describe, type: 'string', coerce: (names) => names.split(',') });
const options = yargs(process.argv.slice(2))
  .command('$0 [folder]', 'Times pathmill beside other planners, on the maps in a folder', (command) =>
    command.default('folder', 'datasets'),
  )
  .options({
    maps: list('Only the maps with these names'),
    only: list(`Only these parts: ${Object.keys(parts).join(', ')}`),
    rounds: { describe: 'How often each contestant runs. Its fastest round counts', default: 3 },
    earlier: program('The main.js of an earlier build of pathmill'),
    country: { ...program('A large NAME.osm.pbf: see country.js'), group: 'Options:' },
    set: { ...program("A folder with a benchmark set's scenarios"), group: 'Options:' },
    'set-maps': { ...program('The folder with its maps, if that is another'), group: 'Options:' },
    'warthog-astar': program("Warthog-Astar's GPPC program"),
    'warthog-jps2': program("Warthog-JPS2's"),
    'warthog-jpsplus': program("Warthog-JPSplus's"),
    sgch: program("2019-SGCH-JPD's"),
    rayscan: program("RayScan's, from the any-angle track"),
    polyanya: program("Polyanya_MCDT's"),
    osrm: program('The folder with osrm-extract, osrm-contract and osrm-routed'),
    'osrm-profile': program("OSRM's car.lua"),
    pandana: program('A Python that has pandana'),
    skimage: program('A Python that has scikit-image'),
    routingkit: program("The folder with RoutingKit's command-line tools"),
    'routingkit-driver': program('A program that times the steps of its library: see peers.js'),
  })
  .strict()
  .parse();

const { grids, roads } = findMaps(options.folder, options.maps);
const [longest] = grids.toSorted((a, b) => linesOf(b.queries).length - linesOf(a.queries).length);
if (!longest) throw new Error(`${options.folder} has no NAME.map with a NAME.map.scen`);
console.log(
  `Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model.trim()}, best of ${options.rounds}`,
);
for (const name of options.only ?? Object.keys(parts)) {
  try {
    await parts[name]({ folder: options.folder, grids, roads, longest, rounds: options.rounds, peers: options });
  } catch (error) {
    // The other parts are still worth their time.
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
}
