// Speeds, departures, tours, named places and `explain`, by example: their files, their reports and their refusals.
import fs from 'node:fs';
import { decode } from 'fast-png';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createPlanner, loadMap } from '../../dist/src/index.js';
import { answers, dataset, folder, library, mapText, near, rowsOf, warmFolder } from '../support/folder.js';
import { geopackage, workbook } from '../support/writers.js';

/** The metres in a thousandth of a degree. */
const UNIT = 111.195_08;
const osm = (points, ways) =>
  `<osm>${points.map(([x, y], i) => `<node id="${i + 1}" lon="${x / 1000}" lat="${y / 1000}"/>`).join('')}${ways
    .map(
      (nodes, i) =>
        `<way id="${i + 1}">${nodes.map((id) => `<nd ref="${id}"/>`).join('')}<tag k="highway" v="residential"/><tag k="name" v="Street ${i + 1}"/></way>`,
    )
    .join('')}</osm>`;
const ROAD = {
  'm.osm': osm(
    [
      [0, 0],
      [5, 0],
      [10, 0],
    ],
    [[1, 2, 3]],
  ),
  'q.csv': 'start,goal\n1,3\n',
};
/** A block of 4 by 2 whose lower street goes on both ways, and an island. */
const BLOCK = {
  'm.osm': osm(
    [
      [0, 0],
      [4, 0],
      [4, 2],
      [0, 2],
      [40, 0],
      [-40, 0],
      [0, 30],
      [1, 30],
    ],
    [
      [1, 2],
      [2, 3, 4, 1],
      [2, 5],
      [6, 1],
      [7, 8],
    ],
  ),
};
const seconds = (units, speed) => (3.6 * units * UNIT) / speed;
const polygon = (...rings) => JSON.stringify({ type: 'Polygon', coordinates: rings });
const box = (west, south, east, north) => [
  [west, south],
  [east, south],
  [east, north],
  [west, north],
  [west, south],
];

