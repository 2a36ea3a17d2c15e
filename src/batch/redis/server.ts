import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { InputError, messageOf, RunError } from '../../base/errors.js';
import { giveBack } from '../../base/lent-bytes.js';
import { VERSION } from '../../system/version.js';
import type { Reply } from '../in-order.js';
import { type Session, WorkerDied, type Workers, type Workload } from '../workers.js';
import { atomically, type Connection, connect, describeFault } from './connection.js';
import { Downloads } from './downloads.js';
import {
  type Answer,
  decode,
  encode,
  HEARTBEAT_MS,
  KEYS,
  type Manifest,
  PRESENCE_TTL_MS,
  type Presence,
  QUEUE_OPTIONS,
  queueName,
  RUN_TTL_MS,
  type Ticket,
} from './protocol.js';

interface Service {
  url: string | true;
  threads: Workers;
  /** The hashes of the heuristic modules that this worker may run. */
  modules: string[];
  /** Rejects unless the workload may run here. Returns the function that checks the input of each of its chunks. */
  validate(workload: Workload): Promise<(input: unknown) => void>;
  /** Once this aborts, the worker finishes the chunks that it has, and returns how many it has answered. */
  signal: AbortSignal;
  onNote?: (note: string) => void;
}

/** A dead worker's chunk goes back to the queue once its lock has lapsed and a live worker has looked twice. */
const LOCKS = { lockDuration: 4000, stalledInterval: 1000, maxStalledCount: 3 };

interface OpenJob {
  ticket: Ticket;
  manifest?: Manifest;
  ready: Promise<{ session: Session<unknown, unknown>; checkInput(input: unknown): void }>;
}

/** Once its searches have ended, a worker that is told to stop waits this long for Redis to take their answers. */
const HAND_IN_MS = 2000;

export async function serveChunks(service: Service): Promise<number> {
  const { signal } = service;
  const stopped = signal.aborted ? Promise.resolve() : once(signal, 'abort').then(() => {});
  const connection = await Promise.race([connect(service.url), stopped]);
  if (!connection) return 0;
  const { redis, address } = connection;
  const server = new Server(connection, service);
  try {
    await Promise.race([server.beat(), stopped]);
  } catch (error) {
    redis.disconnect();
    throw new RunError(describeFault(address, error));
  }
  const options = { ...QUEUE_OPTIONS, connection: redis, concurrency: 2 * service.threads.count, ...LOCKS };
  const consumers = [undefined, ...service.modules].map((hash) =>
    new Worker<Ticket>(queueName(hash), ({ data }) => server.answer(data), options).on('error', server.noteRefusal),
  );
  let connected = true;
  const noteChange = (now: boolean) => (): void => {
    if (connected !== now && !signal.aborted)
      service.onNote?.(now ? `Redis at ${address} is back` : `lost Redis at ${address}, and trying again`);
    connected = now;
  };
  redis.on('close', noteChange(false)).on('ready', noteChange(true));
  const timer = setInterval(() => connected && server.beat().catch(server.noteRefusal), HEARTBEAT_MS);
  service.onNote?.(`pathmill ${VERSION} is serving ${address} with ${service.threads.count} thread(s)`);

  await stopped;
  // BullMQ does not finish closing while Redis is gone, frozen or full.
  await Promise.race([Promise.all(consumers.map((consumer) => consumer.close())), server.idleFor(HAND_IN_MS)]);
  clearInterval(timer);
  await Promise.race([server.leave().catch(server.noteRefusal), delay(1000)]);
  redis.disconnect();
  return server.answered;
}

class Server {
  answered = 0;
  private readonly id = randomUUID();
  private readonly downloads: Downloads;
  private readonly workloads = new Map<string, OpenJob>();

  private readonly redis: Redis;
  private readonly noted = new Set<string>();
  private searching = 0;

  constructor(
    private readonly connection: Connection,
    private readonly service: Service,
  ) {
    this.redis = connection.redis;
    this.downloads = new Downloads(this.redis);
  }

  /** Notes each kind of refusal once. A lost connection has a note of its own. */
  readonly noteRefusal = (error: Error): void => {
    const [code] = error.message.split(' ', 1);
    if (error.name !== 'ReplyError' || this.noted.has(code)) return;
    this.noted.add(code);
    this.service.onNote?.(describeFault(this.connection.address, error));
  };

