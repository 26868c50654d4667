import { join } from 'node:path';
import type { Command } from 'commander';
import type { IssueOutcome } from '../batch/outcome.js';
import type { Batch } from '../batch/run.js';
import { loadSettings } from '../config/settings.js';
import { CLONES_FLAG, positiveInteger, positiveNumber } from './options.js';
import { type RepairFlags, repairOptionsOf, withRepairFlags } from './repair-flags.js';
import { notice, print, runInTerminal } from './terminal.js';

interface BatchFlags extends RepairFlags {
  out: string;
  jobs?: number;
  totalCost?: number;
  totalTokens?: number;
  redis?: string;
  clones?: string;
  images?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const LOCAL_JOBS = 2;
const QUEUED_JOBS = 64;

async function checkOnly(files: string[], flags: BatchFlags): Promise<void> {
  const { readIssues } = await import('../batch/issues.js');
  const { describeReadiness, dryRun } = await import('../batch/dry-run.js');
  const { issues, badLines } = readIssues(files);
  const { images = false, jobs = LOCAL_JOBS, clones } = flags;
  const batch = { issues, options: repairOptionsOf(flags), images, jobs, clones };
  const checked = await runInTerminal((callContext) => dryRun(batch, callContext));
  print(flags.json, { issues: checked, badLines }, describeReadiness(checked, badLines));
  if (badLines.length > 0 || checked.some(({ ready }) => !ready)) process.exitCode = 1;
}

async function run(files: string[], flags: BatchFlags): Promise<void> {
  const { readIssues } = await import('../batch/issues.js');
  const { BatchRecord } = await import('../batch/record.js');
  const { runBatch } = await import('../batch/run.js');
  const { describeOutcome, describeSummary } = await import('../batch/summary.js');
  const { budgetText } = await import('./fix-display.js');
  const options = repairOptionsOf(flags);
  const input = readIssues(files);

  async function finish(attemptFor: (batchId: string) => Batch['attempt'], jobs: number): Promise<void> {
    const record = new BatchRecord(flags.out, options);
    notice(`Budget of each issue: ${budgetText(options.budget)}`);
    const batch: Batch = {
      ...input,
      record,
      options,
      images: flags.images ?? false,
      jobs: flags.jobs ?? jobs,
      total: { cost: flags.totalCost, tokens: flags.totalTokens },
      attempt: attemptFor(record.id),
      onOutcome: (id: string, outcome: IssueOutcome) => notice(describeOutcome(id, outcome)),
    };
    const summary = await runInTerminal((callContext) => runBatch(batch, callContext)).finally(record.close);
    const predictions = join(record.folder, 'predictions.jsonl');
    print(flags.json, { ...summary, predictions }, `${describeSummary(summary)}\nPredictions: ${predictions}`);
    if (summary.badLines.length + summary.failed.length + summary.unfinished.length > 0) process.exitCode = 1;
  }

  if (flags.redis === undefined) {
    // A missing key is one error, not one for each issue.
    (await import('../models/providers.js')).openModels(options.models, loadSettings().models, options.baseUrl);
    const { attemptHere } = await import('../batch/attempt.js');
    return finish(() => attemptHere(flags.clones), LOCAL_JOBS);
  }
  const { attemptThroughQueue } = await import('../batch/queue/feeder.js');
  const redis = await (await import('../batch/queue/redis.js')).connectRedis(flags.redis, notice);
  await finish((batchId) => attemptThroughQueue(redis, batchId, notice), QUEUED_JOBS).finally(() => redis.disconnect());
}

export default function register(program: Command): void {
  withRepairFlags(program.command('batch'))
    .description('fix all the issues in JSONL files, on this machine or through a queue of workers')
    .argument(
      '<file...>',
      'files with one issue on each line, as {id, repo, base, text} or as a Multi-SWE-bench record',
    )
    .option(
      '--out <dir>',
      'the folder for the runs, the predictions and the summary; running again with it resumes the batch',
      'cppmend-batch',
    )
    .option(
      '--jobs <n>',
      `how many issues to work on at once (default: ${LOCAL_JOBS}, or ${QUEUED_JOBS} with --redis)`,
      positiveInteger,
    )
    .option('--total-cost <dollars>', 'the most that the whole batch may cost', positiveNumber)
    .option('--total-tokens <n>', 'the most tokens that the whole batch may use', positiveInteger)
    .option('--redis <url>', 'send the issues to workers through this Redis server')
    .option(...CLONES_FLAG)
    .option(
      '--images',
      'run each issue in the container image that its record names, and pull the image if it is missing',
    )
    .option('--dry-run', "check each issue's image, checkout and build on this machine, without calling a model")
    .option('--json', 'print the summary as JSON')
    .action((files: string[], flags: BatchFlags) => (flags.dryRun ? checkOnly : run)(files, flags));
}