describe('a file of speeds', () => {
  const run = 'run m.osm q.csv --speeds s.csv';

  test.each([
    ['way,speed\n1,20\n', 20],
    ['Our speeds\nWay ID;Speed (km/h)\n\nw1;12,5\n', 12.5],
    ['edge,speed_mph\n1:1,10\n', 16.093_44],
    ['way,Speed (mph)\n1.0,10\n', 16.093_44],
    ['1,2,20,4.5\n2,3,20,4.5\n', 20],
    ['1,2,20\n2,3,20,,a comment\n', 20],
    ['osm_way_id,osm_start_node_id,osm_end_node_id,speed_kph\n1,1,3,20\n1,3,1,5\n', 20],
    ['way,speed,2026\n1,20,5\n', 20],
    ['way,speed\n1,5\n1,20\n7,1\n', 20],
    ['way,speed (mi/h)\n1,10\n', 16.093_44],
    ['way,speed (miles per hour)\n1,10\n', 16.093_44],
    ['way,speed,unit\n1,10,mph\n', 16.093_44],
    ['Speeds in mph\nway,speed\n1,10\n', 16.093_44],
    ['way,speed_mps\n1,10\n', 36],
    ['way,SpeedKMPH\n1,10\n', 10],
    ['way,speed (knots)\n1,10\n', 18.52],
    ['way,Direction of travel,speed\n1,forward,20\n1,backward,5\n', 20],
  ])('%j', (speeds, speed) =>
    expect(answers(warmFolder({ ...ROAD, 's.csv': speeds }).rows(run))).toEqual(near([seconds(10, speed)])),
  );

  test.each([
    ['way,speed\n1,20\n1,-5\n', /line 3.*negative/],
    ['way,speed\n1,fast\n', /line 2.*"fast"/],
    ['way,speed\n1,5000\n', /line 2.*2000/],
    ['way,direction,speed\n1,north,5\n', /line 2.*forward, backward/],
    ['way,speed\n,5\n', /line 2.*give a way/],
    ['way,07:00,25:00\n1,5,5\n', /line 1.*"25:00"/],
    ['way,07:00,9.00\n1,5,5\n', /line 1.*"9.00" is no time of day/],
    ['way,7,8,9\n1,5,5,5\n', /line 1.*"7" is no time of day/],
    ['way,07:00,7:00 AM\n1,5,5\n', /same time/],
    ['way,07:00,09:00\n1,5,5\n', /--depart.*--speed-column/],
    ['from,to,speed\n1,3,5\n', /none of its 1 row/],
    ['way,speed (ft/s)\n1,5\n', /unit of speed.*"ft\/s"/],
    ['way,speed,unit\n1,5,km/h\n1,5,furlongs\n', /line 3.*"furlongs"/],
    ['way,07:00-09:00,16:00-18:00\n1,5,5\n', /"07:00-09:00" is no time of day/],
    ['way,speed,speed_backward\n1,5,9\n', /"speed_backward" is not read/],
    ['way,day,speed\n1,Mon,5\n1,Sun,9\n', /line 3.*"day" is not read/],
  ])('%j is refused', (speeds, cause) => expect(warmFolder({ ...ROAD, 's.csv': speeds }).refusal(run)).toMatch(cause));

  test.each(['07:00,0.375', '0.291666667,0.375'])("the columns %s are a spreadsheet's times", (times) => {
    const here = warmFolder({ ...ROAD, 's.csv': `way,${times}\n1,5,20\n` });
    for (const [depart, speed] of Object.entries({ '07:30': 5, '09:30': 20 }))
      expect(answers(here.rows(`${run} --depart ${depart}`))).toEqual(near([seconds(10, speed)]));
  });

  test.each([
    ['way,PeakMPH\n1,10\n', '--speed-column PeakMPH'],
    ['way,07:00 (mph),09:00 mph\n1,10,5\n', '--depart 07:30'],
  ])('%j is in miles an hour', (speeds, more) =>
    expect(answers(warmFolder({ ...ROAD, 's.csv': speeds }).rows(`${run} ${more}`))).toEqual(
      near([seconds(10, 16.093_44)]),
    ),
  );

  test('may be given only once, and notes rows that replace others and departures that do nothing', () => {
    const here = warmFolder({
      ...ROAD,
      's.csv': 'way,speed\n1,5\n1,5\n1,9\n',
      'q.csv': 'start,goal,depart\n1,3,07:00\n',
    });
    expect(here.exits(0, run).stderr).toMatch(
      /replace an earlier row's speed, the first on line 4.*"depart" changes nothing/s,
    );
    expect(here.refusal(`${run} --speeds t.csv`)).toMatch(/--speeds takes one file/);
  });

  test.each([
    ['id,from,to,seconds,length (km)\nx,a,b,10,1\n', 'edge', /needs the length of each edge/],
    ['id,from,to,seconds,metres\nx,a,b,10,-5\n', 'edge', /line 2.*metres must be/],
    ['from,to,seconds,metres,osmid\na,b,10,5,7\n', 'way', /knows no ways/],
    ['id,from,to,seconds,metres,osmid\n1,a,b,10,5,7\n', 'way', /knows no ways/],
  ])('is refused on the edges %j', (edges, name, cause) => {
    const here = warmFolder({ 'e.csv': edges, 'q.csv': 'start,goal\na,b\n', 's.csv': `${name},speed\n1,9\n` });
    expect(here.refusal('run e.csv q.csv --cost seconds --speeds s.csv')).toMatch(cause);
  });

  test('does not take the number of a feature for its way', () => {
    const geometry = {
      type: 'LineString',
      coordinates: [
        [0, 0],
        [0.001, 0],
      ],
    };
    const here = warmFolder({
      'q.csv': 'start_lon,start_lat,goal_lon,goal_lat\n0,0,0.001,0\n',
      'ways.csv': 'way,speed\n1,20\n',
      'edges.csv': 'edge,speed\n1,20\n',
    });
    geopackage(here.at('e.gpkg'), { roads: [{ properties: { fid: 1, seconds: 10 }, geometry }] });
    const withSpeeds = 'run e.gpkg q.csv --cost seconds --speeds';
    expect(here.refusal(`${withSpeeds} ways.csv`)).toMatch(/knows no ways/);
    expect(answers(here.rows(`${withSpeeds} edges.csv`))).toEqual(near([seconds(1, 20)]));
  });

  test('is for a table of edges too, if that has seconds and metres', () => {
    const here = warmFolder({
      'e.csv': 'id,from,to,seconds,metres\nx,a,b,10,100\ny,a,b,20,100\n',
      'q.csv': 'start,goal,depart\na,b,07:00\na,b,12:00\n',
      's.csv': 'edge,06:00,09:00\nx,9,\n',
    });
    const rows = here.rows('run e.csv q.csv --cost seconds --speeds s.csv --edges');
    expect(rows.map(({ cost, edges }) => `${cost} ${edges}`)).toEqual(['20 ["y"]', '10 ["x"]']);
    expect(here.refusal('run e.csv q.csv --cost metres --speeds s.csv')).toMatch(/costs in seconds/);
  });

  test("keeps an index's import and order, and leaves the file as it is", async () => {
    const here = library({ 's.csv': 'way,speed\n716,0\n868,7\n' });
    const options = {
      map: dataset('town.osm.gz'),
      queries: dataset('town.trips.csv'),
      algorithm: 'cch',
      sum: ['metres'],
    };
    await here.call('run', { ...options, index: 'town.index' });
    const before = fs.readFileSync(here.at('town.index'));
    const { index } = await here.call('run', { ...options, index: 'town.index', speeds: 's.csv' });
    const kept = answers(rowsOf(here.read('report.csv')));
    expect([index.built, fs.readFileSync(here.at('town.index')).equals(before)]).toEqual([['metric'], true]);
    expect(kept).toEqual(near(await here.answers('run', { ...options, algorithm: 'hub', speeds: 's.csv' }), 1e-6));
  });
});

