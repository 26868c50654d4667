import { childIn, type ParsedText, type SyntaxNode } from '../syntax.js';
import type { Body, Lambda, Parameter, Requirements, TypeNode } from './nodes.js';
import { applyDeclarator, readTemplateParameters } from './declarators.js';
import { readExpression, readList } from './expressions.js';
import { addLocal, declareParameters, readLocalAlias, readLocalDeclaration, readRangeVariable } from './locals.js';
import { readName } from './names.js';
import {
  type Block,
  type BodyContext,
  childOfType,
  descend,
  operandNodes,
  type ParseContext,
} from './parse-context.js';
import { readType } from './types.js';

function enter(context: ParsedText, block: Block): BodyContext {
  return {
    textOf: (node) => context.textOf(node),
    lineOf: (node) => context.lineOf(node),
    spellingOf: (node) => context.spellingOf(node),
    block,
  };
}

function newBlock(firstSlot: number): Block {
  return { body: {}, firstSlot, slots: new Map(), hidden: [], localTypes: [], deferred: [] };
}

/** Runs `read` in a new block scope: the locals that it declares go out of scope at the end of `node`. */
function inScope(node: SyntaxNode, context: BodyContext, read: () => void): void {
  const { block } = context;
  const mark = block.hidden.length;
  read();
  for (const [name, slot] of block.hidden.splice(mark).reverse()) {
    const local = block.body.locals?.[(block.slots.get(name) ?? -1) - block.firstSlot];
    if (local) local.endLine = context.lineOf({ start: node.end - 1 });
    if (slot === undefined) block.slots.delete(name);
    else block.slots.set(name, slot);
  }
}

function readParts(node: SyntaxNode, context: BodyContext): void {
  for (const part of operandNodes(node)) readStatement(part, context);
}

function readInitializer(node: SyntaxNode, context: BodyContext): void {
  const [name, args] = operandNodes(node);
  if (name && args)
    (context.block.body.initializers ??= []).push({ name: readName(name, context), args: readList(args, context) });
}

function readReturned(node: SyntaxNode, context: BodyContext): void {
  const value = readExpression(node, context);
  (context.block.body.returned ??= []).push({ value, line: context.lineOf(node) });
}

function readCondition(node: SyntaxNode, context: BodyContext): void {
  const { body, firstSlot } = context.block;
  const value = childIn(node, 'value');
  for (const part of operandNodes(node))
    if (part !== value || part.type === 'declaration') readStatement(part, context);
  const of =
    value?.type === 'declaration' ? firstSlot + (body.locals?.length ?? 0) - 1 : readExpression(value, context);
  (body.expressions ??= []).push({ kind: 'condition', of, line: context.lineOf(value ?? node) });
}

function readAnyStatement(node: SyntaxNode, context: BodyContext): void {
  const { body } = context.block;
  switch (node.type) {
    case 'compound_statement':
    case 'if_statement':
    case 'for_statement':
    case 'while_statement':
    case 'switch_statement':
    case 'catch_clause':
      return inScope(node, context, () => readParts(node, context));
    case 'for_range_loop':
      return inScope(node, context, () => {
        readStatement(childIn(node, 'initializer'), context);
        readRangeVariable(node, context);
        readStatement(childIn(node, 'body'), context);
      });
    case 'condition_clause':
      return readCondition(node, context);
    case 'declaration':
      return readLocalDeclaration(node, context);
    case 'parameter_list':
      return declareParameters(node, context);
    case 'type_definition':
    case 'alias_declaration':
    case 'namespace_alias_definition':
    case 'using_declaration':
      return readLocalAlias(node, context);
    case 'class_specifier':
    case 'struct_specifier':
    case 'union_specifier':
    case 'enum_specifier':
      readType(node, context);
      return;
    case 'field_initializer':
      return readInitializer(node, context);
    case 'return_statement':
      for (const part of operandNodes(node)) readReturned(part, context);
      return;
    case 'function_definition':
      // A macro from outside the tree that heads a block, as in `SECTION(name) { ... }`.
      return readStatement(childIn(node, 'body'), context);
    case 'statement_identifier':
    case 'attribute_declaration':
    case 'number_literal':
    case 'string_literal':
      return;
    default:
      if (/(_statement|_clause|^static_assert_declaration|^field_initializer_list|^ERROR)$/.test(node.type)) {
        return readParts(node, context);
      }
      (body.expressions ??= []).push(readExpression(node, context));
  }
}

