// Reads C++ from strings, with no server.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { extractFacts } from '../../dist/cpp/extract.js';
import { scanSource } from '../../dist/cpp/scan/scan.js';
import { learnMacros } from '../../dist/cpp/preprocessor/repository-macros.js';
import { loadParser } from '../../dist/cpp/syntax.js';

export const parse = await loadParser(readFileSync(new URL('../../grammars/tree-sitter-cpp.wasm', import.meta.url)));

/** The macros of `{ path: text }`, in which an include names a file by its whole path. */
export function macrosOf(files, defines) {
  const directives = new Map(Object.entries(files).map(([file, text]) => [file, scanSource(text).directives]));
  return learnMacros({ directives, resolve: (_, { path }) => path, defines });
}

/** The facts of a text, or of the last of `{ path: text }`. */
export function factsOf(source) {
  const files = typeof source === 'string' ? { 'main.cpp': source } : source;
  const [file, text] = Object.entries(files).at(-1);
  const { facts, skipped } = extractFacts(parse, text, macrosOf(files)(file));
  assert.equal(skipped, undefined);
  return facts;
}

/** With the scopes that it is written in, and those written before it. */
export function pathOf(declaration, all) {
  const outer = declaration.parent === undefined ? [] : [pathOf(all[declaration.parent], all)];
  const own = [...(declaration.qualifier ?? []), declaration].map(({ name }) => name);
  return [...outer, ...own].filter(Boolean).join('::');
}

/**
 * Checks that the declarations are those that the source marks, each on its line, as `// @ kind path, kind path`.
 * Namespaces and macros need no mark, and a line that is not understood has `// @ gap`.
 */
export function check(source) {
  const { declarations, gaps } = factsOf(source);
  const text = typeof source === 'string' ? source : Object.values(source).at(-1);
  const marked = text
    .split('\n')
    .flatMap((line, index) => (line.split('// @ ')[1]?.split(', ') ?? []).map((mark) => `${index + 1} ${mark}`));
  const found = declarations
    .filter(({ kind, name, continued }) => name && !continued && kind !== 'namespace' && kind !== 'macro')
    .map((declaration) => `${declaration.line} ${declaration.kind} ${pathOf(declaration, declarations)}`);
  assert.deepEqual([...found, ...gaps.map(({ line }) => `${line} gap`)].sort(), marked.sort());
  return declarations;
}

/** The names that are called anywhere in a term, sorted. */
export function callsIn(term) {
  const calls = new Set();
  JSON.stringify(term, (_, value) => {
    const name = value?.kind === 'call' ? (value.callee.name ?? value.callee) : undefined;
    if (Array.isArray(name)) calls.add(name.at(-1).name);
    return value;
  });
  return [...calls].sort();
}

/** A type in a few characters: `pointer(const(ns::T<int>))`. */
export function spellType(type) {
  if (typeof type === 'string') return type;
  const list = (types) => types.map(spellType).join(', ');
  if (Array.isArray(type)) return type.map(({ name, args }) => (args ? `${name}<${list(args)}>` : name)).join('::');
  if (type.kind === 'function') return `function(${list(type.parameters)}) ${spellType(type.returns)}`;
  return type.kind === 'value' || type.kind === 'decltype' ? type.kind : `${type.kind}(${spellType(type.of)})`;
}