describe('a departure', () => {
  const TIMED = { ...ROAD, 's.csv': 'way,07:00,07:02\n1,9,36\n' };
  const wanted = 60 + (10 * UNIT - 150) / 10;

  test('may be written as people and spreadsheets write it', () => {
    const times = [
      '7:01',
      '07:01:00',
      '7:01 AM',
      '7h01',
      '2027-03-01T07:01:00+01:00',
      '3/1/2027 7:01',
      '01.03.2027 07:01',
      '0.292361111',
      '46447.292361111',
    ];
    const here = warmFolder({
      ...TIMED,
      'q.csv': `start,goal,depart\n${times.map((time) => `1,3,${time}`).join('\n')}\n`,
    });
    expect(answers(here.rows('run m.osm q.csv --speeds s.csv'))).toEqual(near(times.map(() => wanted)));
    here.write(
      'q.xlsx',
      workbook({
        trips: [
          ['start', 'goal', 'Departure'],
          [1, 3, 421 / 1440],
        ],
      }),
    );
    expect(answers(here.rows('run m.osm q.xlsx --speeds s.csv'))).toEqual(near([wanted]));
  });

  test.each(['25200.0', '0.30', '07:00-09:00'])('of %s is ambiguous', (time) =>
    expect(
      warmFolder({ ...TIMED, 'q.csv': `start,goal,depart\n1,3,${time}\n` }).refusal('run m.osm q.csv --speeds s.csv'),
    ).toMatch(/line 2.*time of day/),
  );

  test("that is a Date is on the caller's clock", async () => {
    vi.stubEnv('TZ', 'Asia/Tokyo');
    onTestFinished(() => vi.unstubAllEnvs());
    const queries = [{ start: '1', goal: '3', depart: new Date(2027, 2, 1, 7, 1) }];
    expect(await library(TIMED).answers('run', { map: 'm.osm', queries, speeds: 's.csv' })).toEqual(near([wanted]));
  });

  test.each([
    ['run m.osm bad.csv', /bad\.csv, line 3.*"25:00"/],
    ['run m.osm blank.csv', /line 2.*blank/],
    ['run m.osm q.csv --depart 7', /--depart must be a time/],
    ['run m.osm q.csv --depart 07:00 --algorithm hub', /hub cannot/],
    ['run m.osm q.csv --depart 07:00 --cost metres --sum seconds', /seconds of travel/],
    ['matrix m.osm', /--depart/],
    ['reach m.osm --within 5 --depart 07:00 --inbound', /--inbound takes no departure/],
    ['whatif m.osm q.csv --each-edge -o out', /only run, matrix.*--speed-column/],
  ])('%s is refused', (command, cause) => {
    const here = warmFolder({
      ...TIMED,
      'bad.csv': 'start,goal,depart\n1,3,07:00\n1,3,25:00\n',
      'blank.csv': 'start,goal,depart\n1,3,\n',
    });
    expect(here.refusal(`${command} --speeds s.csv`)).toMatch(cause);
  });

  test('bounds an area, and a speed that is nearly 0 takes no longer to follow', () => {
    const here = warmFolder({
      ...TIMED,
      'p.csv': 'node,depart\n1,07:01\n',
      'slow.csv': 'way,00:00,00:00:01\n1,0.001,0\n',
    });
    here.exits(0, 'reach m.osm --sources p.csv --speeds s.csv --within 70 --margin 10 -o a.geojson');
    const east = Math.max(
      ...JSON.parse(here.read('a.geojson'))
        .features[0].geometry.coordinates.flat(2)
        .map(([x]) => x),
    );
    expect(1000 * east * UNIT).toBeCloseTo(260, -1);
    const [{ cost }] = here.rows('run m.osm q.csv --speeds slow.csv --depart 00:00');
    expect(cost / 86_400 / seconds(10, 0.001)).toBeCloseTo(1, 5);
  });
});

