import { isIP } from 'node:net';
import { Redis } from 'ioredis';
import { InputError, messageOf, RunError } from '../../base/errors.js';

const URL_VARIABLE = 'PATHMILL_REDIS_URL';
const CONNECT_MS = 10_000;

export interface Connection {
  redis: Redis;
  /** The URL without its user and password. It is the only form that may be shown. */
  address: string;
}

/** `true` takes the URL from the environment. The first attempt must succeed. Later ones are retried for ever. */
export async function connect(given: string | true): Promise<Connection> {
  const url = given === true ? process.env[URL_VARIABLE] : given;
  if (!url) throw new InputError(`give --redis a URL, or set ${URL_VARIABLE}`);
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // A password with a bare / or # in it would pass for the host and a path.
  if (
    !parsed?.hostname ||
    !/^rediss?:$/.test(parsed.protocol) ||
    !/^(?:\/\d*)?$/.test(parsed.pathname + parsed.search + parsed.hash) ||
    /%(?![\da-f]{2})/i.test(url)
  ) {
    throw new InputError(
      'what follows --redis must be a URL, redis://HOST:PORT or rediss://HOST:PORT, with any password percent-encoded',
    );
  }
  const address = `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
  const host = parsed.hostname.replace(/^\[|\]$/g, '');
  const redis = new Redis(parsed.href, {
    // ioredis knows only a scheme in lower case, and leaves out the server's name, by which a proxy picks the server.
    tls: parsed.protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => 500,
    disconnectTimeout: 100,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((ready, fail) => {
      timer = setTimeout(() => fail(new Error('it does not answer')), CONNECT_MS);
      redis.on('error', fail).connect().then(ready, fail);
    });
    return { redis, address };
  } catch (error) {
    redis.disconnect();
    const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new RunError(
      `cannot use Redis at ${address}: ${cause.startsWith('NOAUTH') ? 'it needs a password in the URL' : cause}`,
    );
  } finally {
    clearTimeout(timer);
  }
}

/** Runs `commands` as one transaction, and throws the first error among them. */
export async function atomically(commands: ReturnType<Redis['multi']>): Promise<unknown[]> {
  // Redis says only that it has discarded a transaction. The cause is in the reply to one of the commands.
  const results = (await commands.exec().catch((error) => Promise.reject(error.previousErrors?.[0] ?? error))) ?? [];
  for (const [error] of results) if (error) throw error;
  return results.map(([, result]) => result);
}

/** What went wrong with Redis at `address`, in words. */
export function describeFault(address: string, error: unknown): string {
  const message = messageOf(error);
  if (/\bOOM\b/.test(message)) return `Redis at ${address} is full. Raise its maxmemory: ${message}`;
  return `${(error as Error).name === 'ReplyError' ? `Redis at ${address} refused a command` : `lost Redis at ${address}`}: ${message}`;
}
