import { join } from 'node:path';
import { chosenEmbeddingModel } from '../config/embedding-settings.js';
import { packageVersion, rootFolder } from '../config/places.js';
import type { Settings } from '../config/settings.js';
import { isDamage } from '../index/store/damage.js';
import { isSound, removeCache } from './database.js';
import { IntentIndex } from './intent-index.js';
import type { Embedder } from './embeddings/embedder.js';
import { EndpointEmbedder } from './embeddings/endpoint.js';
import { LocalEmbedder } from './embeddings/local.js';
import { vectorFile } from './embeddings/vectors.js';

interface Checkout {
  root: string;
  settings: Settings;
}

function embedderOf({ embeddings }: Settings): Embedder | undefined {
  const model = chosenEmbeddingModel(embeddings);
  if (model === undefined) return undefined;
  return typeof model === 'string' ? new LocalEmbedder(model) : new EndpointEmbedder(model);
}

/** Opens a root's intent index on first use, and replaces one that is damaged. */
class Intent {
  #index: IntentIndex | undefined;

  constructor(private readonly checkout: Checkout) {}

  async use<T>(work: (index: IntentIndex) => Promise<T>): Promise<T> {
    const { root, settings } = this.checkout;
    // Another release may cut passages, or split words, differently.
    const file = join(rootFolder(root), `intent-${packageVersion()}.db`);
    const opened = (): IntentIndex => (this.#index ??= new IntentIndex(root, file, embedderOf(settings)));
    let used: IntentIndex | undefined;
    try {
      return await work((used = opened()));
    } catch (error) {
      if (used !== this.#index) return work(opened());
      if (!isDamage(error) && !(error instanceof SyntaxError)) throw error;
      this.close();
      this.#index = undefined;
      removeCache(file);
      // Vectors take minutes to compute, and other roots share them.
      const identity = embedderOf(settings)?.identity;
      if (identity !== undefined && !isSound(vectorFile(identity))) removeCache(vectorFile(identity));
      return work(opened());
    }
  }

  close(): void {
    this.#index?.close();
  }
}

export const openIntent = (checkout: Checkout): Intent => new Intent(checkout);