describe('an area to avoid', () => {
  test('closes the cells that it touches, but not those in its hole or at its border', () => {
    const here = warmFolder({
      'm.map': mapText('......', '......', '......', '......'),
      'a.geojson': polygon(box(-0.5, -0.5, 2.5, 2.6), box(0.4, 0.4, 1.6, 1.6)),
      'b.csv': 'wkt\n"POLYGON ((4.9 0.9, 5.1 0.9, 5 1.1, 4.9 0.9))"\n',
    });
    const free = (file) => here.rows(`inspect m.map --avoid ${file} --output-format csv`).map(({ x, y }) => x + y);
    expect(free('a.geojson').filter((cell) => cell < '4')).toEqual(['30', '11', '31', '32', '33']);
    expect([free('b.csv').length, free('b.csv').includes('51')]).toEqual([23, false]);
  });

  test('must be made of polygons', () => {
    const here = warmFolder({ ...ROAD, 'a.csv': 'wkt\nPOINT (1 2)\n' });
    expect(here.refusal('run m.osm q.csv --avoid a.csv')).toMatch(/line 2.*polygon, not a "Point"/);
  });
});

describe('on a block', () => {
  const units = (rows) => rows.map(({ status, cost }) => (status === 'ok' ? Math.round(cost / UNIT) : status));
  const rows = (files, options = '') =>
    warmFolder({ ...BLOCK, ...files }).rows(`run m.osm q.csv --cost metres${options}`);

  test('a heading at a junction picks a street, and the path keeps its ends', () => {
    const found = rows(
      { 'q.csv': 'start,start_heading,goal,goal_heading\n1,80,4,\n1,10,2,90\n1,90,1,0\n5,90,1,\n' },
      ' --paths',
    );
    expect(found.map(({ path }) => path.replace(/\D/g, ''))).toEqual(['1234', '1432523412', '1', '']);
    expect(units(found)).toEqual([10, 92, 0, 'unreachable']);
  });

  test('a via is one row, and may be blank or off the map', () => {
    const found = rows({ 'q.csv': 'start,via,goal\n1,3,2\n1,,2\n1,99,2\n' }, ' --paths --edges --sum seconds');
    expect(units(found)).toEqual([8, 4, 'via_off_map']);
    expect([found[0].path, found[0].edges]).toEqual(['["1","4","3","2"]', '["2:1"]']);
  });

  test('a tour has a row for each leg, and goes on after one that has no route', () => {
    const stops = 'van,node,customer\nred,1,a\nlone,1,z\nred,2,b\nred,7,c\nred,8,d\n';
    const found = rows({ 'q.csv': stops }, ' --tour van --keep customer --round 0');
    expect(
      found.map((row) => [row.id, row.leg, row.cost, row.total, row.start_customer, row.goal_customer].join()),
    ).toEqual(['red:1,1,445,445,a,b', 'red:2,2,,,b,c', 'red:3,3,111,,c,d']);
  });

  test('loads follow vias and tours', () => {
    const here = warmFolder({ ...BLOCK, 'v.csv': 'start,via,goal\n1,3,2\n', 't.csv': 'van,node\na,1\na,3\na,2\n' });
    for (const queries of ['v.csv --algorithm cch', 't.csv --tour van --algorithm cch'])
      expect(here.rows(`loads m.osm ${queries} --cost metres`)).toEqual([
        { edge: '2:1', from: '1', to: '2', load: '1' },
      ]);
  });

  test.each([
    ['start,goal,start_heading\n1,2,400\n', 'run', /line 2.*start_heading.*0 to 360/],
    ['start,goal,heading\n1,2,40\n', 'run', /either end/],
    ['start,goal,approach\n1,2,left\n', 'run', /line 2.*kerb, curb or any/],
    ['van,sequence,node\na,1,1\nb,1,1\na,1,2\n', 'run --tour van', /line 4.*"a".*line 2/],
    ['van,node\n,1\n', 'run --tour van', /line 2.*van is blank/],
    ['van,node\na,1\n', 'run --tour lorry', /expected the column "lorry" that --tour names/],
    ['start,via,goal\n1,3,2\n', 'whatif --each-edge -o out', /only run and loads/],
  ])('%j is refused by %s', (queries, command, cause) =>
    expect(warmFolder({ ...BLOCK, 'q.csv': queries }).refusal(command.replace(/^\w+/, '$& m.osm q.csv'))).toMatch(
      cause,
    ),
  );

  test('an area towards a source follows one-way streets backward', () => {
    const here = warmFolder({
      'e.csv': 'from,to,cost,wkt\na,b,100,"LINESTRING (0 0, 100 0)"\n',
      'p.csv': 'x,y\n50,0\n',
    });
    const ends = ['', ' --inbound'].map((option) => {
      here.exits(0, `reach e.csv --sources p.csv --within 30 --margin 1 -o a.geojson${option}`);
      const xs = JSON.parse(here.read('a.geojson'))
        .features[0].geometry.coordinates.flat(2)
        .map(([x]) => x);
      return [Math.min(...xs), Math.max(...xs)];
    });
    expect(ends).toEqual([near([49, 81], 1), near([19, 51], 1)]);
  });

  test.each([
    ['--start 1 --goal 7', /goal is on a fragment.*2 nodes[\s\S]*nothing that this traveller may use/],
    ['--start 0.002,-0.02 --goal 2', /start is off the map.*"Street 1".*2,224 m away/],
    ['--start 5 --start-heading 90 --goal 1', /without the heading or the kerb of the start/],
    ['--start 5 --goal 1 --speeds s.csv', /without what --speeds.* closes, which cuts off the (start|goal)/],
  ])('explain %s says why there is no route', (options, why) =>
    expect(warmFolder({ ...BLOCK, 's.csv': 'way,speed\n3,0\n' }).exits(0, `explain m.osm ${options}`).stderr).toMatch(
      why,
    ),
  );

  test('explain adds up walks, turns and edges to the cost of the trip', () => {
    const here = warmFolder({
      ...BLOCK,
      'q.csv': 'start_lon,start_lat,goal_lon,goal_lat\n-0.003,0.0002,0.002,0.0023\n',
    });
    for (const profile of ['car', 'foot']) {
      const steps = here.rows(`explain m.osm --start=-0.003,0.0002 --goal 0.002,0.0023 --profile ${profile}`);
      const [{ cost }] = here.rows(`run m.osm q.csv --profile ${profile}`);
      const sum = steps.reduce((total, step) => total + Number(step.seconds) + Number(step.turn), 0);
      expect([sum, Number(steps.at(-1).cost)]).toEqual(near([Number(cost), Number(cost)], 1e-6));
      expect(steps.map(({ name }) => name)).toContain('Street 2');
    }
  });
});

