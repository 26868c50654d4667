import { Redis } from 'ioredis';
import { UsageError, UserError } from '../../support/errors.js';

/** The number is that of the messages' format, so that a feeder and a worker of different formats never meet. */
export const QUEUE = 'cppmend-1';

/** Connects, or says why not. After that, commands wait out a restart of Redis, which `onNotice` hears of. */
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
