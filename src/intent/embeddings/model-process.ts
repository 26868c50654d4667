// The process behind LocalEmbedder: loads the model named by its argument, then embeds each batch that it is sent.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, constants, getPriority, loadavg, setPriority } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import onnx from 'onnxruntime-node';
import { rename } from '../../support/file-system.js';
import { createFetch } from '../../support/network.js';
import { homeFolder } from '../../support/folders.js';
import {
  AutoConfig,
  AutoTokenizer,
  env,
  FeatureExtractionPipeline,
  getModelFile,
  PreTrainedModel,
} from '../../vendor/transformers.js';
import type { EmbeddingReply, EmbeddingRequest } from './local.js';

const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model.onnx'];
const NO_WEIGHTS = `it has neither ${WEIGHTS.join(' nor ')}`;
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
/** More threads do not speed up a batch of short texts. */
const MOST_THREADS = 4;
const MEGABYTE = 1e6;

function send(reply: EmbeddingReply): void {
  process.send?.(reply);
}

/** The runtime's threads spin while they wait for each other, which on a busy machine doubles the cost for no gain. */
function threadCount(): number {
  const cores = availableParallelism();
  const idle = Math.round(cores + 1 - (loadavg()[0] ?? 0));
  return Math.max(1, Math.min(MOST_THREADS, cores, idle));
}

async function downloadWeights(model: string, options: object): Promise<void> {
  for (const file of WEIGHTS) if (await getModelFile(model, file, false, options)) return;
  throw new Error(NO_WEIGHTS);
}

/** The library writes its cache in place, so a download is moved into `folder` only once it is whole. */
async function download(name: string, folder: string): Promise<void> {
  mkdirSync(dirname(folder), { recursive: true });
  const partial = mkdtempSync(`${folder}.partial-`);
  // The library has no setting for a proxy.
  globalThis.fetch = createFetch();
  env.cacheDir = partial;
  env.allowLocalModels = false;
  env.remoteHost = process.env.HF_ENDPOINT || env.remoteHost;
  const progress_callback = ({ loaded, total }: { loaded?: number; total?: number }): void => {
    if (!loaded || !total) return;
    const [done, all] = [loaded, total].map((bytes) => Math.ceil(bytes / MEGABYTE));
    send({ progress: { message: `Downloading ${name} (MB)`, done, total: all } });
  };
  try {
    await AutoConfig.from_pretrained(name);
    await AutoTokenizer.from_pretrained(name);
    await downloadWeights(name, { progress_callback });
    if (!existsSync(folder)) rename(join(partial, name), folder);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

async function load(model: string): Promise<FeatureExtractionPipeline> {
  const folder = isAbsolute(model) ? model : join(homeFolder(), 'models', model);
  if (!existsSync(folder)) {
    if (!HUB_NAME.test(model)) throw new Error('it is neither a folder nor a hub name');
    await download(model, folder);
  }
  Object.assign(env, { allowLocalModels: true, allowRemoteModels: false, useFSCache: false, localModelPath: '' });
  const weights = WEIGHTS.map((file) => join(folder, file)).find((file) => existsSync(file));
  if (weights === undefined) throw new Error(NO_WEIGHTS);
  // This release of the runtime ignores the options if it is given the model's bytes in place of its path.
  const session = await onnx.InferenceSession.create(weights, { intraOpNumThreads: threadCount() });
  return new FeatureExtractionPipeline({
    task: 'feature-extraction',
    tokenizer: await AutoTokenizer.from_pretrained(folder),
    model: new PreTrainedModel(await AutoConfig.from_pretrained(folder), session),
  });
}

function fail(error: unknown): void {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  send({ failure: cause instanceof Error ? cause.message : String(cause) });
}

async function answer({ id, texts }: EmbeddingRequest): Promise<void> {
  const output = await (await loading)(texts, { pooling: 'mean' });
  const numbers = output.data as Float32Array;
  const width = numbers.length / texts.length;
  send({ id, vectors: texts.map((_, row) => numbers.slice(row * width, (row + 1) * width)) });
}

setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
const loading = load(process.argv[2] ?? '');
loading.catch(fail);
process.on('message', (request: EmbeddingRequest) => void answer(request).catch(fail));
process.on('disconnect', () => process.exit());