test('named places may be polygons, and on a grid the report shows their names', () => {
  const bay = {
    type: 'Feature',
    properties: { name: 'bay' },
    geometry: JSON.parse(
      polygon([
        [0, 0],
        [0.009, 0],
        [0.009, 0.003],
        [0.008, 0.003],
        [0.008, 0.0002],
        [0, 0.0002],
        [0, 0],
      ]),
    ),
  };
  const here = warmFolder({
    ...ROAD,
    'p.geojson': JSON.stringify({ type: 'FeatureCollection', features: [bay] }),
    'od.csv': 'start,goal\nbay,bay\n',
    'm.map': mapText('...'),
    'p.csv': 'name,x,y\nbay,0,0\n=dock,2,0\n',
    'n.csv': 'start,goal\nbay,=dock\nbay,roof\n',
    'twice.csv': 'name,x,y\nbay,0,0\nbay,2,0\n',
  });
  expect(Number(here.rows('run m.osm od.csv --places p.geojson')[0].start_snap_distance)).toBeCloseTo(1.6 * UNIT, 1);
  const rows = here.rows('run m.map n.csv --places p.csv');
  expect(rows.map(({ start, goal, status }) => [start, goal, status].join())).toEqual([
    "bay,'=dock,ok",
    'bay,roof,goal_off_map',
  ]);
  const unknown = '"roof" is not in --places, whose first name is "bay"';
  expect(here.exits(0, 'run m.map n.csv --places p.csv').stderr).toContain(
    `1 of 4 places have an unknown name: ${unknown}`,
  );
  expect(here.exits(0, 'explain m.map --start bay --goal roof --places p.csv').stderr).toContain(unknown);
  expect(here.refusal('run m.map n.csv --places twice.csv')).toMatch(/line 3.*"bay".*line 2/);
});

