// QueryCodeIntent on reports that are new to it, beside ripgrep.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { environment } from '../../test/support/product.js';
import { filesOf, llvmHeaders, sampleOf } from '../support/corpora.js';
import { inTurn, median, milliseconds, ripgrepMilliseconds } from '../support/measure.js';
import { withServer } from '../support/product.js';
import { row } from '../support/rows.js';

const MODEL = 'Xenova/all-MiniLM-L6-v2';
const REPORTS = 11;
const WORDS = ['SmallVector', 'getParent', 'size', 'DominatorTree', 'APInt'];

/** A report as long as a real one, about a symbol of the tree, with that symbol's code as its example. */
const issueAbout = ({ qualifiedName, file, line }, lines) => `${qualifiedName} gives a wrong result and then asserts
### Description
Since the last release, \`${qualifiedName}\` returns a stale value when the module has more than one
function and the analysis was invalidated by an earlier pass. It happens only with optimizations and debug information.
### Steps to reproduce
\`\`\`cpp
${lines.slice(line - 1, line + 29).join('\n')}
\`\`\`
### Output
\`\`\`
opt: /src/llvm/include/${file}:${line}: Assertion \`isa<X>(Val) && "cast<Ty>() argument of incompatible type!"' failed.
 #0 0x55d0 in llvm::sys::PrintStackTrace(llvm::raw_ostream&, int)
 #1 0x55d1 in ${qualifiedName}() const
 #2 0x55d2 in llvm::PassManager<llvm::Function>::run(llvm::Function&, llvm::AnalysisManager<llvm::Function>&)
\`\`\``;

/** The median time for reports about one function of each of some headers. The first report only warms the server. */
function medianTime(root, model) {
  const headers = sampleOf(
    filesOf(root).filter((file) => file.endsWith('.h')),
    3 * REPORTS,
  );
  return withServer(root, environment({ CPPMEND_EMBEDDING_MODEL: model }), async (call) => {
    const outlines = await inTurn(headers, (file) => call('GetFileOutline', { file }));
    const issues = outlines
      .flatMap(
        ({ structuredContent }) =>
          structuredContent.symbols.find(({ kind, hasBody }) => kind === 'method' && hasBody) ?? [],
      )
      .slice(0, REPORTS)
      .map((symbol) => issueAbout(symbol, readFileSync(join(root, symbol.file), 'utf8').split('\n')));
    const [, ...times] = await inTurn(issues, (query) => milliseconds(() => call('QueryCodeIntent', { query })));
    return median(times);
  });
}

export default async function measure() {
  const root = llvmHeaders();
  const ripgrep = { beside: await ripgrepMilliseconds(root, WORDS), besideName: 'ripgrep', unit: 'ms' };
  return [
    row('`QueryCodeIntent` on a new issue', { ours: await medianTime(root, MODEL), ...ripgrep }),
    row('The same with embeddings off', { ours: await medianTime(root, 'none'), ...ripgrep }),
  ];
}
