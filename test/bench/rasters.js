// Friction surfaces, against scikit-image.
import { seededRandom } from '../../dist/src/base/random.js';
import { execute, pathmill, race, readCsv, save, saveLines, scratch, show, table, times } from './context.js';

const SIDE = 2048;
const SAMPLE = 4;

/** Hills and valleys of several sizes, with some noise, whose costs span 8,000 to 1. */
function friction(side) {
  const random = seededRandom(1);
  const wave = (x, y, length) => Math.sin(x / length + 2 * Math.sin(y / (1.3 * length))) * Math.cos(y / (0.9 * length));
  return new Float32Array(side * side).map((_, cell) => {
    const [x, y] = [cell % side, Math.floor(cell / side)];
    const height = 0.5 + 0.3 * wave(x, y, 170) + 0.2 * wave(y, x, 37) + (random(100) - 50) / 1000;
    return 8000 ** Math.min(1, Math.max(0, height));
  });
}

async function saveTiff(side, values) {
  const { writeArrayBuffer } = await import('geotiff');
  const metadata = {
    width: side,
    height: side,
    BitsPerSample: [32],
    SampleFormat: [3],
    GTModelTypeGeoKey: 1,
    ProjectedCSTypeGeoKey: 32_632,
  };
  const ground = { ModelPixelScale: [1, 1, 0], ModelTiepoint: [0, 0, 0, -0.5, side - 0.5, 0] };
  return save(`${side}.tif`, new Uint8Array(writeArrayBuffer(values, { ...metadata, ...ground })));
}

/** Writes a whole surface, or prints the seconds of a route and then each route's cost. */
const SKIMAGE = `
import sys, time, numpy as np
from skimage.graph import MCP_Geometric, route_through_array
costs = np.fromfile('costs', dtype='float32').reshape(${SIDE}, ${SIDE})[::-1].T.astype('float64')
queries = np.loadtxt('trips.csv', delimiter=',', skiprows=1, dtype=int)[:${SAMPLE}]
began = time.perf_counter()
if sys.argv[1] == 'surface':
    MCP_Geometric(costs).find_costs([queries[0][:2]])[0].tofile('surface')
else:
    found = [route_through_array(costs, query[:2], query[2:])[1] for query in queries]
    print((time.perf_counter() - began) / len(queries), *found)
`;

export async function surfaces({ rounds, peers }) {
  const [values, random] = [friction(SIDE), seededRandom(2)];
  const map = await saveTiff(SIDE, values);
  save('costs', values);
  const ends = Array.from({ length: 1000 }, () => [0, 1, 2, 3].map(() => random(SIDE)));
  const trips = saveLines('trips.csv', 'start_x,start_y,goal_x,goal_y', ends.length, (i) => ends[i]);
  const theirs = (question) => execute(peers.skimage, ['-c', SKIMAGE, question]).stdout.trim().split(' ').map(Number);
  const target = save('target.csv', `x,y\n${ends[0].slice(0, 2)}\n`);
  const surface = race(rounds, {
    mine: () => ({ time: pathmill(['field', map, '--targets', target, '-o', 'surface.tif']).seconds }),
    peer: peers.skimage && (() => ({ time: execute(peers.skimage, ['-c', SKIMAGE, 'surface']).seconds })),
  });
  const routes = race(1, {
    mine() {
      const { seconds } = pathmill(['run', map, trips, '--algorithm', 'auto', '--paths', '-o', 'report.csv']);
      return {
        time: seconds,
        costs: readCsv(`${scratch}/report.csv`)
          .slice(0, SAMPLE)
          .map(({ cost }) => Number(cost)),
      };
    },
    peer:
      peers.skimage &&
      (() => {
        const [time, ...costs] = theirs('routes');
        return { time: time * ends.length, costs };
      }),
  });
  const rows = Object.entries({
    'A whole surface, whole process': surface,
    '1,000 routes under `auto`, whole process': routes,
  });
  table(
    'A friction surface of 2,048 x 2,048 cells',
    ['Work', 'Ours, s', 'scikit-image, s', 'Speed'],
    rows.map(([name, { mine, peer }]) => [name, show(mine.time), show(peer?.time), times(peer?.time / mine.time)]),
  );
}

export async function hugeRaster() {
  const map = await saveTiff(10_000, friction(10_000));
  const { seconds, peak } = pathmill(
    ['run', map, save('one.csv', 'start_x,start_y,goal_x,goal_y\n4000,4000,6000,6000\n'), '-o', 'report.csv'],
    { peak: true },
  );
  table(
    'A GeoTIFF, loaded and routed',
    ['Cells', 'Seconds', 'MB'],
    [['10,000 x 10,000', show(seconds), show(peak / 1e6)]],
  );
}
