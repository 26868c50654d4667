import { existsSync, mkdirSync, mkdtempSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { chosenEmbeddingModel } from '../../config/embeddings.js';
import { describeError } from '../../support/errors.js';
import { logFile } from '../../support/log.js';
import { KEY_VARIABLES } from '../../models/names.js';
import { homeFolder, settingsFile } from '../../support/folders.js';
import type { CallContext } from '../../support/progress.js';
import { loadSettings, type SandboxFlags, type Settings } from '../../config/settings.js';
import { EndpointEmbedder } from '../../intent/embeddings/endpoint.js';
import { LocalEmbedder } from '../../intent/embeddings/local.js';
import { checkRoot } from '../../tools/project.js';
import { entryAt } from '../../workspace/paths.js';
import type { Finding } from './finding.js';
import { checkPrograms } from './programs.js';
import { checkRepository } from './repository.js';
import { checkNativeModules, checkNode } from './runtime.js';
import { checkSandbox } from './sandbox.js';

/** Runs a check that reports a fault by throwing. The error's message already includes the remedy. */
async function attempt(
  check: string,
  broken: Finding['status'],
  work: () => string | Promise<string>,
): Promise<Finding> {
  try {
    return { check, status: 'ok', detail: await work() };
  } catch (error) {
    return { check, status: broken, detail: 'not usable', remedy: describeError(error) };
  }
}

function writableHome(): string {
  mkdirSync(homeFolder(), { recursive: true });
  rmdirSync(mkdtempSync(join(homeFolder(), 'probe-')));
  return homeFolder();
}

function checkLog(): Finding {
  const written = entryAt(logFile())?.mtime;
  const state = written ? `last written ${written.toISOString()}` : 'nothing has failed in the background';
  return { check: 'log', status: 'ok', detail: `${logFile()} (${state})` };
}

/** Embeds one phrase, which downloads a local model that is not there yet. */
async function workingEmbeddings({ embeddings }: Settings, { onProgress }: CallContext): Promise<string> {
  const model = chosenEmbeddingModel(embeddings);
  if (model === undefined) return 'off';
  const embedder = typeof model === 'string' ? new LocalEmbedder(model) : new EndpointEmbedder(model);
  const [vector] = await embedder.embed(['parse a number'], 'query', onProgress).finally(() => embedder.close());
  return `${typeof model === 'string' ? model : model.model}, ${vector?.length ?? 0} dimensions`;
}

/** Names the variables that are set. It shows no key and sends none. */
function checkKeys({ models }: Settings): Finding {
  const configured = Object.values(models).flatMap(({ keyVariable }) => keyVariable ?? []);
  const isSet = (variable: string): boolean => Boolean(process.env[variable]?.trim());
  const present = [...new Set([...Object.values(KEY_VARIABLES).flat(), ...configured])].filter(isSet);
  const missing = configured.find((variable) => !isSet(variable));
  if (present.length > 0 && !missing) return { check: 'keys', status: 'ok', detail: `set: ${present.join(', ')}` };
  return {
    check: 'keys',
    status: 'warning',
    detail: `${missing ?? 'none'} is ${missing ? 'not ' : ''}set: only \`fix\` and \`batch\` need one, for a hosted model`,
    remedy: `Run \`export ${missing ?? KEY_VARIABLES.anthropic[0]}=…\`${missing ? '' : ', or set OPENAI_API_KEY or GEMINI_API_KEY'}.`,
  };
}

/** Checks everything that cppmend needs from the machine. If a repository is `given`, checks its build too. */
export async function runChecks(
  flags: SandboxFlags,
  given: string | undefined,
  callContext: CallContext,
): Promise<Finding[]> {
  const root = given === undefined ? undefined : checkRoot(given);
  let further: (Finding | Promise<Finding | Finding[]>)[] = [];
  const configuration = await attempt('settings', 'failure', () => {
    const settings = loadSettings(flags);
    further = [
      ...checkPrograms(settings.sandbox, root ?? homeFolder()),
      checkSandbox(settings.sandbox),
      attempt('embeddings', 'warning', () => workingEmbeddings(settings, callContext)),
      checkKeys(settings),
      ...(root ? [checkRepository(root, settings, callContext)] : []),
    ];
    return existsSync(settingsFile()) ? settingsFile() : `the defaults; there is no ${settingsFile()}`;
  });
  const findings = [
    checkNode(),
    ...checkNativeModules(),
    attempt('home', 'failure', writableHome),
    checkLog(),
    configuration,
  ];
  return (await Promise.all([...findings, ...further].map(async (finding) => finding))).flat();
}
