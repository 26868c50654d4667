import { childIn, type SyntaxNode } from '../syntax.js';
import type { Expression, Name, Parameter, TemplateParameter, TypeNode } from './nodes.js';
import { readExpression } from './expressions.js';
import { readName, splitName } from './names.js';
import { childOfType, descend, operandNodes, type ParseContext } from './parse-context.js';
import { qualify, readSpecifiers, readType } from './types.js';

export interface FunctionDeclarator {
  /** Its children hold the qualifiers, the virt-specifiers and the requires clause. */
  node: SyntaxNode;
  parameters: Parameter[];
  variadic: boolean;
  /** Empty for a constructor or destructor. */
  returns: TypeNode;
}

export interface Declarator {
  /** With its qualifier. Absent from an abstract declarator. */
  name?: Name;
  /** The node after the last `::`, or a `structured_binding_declarator`. */
  nameNode?: SyntaxNode;
  type: TypeNode;
  /** Present when a function is declared, as against a pointer to one. */
  function?: FunctionDeclarator;
  /** The value of an `init_declarator`, which `readExpression` reads. */
  value?: SyntaxNode;
}

/** More layers than any real declarator has. */
const MAX_LAYERS = 32;

function innerOf(node: SyntaxNode): SyntaxNode | undefined {
  return (
    childIn(node, 'declarator') ?? operandNodes(node).find((part) => !/qualifier|modifier|attribute/.test(part.type))
  );
}

function readFunction(node: SyntaxNode, returned: TypeNode, context: ParseContext): FunctionDeclarator {
  const list = childIn(node, 'parameters');
  const trailing = childOfType(node, 'trailing_return_type');
  return {
    node,
    parameters: (list && descend(readParameters, list, context)) ?? [],
    variadic: list?.children.some((child) => child.type === '...') ?? false,
    returns: trailing ? readType(trailing, context) : returned,
  };
}

/** Applies the outermost layer of a declarator to `result`, and returns the next layer. */
function applyLayer(node: SyntaxNode, result: Declarator, context: ParseContext): SyntaxNode | undefined {
  const wrap = (type: TypeNode): void => {
    result.type = type;
    delete result.function;
  };
  switch (node.type.replace('abstract_', '')) {
    case 'init_declarator':
      result.value = childIn(node, 'value');
      return childIn(node, 'declarator');
    case 'pointer_declarator':
    case 'pointer_type_declarator':
      wrap(qualify({ kind: 'pointer', of: result.type }, node));
      return childIn(node, 'declarator');
    case 'reference_declarator':
      wrap({ kind: node.children[0]?.type === '&&' ? 'rvalue' : 'lvalue', of: result.type });
      return innerOf(node);
    case 'array_declarator': {
      const size = childIn(node, 'size');
      if (context.block && size && size.type !== 'number_literal') {
        (context.block.body.expressions ??= []).push(readExpression(size, context));
      }
      wrap({ kind: 'array', of: result.type });
      return childIn(node, 'declarator');
    }
    case 'function_declarator': {
      const declared = readFunction(node, result.type, context);
      wrap({ kind: 'function', returns: declared.returns, parameters: declared.parameters.map(({ type }) => type) });
      result.function = declared;
      return childIn(node, 'declarator');
    }
    case 'variadic_declarator':
      wrap({ kind: 'pack', of: result.type });
      return innerOf(node);
    case 'parenthesized_declarator':
    case 'attributed_declarator':
      return innerOf(node);
    case 'structured_binding_declarator':
      result.nameNode = node;
      return undefined;
    default:
      return applyName(node, result, context);
  }
}

function applyName(node: SyntaxNode, result: Declarator, context: ParseContext): SyntaxNode | undefined {
  const { scopes, last } = splitName(node, context);
  if (last.type === 'pointer_type_declarator') {
    result.type = { kind: 'member-pointer', of: result.type, owner: scopes };
    delete result.function;
    return childIn(last, 'declarator');
  }
  if (last.start === last.end) return undefined;
  result.name = [...scopes, ...readName(last, context)];
  result.nameNode = last;
  if (last.type !== 'operator_cast') return undefined;
  result.type = readSpecifiers(last, context);
  return childIn(last, 'declarator');
}

