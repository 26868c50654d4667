import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseModelId } from '../models/names.js';
import type { SandboxFlags } from '../config/settings.js';
import { PRESET_NAMES, type RepairOptions } from '../repair/options.js';
import { PRESETS } from '../repair/presets.js';
import { positiveInteger, positiveNumber, withSandboxFlags } from './options.js';

export interface RepairFlags extends SandboxFlags {
  model: string[];
  baseUrl?: string;
  preset: RepairOptions['preset'];
  candidates?: number;
  seed: number;
  maxTurns?: number;
  maxTokens?: number;
  maxCost?: number;
  maxMinutes?: number;
  intent: boolean;
  structure: boolean;
  reproducer: boolean;
  selector: boolean;
  regressionTest: boolean;
}

/** The most candidates that SelectPatch compares in one call. */
const MOST_CANDIDATES = 64;

function anotherModel(id: string, earlier: string[] = []): string[] {
  parseModelId(id);
  return [...earlier, id];
}

function candidateCount(value: string): number {
  if (positiveInteger(value) > MOST_CANDIDATES) throw new InvalidArgumentError(`Give at most ${MOST_CANDIDATES}.`);
  return Number(value);
}

function wholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

/** Adds the flags that say how to repair an issue. */
export function withRepairFlags(command: Command): Command {
  command
    .requiredOption(
      '--model <provider:name>',
      "the provider (anthropic, openai, google or openai-compatible) and the model's name; repeat the flag to mix models",
      anotherModel,
    )
    .option('--base-url <url>', "the models' endpoint")
    .addOption(
      new Option('--preset <name>', 'how candidate patches are written').choices(PRESET_NAMES).default('default'),
    )
    .option(
      '--candidates <n>',
      'the most candidate patches to write (default preset: 4, infcode: 10, cortexa: 32, shell: 1)',
      candidateCount,
    )
    .option(
      '--seed <n>',
      'the seed for the order in which candidates are shown to the model that votes',
      wholeNumber,
      0,
    )
    .option('--max-turns <n>', 'the most model calls to make for one issue', positiveInteger)
    .option('--max-tokens <n>', 'the most tokens to use for one issue, counting input and output', positiveInteger)
    .option(
      '--max-cost <dollars>',
      `the most to spend on one issue (default preset: ${PRESETS.default.budget?.cost ?? ''})`,
      positiveNumber,
    )
    .option(
      '--max-minutes <n>',
      `the most time to spend on one issue (default preset: ${PRESETS.default.budget?.minutes ?? ''})`,
      positiveNumber,
    )
    .option('--no-intent', 'do not use QueryCodeIntent')
    .option('--no-structure', 'do not use the structural queries, such as FindClass and GetFunctionCalls')
    .option('--no-reproducer', 'do not write a test that reproduces the issue')
    .option('--no-selector', 'write only one candidate and take it as the patch, without the Selector')
    .option('--no-regression-test', 'do not ask a model for a regression test and a commit message');
  return withSandboxFlags(command);
}

/** A limit of `Infinity` removes the preset's limit. */
const finite = (limit: number | undefined): number | undefined => (limit === Infinity ? undefined : limit);

export function repairOptionsOf(flags: RepairFlags): RepairOptions {
  const { model, baseUrl, preset, candidates, seed, intent, structure, reproducer, selector } = flags;
  const { cost, minutes } = PRESETS[preset].budget ?? {};
  const { unconfined, allowPrepareNetwork, image } = flags;
  return {
    models: model,
    baseUrl,
    preset,
    candidates,
    seed,
    budget: {
      turns: flags.maxTurns,
      tokens: flags.maxTokens,
      cost: finite(flags.maxCost ?? cost),
      minutes: finite(flags.maxMinutes ?? minutes),
    },
    parts: { intent, structure, reproducer, selector },
    regressionTest: flags.regressionTest,
    sandbox: { unconfined, allowPrepareNetwork, image },
  };
}
