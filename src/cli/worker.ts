import type { Command } from 'commander';
import { loadSettings, type SandboxFlags } from '../config/settings.js';
import { CLONES_FLAG, positiveInteger, withSandboxFlags } from './options.js';
import { interruption, notice } from './terminal.js';

interface WorkerFlags extends SandboxFlags {
  redis: string;
  jobs: number;
  lease: number;
  clones?: string;
  baseUrl?: string;
}

async function run({ redis: address, jobs, lease, clones, baseUrl, ...sandbox }: WorkerFlags): Promise<void> {
  loadSettings();
  const { attemptHere } = await import('../batch/attempt.js');
  const { describeOutcome } = await import('../batch/summary.js');
  const { work } = await import('../batch/queue/worker.js');
  const redis = await (await import('../batch/queue/redis.js')).connectRedis(address, notice);
  const signal = interruption();
  notice('Waiting for issues.');
  await work(
    redis,
    {
      jobs,
      leaseSeconds: lease,
      baseUrl,
      sandbox,
      attempt: attemptHere(clones),
      onStart: (id) => notice(`${id}: started`),
      onOutcome: (id, outcome) => notice(describeOutcome(id, outcome)),
    },
    signal,
  ).finally(() => redis.disconnect());
}

export default function register(program: Command): void {
  withSandboxFlags(program.command('worker'))
    .description('fix the issues that `batch --redis` puts in the queue, until the worker is stopped')
    .requiredOption('--redis <url>', 'the Redis server that holds the queue')
    .option('--jobs <n>', 'how many issues to work on at once', positiveInteger, 1)
    .option(
      '--lease <seconds>',
      'how long a worker may be silent before its issue goes to another worker',
      positiveInteger,
      60,
    )
    .option('--base-url <url>', "the models' endpoint, instead of the one that the batch names")
    .option(...CLONES_FLAG)
    .action(run);
}