/** Reads a declarator from the outside in, which builds its type from the specifiers' type outwards. */
export function applyDeclarator(
  specified: TypeNode,
  declarator: SyntaxNode | undefined,
  context: ParseContext,
): Declarator {
  const result: Declarator = { type: specified };
  let node = declarator;
  for (let layer = 0; node && layer < MAX_LAYERS; layer++) node = applyLayer(node, result, context);
  return result;
}

/** One declarator of a declaration, field declaration, typedef or function definition. */
export function readDeclarator(
  declaration: SyntaxNode,
  declarator: SyntaxNode | undefined,
  context: ParseContext,
): Declarator {
  return applyDeclarator(readSpecifiers(declaration, context), declarator, context);
}

function readParameter(node: SyntaxNode, context: ParseContext): Parameter {
  const { name, type } = readDeclarator(node, childIn(node, 'declarator'), context);
  const value = childIn(node, 'default_value');
  const parameter: Parameter = name?.[0] ? { name: name[0].name, type } : { type };
  if (value) parameter.default = readExpression(value, context);
  return parameter;
}

export function readParameters(list: SyntaxNode, context: ParseContext): Parameter[] {
  const parameters = list.children
    .filter((child) => child.type.endsWith('parameter_declaration'))
    .map((child) => readParameter(child, context));
  return parameters.length === 1 && parameters[0]?.type === 'void' ? [] : parameters;
}

function readTemplateParameter(node: SyntaxNode, context: ParseContext): TemplateParameter {
  if (node.type === 'template_template_parameter_declaration') {
    return readTemplateParameter(node.children.at(-1) ?? { ...node, type: '' }, context);
  }
  const given = childIn(node, 'default_type') ?? childIn(node, 'default_value');
  const fallback = given && { default: readType(given, context) };
  if (node.type.includes('type_parameter')) {
    const name = node.children.find((child) => child.type === 'type_identifier' && child !== given);
    return { name: name ? context.textOf(name) : '', ...fallback, ...(childOfType(node, '...') && { pack: true }) };
  }
  const { name, type } = readDeclarator(node, childIn(node, 'declarator'), context);
  const pack = typeof type === 'object' && 'kind' in type && type.kind === 'pack';
  return { name: name?.[0]?.name ?? '', ...(pack ? { type: type.of, pack } : { type }), ...fallback };
}

/** A `template_parameter_list`. */
export function readTemplateParameters(list: SyntaxNode, context: ParseContext): TemplateParameter[] {
  return list.children
    .filter((child) => child.type.endsWith('parameter_declaration'))
    .map((child) => readTemplateParameter(child, context));
}

/** The parser reads `T x(a, b());` as a function. Returns its parameters as constructor arguments, if all can be. */
export function parametersAsArguments(
  { node, parameters }: FunctionDeclarator,
  context: ParseContext,
): Expression[] | undefined {
  const line = context.lineOf(node);
  const convert = (type: TypeNode): Expression | undefined => {
    if (Array.isArray(type))
      return (type.length === 1 ? context.block?.slots.get(type[0]?.name ?? '') : undefined) ?? type;
    if (typeof type === 'string') return undefined;
    if (type.kind === 'array' || type.kind === 'pack') {
      const of = convert(type.of);
      if (of === undefined) return undefined;
      const index: Expression = { kind: 'literal', type: 'int' };
      return type.kind === 'pack'
        ? { kind: 'pack', of }
        : { kind: 'operator', operator: '[]', operands: [of, index], line };
    }
    if (type.kind !== 'function') return undefined;
    const [callee, args] = [convert(type.returns), convertAll(type.parameters)];
    return callee === undefined || !args ? undefined : { kind: 'call', callee, args, line };
  };
  const convertAll = (types: TypeNode[]): Expression[] | undefined => {
    const converted = types.map(convert);
    return converted.every((each) => each !== undefined) ? converted : undefined;
  };
  return parameters.some(({ name }) => name) ? undefined : convertAll(parameters.map(({ type }) => type));
}
