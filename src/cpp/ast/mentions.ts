// What a declaration or an AST node names, as it is written.
import type { Declaration } from '../facts.js';
import type { Body, Local } from './nodes.js';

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
  else if (typeof fields.name === 'string' && 'line' in fields && !('kind' in fields) && !('type' in fields))
    names.add(fields.name);
  for (const key in fields) namesIn(fields[key], names);
  return names;
}

export function mentionsName(term: unknown, name: string): boolean {
  return namesIn(term).has(name);
}

/** The variables of a name that a body declares, also in its lambdas. */
export function localsNamed(term: unknown, name: string, found: Local[] = []): Local[] {
  if (typeof term !== 'object' || !term) return found;
  for (const local of (term as Body).locals ?? []) if (local.name === name) found.push(local);
  for (const part of Object.values(term)) localsNamed(part, name, found);
  return found;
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

/** Terms or declarations as they were written, without their places: equal for two that repeat each other. */
export function withoutLines(term: unknown): string {
  return term === undefined
    ? ''
    : JSON.stringify(term).replace(/"(?:line|startLine|endLine)":\d+|,"nth":\d+|,"macro":"[^"]*"/g, '');
}

/** Whether a caller can depend on what the body returns: for a deduced type, or for a constant in a type. */
export function isBodyTelling({ signature }: { signature: string }): boolean {
  return /\b(auto|constexpr|consteval)\b/.test(signature);
}