test('a long file of named trips, and many tours, give the same bytes on any number of threads', () => {
  const stop = (i) => `stop-${1 + ((i * i + (i >> 3)) % 7)}`;
  const lines = (line) => Array.from({ length: 20_000 }, (_, i) => line(i)).join('\n');
  const here = folder({
    'q.csv': `start,goal,goal_heading\n${lines((i) => [stop(i), stop(i + 1), i % 360])}\n`,
    't.csv': `van,stop\n${lines((i) => [i % 900, stop(i)])}\n`,
  });
  for (const queries of ['q.csv', 't.csv --tour van']) {
    const command = `run ${dataset('town.osm.gz')} ${queries} --places ${dataset('town.stops.csv')} --algorithm cch`;
    const [one, two] = [1, 2].map((count) => here.exits(0, `${command} --workers ${count}`).stdout);
    expect([one === two, rowsOf(one).filter(({ status }) => status === 'ok').length > 15_000]).toEqual([true, true]);
  }
});

test('--fill stands for no route, as a text only in a table of text', () => {
  const here = warmFolder({ 'e.csv': 'from,to,cost\na,b,2.6\n' });
  expect(here.exits(0, 'matrix e.csv --wide --fill NA').stdout).toBe('source,a,b\na,0,2.6\nb,NA,0\n');
  expect(here.exits(0, 'matrix e.csv --wide --fill -1 --round 0').stdout).toBe('source,a,b\na,0,3\nb,-1,0\n');
  expect(here.refusal('matrix e.csv --wide --fill 9223372036854775807')).toMatch(/lose digits/);
  expect(here.refusal('matrix e.csv --wide --fill NA -o m.json')).toMatch(/must be a number/);
});

test('the network that inspect writes is read back as the same costs, and a picture zooms', () => {
  const here = warmFolder({ ...BLOCK, 'q.csv': 'start,goal\n6,5\n' });
  for (const name of ['n.csv', 'n.geojson']) {
    here.exits(0, `inspect m.osm --cost metres -o ${name}`);
    expect(answers(here.rows(`run ${name} q.csv --cost cost --from from --to to`))).toEqual(near([80 * UNIT]));
  }
  here.exits(0, 'inspect m.osm -o facts.txt');
  expect(here.read('facts.txt')).toMatch(/^ways kept +5/m);
  const pictures = ['', ' --zoom route', ' --zoom=-0.001,-0.001,0.005,0.003'].map((zoom) => {
    here.exits(0, `draw m.osm --start 1 --goal 3 -o p.png${zoom}`);
    return here.read('p.png');
  });
  expect(new Set(pictures).size).toBe(3);
  expect(here.refusal('draw m.osm --zoom route -o p.png')).toMatch(/needs --start/);
});

