import { readFileSync } from 'node:fs';
import { packageFile } from '../support/folders.js';
import { loadParser, type Parse } from '../cpp/syntax.js';

let parser: Promise<Parse> | undefined;

/** This thread's C++ parser, loaded on first use. */
export function sharedParser(): Promise<Parse> {
  return (parser ??= loadParser(readFileSync(packageFile('grammars/tree-sitter-cpp.wasm'))));
}
