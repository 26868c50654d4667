import { childIn, type SyntaxNode } from '../syntax.js';
import type { Expression, Local, TypeNode } from './nodes.js';
import { applyDeclarator, type Declarator, parametersAsArguments, readParameters } from './declarators.js';
import { readExpression } from './expressions.js';
import { readName } from './names.js';
import { type BodyReading, childOfType, operandNodes } from './parse-context.js';
import { readSpecifiers, readType } from './types.js';

/** Gives the local's slot. */
export function addLocal(name: string | undefined, local: Local, { block }: BodyReading): number {
  const slot = block.firstSlot + (block.body.locals ??= []).push(local) - 1;
  if (name) {
    local.name = name;
    block.hidden.push([name, block.slots.get(name)]);
    block.slots.set(name, slot);
  }
  return slot;
}

export function declareParameters(list: SyntaxNode, text: BodyReading): void {
  const line = text.lineOf(list);
  for (const { name, type } of readParameters(list, text)) addLocal(name, { type, line, parameter: true }, text);
}

function declare({ name, nameNode, type }: Declarator, initializer: Expression | undefined, text: BodyReading): void {
  if (!nameNode) return;
  const line = text.lineOf(nameNode);
  const slot = addLocal(
    name?.at(-1)?.name,
    initializer === undefined ? { type, line } : { type, line, initializer },
    text,
  );
  if (nameNode.type !== 'structured_binding_declarator') return;
  operandNodes(nameNode).forEach((part, index) => {
    const binding: Expression = { kind: 'binding', of: slot, index };
    addLocal(text.textOf(part), { type: { kind: 'rvalue', of: 'auto' }, line, initializer: binding }, text);
  });
}

/** Reads a declarator as the expression that it also spells: `(x)`, `(*p)`, `(x)[i]`. */
function declaratorAsExpression(node: SyntaxNode | undefined, text: BodyReading): Expression {
  const operator = node && { pointer_declarator: '*', reference_declarator: '&', array_declarator: '[]' }[node.type];
  if (!node || !operator) return readExpression(node, text);
  const operands = operandNodes(node).map((part) => declaratorAsExpression(part, text));
  return { kind: 'operator', operator, operands, line: text.lineOf(node) };
}

/** `f(x);` and `f(x) = y;` can be read as declarations of `x`, which nobody writes that way. */
function readMistakenCall(type: TypeNode, declarator: SyntaxNode, text: BodyReading): boolean {
  const inner = declarator.type === 'init_declarator' ? childIn(declarator, 'declarator') : declarator;
  if (inner?.type !== 'parenthesized_declarator' || !Array.isArray(type)) return false;
  const callee = (type.length === 1 ? text.block.slots.get(type[0]?.name ?? '') : undefined) ?? type;
  const [args, line] = [[declaratorAsExpression(operandNodes(inner)[0], text)], text.lineOf(inner)];
  const call: Expression = { kind: 'call', callee, args, line };
  const value = childIn(declarator, 'value');
  const whole: Expression = value
    ? { kind: 'operator', operator: '=', operands: [call, readExpression(value, text)], line }
    : call;
  (text.block.body.expressions ??= []).push(whole);
  return true;
}

export function readLocalDeclaration(node: SyntaxNode, text: BodyReading): void {
  // It names a variable of the namespace, and declares no local one.
  if (childOfType(node, 'storage_class_specifier')?.children[0]?.type === 'extern') return;
  const specified = readSpecifiers(node, text);
  for (const child of node.children) {
    if (child.type === 'ERROR') (text.block.body.expressions ??= []).push(readExpression(child, text));
    if (child.field !== 'declarator' || readMistakenCall(specified, child, text)) continue;
    const declarator = applyDeclarator(specified, child, text);
    if (declarator.function) {
      const items = parametersAsArguments(declarator.function, text);
      const line = text.lineOf(child);
      if (items?.length)
        declare({ ...declarator, type: declarator.function.returns }, { kind: 'list', items, line }, text);
    } else {
      const value = declarator.value ?? childIn(node, 'value');
      declare(declarator, value && readExpression(value, text), text);
    }
  }
}

export function readRangeVariable(loop: SyntaxNode, text: BodyReading): void {
  const element: Expression = { kind: 'element', of: readExpression(childIn(loop, 'right'), text) };
  declare(applyDeclarator(readSpecifiers(loop, text), childIn(loop, 'declarator'), text), element, text);
}

/** A typedef, an alias of a type or a namespace, a using-declaration or a using-directive. */
export function readLocalAlias(node: SyntaxNode, text: BodyReading): void {
  const { body } = text.block;
  const add = (name: string | undefined, type: TypeNode): void => {
    if (name) (body.aliases ??= []).push({ name, type, line: text.lineOf(node) });
  };
  const [name, target] = [childIn(node, 'name'), operandNodes(node).at(-1)];
  if (node.type === 'type_definition') {
    const specified = readSpecifiers(node, text);
    for (const child of node.children.filter(({ field }) => field === 'declarator')) {
      const declared = applyDeclarator(specified, child, text);
      add(declared.name?.[0]?.name, declared.type);
    }
  } else if (name) {
    add(
      text.textOf(name),
      node.type === 'alias_declaration' || !target ? readType(target, text) : readName(target, text),
    );
  } else if (target) {
    const list = childOfType(node, 'namespace')
      ? 'usingNamespaces'
      : childOfType(node, 'enum')
        ? 'usingEnums'
        : 'usings';
    (body[list] ??= []).push(readName(target, text));
  }
}
