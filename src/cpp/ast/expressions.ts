import { childIn, type SyntaxNode } from '../syntax.js';
import type { Expression, List, Name, TypeNode } from './nodes.js';
import { readLambda, readRequirements, readStatement } from './bodies.js';
import { characterType, readNumber } from './literals.js';
import { operatorName, primaryToken, readName } from './names.js';
import { descend, operandNodes, type ParseContext } from './parse-context.js';
import { isKeywordType, readType } from './types.js';

const UNKNOWN: Expression = { kind: 'other', type: '', operands: [] };
const ZERO: Expression = { kind: 'literal', type: 'int', value: 0 };
const NAMED_CASTS = new Set(['static_cast', 'dynamic_cast', 'reinterpret_cast', 'const_cast']);
/** Operators that the grammar reads as calls, with their types. */
const KEYWORD_CALLS = new Map([
  ['typeid', ''],
  ['noexcept', 'bool'],
  ['decltype', ''],
]);
const RESULT_TYPES = new Map([
  ['sizeof_expression', 'unsigned long'],
  ['alignof_expression', 'unsigned long'],
  ['offsetof_expression', 'unsigned long'],
  ['delete_expression', 'void'],
]);
/** A braced list, such as a table of data, keeps no literals after this many items: they add no names or types. */
const KEPT_LITERALS = 24;

function variable(name: Name, context: ParseContext): Expression {
  const [first] = name;
  return (name.length === 1 && first && !first.args ? context.block?.slots.get(first.name) : undefined) ?? name;
}

function isLiteral(expression: Expression): boolean {
  if (typeof expression === 'number' || Array.isArray(expression)) return false;
  return expression.kind === 'list'
    ? !expression.designators && expression.items.every(isLiteral)
    : ['literal', 'string'].includes(expression.kind);
}

function readDesignator(pair: SyntaxNode, context: ParseContext): Name {
  return pair.children
    .filter(({ field }) => field === 'designator')
    .map((designator) => designator.children.at(-1) ?? designator)
    .flatMap((field) => (field.type === 'field_identifier' ? readName(field, context) : []));
}

/** An `argument_list`, a `subscript_argument_list` or an `initializer_list`. */
export function readList(node: SyntaxNode, context: ParseContext): List {
  const list: List = { kind: 'list', items: [], line: context.lineOf(node) };
  if (node.type === 'initializer_list') list.braced = true;
  for (const part of operandNodes(node)) {
    const designated = part.type === 'initializer_pair';
    const item = readExpression(designated ? childIn(part, 'value') : part, context);
    if (!designated && list.braced && list.items.length >= KEPT_LITERALS && isLiteral(item)) continue;
    if (designated) list.designators ??= list.items.map(() => []);
    list.designators?.push(designated ? readDesignator(part, context) : []);
    list.items.push(item);
  }
  return list;
}

function readArguments(node: SyntaxNode | undefined, context: ParseContext): Expression[] {
  return node ? readList(node, context).items : [];
}

function readOperation(node: SyntaxNode, context: ParseContext): Expression {
  const token = childIn(node, 'operator') ?? node.children.find((child) => child.type === ',');
  const operands = node.children
    .filter(({ field }) => field === 'left' || field === 'right' || field === 'argument')
    .map((operand) => readExpression(operand, context));
  if (node.type === 'update_expression' && node.children[0] !== token) operands.push(ZERO);
  return { kind: 'operator', operator: primaryToken(token?.type ?? ''), operands, line: context.lineOf(token ?? node) };
}

function readCall(node: SyntaxNode, context: ParseContext): Expression {
  const [target, list] = [childIn(node, 'function'), childIn(node, 'arguments')];
  const line = context.lineOf(list ?? node);
  const callee = readExpression(target, context);
  const args = readArguments(list, context);
  const word = Array.isArray(callee) && callee.length === 1 ? callee[0] : undefined;
  if (!word) return { kind: 'call', callee, args, line };
  const type = NAMED_CASTS.has(word.name) ? word.args?.[0] : isKeywordType(word.name) ? word.name : undefined;
  if (type !== undefined) return { kind: 'cast', type, operand: args[0] ?? ZERO, line };
  const result = KEYWORD_CALLS.get(word.name);
  return result === undefined ? { kind: 'call', callee, args, line } : { kind: 'other', type: result, operands: args };
}

function splitCommas(expression: Expression): Expression[] {
  const isComma = typeof expression === 'object' && 'operator' in expression && expression.operator === ',';
  return isComma ? expression.operands.flatMap(splitCommas) : [expression];
}

/** The parser also takes `(f)(x)` and `(a) - b` for casts. */
function readCast(node: SyntaxNode, context: ParseContext): Expression {
  const value = childIn(node, 'value');
  const [type, operand, line] = [
    readType(childIn(node, 'type'), context),
    readExpression(value, context),
    context.lineOf(node),
  ];
  if (!Array.isArray(type)) return { kind: 'cast', type, operand, line };
  const named = variable(type, context);
  if (value?.type === 'parenthesized_expression')
    return { kind: 'call', callee: named, args: splitCommas(operand), line };
  if (typeof named === 'number' && typeof operand === 'object' && 'operator' in operand) {
    return { ...operand, operands: [named, ...operand.operands] };
  }
  return { kind: 'cast', type, operand, line };
}

function readMember(node: SyntaxNode, context: ParseContext): Expression {
  const [field, operator] = [childIn(node, 'field'), childIn(node, 'operator')?.type];
  const object = readExpression(childIn(node, 'argument'), context);
  const name = field ? readName(field, context) : [];
  if (operator === '.*')
    return { kind: 'operator', operator, operands: [object, variable(name, context)], line: context.lineOf(node) };
  return operator === '->' ? { kind: 'member', object, name, arrow: true } : { kind: 'member', object, name };
}

