// Finds the names that are written in a declaration or an AST node, without resolving them.
import type { Declaration } from '../facts.js';
import type { Body, Local } from './nodes.js';

type Fields = Record<string, unknown>;

/** Whether any object in an AST node, or in a declaration, passes the test. */
export function someNode(root: unknown, test: (node: Fields) => boolean): boolean {
  if (typeof root !== 'object' || !root) return false;
  if (Array.isArray(root)) {
    for (const item of root) if (typeof item === 'object' && someNode(item, test)) return true;
    return false;
  }
  const fields = root as Fields;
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

export function namesIn(root: unknown): Set<string> {
  const names = new Set<string>();
  someNode(root, (node) => {
    const name = nameOfNode(node);
    if (name !== undefined) names.add(name);
    return false;
  });
  return names;
}

export function mentionsName(root: unknown, name: string): boolean {
  const isOperator = name.startsWith('operator');
  return someNode(root, (node) => (isOperator || node.name === name) && nameOfNode(node) === name);
}

export function mentionsAny(root: unknown, names: ReadonlySet<string | undefined>): boolean {
  return someNode(root, (node) => names.has(nameOfNode(node)));
}

/** The local variables with this name that a body declares, including those in its lambdas. */
export function localsNamed(root: unknown, name: string, found: Local[] = []): Local[] {
  if (typeof root !== 'object' || !root) return found;
  for (const local of (root as Body).locals ?? []) if (local.name === name) found.push(local);
  for (const part of Object.values(root)) localsNamed(part, name, found);
  return found;
}

/** Whether it declares a member of the innermost namespace around it, as friends and plain enumerators do too. */
export function isNamespaceMember(declaration: Declaration, declarations: Declaration[]): boolean {
  if (declaration.qualifier || declaration.kind === 'macro') return false;
  const parent = declaration.parent === undefined ? undefined : declarations[declaration.parent];
  if (!parent || parent.kind === 'namespace' || 'friend' in declaration) return true;
  return parent.kind === 'enum' && !parent.scoped && isNamespaceMember(parent, declarations);
}

/** The names in a base clause, or the name that an alias stands for. Derived classes are found through these. */
export function derivationNames(declaration: Declaration): Iterable<string> {
  if ('bases' in declaration) return namesIn(declaration.bases);
  const aliased = declaration.kind === 'alias' && Array.isArray(declaration.type) && declaration.type.at(-1);
  return aliased ? [aliased.name] : [];
}

/** Serializes AST nodes or declarations without their locations, so that a redeclaration compares equal. */
export function withoutLines(root: unknown): string {
  return root === undefined
    ? ''
    : JSON.stringify(root).replace(/"(?:line|startLine|endLine)":\d+|,"nth":\d+|,"macro":"[^"]*"/g, '');
}

/** Whether a caller can depend on what the body returns: for a deduced type, or for a constant in a type. */
export function isBodyNeededByCallers({ signature }: { signature: string }): boolean {
  return /\b(auto|constexpr|consteval)\b/.test(signature);
}
