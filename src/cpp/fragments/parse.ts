// From tokens to the AST nodes that facts hold, by way of a fragment in which the parser can read them.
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
import { wordRange } from './grammar-workarounds.js';

/** The type of a declaration that has `before` and `after` on either side of its name, after an `unnamed` class's keyword. */
export function parseType(
  code: TokenBuffer,
  before: readonly Range[],
  after: readonly Range[],
  unnamed?: number,
): TypeNode {
  const fragment: Fragment =
    unnamed === undefined ? ['extern'] : ['extern', { index: unnamed, shown: 'struct' }, '{', '}'];
  for (const range of before) wordRange(code, range, fragment);
  fragment.push('x');
  for (const range of after) wordRange(code, range, fragment);
  fragment.push(';');
  const declaration = firstOfType(parseWithBlocks(code, fragment), 'declaration');
  return declaration ? readDeclarator(declaration, childIn(declaration, 'declarator'), code.parsed).type : '';
}

/** The range holds the angle brackets too. */
export function parseTemplateArguments(code: TokenBuffer, range: Range): TypeNode[] {
  const fragment = [...wordRange(code, range, ['extern', 'x']), 'x', ';'];
  const list = firstOfType(parseWithBlocks(code, fragment), 'template_argument_list');
  return list ? readTemplateArguments(list, code.parsed) : [];
}

/** An expression or a braced list. */
export function parseExpression(code: TokenBuffer, range: Range): Expression {
  const fragment = [...wordRange(code, range, ['return']), ';'];
  const tree = parseWithBlocks(code, fragment);
  const statement = firstOfType(tree, 'return_statement');
  return readExpression(statement ? operandNodes(statement)[0] : tree, code.parsed);
}

/** The arguments in the parentheses at `open`. */
export function parseArgumentList(code: TokenBuffer, open: number): Expression {
  const fragment = [...wordRange(code, { from: open, to: code.after(open) }, ['return', 'x']), ';'];
  return readExpression(firstOfType(parseWithBlocks(code, fragment), 'argument_list'), code.parsed);
}

export interface Definition {
  /** A constructor's, each with its arguments. */
  initializers: Range[];
  /** Where the body's braces open. */
  open: number;
  /** Those of a function-try-block. */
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
    add([...wordRange(code, range, ['x', '(', ')', ':']), '{', '}'], 'field_initializer_list');
  children.push(parseBlock(code, open));
  for (const range of handlers) add(wordRange(code, range, ['try', '{', '}']), 'try_statement');
  const definition = { type: 'function_definition', field: null, start: open, end: code.after(open), children };
  return readBody(definition, parameters, code.parsed);
}
