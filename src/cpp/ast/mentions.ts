// What a declaration or an AST node names, as it is written.
import type { Declaration } from '../facts.js';
import type { Body, Local } from './nodes.js';

type Fields = Record<string, unknown>;

/** Whether any object in an AST node, or in a declaration, passes the test. */
export function someNode(term: unknown, test: (node: Fields) => boolean): boolean {
  if (typeof term !== 'object' || !term) return false;
  if (Array.isArray(term)) {
    for (const item of term) if (typeof item === 'object' && someNode(item, test)) return true;
    return false;
  }
  const fields = term as Fields;
  if (test(fields)) return true;
  for (const key in fields) if (typeof fields[key] === 'object' && someNode(fields[key], test)) return true;
  return false;
}

/** The name or the operator that a node itself mentions. A name is an object with a `name` and a `line`. */
export function nameOfNode(node: Fields): string | undefined {
  if (typeof node.operator === 'string') return `operator${node.operator}`;
  if (node.arrow) return 'operator->';
  return typeof node.name === 'string' && 'line' in node && !('kind' in node) && !('type' in node)
    ? node.name
    : undefined;
}

export function namesIn(term: unknown): Set<string> {
  const names = new Set<string>();
  someNode(term, (node) => {
    const name = nameOfNode(node);
    if (name !== undefined) names.add(name);
    return false;
  });
  return names;
}

export function mentionsName(term: unknown, name: string): boolean {
  const isOperator = name.startsWith('operator');
  return someNode(term, (node) => (isOperator || node.name === name) && nameOfNode(node) === name);
}

export function mentionsAny(term: unknown, names: ReadonlySet<string | undefined>): boolean {
  return someNode(term, (node) => names.has(nameOfNode(node)));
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
