// The keys by which a file's declarations are indexed. Name resolution reads only the files that have the key it needs.
import { sortedIncludes } from '../support/collections.js';
import { derivationNames, isNamespaceMember } from './ast/mentions.js';
import type { FileFacts, NamespaceDeclaration } from './facts.js';
import { hashOfText } from './scan/token-table.js';
import { INLINE_NAMESPACE, type WordRole, ROLES, USING_DIRECTIVE, wordOf } from './scan/words.js';

export interface Key {
  text: string;
  /** A file can hold the key only if it has all these words in these roles, itself or through the macros that it uses. */
  needs: [word: string, role: WordRole][];
}

/** A path is like `::ns::detail`, and that of the global namespace is empty. */
export const pathTo = (outer: string, name: string): string => `${outer}::${name}`;

const declares = (name: string): Key['needs'] => [[wordOf(name), ROLES.declared]];
const opens = (path: string): Key['needs'] => (path ? declares(path.slice(path.lastIndexOf(':') + 1)) : []);

export const KEYS = {
  /** Anything with this unqualified name. */
  declaration: (name: string): Key => ({ text: `declares ${name}`, needs: declares(name) }),
  member: (path: string, name: string): Key => ({ text: pathTo(path, name), needs: declares(name) }),
  namespace: (path: string): Key => ({ text: `namespace ${path}`, needs: opens(path) }),
  inlineNamespace: (path: string): Key => ({
    text: `inline ${path}`,
    needs: [[INLINE_NAMESPACE, ROLES.declared], ...opens(path)],
  }),
  holdsInlineNamespace: (path: string): Key => ({
    text: `inlines ${path}`,
    needs: [[INLINE_NAMESPACE, ROLES.declared], ...opens(path)],
  }),
  usingDirective: (path: string): Key => ({ text: `using ${path}`, needs: [[USING_DIRECTIVE, ROLES.declared]] }),
  macro: (name: string): Key => ({ text: `macro ${name}`, needs: [[name, ROLES.macro]] }),
  /** An out-of-line definition, by the last part of its qualifier. */
  outOfLine: (owner: string, name: string): Key => ({
    text: `defines ${owner}::${name}`,
    needs: owner ? [...declares(name), [owner, ROLES.outline]] : declares(name),
  }),
  /** The name is written outside function bodies. Parsed files do not store this key, so only its `needs` are used. */
  mention: (name: string): Key => ({ text: '', needs: [[name, ROLES.outline]] }),
  /** The name is in a base clause or is what an alias stands for. */
  derivation: (name: string): Key => ({ text: `derives ${name}`, needs: [[name, ROLES.outline]] }),
};

/** Inline and unnamed namespaces add nothing to a path: their members are found in the namespace around them. */
function addNamespaceKeys({ name, inline }: NamespaceDeclaration, outer: string, keys: Set<string>): string {
  const path = pathTo(outer, name);
  if (!name) return outer;
  if (inline) keys.add(KEYS.inlineNamespace(path).text).add(KEYS.holdsInlineNamespace(outer).text);
  if (keys.has(KEYS.inlineNamespace(path).text)) return outer;
  keys.add(KEYS.namespace(path).text);
  return path;
}

function keysOf({ declarations }: FileFacts): Set<string> {
  const keys = new Set<string>();
  const paths: string[] = [];
  const add = ({ text }: Key): unknown => keys.add(text);
  for (const declaration of declarations) {
    const { kind, name, parent, qualifier } = declaration;
    const path = (parent === undefined ? undefined : paths[parent]) ?? '';
    paths.push(kind === 'namespace' ? addNamespaceKeys(declaration, path, keys) : path);
    add(KEYS.declaration(name));
    if (kind === 'using-namespace') add(KEYS.usingDirective(path));
    else if (kind === 'macro') add(KEYS.macro(name));
    else if (qualifier) add(KEYS.outOfLine(qualifier.at(-1)?.name ?? '', name));
    else if (kind !== 'namespace' && isNamespaceMember(declaration, declarations)) add(KEYS.member(path, name));
    for (const base of derivationNames(declaration)) add(KEYS.derivation(base));
  }
  return keys;
}

/** The hashes of the keys that a file holds, ascending. */
export function keyHashesOf(facts: FileFacts): Int32Array {
  return Int32Array.from(keysOf(facts), (text) => hashOfText(text)).sort();
}

export const holdsKey = (hashes: Int32Array, { text }: Key): boolean => sortedIncludes(hashes, hashOfText(text));
