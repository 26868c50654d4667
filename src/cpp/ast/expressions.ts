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
/** In a longer list, such as a table of data, further literals say nothing new. */
const KEPT_LITERALS = 24;

function variable(name: Name, text: ParseContext): Expression {
  const [first] = name;
  return (name.length === 1 && first && !first.args ? text.block?.slots.get(first.name) : undefined) ?? name;
}

function isLiteral(expression: Expression): boolean {
  if (typeof expression === 'number' || Array.isArray(expression)) return false;
  return expression.kind === 'list'
    ? !expression.designators && expression.items.every(isLiteral)
    : ['literal', 'string'].includes(expression.kind);
}

function readDesignator(pair: SyntaxNode, text: ParseContext): Name {
  return pair.children
    .filter(({ field }) => field === 'designator')
    .map((designator) => designator.children.at(-1) ?? designator)
    .flatMap((field) => (field.type === 'field_identifier' ? readName(field, text) : []));
}

/** An `argument_list`, a `subscript_argument_list` or an `initializer_list`. */
export function readList(node: SyntaxNode, text: ParseContext): List {
  const list: List = { kind: 'list', items: [], line: text.lineOf(node) };
  if (node.type === 'initializer_list') list.braced = true;
  for (const part of operandNodes(node)) {
    const designated = part.type === 'initializer_pair';
    const item = readExpression(designated ? childIn(part, 'value') : part, text);
    if (!designated && list.braced && list.items.length >= KEPT_LITERALS && isLiteral(item)) continue;
    if (designated) list.designators ??= list.items.map(() => []);
    list.designators?.push(designated ? readDesignator(part, text) : []);
    list.items.push(item);
  }
  return list;
}

function readArguments(node: SyntaxNode | undefined, text: ParseContext): Expression[] {
  return node ? readList(node, text).items : [];
}

function readOperation(node: SyntaxNode, text: ParseContext): Expression {
  const token = childIn(node, 'operator') ?? node.children.find((child) => child.type === ',');
  const operands = node.children
    .filter(({ field }) => field === 'left' || field === 'right' || field === 'argument')
    .map((operand) => readExpression(operand, text));
  if (node.type === 'update_expression' && node.children[0] !== token) operands.push(ZERO);
  return { kind: 'operator', operator: primaryToken(token?.type ?? ''), operands, line: text.lineOf(token ?? node) };
}