function readNew(node: SyntaxNode, context: ParseContext): Expression {
  const [list, line] = [childIn(node, 'arguments'), context.lineOf(node)];
  const operand: List = list ? readList(list, context) : { kind: 'list', items: [], line };
  const made: Expression = { kind: 'new', type: readType(childIn(node, 'type'), context), operand, line };
  const [placement, bounds] = [childIn(node, 'placement'), childIn(node, 'declarator')];
  const before = [placement, bounds].flatMap((part) => (part ? [readOther(part, context)] : []));
  return before.reduce((right, left) => ({ kind: 'operator', operator: ',', operands: [left, right], line }), made);
}

/** Collects the calls and names of a node that has no rule of its own, including broken code. */
function readOther(node: SyntaxNode, context: ParseContext): Expression {
  const operands: Expression[] = [];
  const types: TypeNode[] = [];
  for (const part of operandNodes(node)) {
    if (/_statement$|^declaration$/.test(part.type)) {
      if (context.block) readStatement(part, { ...context, block: context.block });
    } else if (/type_descriptor|type_identifier|template_type/.test(part.type)) types.push(readType(part, context));
    else if (!/^(field|statement)_identifier$/.test(part.type)) operands.push(readExpression(part, context));
  }
  return { kind: 'other', type: RESULT_TYPES.get(node.type) ?? '', operands, ...(types.length > 0 && { types }) };
}

function readLiteral(node: SyntaxNode, context: ParseContext): Expression | undefined {
  switch (node.type) {
    case 'number_literal':
      return readNumber(context.textOf(node));
    case 'char_literal':
      return { kind: 'literal', type: characterType(context.textOf(node)) };
    case 'string_literal':
    case 'raw_string_literal':
    case 'concatenated_string':
      return { kind: 'string', type: characterType(/^(u8|[LuU])?(?=R?")/.exec(context.textOf(node))?.[0] ?? '') };
    case 'true':
    case 'false':
      return { kind: 'literal', type: 'bool', value: Number(node.type === 'true') };
    case 'null':
      return { kind: 'literal', type: context.textOf(node) === 'nullptr' ? 'nullptr_t' : 'long', value: 0 };
    case 'user_defined_literal': {
      const [literal, suffix] = node.children;
      const name = operatorName(`""${suffix ? context.textOf(suffix) : ''}`);
      const [value, line] = [readExpression(literal, context), context.lineOf(node)];
      // [lex.ext] The literal operator of a string also takes the string's length.
      return {
        kind: 'call',
        callee: [{ name, line }],
        args: literal?.type.includes('string') ? [value, ZERO] : [value],
        line,
      };
    }
    default:
      return undefined;
  }
}

function readAnyExpression(node: SyntaxNode, context: ParseContext): Expression {
  switch (node.type) {
    case 'identifier':
    case 'primitive_type':
    case 'qualified_identifier':
    case 'template_function':
    case 'template_type':
    case 'operator_name':
      return node.start === node.end ? UNKNOWN : variable(readName(node, context), context);
    case 'this':
      return { kind: 'this' };
    case 'call_expression':
      return readCall(node, context);
    case 'field_expression':
      return readMember(node, context);
    case 'binary_expression':
    case 'assignment_expression':
    case 'unary_expression':
    case 'pointer_expression':
    case 'update_expression':
    case 'comma_expression':
    case 'co_await_expression':
      return readOperation(node, context);
    case 'constraint_conjunction':
    case 'constraint_disjunction': {
      const operator = node.type === 'constraint_conjunction' ? '&&' : '||';
      const operands = operandNodes(node).map((part) => readExpression(part, context));
      return { kind: 'operator', operator, operands, line: context.lineOf(node) };
    }
    case 'subscript_expression': {
      const indices = childIn(node, 'indices');
      const operands = [readExpression(childIn(node, 'argument'), context), ...readArguments(indices, context)];
      return { kind: 'operator', operator: '[]', operands, line: context.lineOf(indices ?? node) };
    }
    case 'conditional_expression': {
      const operands = ['condition', 'consequence', 'alternative'].map((part) =>
        readExpression(childIn(node, part), context),
      );
      return { kind: 'operator', operator: '?:', operands, line: context.lineOf(node) };
    }
    case 'parenthesized_expression':
    case 'extension_expression':
    case 'requires_clause': {
      const parts = operandNodes(node);
      return parts.length === 1 ? readExpression(parts[0], context) : readOther(node, context);
    }
    case 'type_identifier':
      return readName(node, context);
    case 'argument_list':
    case 'initializer_list':
      return readList(node, context);
    case 'cast_expression':
      return readCast(node, context);
    case 'compound_literal_expression': {
      const operand = readExpression(childIn(node, 'value'), context);
      return { kind: 'cast', type: readType(childIn(node, 'type'), context), operand, line: context.lineOf(node) };
    }
    case 'new_expression':
      return readNew(node, context);
    case 'lambda_expression':
      return readLambda(node, context);
    case 'requires_expression':
      return readRequirements(node, context);
    case 'parameter_pack_expansion':
      return { kind: 'pack', of: readExpression(childIn(node, 'pattern'), context) };
    default:
      return readLiteral(node, context) ?? readOther(node, context);
  }
}

/** Any expression, an initializer's `argument_list` or `initializer_list`, or a `requires_clause`. */
export function readExpression(node: SyntaxNode | undefined, context: ParseContext): Expression {
  return (node && descend(readAnyExpression, node, context)) ?? UNKNOWN;
}
