import { Redis } from 'ioredis';
import { UsageError, UserError } from '../../support/errors.js';

/**
 * The number is the version of the message format, so a feeder and a worker of different versions use separate queues.
 */
export const QUEUE = 'cppmend-1';

/**
 * Connects to Redis, or throws an error that says why it can't. If Redis restarts later, commands wait for it and
 * `onNotice` is told.
 */
export async function connectRedis(address: string, onNotice: (text: string) => void): Promise<Redis> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.host || !/^rediss?:$/.test(url.protocol)) {
    throw new UsageError('That is not a Redis URL.', 'Write redis://HOST:PORT, or rediss://:PASSWORD@HOST:PORT.');
  }
  const redis = new Redis(address, { lazyConnect: true, maxRetriesPerRequest: null });
  let reason = 'no answer';
  redis.on('error', ({ message }) => (reason = message || 'the connection was refused'));
  try {
    await redis.connect();
    await redis.ping();
  } catch {
    redis.disconnect();
    throw new UserError(
      `Redis at ${url.host} can't be used: ${reason}.`,
      'Start it, and check the address and the password.',
    );
  }
  const awaitLoss = (): void =>
    void redis.once('reconnecting', () => {
      onNotice(`Lost Redis at ${url.host}; waiting for it.`);
      redis.once('ready', awaitLoss);
    });
  awaitLoss();
  return redis;
}
