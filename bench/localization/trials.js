// Signals from models that the product does not use by default, for evidence.js to save beside its own.
import { basename } from 'node:path';
import { AutoModelForSequenceClassification, AutoTokenizer, env } from '@xenova/transformers';
import { textOf } from '../../dist/intent/corpus/entries.js';
import { LocalEmbedder } from '../../dist/intent/embeddings/local.js';
import { EmbeddingIndex } from '../../dist/intent/embeddings/embedding-index.js';
import { meaningOf } from '../../dist/intent/ranking/evidence.js';
import { rank } from '../../dist/intent/ranking/rank.js';
import { byBestPassage } from '../../dist/intent/ranking/signal.js';

const RERANKED_PASSAGES = 30;
const RERANKED_TOKENS = 192;

/** The E5 family was trained with the input's type before each text. */
class PrefixedEmbedder extends LocalEmbedder {
  embed(texts, type) {
    return super.embed(
      texts.map((text) => `${type}: ${text}`),
      type,
    );
  }
}

export function embedderTrial(model) {
  const watch = { signal: new AbortController().signal, onProgress: () => undefined };
  const Embedder = /\be5\b/.test(basename(model)) ? PrefixedEmbedder : LocalEmbedder;
  const meaning = new EmbeddingIndex(new Embedder(model), watch);
  const inAnyOrder = () => 1;
  return {
    name: `embedder ${basename(model)}`,
    async signal(search) {
      await meaning.complete(search.corpus, inAnyOrder);
      const { similarities, note } = await meaning.compare(search.query, search.corpus, inAnyOrder, watch);
      if (!similarities) throw new Error(note);
      return meaningOf({ ...search, similarities });
    },
    close: () => meaning.close(),
  };
}

/** A cross-encoder reads the title beside each of the best passages. Its scores are scaled to run from 0 to 1. */
export async function rerankerTrial(folder) {
  Object.assign(env, { allowRemoteModels: false, localModelPath: '' });
  const tokenizer = await AutoTokenizer.from_pretrained(folder);
  const model = await AutoModelForSequenceClassification.from_pretrained(folder);
  return {
    name: `reranker ${basename(folder)}`,
    async signal(search) {
      const { corpus, query } = search;
      const best = rank(search).passages.slice(0, RERANKED_PASSAGES);
      const pairs = tokenizer(
        best.map(() => query.title),
        {
          text_pair: best.map(({ item }) => textOf(item, corpus.lines(item.file))),
          padding: true,
          truncation: true,
          max_length: RERANKED_TOKENS,
        },
      );
      const logits = (await model(pairs)).logits.data;
      const [lowest, highest] = [Math.min(...logits), Math.max(...logits)];
      const scores = new Float32Array(corpus.passages.length);
      best.forEach(({ item }, at) => (scores[corpus.indexOf(item)] = (logits[at] - lowest) / (highest - lowest || 1)));
      return byBestPassage(scores, corpus, undefined);
    },
    close: () => model.dispose(),
  };
}