test('a departure among the named places is said to be unused', () => {
  const here = warmFolder({
    ...ROAD,
    's.csv': 'way,07:00,09:00\n1,5,20\n',
    'p.csv': 'name,node,depart\na,1,10:00\nb,3,\n',
    'n.csv': 'start,goal\na,b\n',
  });
  const { stderr } = here.exits(0, 'run m.osm n.csv --places p.csv --speeds s.csv --depart 07:30');
  expect(stderr).toMatch(/p\.csv: the column "depart" is not used/);
});

test('each tour is drawn in a colour of its own', () => {
  const here = warmFolder({ 'm.map': mapText('.....', '.....', '.....') });
  const coloursOf = (secondVan) => {
    here.write('t.csv', `van,x,y\na,0,0\na,4,0\n${secondVan},0,2\n${secondVan},4,2\n`);
    here.exits(0, 'run m.map t.csv --tour van --paths -o legs.csv');
    here.exits(0, 'draw m.map --report legs.csv -o t.png');
    const { data, channels, palette } = decode(fs.readFileSync(`${here.cwd}/t.png`));
    const colours = new Set();
    for (let i = 0; i < data.length; i += channels)
      colours.add(palette ? data[i] : (data[i] << 16) | (data[i + 1] << 8) | data[i + 2]);
    return colours.size;
  };
  expect(coloursOf('b')).toBe(coloursOf('a') + 1);
});

test('--verify passes over a tour of which a leg gave up', () => {
  const here = warmFolder({ 't.csv': 'tour,node\n1,n456\n1,n727\n1,n728\n' });
  const { stdout } = here.exits(0, `run ${dataset('town.edges.csv')} t.csv --tour tour --max-expansions 20 --verify 5`);
  expect(rowsOf(stdout).map(({ status }) => status)).toEqual(['limit', 'ok']);
});

test('a line counts once among the edges, also with a via at a junction along it', () => {
  const here = warmFolder({
    'm.csv': 'id,geometry\nL,"LINESTRING(0 0,1000 0,2000 0)"\nM,"LINESTRING(1000 -1000,1000 0,1000 1000)"\n',
    'q.csv': 'start_x,start_y,via_x,via_y,goal_x,goal_y\n0,0,1000,0,2000,0\n0,0,500,0,2000,0\n0,0,1000,0,1000,1000\n',
  });
  expect(here.rows('run m.csv q.csv --edges').map(({ edges }) => edges)).toEqual(['["L"]', '["L"]', '["L","M"]']);
});

test('explain gives the seconds of an extract under any name, when the cost is its length', () => {
  const [row] = warmFolder({ 'm.xml': ROAD['m.osm'] }).rows('explain m.xml --start 1 --goal 3 --cost metres');
  expect([Number(row.seconds)]).toEqual(near([seconds(10, row.speed)]));
});