export function readStatement(node: SyntaxNode | undefined, context: BodyContext): void {
  if (node) descend(readAnyStatement, node, context);
}

/** A `function_definition`'s initializers and body. Its local classes and enums are left to the caller. */
export function readBody(
  definition: SyntaxNode,
  parameters: Parameter[],
  parsed: ParsedText,
): { body: Body; localTypes: SyntaxNode[] } {
  const context = enter(parsed, newBlock(parameters.length));
  const { block } = context;
  parameters.forEach(({ name }, slot) => name && block.slots.set(name, slot));
  for (const child of definition.children) {
    if (['compound_statement', 'try_statement', 'field_initializer_list'].includes(child.type))
      readStatement(child, context);
  }
  while (block.deferred.length > 0) readStatement(block.deferred.pop(), context);
  return { body: block.body, localTypes: block.localTypes };
}

/** Starts the body of a lambda or a requires-expression, which sees the variables around it. */
function enterNested(outer: ParseContext): BodyContext {
  const enclosing = outer.block ?? newBlock(0);
  const firstSlot = enclosing.firstSlot + (enclosing.body.locals?.length ?? 0);
  return enter(outer, { ...enclosing, body: {}, firstSlot });
}

function readRequirement(node: SyntaxNode, context: BodyContext): void {
  const { body } = context.block;
  const [first] = operandNodes(node);
  if (node.type === 'type_requirement')
    (body.aliases ??= []).push({ name: '', type: readType(first, context), line: context.lineOf(node) });
  else if (first?.type === 'requires_clause') readReturned(first, context);
  else if (first) (body.expressions ??= []).push(readExpression(first, context));
}

export function readRequirements(node: SyntaxNode, outer: ParseContext): Requirements {
  const context = enterNested(outer);
  const requirements = childIn(node, 'requirements');
  inScope(node, context, () => {
    readStatement(childIn(node, 'parameters'), context);
    for (const requirement of requirements ? operandNodes(requirements) : []) readRequirement(requirement, context);
  });
  return { kind: 'requires', firstSlot: context.block.firstSlot, body: context.block.body };
}

/** In `[]<class T>(const T &item)` the argument gives the parameter its type, as it does for `const auto &`. */
function asAuto(type: TypeNode, body: Body): TypeNode {
  if (Array.isArray(type))
    return type.length === 1 && body.aliases?.some(({ name }) => name === type[0]?.name) ? 'auto' : type;
  const isLayer =
    typeof type === 'object' &&
    (type.kind === 'const' || type.kind === 'pointer' || type.kind === 'lvalue' || type.kind === 'rvalue');
  return isLayer ? { kind: type.kind, of: asAuto(type.of, body) } : type;
}

export function readLambda(node: SyntaxNode, outer: ParseContext): Lambda {
  const context = enterNested(outer);
  const lambda: Lambda = { kind: 'lambda', firstSlot: context.block.firstSlot, body: context.block.body };
  const [declarator, templates] = [childIn(node, 'declarator'), childIn(node, 'template_parameters')];
  const line = context.lineOf(node);
  if (templates)
    lambda.body.aliases = readTemplateParameters(templates, context).map(({ name }) => ({ name, type: '', line }));
  inScope(node, context, () => {
    const signature = applyDeclarator('', declarator, context).function;
    for (const { name, type } of signature?.parameters ?? [])
      addLocal(name, { type: asAuto(type, lambda.body), line, parameter: true }, context);

    if (declarator && childOfType(declarator, 'trailing_return_type')) lambda.returns = signature?.returns;
    for (const capture of childIn(node, 'captures')?.children ?? []) {
      const name = capture.type === 'lambda_capture_initializer' ? childIn(capture, 'left') : undefined;
      if (!name) continue;
      addLocal(
        context.textOf(name),
        { type: 'auto', line, initializer: readExpression(childIn(capture, 'right'), context) },
        context,
      );
    }
    readStatement(childIn(node, 'body'), context);
  });
  return lambda;
}
