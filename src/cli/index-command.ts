import { type Command, Option } from 'commander';
import { UsageError } from '../support/errors.js';
import { loadSettings, type Settings } from '../config/settings.js';
import { count } from '../support/text.js';
import type { Describer } from '../intent/features/descriptions.js';
import type { IntentSummary } from '../intent/intent-index.js';
import { print, runInTerminal } from './terminal.js';

interface IndexFlags {
  model?: string;
  baseUrl?: string;
  structureOnly?: boolean;
  json?: boolean;
}

async function describerOf({ model, baseUrl }: IndexFlags, { models }: Settings): Promise<Describer | undefined> {
  if (model === undefined) {
    if (baseUrl === undefined) return undefined;
    throw new UsageError('--base-url is the endpoint of a language model.', 'Name the model with --model.');
  }
  const { ask } = await import('../models/ask.js');
  const { openModel } = await import('../models/providers.js');
  const opened = openModel(model, models, baseUrl);
  return async (system, content, signal) =>
    (await ask(opened, { system, messages: [{ role: 'user', content }] }, { signal })).text;
}

function describeIntent({ passages, embedded, commits, features, described }: IntentSummary): string {
  return [
    `${count(passages, 'passage')} (${embedded} embedded)`,
    `${count(features, 'feature')}${described > 0 ? ` (${described} described)` : ''}`,
    count(commits, 'commit'),
  ].join(', ');
}

async function index(root: string, flags: IndexFlags): Promise<void> {
  const { completeIndex } = await import('../tools/index-access/indexed.js');
  const { intentOf } = await import('../tools/index-access/intent.js');
  const { resultText, skippedNote } = await import('../tools/results/notes.js');
  const { checkRoot, Project } = await import('../tools/project.js');
  const project = new Project(checkRoot(root), loadSettings());
  const describe = await describerOf(flags, project.settings);
  try {
    const { view, summary } = await runInTerminal(async (callContext) => {
      const caller = { ...callContext, project, patient: true };
      const view = await completeIndex(caller);
      if (flags.structureOnly) return { view };
      return { view, summary: await (await intentOf(caller)).complete(view, callContext, describe) };
    });
    const files = view.files().length;
    const notes = [skippedNote(view) ?? [], summary?.notes ?? []].flat();
    const line = `Indexed ${count(files, 'file')}${summary ? `: ${describeIntent(summary)}` : ''}.`;
    print(flags.json, { files, ...summary, notes }, resultText([line], notes));
  } finally {
    await project.close();
  }
}

export default function register(program: Command): void {
  program
    .command('index')
    .description('index the whole repository now, so that later queries do not have to wait')
    .argument('[root]', 'the repository', '.')
    .option(
      '--model <provider:name>',
      'have this language model summarize each feature (a group of related code) from its names and comments',
    )
    .option('--base-url <url>', "the model's endpoint")
    .addOption(
      new Option('--structure-only', 'skip the parts of the index that only QueryCodeIntent needs').conflicts('model'),
    )
    .option('--json', 'print the result as JSON')
    .action(index);
}
