// Parses ranges of tokens into the AST nodes that facts hold, by wrapping each in a fragment that tree-sitter accepts.
import type { TokenBuffer, Range } from '../token-buffer.js';
import { childIn, type SyntaxNode } from '../syntax.js';
import type { Body, Expression, Parameter, TypeNode } from '../ast/nodes.js';
import { readBody } from '../ast/bodies.js';
import { readDeclarator } from '../ast/declarators.js';
import { readExpression } from '../ast/expressions.js';
import { operandNodes } from '../ast/parse-context.js';
import { readTemplateArguments } from '../ast/types.js';
import { firstOfType, type Fragment } from './fragment.js';
import { parseBlock, parseWithBlocks } from './statements.js';
import { appendRange } from './grammar-workarounds.js';

/**
 * Parses a declaration's type from the tokens `before` and `after` its name. `unnamed` is the index of the keyword of
 * an unnamed class that the declaration defines.
 */
export function parseType(
  code: TokenBuffer,
  before: readonly Range[],
  after: readonly Range[],
  unnamed?: number,
): TypeNode {
  const fragment: Fragment =
    unnamed === undefined ? ['extern'] : ['extern', { index: unnamed, shown: 'struct' }, '{', '}'];
  for (const range of before) appendRange(code, range, fragment);
  fragment.push('x');
  for (const range of after) appendRange(code, range, fragment);
  fragment.push(';');
  const declaration = firstOfType(parseWithBlocks(code, fragment), 'declaration');
  return declaration ? readDeclarator(declaration, childIn(declaration, 'declarator'), code.parsed).type : '';
}

/** The range includes the angle brackets. */
export function parseTemplateArguments(code: TokenBuffer, range: Range): TypeNode[] {
  const fragment = [...appendRange(code, range, ['extern', 'x']), 'x', ';'];
  const list = firstOfType(parseWithBlocks(code, fragment), 'template_argument_list');
  return list ? readTemplateArguments(list, code.parsed) : [];
}

/** An expression or a braced list. */
export function parseExpression(code: TokenBuffer, range: Range): Expression {
  const fragment = [...appendRange(code, range, ['return']), ';'];
  const tree = parseWithBlocks(code, fragment);
  const statement = firstOfType(tree, 'return_statement');
  return readExpression(statement ? operandNodes(statement)[0] : tree, code.parsed);
}

/** The arguments in the parentheses at `open`. */
export function parseArgumentList(code: TokenBuffer, open: number): Expression {
  const fragment = [...appendRange(code, { from: open, to: code.after(open) }, ['return', 'x']), ';'];
  return readExpression(firstOfType(parseWithBlocks(code, fragment), 'argument_list'), code.parsed);
}

export interface Definition {
  /** A constructor's member initializers, each with its arguments. */
  initializers: Range[];
  /** Where the body's braces open. */
  open: number;
  /** The catch handlers of a function-try-block. */
  handlers: Range[];
}

export function parseBody(
  code: TokenBuffer,
  { initializers, open, handlers }: Definition,
  parameters: Parameter[],
): { body: Body; localTypes: SyntaxNode[] } {
  const children: SyntaxNode[] = [];
  const add = (fragment: Fragment, type: string): void => {
    const node = firstOfType(parseWithBlocks(code, fragment), type);
    if (node) children.push(node);
  };
  for (const range of initializers)
    add([...appendRange(code, range, ['x', '(', ')', ':']), '{', '}'], 'field_initializer_list');
  children.push(parseBlock(code, open));
  for (const range of handlers) add(appendRange(code, range, ['try', '{', '}']), 'try_statement');
  const definition = { type: 'function_definition', field: null, start: open, end: code.after(open), children };
  return readBody(definition, parameters, code.parsed);
}