describe('tables of stops', () => {
  const PLACES = { ...ROAD, 'p.csv': 'id,name,E,N\n7,a,0,0\n8,b,0.005,0\n9,c,0.01,0\n' };
  const named = '--places p.csv --columns id=name,lon=E,lat=N';
  const legsOf = (rows) => rows.map(({ start, goal }) => start + goal).join();

  test('--columns names those of the places too', () => {
    const here = warmFolder({ ...PLACES, 'q.csv': 'start,goal\na,c\n', 't.csv': 'van,stop\n1,a\n1,c\n' });
    const costs = ['run m.osm q.csv', 'run m.osm t.csv --tour van', 'explain m.osm --start a --goal c'].map(
      (command) => here.rows(`${command} ${named}`)[0].cost,
    );
    expect(costs).toEqual(Array(3).fill(here.rows('explain m.osm --start 1 --goal 3')[0].cost));
  });

  test('a sequence is found under its usual names, and a doubtful one is pointed out', () => {
    const here = warmFolder(PLACES);
    const run = (name) => {
      here.write('t.csv', `van,stop,${name}\n1,b,3\n1,a,1\n1,c,2\n`);
      return here.exits(0, `run m.osm t.csv --tour van ${named}`);
    };
    for (const name of ['Sequence number', 'seq_no', 'stop_order'])
      expect(legsOf(rowsOf(run(name).stdout))).toBe('ac,cb');
    expect(run('order').stderr).toMatch(/--columns sequence=order/);
  });

  test('one workbook may have the places and the tours', () => {
    const sheets = {
      Stops: [
        ['name', 'lon', 'lat'],
        ['a', 0, 0],
        ['c', 0.01, 0],
      ],
      Tours: [
        ['van', 'stop'],
        [1, 'c'],
        [1, 'a'],
      ],
    };
    const here = warmFolder({ ...ROAD, 'all.xlsx': workbook(sheets) });
    expect(legsOf(here.rows('run m.osm all.xlsx --tour van --places all.xlsx'))).toBe('ca');
  });

  test.each([
    ['start,goal,via_lon,via_lat\n1,3,0.004,\n', /line 2.*only one of its coordinates/],
    ['start,goal,via_lon\n1,3,0.004\n', /"via_lon" is not read/],
    ['start,via,via2,goal\n1,2,3,1\n', /"via2" is not read/],
  ])('a via of %j is not dropped', (queries, cause) =>
    expect(warmFolder({ ...ROAD, 'q.csv': queries }).refusal('run m.osm q.csv')).toMatch(cause),
  );

  test('an unknown via is named in a note', () => {
    const here = warmFolder({ ...PLACES, 'q.csv': 'start,via,goal\na,z,c\n' });
    expect(here.exits(0, `run m.osm q.csv ${named}`).stderr).toMatch(/"z" is not in --places/);
  });

  test('a start may be a polygon', () => {
    const queries = 'start,goal\n"POLYGON((-0.001 -0.001,0.001 -0.001,0.001 0.001,-0.001 0.001,-0.001 -0.001))",3\n';
    const here = warmFolder({ ...ROAD, 'p.csv': queries });
    expect(answers(here.rows('run m.osm p.csv'))).toEqual(near(answers(here.rows('run m.osm q.csv'))));
  });
});

describe('the library', () => {
  const FILES = { ...BLOCK, 's.csv': 'way,speed\n1,9\n', 'a.geojson': polygon(box(0.001, -0.0005, 0.002, 0.0005)) };
  const queries = [{ start: '1', goal: '2' }];

  test.each([{ speeds: 's.csv' }, { avoid: 'a.geojson' }])(
    'obeys %j in loadMap, and on a map that is loaded',
    async (given) => {
      const here = library(FILES);
      const [[name, file]] = Object.entries(given);
      const [wanted] = await here.answers('run', { map: 'm.osm', queries, ...given });
      const planner = await createPlanner(await loadMap(here.at('m.osm'), { [name]: here.at(file) }));
      const map = await loadMap(here.at('m.osm'), { sum: ['time'] });
      const [row] = await here.rows('run', { map, queries, ...given });
      expect([planner.route('1', '2').cost, Number(row.cost), Number(row.time)]).toEqual(
        near([wanted, wanted, wanted]),
      );
      expect(await here.answers('run', { map, queries })).not.toEqual(near([wanted]));
      await expect(createPlanner(map, given)).rejects.toThrow(/Give it to loadMap/);
    },
  );

  test.each(['astar', 'cch', 'hub'])(
    "gives a planner's vias and headings the routes of a job, under %s",
    async (algorithm) => {
      const here = library(FILES);
      const at = (lon, heading) => ({ lon, lat: 0, heading });
      const trips = [
        { start: at(0.001, 270), goal: at(0.003) },
        { start: at(0.001), goal: at(0.003, 270) },
        { start: at(0.001), via: at(0.003), goal: at(0.002) },
        { start: at(0.001), goal: at(0.003) },
      ];
      const rows = await here.rows('run', { map: 'm.osm', queries: trips, paths: true });
      const planner = await createPlanner(await loadMap(here.at('m.osm')), { algorithm, paths: true, workers: 1 });
      onTestFinished(() => planner.close());
      const routes = [];
      for await (const route of planner.routes(trips)) routes.push(route);
      expect(routes.map(({ cost }) => cost)).toEqual(near(answers(rows)));
      expect(routes.map(({ path }) => path.join())).toEqual(rows.map(({ path }) => JSON.parse(path).join()));
      expect(routes.slice(0, 3).every(({ cost }) => cost > 2 * routes[3].cost)).toBe(true);
      expect(() => planner.route(at(0, 400), '2')).toThrow(/heading/);
    },
  );
});
