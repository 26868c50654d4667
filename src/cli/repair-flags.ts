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

/** As many as SelectPatch compares at once. */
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
      'anthropic, openai, google or openai-compatible, and a model; repeat it to mix models',
      anotherModel,
    )
    .option('--base-url <url>', "the models' endpoint")
    .addOption(new Option('--preset <name>', 'how candidates are made').choices(PRESET_NAMES).default('default'))
    .option('--candidates <n>', 'the most candidates to make (by preset: 4, 10, 32, 1)', candidateCount)
    .option('--seed <n>', 'shuffles the order that the vote sees', wholeNumber, 0)
    .option('--max-turns <n>', "an issue's budget of model calls", positiveInteger)
    .option('--max-tokens <n>', "an issue's budget of tokens, in and out", positiveInteger)
    .option(
      '--max-cost <dollars>',
      `an issue's budget of money (default preset: ${PRESETS.default.budget?.cost ?? ''})`,
      positiveNumber,
    )
    .option(
      '--max-minutes <n>',
      `an issue's budget of time (default preset: ${PRESETS.default.budget?.minutes ?? ''})`,
      positiveNumber,
    )
    .option('--no-intent', 'without QueryCodeIntent')
    .option('--no-structure', 'without the structural queries')
    .option('--no-reproducer', 'without the Reproducer')
    .option('--no-selector', 'without the Selector: the first candidate is the patch')
    .option('--no-regression-test', 'ask no model for a regression test and a commit message');
  return withSandboxFlags(command);
}

/** `Infinity` lifts a preset's budget. */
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
