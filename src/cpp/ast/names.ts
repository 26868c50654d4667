import { childIn, type SyntaxNode } from '../syntax.js';
import type { Name, NamePart, TypeNode } from './nodes.js';
import { readExpression } from './expressions.js';
import { operandNodes, type ParseContext } from './parse-context.js';
import { readConversionType, readTemplateArguments } from './types.js';

export const ALTERNATIVE_TOKENS = new Map(
  Object.entries({
    and: '&&',
    or: '||',
    not: '!',
    not_eq: '!=',
    compl: '~',
    bitand: '&',
    bitor: '|',
    xor: '^',
    and_eq: '&=',
    or_eq: '|=',
    xor_eq: '^=',
  }),
);

export function primaryToken(operator: string): string {
  return ALTERNATIVE_TOKENS.get(operator) ?? operator;
}

/** The canonical name of an operator function, from the text after `operator`. */
export function operatorName(written: string): string {
  const token = primaryToken(written.replace(/\s+/g, ''));
  return /^\w/.test(token) ? `operator ${token}` : `operator${token}`;
}

/**
 * Spells a conversion function's type as clang does, but without scopes and template arguments, so that its definition
 * and its declaration get the same name.
 */
export function spellConversionType(type: TypeNode): string {
  if (typeof type === 'string') return type;
  if (Array.isArray(type)) return type.at(-1)?.name ?? '';
  switch (type.kind) {
    case 'const':
    case 'volatile': {
      const inner = spellConversionType(type.of);
      return inner.endsWith('*') ? inner + type.kind : `${type.kind} ${inner}`;
    }
    case 'pointer':
    case 'lvalue':
    case 'rvalue': {
      const inner = spellConversionType(type.of);
      return inner + (inner.endsWith('*') ? '' : ' ') + { pointer: '*', lvalue: '&', rvalue: '&&' }[type.kind];
    }
    default:
      return type.kind;
  }
}

function readPart(node: SyntaxNode, context: ParseContext): NamePart {
  const line = context.lineOf(node);
  switch (node.type) {
    case 'template_type':
    case 'template_function':
    case 'template_method': {
      const [name, args] = [childIn(node, 'name'), childIn(node, 'arguments')];
      return {
        ...(name ? readPart(name, context) : { name: '', line }),
        args: args ? readTemplateArguments(args, context) : [],
      };
    }
    case 'dependent_name':
      return readPart(node.children.at(-1) ?? { ...node, type: 'identifier' }, context);
    case 'decltype':
      return { name: 'decltype', line, decltype: readExpression(operandNodes(node)[0], context) };
    case 'operator_name':
      return { name: operatorName(context.textOf(node).slice('operator'.length)), line };
    case 'operator_cast':
      return { name: `operator ${spellConversionType(readConversionType(node, context))}`, line };
    case 'destructor_name':
      return { name: context.textOf(node).replace(/\s+/g, ''), line };
    default:
      return { name: context.textOf(node), ...context.spellingOf(node) };
  }
}

/** The scopes of a name, and the node after the last `::`. */
export function splitName(node: SyntaxNode, context: ParseContext): { scopes: Name; last: SyntaxNode } {
  const scopes: Name = [];
  let last = node;
  while (last.type === 'qualified_identifier' || last.type === 'nested_namespace_specifier') {
    const rest = last.children.at(-1);
    if (!rest) break;
    const separator = last.children.findIndex((child) => child.type === '::');
    const scope = childIn(last, 'scope') ?? last.children[separator - 1];
    if (scope) scopes.push(readPart(scope, context));
    else if (scopes.length === 0) scopes.push({ name: '', line: context.lineOf(last) });
    last = rest;
  }
  return { scopes, last };
}

/** Any identifier, qualified or not, a template-id, an operator's name or a nested namespace specifier. */
export function readName(node: SyntaxNode, context: ParseContext): Name {
  const { scopes, last } = splitName(node, context);
  scopes.push(readPart(last, context));
  return scopes;
}
