import { childIn, type SyntaxNode } from '../syntax.js';
import type { Expression, Local, TypeNode } from './nodes.js';
import { applyDeclarator, type Declarator, parametersAsArguments, readParameters } from './declarators.js';
import { readExpression } from './expressions.js';
import { readName } from './names.js';
import { type BodyContext, childOfType, operandNodes } from './parse-context.js';
import { readSpecifiers, readType } from './types.js';

/** Declares a local variable, and returns its slot. */
export function addLocal(name: string | undefined, local: Local, { block }: BodyContext): number {
  const slot = block.firstSlot + (block.body.locals ??= []).push(local) - 1;
  if (name) {
    local.name = name;
    block.hidden.push([name, block.slots.get(name)]);
    block.slots.set(name, slot);
  }
  return slot;
}

export function declareParameters(list: SyntaxNode, context: BodyContext): void {
  const line = context.lineOf(list);
  for (const { name, type } of readParameters(list, context)) addLocal(name, { type, line, parameter: true }, context);
}

function declare(
  { name, nameNode, type }: Declarator,
  initializer: Expression | undefined,
  context: BodyContext,
): void {
  if (!nameNode) return;
  const line = context.lineOf(nameNode);
  const slot = addLocal(
    name?.at(-1)?.name,
    initializer === undefined ? { type, line } : { type, line, initializer },
    context,
  );
  if (nameNode.type !== 'structured_binding_declarator') return;
  operandNodes(nameNode).forEach((part, index) => {
    const binding: Expression = { kind: 'binding', of: slot, index };
    addLocal(context.textOf(part), { type: { kind: 'rvalue', of: 'auto' }, line, initializer: binding }, context);
  });
}

/** Reads a declarator as the expression that it also spells: `(x)`, `(*p)`, `(x)[i]`. */
function declaratorAsExpression(node: SyntaxNode | undefined, context: BodyContext): Expression {
  const operator = node && { pointer_declarator: '*', reference_declarator: '&', array_declarator: '[]' }[node.type];
  if (!node || !operator) return readExpression(node, context);
  const operands = operandNodes(node).map((part) => declaratorAsExpression(part, context));
  return { kind: 'operator', operator, operands, line: context.lineOf(node) };
}

/** The parser can read `f(x);` and `f(x) = y;` as declarations of `x`. In practice they are calls. */
function readMistakenCall(type: TypeNode, declarator: SyntaxNode, context: BodyContext): boolean {
  const inner = declarator.type === 'init_declarator' ? childIn(declarator, 'declarator') : declarator;
  if (inner?.type !== 'parenthesized_declarator' || !Array.isArray(type)) return false;
  const callee = (type.length === 1 ? context.block.slots.get(type[0]?.name ?? '') : undefined) ?? type;
  const [args, line] = [[declaratorAsExpression(operandNodes(inner)[0], context)], context.lineOf(inner)];
  const call: Expression = { kind: 'call', callee, args, line };
  const value = childIn(declarator, 'value');
  const whole: Expression = value
    ? { kind: 'operator', operator: '=', operands: [call, readExpression(value, context)], line }
    : call;
  (context.block.body.expressions ??= []).push(whole);
  return true;
}

export function readLocalDeclaration(node: SyntaxNode, context: BodyContext): void {
  // An `extern` declaration refers to a variable at namespace scope, so it declares no local.
  if (childOfType(node, 'storage_class_specifier')?.children[0]?.type === 'extern') return;
  const specified = readSpecifiers(node, context);
  for (const child of node.children) {
    if (child.type === 'ERROR') (context.block.body.expressions ??= []).push(readExpression(child, context));
    if (child.field !== 'declarator' || readMistakenCall(specified, child, context)) continue;
    const declarator = applyDeclarator(specified, child, context);
    if (declarator.function) {
      const items = parametersAsArguments(declarator.function, context);
      const line = context.lineOf(child);
      if (items?.length)
        declare({ ...declarator, type: declarator.function.returns }, { kind: 'list', items, line }, context);
    } else {
      const value = declarator.value ?? childIn(node, 'value');
      declare(declarator, value && readExpression(value, context), context);
    }
  }
}

export function readRangeVariable(loop: SyntaxNode, context: BodyContext): void {
  const element: Expression = { kind: 'element', of: readExpression(childIn(loop, 'right'), context) };
  declare(applyDeclarator(readSpecifiers(loop, context), childIn(loop, 'declarator'), context), element, context);
}

/** A typedef, an alias of a type or a namespace, a using-declaration or a using-directive. */
export function readLocalAlias(node: SyntaxNode, context: BodyContext): void {
  const { body } = context.block;
  const add = (name: string | undefined, type: TypeNode): void => {
    if (name) (body.aliases ??= []).push({ name, type, line: context.lineOf(node) });
  };
  const [name, target] = [childIn(node, 'name'), operandNodes(node).at(-1)];
  if (node.type === 'type_definition') {
    const specified = readSpecifiers(node, context);
    for (const child of node.children.filter(({ field }) => field === 'declarator')) {
      const declared = applyDeclarator(specified, child, context);
      add(declared.name?.[0]?.name, declared.type);
    }
  } else if (name) {
    add(
      context.textOf(name),
      node.type === 'alias_declaration' || !target ? readType(target, context) : readName(target, context),
    );
  } else if (target) {
    const list = childOfType(node, 'namespace')
      ? 'usingNamespaces'
      : childOfType(node, 'enum')
        ? 'usingEnums'
        : 'usings';
    (body[list] ??= []).push(readName(target, context));
  }
}
