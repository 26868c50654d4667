import { childIn, type ParsedText, type SyntaxNode } from '../syntax.js';
import type { Body, Lambda, Parameter, Requirements, TypeNode } from './nodes.js';
import { applyDeclarator, readTemplateParameters } from './declarators.js';
import { readExpression, readList } from './expressions.js';
import { addLocal, declareParameters, readLocalAlias, readLocalDeclaration, readRangeVariable } from './locals.js';
import { readName } from './names.js';
import {
  type Block,
  type BodyReading,
  childOfType,
  descend,
  operandNodes,
  type ParseContext,
} from './parse-context.js';
import { readType } from './types.js';

function enter(text: ParsedText, block: Block): BodyReading {
  return {
    textOf: (node) => text.textOf(node),
    lineOf: (node) => text.lineOf(node),
    spellingOf: (node) => text.spellingOf(node),
    block,
  };
}

function newBlock(firstSlot: number): Block {
  return { body: {}, firstSlot, slots: new Map(), hidden: [], localTypes: [], deferred: [] };
}

/** What `read` declares goes out of scope at the end of the node. */
function inScope(node: SyntaxNode, text: BodyReading, read: () => void): void {
  const { block } = text;
  const mark = block.hidden.length;
  read();
  for (const [name, slot] of block.hidden.splice(mark).reverse()) {
    const local = block.body.locals?.[(block.slots.get(name) ?? -1) - block.firstSlot];
    if (local) local.endLine = text.lineOf({ start: node.end - 1 });
    if (slot === undefined) block.slots.delete(name);
    else block.slots.set(name, slot);
  }
}

function readParts(node: SyntaxNode, text: BodyReading): void {
  for (const part of operandNodes(node)) readStatement(part, text);
}

function readInitializer(node: SyntaxNode, text: BodyReading): void {
  const [name, args] = operandNodes(node);
  if (name && args)
    (text.block.body.initializers ??= []).push({ name: readName(name, text), args: readList(args, text) });
}

function readReturned(node: SyntaxNode, text: BodyReading): void {
  const value = readExpression(node, text);
  (text.block.body.returned ??= []).push({ value, line: text.lineOf(node) });
}

function readCondition(node: SyntaxNode, text: BodyReading): void {
  const { body, firstSlot } = text.block;
  const value = childIn(node, 'value');
  for (const part of operandNodes(node)) if (part !== value || part.type === 'declaration') readStatement(part, text);
  const of = value?.type === 'declaration' ? firstSlot + (body.locals?.length ?? 0) - 1 : readExpression(value, text);
  (body.expressions ??= []).push({ kind: 'condition', of, line: text.lineOf(value ?? node) });
}

function readAnyStatement(node: SyntaxNode, text: BodyReading): void {
  const { body } = text.block;
  switch (node.type) {
    case 'compound_statement':
    case 'if_statement':
    case 'for_statement':
    case 'while_statement':
    case 'switch_statement':
    case 'catch_clause':
      return inScope(node, text, () => readParts(node, text));
    case 'for_range_loop':
      return inScope(node, text, () => {
        readStatement(childIn(node, 'initializer'), text);
        readRangeVariable(node, text);
        readStatement(childIn(node, 'body'), text);
      });
    case 'condition_clause':
      return readCondition(node, text);
    case 'declaration':
      return readLocalDeclaration(node, text);
    case 'parameter_list':
      return declareParameters(node, text);
    case 'type_definition':
    case 'alias_declaration':
    case 'namespace_alias_definition':
    case 'using_declaration':
      return readLocalAlias(node, text);
    case 'class_specifier':
    case 'struct_specifier':
    case 'union_specifier':
    case 'enum_specifier':
      readType(node, text);
      return;
    case 'field_initializer':
      return readInitializer(node, text);
    case 'return_statement':
      for (const part of operandNodes(node)) readReturned(part, text);
      return;
    case 'function_definition':
      // A macro from outside the tree that heads a block, as in `SECTION(name) { ... }`.
      return readStatement(childIn(node, 'body'), text);
    case 'statement_identifier':
    case 'attribute_declaration':
    case 'number_literal':
    case 'string_literal':
      return;
    default:
      if (/(_statement|_clause|^static_assert_declaration|^field_initializer_list|^ERROR)$/.test(node.type)) {
        return readParts(node, text);
      }
      (body.expressions ??= []).push(readExpression(node, text));
  }
}

export function readStatement(node: SyntaxNode | undefined, text: BodyReading): void {
  if (node) descend(readAnyStatement, node, text);
}

/** A `function_definition`'s initializers and body. Its local classes and enums are left to the caller. */
export function readBody(
  definition: SyntaxNode,
  parameters: Parameter[],
  parsed: ParsedText,
): { body: Body; localTypes: SyntaxNode[] } {
  const text = enter(parsed, newBlock(parameters.length));
  const { block } = text;
  parameters.forEach(({ name }, slot) => name && block.slots.set(name, slot));
  for (const child of definition.children) {
    if (['compound_statement', 'try_statement', 'field_initializer_list'].includes(child.type))
      readStatement(child, text);
  }
  while (block.deferred.length > 0) readStatement(block.deferred.pop(), text);
  return { body: block.body, localTypes: block.localTypes };
}

/** A body inside an expression, which sees the variables around it. */
function enterNested(outer: ParseContext): BodyReading {
  const enclosing = outer.block ?? newBlock(0);
  const firstSlot = enclosing.firstSlot + (enclosing.body.locals?.length ?? 0);
  return enter(outer, { ...enclosing, body: {}, firstSlot });
}

function readRequirement(node: SyntaxNode, text: BodyReading): void {
  const { body } = text.block;
  const [first] = operandNodes(node);
  if (node.type === 'type_requirement')
    (body.aliases ??= []).push({ name: '', type: readType(first, text), line: text.lineOf(node) });
  else if (first?.type === 'requires_clause') readReturned(first, text);
  else if (first) (body.expressions ??= []).push(readExpression(first, text));
}

export function readRequirements(node: SyntaxNode, outer: ParseContext): Requirements {
  const text = enterNested(outer);
  const requirements = childIn(node, 'requirements');
  inScope(node, text, () => {
    readStatement(childIn(node, 'parameters'), text);
    for (const requirement of requirements ? operandNodes(requirements) : []) readRequirement(requirement, text);
  });
  return { kind: 'requires', firstSlot: text.block.firstSlot, body: text.block.body };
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
  const text = enterNested(outer);
  const lambda: Lambda = { kind: 'lambda', firstSlot: text.block.firstSlot, body: text.block.body };
  const [declarator, templates] = [childIn(node, 'declarator'), childIn(node, 'template_parameters')];
  const line = text.lineOf(node);
  if (templates)
    lambda.body.aliases = readTemplateParameters(templates, text).map(({ name }) => ({ name, type: '', line }));
  inScope(node, text, () => {
    const signature = applyDeclarator('', declarator, text).function;
    for (const { name, type } of signature?.parameters ?? [])
      addLocal(name, { type: asAuto(type, lambda.body), line, parameter: true }, text);

    if (declarator && childOfType(declarator, 'trailing_return_type')) lambda.returns = signature?.returns;
    for (const capture of childIn(node, 'captures')?.children ?? []) {
      const name = capture.type === 'lambda_capture_initializer' ? childIn(capture, 'left') : undefined;
      if (!name) continue;
      addLocal(
        text.textOf(name),
        { type: 'auto', line, initializer: readExpression(childIn(capture, 'right'), text) },
        text,
      );
    }
    readStatement(childIn(node, 'body'), text);
  });
  return lambda;
}
