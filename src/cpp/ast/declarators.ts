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

function readFunction(node: SyntaxNode, returned: TypeNode, text: ParseContext): FunctionDeclarator {
  const list = childIn(node, 'parameters');
  const trailing = childOfType(node, 'trailing_return_type');
  return {
    node,
    parameters: (list && descend(readParameters, list, text)) ?? [],
    variadic: list?.children.some((child) => child.type === '...') ?? false,
    returns: trailing ? readType(trailing, text) : returned,
  };
}

/** Takes the outermost layer of a declarator into `result`, and gives the next. */
function peel(node: SyntaxNode, result: Declarator, text: ParseContext): SyntaxNode | undefined {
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
      if (text.block && size && size.type !== 'number_literal') {
        (text.block.body.expressions ??= []).push(readExpression(size, text));
      }
      wrap({ kind: 'array', of: result.type });
      return childIn(node, 'declarator');
    }
    case 'function_declarator': {
      const declared = readFunction(node, result.type, text);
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
      return peelName(node, result, text);
  }
}

function peelName(node: SyntaxNode, result: Declarator, text: ParseContext): SyntaxNode | undefined {
  const { scopes, last } = splitName(node, text);
  if (last.type === 'pointer_type_declarator') {
    result.type = { kind: 'member-pointer', of: result.type, owner: scopes };
    delete result.function;
    return childIn(last, 'declarator');
  }
  if (last.start === last.end) return undefined;
  result.name = [...scopes, ...readName(last, text)];
  result.nameNode = last;
  if (last.type !== 'operator_cast') return undefined;
  result.type = readSpecifiers(last, text);
  return childIn(last, 'declarator');
}

/** Reads a declarator from the outside in, which builds its type from the specifiers' type outwards. */
export function applyDeclarator(
  specified: TypeNode,
  declarator: SyntaxNode | undefined,
  text: ParseContext,
): Declarator {
  const result: Declarator = { type: specified };
  let node = declarator;
  for (let layer = 0; node && layer < MAX_LAYERS; layer++) node = peel(node, result, text);
  return result;
}

/** One declarator of a declaration, field declaration, typedef or function definition. */
export function readDeclarator(
  declaration: SyntaxNode,
  declarator: SyntaxNode | undefined,
  text: ParseContext,
): Declarator {
  return applyDeclarator(readSpecifiers(declaration, text), declarator, text);
}

function readParameter(node: SyntaxNode, text: ParseContext): Parameter {
  const { name, type } = readDeclarator(node, childIn(node, 'declarator'), text);
  const value = childIn(node, 'default_value');
  const parameter: Parameter = name?.[0] ? { name: name[0].name, type } : { type };
  if (value) parameter.default = readExpression(value, text);
  return parameter;
}

export function readParameters(list: SyntaxNode, text: ParseContext): Parameter[] {
  const parameters = list.children
    .filter((child) => child.type.endsWith('parameter_declaration'))
    .map((child) => readParameter(child, text));
  return parameters.length === 1 && parameters[0]?.type === 'void' ? [] : parameters;
}

function readTemplateParameter(node: SyntaxNode, text: ParseContext): TemplateParameter {
  if (node.type === 'template_template_parameter_declaration') {
    return readTemplateParameter(node.children.at(-1) ?? { ...node, type: '' }, text);
  }
  const given = childIn(node, 'default_type') ?? childIn(node, 'default_value');
  const fallback = given && { default: readType(given, text) };
  if (node.type.includes('type_parameter')) {
    const name = node.children.find((child) => child.type === 'type_identifier' && child !== given);
    return { name: name ? text.textOf(name) : '', ...fallback, ...(childOfType(node, '...') && { pack: true }) };
  }
  const { name, type } = readDeclarator(node, childIn(node, 'declarator'), text);
  const pack = typeof type === 'object' && 'kind' in type && type.kind === 'pack';
  return { name: name?.[0]?.name ?? '', ...(pack ? { type: type.of, pack } : { type }), ...fallback };
}

/** A `template_parameter_list`. */
export function readTemplateParameters(list: SyntaxNode, text: ParseContext): TemplateParameter[] {
  return list.children
    .filter((child) => child.type.endsWith('parameter_declaration'))
    .map((child) => readTemplateParameter(child, text));
}

/** In `T x(a, b());` the parser sees a function's parameters. These are the arguments, if all of them can be. */
export function parametersAsArguments(
  { node, parameters }: FunctionDeclarator,
  text: ParseContext,
): Expression[] | undefined {
  const line = text.lineOf(node);
  const convert = (type: TypeNode): Expression | undefined => {
    if (Array.isArray(type))
      return (type.length === 1 ? text.block?.slots.get(type[0]?.name ?? '') : undefined) ?? type;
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
