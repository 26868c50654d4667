// What a file's facts are searched by. Name resolution reads only the files that hold the key it needs.
import type { Declaration, FileFacts } from '../facts.js';

/** A plain name is the key of the files that mention it. A path is like `::ns::detail`, and the global one is empty. */
export const KEYS = {
  member: (path: string, name: string): string => `${path}::${name}`,
  namespace: (path: string): string => `namespace ${path}`,
  inlineNamespace: (path: string): string => `inline ${path}`,
  holdsInlineNamespace: (path: string): string => `inlines ${path}`,
  usingDirective: (path: string): string => `using ${path}`,
  macro: (name: string): string => `macro ${name}`,
  /** An out-of-line definition, by the last part of its qualifier. */
  outOfLine: (owner: string, name: string): string => `defines ${owner}::${name}`,
  /** The name is in a base clause or is what an alias stands for. */
  derivation: (name: string): string => `derives ${name}`,
};

/** The names and operators in a term, or in a declaration. Each name is an object with a `name` and a `line`. */
export function namesIn(term: unknown, names = new Set<string>()): Set<string> {
  if (typeof term !== 'object' || !term) return names;
  if (Array.isArray(term)) {
    for (const item of term) namesIn(item, names);
    return names;
  }
  const fields = term as Record<string, unknown>;
  if (typeof fields.operator === 'string') names.add(`operator${fields.operator}`);
  else if (fields.arrow) names.add('operator->');
  else if (typeof fields.name === 'string' && 'line' in fields && !('kind' in fields)) names.add(fields.name);
  for (const key in fields) namesIn(fields[key], names);
  return names;
}

export function mentionsName(term: unknown, name: string): boolean {
  return namesIn(term).has(name);
}

/** Whether it declares a member of the innermost namespace around it, as friends and plain enumerators do too. */
export function isNamespaceMember(declaration: Declaration, declarations: Declaration[]): boolean {
  if (declaration.qualifier || declaration.kind === 'macro') return false;
  const parent = declaration.parent === undefined ? undefined : declarations[declaration.parent];
  if (!parent || parent.kind === 'namespace' || 'friend' in declaration) return true;
  return parent.kind === 'enum' && !parent.scoped && isNamespaceMember(parent, declarations);
}

/** The names by which a declaration can lead to a base class. */
export function derivationNames(declaration: Declaration): Iterable<string> {
  if ('bases' in declaration) return namesIn(declaration.bases);
  const aliased = declaration.kind === 'alias' && Array.isArray(declaration.type) && declaration.type.at(-1);
  return aliased ? [aliased.name] : [];
}

/** Inline and unnamed namespaces add nothing to a path: their members are found in the namespace around them. */
function addNamespaceKeys({ name, inline }: { name: string; inline?: true }, outer: string, keys: Set<string>): string {
  const path = KEYS.member(outer, name);
  if (!name) return outer;
  if (inline) keys.add(KEYS.inlineNamespace(path)).add(KEYS.holdsInlineNamespace(outer));
  if (keys.has(KEYS.inlineNamespace(path))) return outer;
  keys.add(KEYS.namespace(path));
  return path;
}

/** The names that a file refers to (in bodies, types, base clauses and macro uses), its operators, and its `KEYS`. */
export function mentionedNames({ declarations, macroUses }: FileFacts): string[] {
  const keys = namesIn(declarations, new Set(macroUses.map(([name]) => name)));
  const paths: string[] = [];
  for (const declaration of declarations) {
    const { kind, name, parent, qualifier } = declaration;
    const path = (parent === undefined ? undefined : paths[parent]) ?? '';
    paths.push(kind === 'namespace' ? addNamespaceKeys(declaration, path, keys) : path);
    if (kind === 'using-namespace') keys.add(KEYS.usingDirective(path));
    else if (kind === 'macro') keys.add(KEYS.macro(name));
    else if (qualifier) keys.add(KEYS.outOfLine(qualifier.at(-1)?.name ?? '', name));
    else if (kind !== 'namespace' && isNamespaceMember(declaration, declarations)) keys.add(KEYS.member(path, name));
    for (const base of derivationNames(declaration)) keys.add(KEYS.derivation(base));
  }
  keys.delete('');
  return [...keys];
}

/** Terms or declarations as they were written, without their places: equal for two that repeat each other. */
export function withoutLines(term: unknown): string {
  return term === undefined
    ? ''
    : JSON.stringify(term).replace(/"(?:line|startLine|endLine)":\d+|,"nth":\d+|,"macro":"[^"]*"/g, '');
}

/** What of a file can change the meaning of a name in another: no lines, and no body unless it decides a type or value. */
export function interfaceOf({ declarations, includes, imports, module }: FileFacts): string {
  const visible = declarations.map((declaration) =>
    'body' in declaration && !isBodyTelling(declaration) ? { ...declaration, body: true } : declaration,
  );
  return withoutLines([visible, includes, imports, module]);
}

/** Whether a caller can depend on what the body returns: for a deduced type, or for a constant in a type. */
export function isBodyTelling({ signature }: { signature: string }): boolean {
  return /\b(auto|constexpr|consteval)\b/.test(signature);
}
