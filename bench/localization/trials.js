// Signals from models that the product does not use by default, for evidence.js to save beside its own.
import { basename } from 'node:path';
import { AutoModelForSequenceClassification, AutoTokenizer, env } from '@xenova/transformers';
import { passageSource } from '../../dist/intent/corpus/text.js';
import { LocalEmbedder } from '../../dist/intent/embeddings/local.js';
import { EmbeddingIndex } from '../../dist/intent/embeddings/embedding-index.js';
import { meaningOf } from '../../dist/intent/ranking/evidence.js';
import { rank } from '../../dist/intent/ranking/rank.js';
import { passagesToEmbed } from '../../dist/intent/ranking/selection.js';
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

export function embedderTrial(model, reads = 'gist') {
  const Embedder = /\be5\b/.test(basename(model)) ? PrefixedEmbedder : LocalEmbedder;
  const meaning = new EmbeddingIndex(Object.assign(new Embedder(model), { reads }));
  return {
    name: `embedder ${basename(model)} on the ${reads}`,
    async signal(search) {
      const { query, corpus, shortlist } = search;
      const passages = passagesToEmbed(search, shortlist);
      const { similarities, note } = await meaning.compare(query, passages, corpus, { deadline: Infinity });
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
    async signal(search, evidence) {
      const { corpus, query, shortlist } = search;
      const best = rank(search, evidence).passages.slice(0, RERANKED_PASSAGES);
      const pairs = tokenizer(
        best.map(() => query.title),
        {
          text_pair: best.map(({ item }) => passageSource(item, corpus.lines(item.file))),
          padding: true,
          truncation: true,
          max_length: RERANKED_TOKENS,
        },
      );
      const logits = (await model(pairs)).logits.data;
      const [lowest, highest] = [Math.min(...logits), Math.max(...logits)];
      const scores = new Map(best.map(({ item }, at) => [item, (logits[at] - lowest) / (highest - lowest || 1)]));
      const passage = { value: (item) => scores.get(item) ?? 0 };
      return { passage, file: byBestPassage(passage, shortlist) };
    },
    close: () => model.dispose(),
  };
}
