// Parses the model of the standard library once, so that no server has to.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const MODEL = 'grammars/standard-library';

/** Uses the built parser, so it runs after the compilation. */
export async function writeStandardLibrary() {
  const { loadParser } = await import('../dist/cpp/syntax.js');
  const { extractFacts } = await import('../dist/cpp/extract.js');
  const parse = await loadParser(readFileSync('grammars/tree-sitter-cpp.wasm'));
  const files = readdirSync(MODEL).sort();
  const { facts } = extractFacts(parse, files.map((file) => readFileSync(`${MODEL}/${file}`, 'utf8')).join(''));
  writeFileSync('dist/index/standard-library.json', JSON.stringify(facts));
}
