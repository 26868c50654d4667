// The facts of `{ path: text }` in memory, since a stored index for each small case would cost a second. They are found
// as the index finds them: by the scan's words, with bodies parsed apart.
import { readFileSync } from 'node:fs';
import { memoizeByKey } from '../../dist/support/collections.js';
import { extractFacts } from '../../dist/cpp/extract.js';
import { extractBodies } from '../../dist/cpp/extract-bodies.js';
import { holdsKey, keyHashesOf } from '../../dist/cpp/keys.js';
import { withLineFeeds } from '../../dist/cpp/lexer.js';
import { originOf } from '../../dist/cpp/origin.js';
import { learnMacros } from '../../dist/cpp/preprocessor/repository-macros.js';
import { scanSource } from '../../dist/cpp/scan/scan.js';
import { loadParser } from '../../dist/cpp/syntax.js';
import { standardLibrary } from '../../dist/index/records.js';
import { includeResolver } from '../../dist/index/tree/includes.js';
import { MacroGraph } from '../../dist/index/words/macro-graph.js';
import { PostingTable } from '../../dist/index/words/postings.js';
import { WordIndex } from '../../dist/index/words/word-index.js';
import { STANDARD_LIBRARY } from '../../dist/sema/model.js';
import { isUnparsedCode } from '../../dist/workspace/file-kinds.js';

const parse = await loadParser(readFileSync(new URL('../../grammars/tree-sitter-cpp.wasm', import.meta.url)));

function wordIndexOf(files, scanOf) {
  const postings = new PostingTable();
  files.forEach((file, id) => postings.add(id, scanOf(file).vocabulary.terms));
  const macros = files.flatMap((file) => scanOf(file).vocabulary.macros);
  return new WordIndex(files, [...files.keys()], postings, new MacroGraph(macros, []));
}

export function sourceOf(texts) {
  const files = Object.keys(texts)
    .filter((file) => !isUnparsedCode(file))
    .sort();
  const scanOf = memoizeByKey((file) => scanSource(texts[file]));
  const words = wordIndexOf(files, scanOf);
  const facts = memoizeByKey((file) =>
    file === STANDARD_LIBRARY
      ? standardLibrary().facts
      : files.includes(file) && extractFacts(parse, texts[file], macros(file), scanOf(file).layout).facts,
  );
  const keyHashes = memoizeByKey((file) =>
    file === STANDARD_LIBRARY ? standardLibrary().keyHashes : keyHashesOf(facts(file)),
  );
  const origins = new Map(files.map((file) => [file, originOf(file, texts[file])]));
  const resolve = includeResolver({ files: origins, root: '/' });
  const macros = learnMacros({ directives: new Map(files.map((file) => [file, scanOf(file).directives])), resolve });
  const includes = (file) => scanOf(file).directives.includes.flatMap((included) => resolve(file, included) || []);
  const bodyOf = (file, { deferred: range, parameters }) => {
    const hasTests = facts(file).declarations.some(({ kind }) => kind === 'test');
    const bodies = [{ range, parameters: parameters.map(({ name }) => name) }];
    return extractBodies(parse, texts[file], macros(file), scanOf(file).layout, { bodies, hasTests })[0];
  };
  return {
    files: () => files,
    includes,
    includedBy: (included) => files.filter((file) => includes(file).includes(included)),
    origin: (file) => origins.get(file),
    text: (file) => texts[file] && withLineFeeds(texts[file]),
    candidates: ({ needs }) => words.candidates(needs),
    spellings: (name) => words.spellings(name),
    unparsedTexts: () => new Map(Object.entries(texts).filter(([file]) => isUnparsedCode(file))),
    load() {},
    holds: (file, key) => holdsKey(keyHashes(file), key),
    facts,
    bodies: (file, functions) => functions.map((declaration) => bodyOf(file, declaration)),
    mayContinue: () => true,
    pending: 0,
  };
}