  /** Resolves once no search has run for so long. */
  async idleFor(milliseconds: number): Promise<void> {
    for (let idle = 0; idle < milliseconds; idle = this.searching > 0 ? 0 : idle + 100) await delay(100);
  }

  async answer(ticket: Ticket): Promise<void> {
    const { run, workload, chunk } = ticket;
    if (!/^[\w-]{1,64}$/.test(run) || !Number.isInteger(workload) || !Number.isInteger(chunk)) return;
    const input = await this.redis.hgetBuffer(KEYS.run(run), `chunk:${chunk}`);
    // The run is over, or this chunk has been answered already.
    if (!input) return;
    const answer = await this.solve(ticket, input);
    if (!(await this.redis.hexists(KEYS.run(run), `chunk:${chunk}`))) return;
    const send = (sent: Answer): Promise<unknown> =>
      atomically(this.redis.multi().rpush(KEYS.answers(run), encode(sent)).pexpire(KEYS.answers(run), RUN_TTL_MS));
    // A Redis that is nearly full may refuse the rows and still take the reason.
    await send(answer).catch((error) => {
      this.noteRefusal(error);
      return send({ chunk, fault: 'run', message: describeFault(this.connection.address, error) });
    });
    const { rows } = ('reply' in answer ? answer.reply : {}) as Partial<Reply>;
    if (rows) giveBack(rows);
    this.answered++;
  }

  /** Renews this worker's presence, closes the workloads that have ended, and unlists a worker that has gone. */
  async beat(): Promise<void> {
    const { redis, id, service } = this;
    const presence: Presence = { version: VERSION, threads: service.threads.count, modules: service.modules };
    const announcement = redis
      .multi()
      .set(KEYS.worker(id), JSON.stringify(presence), 'PX', PRESENCE_TTL_MS)
      .sadd(KEYS.workers, id)
      .pexpire(KEYS.workers, PRESENCE_TTL_MS);
    const other = (await atomically(announcement.srandmember(KEYS.workers))).at(-1) as string;
    if (!(await redis.exists(KEYS.worker(other)))) await redis.srem(KEYS.workers, other);
    for (const [key, { ticket, ready }] of this.workloads) {
      if (await redis.hexists(KEYS.run(ticket.run), `workload:${ticket.workload}`)) continue;
      this.workloads.delete(key);
      ready.then(({ session }) => session.close()).catch(() => {});
    }
    this.downloads.sweep([...this.workloads.values()].flatMap(({ manifest }) => manifest ?? []));
  }

  async leave(): Promise<void> {
    await atomically(this.redis.multi().del(KEYS.worker(this.id)).srem(KEYS.workers, this.id));
  }

  private async solve(ticket: Ticket, encoded: Buffer): Promise<Answer> {
    const { chunk } = ticket;
    try {
      const { session, checkInput } = await this.open(ticket);
      const input = decode(encoded);
      checkInput(input);
      this.searching++;
      return { chunk, reply: await session.run(input).finally(() => this.searching--) };
    } catch (error) {
      if (error instanceof WorkerDied || error instanceof InputError)
        return { chunk, fault: error instanceof WorkerDied ? 'died' : 'input', message: error.message };
      return { chunk, fault: 'run', message: `a worker refused a chunk: ${messageOf(error)}` };
    }
  }

  private open(ticket: Ticket): OpenJob['ready'] {
    const key = `${ticket.run} ${ticket.workload}`;
    const attach = async (): OpenJob['ready'] => {
      const stored = await this.redis.hget(KEYS.run(ticket.run), `workload:${ticket.workload}`);
      const manifest: Manifest | null = JSON.parse(stored ?? 'null');
      if (!manifest) throw new Error('its workload is over');
      open.manifest = manifest;
      const workload = (await this.downloads.fetch(ticket.run, manifest)) as Workload;
      const checkInput = await this.service.validate(workload);
      return { session: await this.service.threads.open(workload), checkInput };
    };
    const open: OpenJob = this.workloads.get(key) ?? { ticket, ready: attach() };
    this.workloads.set(key, open);
    return open.ready;
  }
}
