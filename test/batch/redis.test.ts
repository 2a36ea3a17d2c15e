import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Downloads } from '../../dist/src/batch/redis/downloads.js';
import { decode, encode, KEYS, PREFIX, queueName } from '../../dist/src/batch/redis/protocol.js';
import { Uploads } from '../../dist/src/batch/redis/uploads.js';
import { createGraph } from '../../dist/src/index.js';
import { makePlan } from '../../dist/src/routing/plan.js';
import { IndexParts } from '../../dist/src/search/index-parts.js';
import { dataset, firstRows, folder, root } from '../support/folder.js';
import { lacks } from '../support/programs.js';
import { marksOf, paused, ring, until } from '../support/slow.js';

const skipped = lacks('redis-server', 'The Redis tests');

const PASSWORD = 'open/sesame';
const RUN = 'run e.csv q.csv --heuristic ./slow.mjs --paths';

async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** A real server with a password, and a folder in which to start runs. Each worker gets a folder of its own. */
async function cluster(files = ring(900), settings = []) {
  const here = folder(files);
  const port = await freePort();
  const url = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  const boot = async () => {
    const args = ['--port', port, '--bind', '127.0.0.1', '--save', '', '--requirepass', PASSWORD, ...settings];
    const server = spawn('redis-server', args.map(String), { cwd: here.cwd });
    onTestFinished(() => void server.kill('SIGKILL'));
    let log = '';
    server.stdout.on('data', (text) => (log += text));
    await until(() => /ready to accept/i.test(log));
    return server;
  };
  const server = await boot();
  const redis = new Redis(url, { maxRetriesPerRequest: null }).on('error', () => {});
  onTestFinished(() => redis.disconnect());
  const watch = (where, args, options) => {
    const child = where.start(args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    const watched = { child, said: '', code: once(child, 'close').then(([code]) => code) };
    child.stderr.on('data', (text) => (watched.said += text));
    return watched;
  };
  async function worker({ pause = 0, at = url, module = files['slow.mjs'] ?? '', env } = {}) {
    const options = { env: { ...paused(pause).env, ...env, PATHMILL_REDIS_URL: at } };
    const watched = watch(folder({ 'own.mjs': module }), 'worker --workers 1 --heuristic own.mjs', options);
    await until(() => watched.said.includes('is serving'));
    return watched;
  }
  const runKeys = () => redis.keys(`${PREFIX}:run:*`);
  return { here, url, redis, server, boot, worker, runKeys, start: (args) => watch(here, `${args} --redis ${url}`) };
}

describe.skipIf(skipped)('through Redis', () => {
  test.each([0, 1, 2])(
    'every command gives the same bytes as local threads, shows no password, and leaves no keys (part %i)',
    async (part) => {
      const { here, url, worker, runKeys } = await cluster({
        ...ring(900),
        // Workers parse most of it, and hand back the block whose first decimal comes late.
        'long.csv': `start_x,start_y,goal_x,goal_y\n${'10,62,70,50\n'.repeat(60_000)}10,62,70,50.0\n${'70,50,10,62\n'.repeat(30_000)}`,
        'homes.csv': firstRows('town.homes.csv', 60),
        'trips.csv': firstRows('town.trips.csv', 300),
        's.json': '{"jobs": [{"map": "e.csv", "queries": "q.csv", "algorithm": "ch"}]}',
      });
      const workers = [await worker(), await worker()];
      const town = `${dataset('town.edges.csv')} --nodes ${dataset('town.nodes.csv')}`;
      const homes = `${dataset('town.osm.gz')} --sources homes.csv`;
      const trips = `${dataset('town.osm.gz')} trips.csv --volume trips`;
      const cases = [
        [RUN, ''],
        [`run ${dataset('maze.map.scen')} --algorithm hub --verify 9`, ''],
        [`matrix ${dataset('town.edges.csv')} --wide`, ''],
        [`matrix ${town} --sources ${dataset('town.stops.csv')} --verify 9`, ''],
        [`run ${town} ${path.join(root, 'test/stored/format-1-points.queries.csv')} --edges --sum metres`, ''],
        ['study e.csv q.csv --heuristics zero,landmarks:2,./slow.mjs', '/runs.csv'],
        ['suite s.json', '/q.csv'],
        [`matrix ${homes} --nearest 2 --sum metres --output-format jsonl`, ''],
        [`reach ${homes} --within 60 --output-format geojson`, ''],
        [`field ${homes.replace('sources', 'targets')}`, ''],
        [`loads ${trips} --algorithm cch`, ''],
        [`whatif ${trips} --each-edge 5`, '/changes.csv'],
        [`run ${trips.replace('volume', 'keep')} --output-format parquet`, ''],
        [`run ${dataset('maze.map')} long.csv --algorithm hub-cells`, ''],
        [`matrix ${homes} --sum metres --algorithm cch`, ''],
      ];
      for (const [i, [args, file]] of cases.entries()) {
        if (i % 3 !== part) continue;
        here.warmly(`${args} -o local${i}`);
        const { stderr } = here.exits(0, `${args} -o remote${i} --summary summary.json --redis ${url}`);
        expect(here.read(`remote${i}${file}`) === here.read(`local${i}${file}`), args).toBe(true);
        expect(stderr + here.read('summary.json') + workers[0].said).not.toContain('sesame');
      }
      if (part === 0) expect(here.read('remote6/manifest.json')).not.toContain('sesame');
      expect(await runKeys()).toEqual([]);
    },
  );

  test('the docs work as written', async () => {
    const { here, url } = await cluster({});
    fs.cpSync(dataset('.'), here.at('datasets'), { recursive: true });
    const [worker, ...runs] = fs
      .readFileSync(path.join(root, 'docs/machines.md'), 'utf8')
      .replaceAll('redis://HOST:6379', url)
      .match(/(?<=^pathmill )[^&\n]*[^&\s]/gm);
    here.start(worker);
    expect(runs.map((args) => here.exits(0, args).stderr)).toEqual(Array(2).fill(expect.stringContaining('1,000 ok')));
  });

  test('runs at once are not mixed, and a map is fetched once for all of them', async () => {
    const { here, redis, worker, start } = await cluster({
      ...ring(900),
      'other.csv': ring(0)['e.csv'].replaceAll('.5', '.25'),
    });
    await worker({ pause: 1 });
    const runs = [RUN, RUN.replace('e.csv', 'other.csv')];
    expect(await Promise.all(runs.map((args, i) => start(`${args} -o ${i}.csv`).code))).toEqual([0, 0]);
    for (const [i, args] of runs.entries()) expect(here.read(`${i}.csv`)).toBe(here.warmly(args).stdout);
    const downloads = async () => /cmdstat_hlen:calls=(\d+)/.exec(await redis.info('commandstats'))[1];
    const before = await downloads();
    expect([await start(`${RUN} -o again.csv`).code, await downloads()]).toEqual([0, before]);
  });

  test('workloads that ask for a map at the same moment share one copy, even if the first one has ended', async () => {
    const { redis } = await cluster({});
    const workload = { kind: 'routes', costs: Float64Array.of(1, 2, 3) };
    const manifest = await new Uploads(redis, 'live').add(workload);
    for (const first of ['live', 'ended']) {
      const downloads = new Downloads(redis);
      const results = await Promise.allSettled([first, 'live', 'live'].map((run) => downloads.fetch(run, manifest)));
      expect(results.map(({ status }) => status === 'fulfilled')).toEqual([first === 'live', true, true]);
      expect([...results[1].value.costs]).toEqual([1, 2, 3]);
      expect(new Set(results.flatMap(({ value }) => (value ? [value.costs.buffer] : []))).size).toBe(1);
    }
  });

  test('workers may join late, leave on SIGTERM, be killed, or freeze and repeat a chunk', async () => {
    const { here, redis, worker, start, runKeys } = await cluster();
    const run = start(`${RUN} -o r.csv`);
    await until(() => run.said.includes('waiting, as there is no worker'));
    const [leaver, victim, sleeper] = [
      await worker({ pause: 30 }),
      await worker({ pause: 30 }),
      await worker({ pause: 30 }),
    ];
    const marks = marksOf(here.at('r.csv'));
    await until(() => marksOf(here.at('r.csv')) > marks + 1);
    expect(await redis.hlen((await runKeys()).sort()[0])).toBeLessThanOrEqual(2 + 6);
    leaver.child.kill('SIGTERM');
    victim.child.kill('SIGKILL');
    sleeper.child.kill('SIGSTOP');
    expect([await leaver.code, leaver.said]).toEqual([143, expect.stringMatching(/answered [1-9]/)]);
    await worker({ pause: 3 });
    const stalled = marksOf(here.at('r.csv'));
    await until(() => marksOf(here.at('r.csv')) > stalled + 1 || run.child.exitCode !== null);
    sleeper.child.kill('SIGCONT');
    expect([await run.code, here.read('r.csv')], run.said).toEqual([0, here.warmly(RUN).stdout]);
  });

  test("a restart of Redis ends in exit 3 and a checkpoint that resumes, and a killed run's keys expire", async () => {
    const { here, redis, server, boot, worker, start, runKeys } = await cluster();
    await worker({ pause: 5 });
    const first = start(`${RUN} -o r.csv`);
    await until(() => marksOf(here.at('r.csv')) > 0);
    server.kill('SIGKILL');
    await once(server, 'exit');
    await boot();
    expect([await first.code, first.said]).toEqual([3, expect.stringMatching(/lost Redis at redis:\/\/127.0.0.1:\d+/)]);

    const marks = marksOf(here.at('r.csv'));
    const second = start(`${RUN} -o r.csv --resume`);
    await until(() => marksOf(here.at('r.csv')) > marks);
    second.child.kill('SIGKILL');
    const lives = await Promise.all((await runKeys()).map((key) => redis.pttl(key)));
    expect([lives.length > 1, lives.includes(-1)]).toEqual([true, false]);
    await second.code;
    const third = start(`${RUN} -o r.csv --resume`);
    expect([await third.code, third.said, here.read('r.csv')]).toEqual([
      0,
      expect.stringMatching(/resuming after/),
      here.warmly(RUN).stdout,
    ]);
  });

  test('no Redis, no worker, another version and another module each end with their cause', async () => {
    const [empty, old, other, dying] = [await cluster(), await cluster(), await cluster(), await cluster()];
    await old.redis
      .multi()
      .sadd(KEYS.workers, 'x')
      .set(KEYS.worker('x'), '{"version": "0.0.1", "threads": 1, "modules": []}')
      .exec();
    await other.worker({ module: 'export default () => () => 0;' });
    await dying.worker({ pause: 50 });
    const runs = [empty, old, other, dying].map(({ start }) => start(`${RUN} -o r.csv`));
    await until(() => marksOf(dying.here.at('r.csv')) > 0);
    dying.server.kill('SIGKILL');
    expect(await Promise.all(runs.map(({ code }) => code))).toEqual([3, 3, 3, 3]);
    const causes = [
      /pathmill: .*no worker.*Start one with/,
      /pathmill: .*only of "0.0.1"/,
      /pathmill: .*no worker with this same heuristic file/,
      /lost Redis.*no answer/,
    ];
    expect(runs.map(({ said }) => said)).toEqual(causes.map((cause) => expect.stringMatching(cause)));

    for (const [code, url, cause] of [
      [3, dying.url, /cannot use Redis at redis:\/\/127.0.0.1:\d+: .*ECONNREFUSED/],
      [3, empty.url.replace('open', 'shut'), /WRONGPASS/],
      [2, `redis://:${PASSWORD}@127.0.0.1`, /percent-encoded/],
    ]) {
      for (const args of [RUN, 'worker'])
        expect(empty.here.exits(code, `${args} --redis ${url}`).stderr).toSatisfy(
          (text) => cause.test(text) && !text.includes('sesame'),
        );
    }
    expect(empty.here.refusal(`worker ${empty.url}`)).not.toContain('sesame');
  });

  test('a worker refuses what is malformed, and code that it was not started with, and serves on', async () => {
    const { here, url, redis, worker } = await cluster();
    await worker();
    const queue = new Queue(queueName(), { connection: redis, prefix: PREFIX });
    const plan = await makePlan('astar', new IndexParts(createGraph({ from: ['a'], to: ['b'], cost: [2] }), {}), {});
    const ends = (start) => ({
      length: 1,
      start: { nodes: Int32Array.of(start) },
      goal: { nodes: Int32Array.of(1) },
      copied: [],
    });
    const send = async (run, workload, input, spoil) => {
      const manifest = await new Uploads(redis, run).add(workload);
      await spoil?.(manifest);
      await redis.hset(KEYS.run(run), 'workload:1', JSON.stringify(manifest), 'chunk:2', encode(input));
      await queue.add('chunk', { run, workload: 1, chunk: 2 });
      return decode((await redis.blpopBuffer(KEYS.answers(run), 30))[1]);
    };
    const stranger = {
      name: 'x',
      module: { path: 'x', hash: '0', url: `file://${here.write('x.mjs', 'export default () => () => 0')}` },
    };
    const spoil = ({ arrays }) => redis.hset(KEYS.array('a', arrays[0].hash), '0', 'rubbish');
    expect((await send('a', { kind: 'routes', plan }, ends(0), spoil)).message).toMatch(/does not match its hash/);
    expect((await send('b', { kind: 'labels' }, {})).message).toMatch(/kind of workload is malformed/);
    expect((await send('c', { kind: 'routes', plan }, ends(7))).message).toMatch(/queries is malformed/);
    expect((await send('d', { kind: 'routes', plan: { ...plan, heuristic: stranger } }, ends(0))).message).toMatch(
      /not started with/,
    );
    expect((await send('e', { kind: 'routes', plan }, ends(0))).reply.answers[1]).toBe(2);
    here.exits(0, `${RUN} --redis ${url}`);
  });

  test('an ACL that forbids INFO is no obstacle', async () => {
    const { here, url, redis, worker } = await cluster(ring(50));
    await redis.acl('SETUSER', 'default', '-info');
    const served = await worker();
    expect(here.exits(0, `${RUN} --redis ${url}`).stdout).toBe(here.warmly(RUN).stdout);
    served.child.kill('SIGTERM');
    expect(await served.code).toBe(143);
  });

  test.each([
    ['is full', (redis) => redis.config('SET', 'maxmemory', 1), /Redis at \S+ is full/],
    ['forbids scripts', (redis) => redis.acl('SETUSER', 'default', '-@scripting'), /refused a command.*NOPERM/],
  ])('when Redis %s, the run and the worker say so, and SIGTERM ends the worker', async (_, spoil, cause) => {
    const { here, redis, worker, start } = await cluster();
    const served = await worker({ pause: 30 });
    const run = start(`${RUN} -o r.csv`);
    await until(() => marksOf(here.at('r.csv')) > 0);
    await spoil(redis);
    expect([await run.code, run.said]).toEqual([3, expect.stringMatching(cause)]);
    await until(() => cause.test(served.said));
    served.child.kill('SIGTERM');
    expect(await served.code).toBe(143);
  });

  test('a worker ends if Redis is full from the start, and on SIGTERM if Redis is frozen', async () => {
    const { here, url, redis, server, worker } = await cluster();
    const served = await worker();
    await redis.config('SET', 'maxmemory', 1);
    for (const args of ['worker', RUN]) expect(here.exits(3, `${args} --redis ${url}`).stderr).toMatch(/is full/);
    server.kill('SIGSTOP');
    served.child.kill('SIGTERM');
    expect(await served.code).toBe(143);
  });

  test('rediss:// works with a trusted certificate, and only then', async () => {
    const keys = folder();
    const [key, cert] = ['key.pem', 'cert.pem'].map(keys.at);
    execFileSync(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'rsa:2048',
        '-nodes',
        '-subj',
        '/CN=test',
        '-addext',
        'subjectAltName=IP:127.0.0.1',
        '-keyout',
        key,
        '-out',
        cert,
      ],
      { stdio: 'ignore' },
    );
    const port = await freePort();
    const { here, url, worker } = await cluster(ring(50), [
      '--tls-port',
      port,
      '--tls-cert-file',
      cert,
      '--tls-key-file',
      key,
      '--tls-auth-clients',
      'no',
    ]);
    const at = url.replace('redis:', 'rediss:').replace(/\d+$/, port);
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: cert, PATHMILL_REDIS_URL: at };
    await worker({ at, env });
    expect(here.exits(0, `${RUN} --redis`, { env }).stdout).toBe(here.warmly(RUN).stdout);
    expect(here.exits(3, `${RUN} --redis ${at}`).stderr).toMatch(/certificate/);
  });
});

test('a run without --redis loads nothing of it', () => {
  const probe =
    "import { createRequire } from 'node:module'; process.on('exit', () => console.error(Object.keys(createRequire(import.meta.url).cache).join()));";
  const here = folder({ ...ring(5), 'probe.mjs': probe });
  const { stderr } = here.exits(0, RUN, { env: { ...process.env, NODE_OPTIONS: '--import ./probe.mjs' } });
  expect([/piscina/.test(stderr), /bullmq|ioredis/.test(stderr)]).toEqual([true, false]);
});

test.each(['rediss', 'REDISS', ' Rediss'])('%j:// starts with a TLS greeting that names the server', async (scheme) => {
  const server = net.createServer().listen(0, 'localhost');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  folder().start(['worker', '--redis', `${scheme}://:sesame@localhost:${server.address().port}`]);
  const [socket] = await once(server, 'connection');
  const [greeting] = await once(socket, 'data');
  socket.destroy();
  expect([greeting[0], greeting.includes('localhost'), greeting.includes('sesame')]).toEqual([22, true, false]);
});
