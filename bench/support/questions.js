// What is asked about LLVM's headers: its commonest names, and a fixed sample of the rest.
import { filesOf, llvmHeaders, sampleOf } from './corpora.js';
import { inTurn, milliseconds } from './measure.js';
import { coldIndex, withServer } from './product.js';

const COMMON_FUNCTIONS = ['size', 'getParent', 'getName', 'begin', 'getType'];
const COMMON_CLASSES = ['StringRef', 'Value', 'Instruction'];
const SAMPLED_FILES = 60;

export const bareName = ({ qualifiedName }) => qualifiedName.split('::').at(-1);

const isPlainMethod = (symbol) =>
  symbol.kind === 'method' &&
  /^\w+$/.test(bareName(symbol)) &&
  !symbol.qualifiedName.endsWith(`${bareName(symbol)}::${bareName(symbol)}`);

/** An outline lists forward declarations too, and those are of the few classes that all files use. */
const isClassDefinition = ({ kind, hasBody }) => kind === 'class' && hasBody;

async function learnSubjects() {
  const root = llvmHeaders();
  const index = await coldIndex(root);
  const files = sampleOf(
    filesOf(root).filter((file) => file.endsWith('.h')),
    SAMPLED_FILES,
  );
  // This server is not one that is timed, so it warms nothing.
  const outlines = await withServer(root, index.env, (call) =>
    inTurn(files, async (file) => (await call('GetFileOutline', { file, limit: 10_000 })).structuredContent.symbols),
  );
  const oneOfEachFile = (accepts) =>
    outlines.flatMap((symbols) => sampleOf(symbols.filter(accepts), 1)).filter(Boolean);
  return { root, index, methods: oneOfEachFile(isPlainMethod), classes: oneOfEachFile(isClassDefinition) };
}

let subjects;

/** LLVM's headers, a cold index of them, and one method and one class from each sampled file. */
export const llvmSubjects = () => (subjects ??= learnSubjects());

/** The names that are asked about, and `[tool, arguments]` for each question. */
export function questionsAbout({ methods, classes }) {
  const functionNames = [...new Set([...methods.map(bareName), ...COMMON_FUNCTIONS])];
  const classNames = [...new Set([...classes.map(bareName), ...COMMON_CLASSES])];
  return {
    names: [...functionNames, ...classNames],
    questions: [
      ...classNames.flatMap((className) => [
        ['FindClass', { className }],
        ['GetInheritanceChain', { className }],
        ['FindReferences', { name: className }],
      ]),
      ...functionNames.flatMap((name) => [
        ['FindFunction', { name }],
        ['GetFunctionCalls', { functionName: name }],
        ['FindReferences', { name }],
      ]),
    ],
  };
}

/** A new server's time for each question, none of which it has been asked before. */
export function queryTimes(root, env, questions) {
  return withServer(root, env, async (call) => {
    await call('FindClass', { className: 'Twine' });
    return inTurn(questions, (question) => milliseconds(() => call(...question)));
  });
}
