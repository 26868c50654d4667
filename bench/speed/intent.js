// QueryCodeIntent beside ripgrep, and embedding beside the bare model.
import { join } from 'node:path';
import { env as transformers, pipeline } from '@xenova/transformers';
import { loadSettings } from '../../dist/config/settings.js';
import { isEmbedded } from '../../dist/intent/embeddings/embedding-index.js';
import { passageText } from '../../dist/intent/embeddings/texts.js';
import { withIndex } from '../../dist/tools/code/indexed.js';
import { withIntent } from '../../dist/tools/code/intent.js';
import { Project } from '../../dist/tools/project.js';
import { environment } from '../../test/support/product.js';
import { llvmHeaders, sampleOf } from '../support/corpora.js';
import { inTurn, median, milliseconds, ripgrepMilliseconds } from '../support/measure.js';
import { withServer } from '../support/product.js';
import { row } from '../support/rows.js';

const MODEL = 'Xenova/all-MiniLM-L6-v2';
const BATCH = 16;
const BARE_BATCHES = 100;
const WORDS = ['SmallVector', 'getParent', 'size', 'DominatorTree', 'APInt'];

/** A report as long as a real one, about a symbol of the tree, with that symbol's code as its example. */
const issueAbout = ({ scope, declares: [[name]], file, line }, lines) => `${name} gives a wrong result and then asserts
### Description
Since the last release, \`${[...scope, name].join('::')}\` returns a stale value when the module has more than one
function and the analysis was invalidated by an earlier pass. It happens only with optimizations and debug information.
### Steps to reproduce
\`\`\`cpp
${lines.slice(line - 1, line + 29).join('\n')}
\`\`\`
### Output
\`\`\`
opt: /src/llvm/include/${file.path}:${line}: Assertion \`isa<X>(Val) && "cast<Ty>() argument of incompatible type!"' failed.
 #0 0x55d0 in llvm::sys::PrintStackTrace(llvm::raw_ostream&, int)
 #1 0x55d1 in ${[...scope, name].join('::')}() const
 #2 0x55d2 in llvm::PassManager<llvm::Function>::run(llvm::Function&, llvm::AnalysisManager<llvm::Function>&)
\`\`\``;

/** Indexes the words first, so that only the embedding is timed. */
async function embedAll(root, env) {
  const indexed = async (model, use) => {
    Object.assign(process.env, env, { CPPMEND_EMBEDDING_MODEL: model });
    const caller = { project: new Project(root, loadSettings()), patient: true, deadline: Infinity };
    const result = await withIndex(caller, ({ view }) => withIntent(caller, (index) => use(index, view, caller)));
    await caller.project.close();
    return result;
  };
  const { texts, issues } = await indexed('none', async (index, view, caller) => {
    const { corpus } = await index.search('size', view, caller);
    const passages = corpus.passages.filter(isEmbedded);
    const functions = passages.filter(({ kind, declares }) => kind === 'function' && declares.length > 0);
    return {
      texts: sampleOf(passages, BATCH * BARE_BATCHES).map((it) => passageText(it, corpus.lines(it.file), 'gist')),
      issues: sampleOf(functions, 21).map((passage) => issueAbout(passage, corpus.lines(passage.file))),
    };
  });
  const rate = await indexed(MODEL, async (index, view) => {
    const reports = [];
    const onProgress = ({ message, done }) => message === 'Embedding' && reports.push([done, performance.now()]);
    await index.complete(view, { onProgress });
    const [[first, start], [last, end]] = [reports[0], reports.at(-1)];
    return (1000 * (last - first)) / (end - start);
  });
  return { texts, issues, rate };
}

async function bareRate(texts, home) {
  Object.assign(transformers, { allowRemoteModels: false, localModelPath: join(home, 'models') });
  const embed = await pipeline('feature-extraction', MODEL);
  const batches = Array.from({ length: BARE_BATCHES }, (_, at) => texts.slice(at * BATCH, (at + 1) * BATCH));
  return (
    (1000 * texts.length) / (await milliseconds(() => inTurn(batches, (batch) => embed(batch, { pooling: 'mean' }))))
  );
}

export default async function measure() {
  const root = llvmHeaders();
  const env = environment({ CPPMEND_EMBEDDING_MODEL: MODEL });
  const { texts, issues, rate } = await embedAll(root, env);
  const bare = await bareRate(texts, env.CPPMEND_HOME);
  // The first query warms the server. No issue is asked twice.
  const [, ...times] = await withServer(root, env, (call) =>
    inTurn(issues, (query) => milliseconds(() => call('QueryCodeIntent', { query }))),
  );
  const ripgrep = await ripgrepMilliseconds(root, WORDS);
  return [
    row('QueryCodeIntent on a whole issue, warm', {
      ours: median(times),
      beside: ripgrep,
      besideName: 'ripgrep',
      unit: 'ms',
      atMost: 5,
    }),
    row('Embedding', { ours: rate, beside: bare, besideName: 'the bare model', unit: 'texts/s', atLeast: 0.8 }),
  ];
}