function readCall(node: SyntaxNode, text: ParseContext): Expression {
  const [target, list] = [childIn(node, 'function'), childIn(node, 'arguments')];
  const line = text.lineOf(list ?? node);
  const callee = readExpression(target, text);
  const args = readArguments(list, text);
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
function readCast(node: SyntaxNode, text: ParseContext): Expression {
  const value = childIn(node, 'value');
  const [type, operand, line] = [readType(childIn(node, 'type'), text), readExpression(value, text), text.lineOf(node)];
  if (!Array.isArray(type)) return { kind: 'cast', type, operand, line };
  const named = variable(type, text);
  if (value?.type === 'parenthesized_expression')
    return { kind: 'call', callee: named, args: splitCommas(operand), line };
  if (typeof named === 'number' && typeof operand === 'object' && 'operator' in operand) {
    return { ...operand, operands: [named, ...operand.operands] };
  }
  return { kind: 'cast', type, operand, line };
}

function readMember(node: SyntaxNode, text: ParseContext): Expression {
  const [field, operator] = [childIn(node, 'field'), childIn(node, 'operator')?.type];
  const object = readExpression(childIn(node, 'argument'), text);
  const name = field ? readName(field, text) : [];
  if (operator === '.*')
    return { kind: 'operator', operator, operands: [object, variable(name, text)], line: text.lineOf(node) };
  return operator === '->' ? { kind: 'member', object, name, arrow: true } : { kind: 'member', object, name };
}

function readNew(node: SyntaxNode, text: ParseContext): Expression {
  const [list, line] = [childIn(node, 'arguments'), text.lineOf(node)];
  const operand: List = list ? readList(list, text) : { kind: 'list', items: [], line };
  const made: Expression = { kind: 'new', type: readType(childIn(node, 'type'), text), operand, line };
  const [placement, bounds] = [childIn(node, 'placement'), childIn(node, 'declarator')];
  const before = [placement, bounds].flatMap((part) => (part ? [readOther(part, text)] : []));
  return before.reduce((right, left) => ({ kind: 'operator', operator: ',', operands: [left, right], line }), made);
}

/** Whatever has no rule of its own, broken code included, still gives up its calls and names. */
function readOther(node: SyntaxNode, text: ParseContext): Expression {
  const operands: Expression[] = [];
  const types: TypeNode[] = [];
  for (const part of operandNodes(node)) {
    if (/_statement$|^declaration$/.test(part.type)) {
      if (text.block) readStatement(part, { ...text, block: text.block });
    } else if (/type_descriptor|type_identifier|template_type/.test(part.type)) types.push(readType(part, text));
    else if (!/^(field|statement)_identifier$/.test(part.type)) operands.push(readExpression(part, text));
  }
  return { kind: 'other', type: RESULT_TYPES.get(node.type) ?? '', operands, ...(types.length > 0 && { types }) };
}

function readLiteral(node: SyntaxNode, text: ParseContext): Expression | undefined {
  switch (node.type) {
    case 'number_literal':
      return readNumber(text.textOf(node));
    case 'char_literal':
      return { kind: 'literal', type: characterType(text.textOf(node)) };
    case 'string_literal':
    case 'raw_string_literal':
    case 'concatenated_string':
      return { kind: 'string', type: characterType(/^(u8|[LuU])?(?=R?")/.exec(text.textOf(node))?.[0] ?? '') };
    case 'true':
    case 'false':
      return { kind: 'literal', type: 'bool', value: Number(node.type === 'true') };
    case 'null':
      return { kind: 'literal', type: text.textOf(node) === 'nullptr' ? 'nullptr_t' : 'long', value: 0 };
    case 'user_defined_literal': {
      const [literal, suffix] = node.children;
      const name = operatorName(`""${suffix ? text.textOf(suffix) : ''}`);
      const [value, line] = [readExpression(literal, text), text.lineOf(node)];
      // [lex.ext] A string comes with its length.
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

function readAnyExpression(node: SyntaxNode, text: ParseContext): Expression {
  switch (node.type) {
    case 'identifier':
    case 'primitive_type':
    case 'qualified_identifier':
    case 'template_function':
    case 'template_type':
    case 'operator_name':
      return node.start === node.end ? UNKNOWN : variable(readName(node, text), text);
    case 'this':
      return { kind: 'this' };
    case 'call_expression':
      return readCall(node, text);
    case 'field_expression':
      return readMember(node, text);
    case 'binary_expression':
    case 'assignment_expression':
    case 'unary_expression':
    case 'pointer_expression':
    case 'update_expression':
    case 'comma_expression':
    case 'co_await_expression':
      return readOperation(node, text);
    case 'constraint_conjunction':
    case 'constraint_disjunction': {
      const operator = node.type === 'constraint_conjunction' ? '&&' : '||';
      const operands = operandNodes(node).map((part) => readExpression(part, text));
      return { kind: 'operator', operator, operands, line: text.lineOf(node) };
    }
    case 'subscript_expression': {
      const indices = childIn(node, 'indices');
      const operands = [readExpression(childIn(node, 'argument'), text), ...readArguments(indices, text)];
      return { kind: 'operator', operator: '[]', operands, line: text.lineOf(indices ?? node) };
    }
    case 'conditional_expression': {
      const operands = ['condition', 'consequence', 'alternative'].map((part) =>
        readExpression(childIn(node, part), text),
      );
      return { kind: 'operator', operator: '?:', operands, line: text.lineOf(node) };
    }
    case 'parenthesized_expression':
    case 'extension_expression':
    case 'requires_clause': {
      const parts = operandNodes(node);
      return parts.length === 1 ? readExpression(parts[0], text) : readOther(node, text);
    }
    case 'type_identifier':
      return readName(node, text);
    case 'argument_list':
    case 'initializer_list':
      return readList(node, text);
    case 'cast_expression':
      return readCast(node, text);
    case 'compound_literal_expression': {
      const operand = readExpression(childIn(node, 'value'), text);
      return { kind: 'cast', type: readType(childIn(node, 'type'), text), operand, line: text.lineOf(node) };
    }
    case 'new_expression':
      return readNew(node, text);
    case 'lambda_expression':
      return readLambda(node, text);
    case 'requires_expression':
      return readRequirements(node, text);
    case 'parameter_pack_expansion':
      return { kind: 'pack', of: readExpression(childIn(node, 'pattern'), text) };
    default:
      return readLiteral(node, text) ?? readOther(node, text);
  }
}

/** Any expression, an initializer's `argument_list` or `initializer_list`, or a `requires_clause`. */
export function readExpression(node: SyntaxNode | undefined, text: ParseContext): Expression {
  return (node && descend(readAnyExpression, node, text)) ?? UNKNOWN;
}
