import { childIn, type SyntaxNode } from '../syntax.js';
import type { TypeNode } from './nodes.js';
import { applyDeclarator } from './declarators.js';
import { readExpression } from './expressions.js';
import { readName } from './names.js';
import { childOfType, descend, operandNodes, type ParseContext } from './parse-context.js';

const KEYWORD_TYPES = new Set(
  'void bool char wchar_t char8_t char16_t char32_t short int long unsigned float double __int128'.split(' '),
);

/** The canonical spelling of a fundamental type that is written in several words. */
export function fundamentalType(words: string[]): string {
  const longs = words.filter((word) => word === 'long').map(() => 'long');
  const base = words.find(
    (word) => !['long', 'short', 'signed', 'unsigned', 'int', 'const', 'volatile'].includes(word),
  );
  const size = words.includes('short') ? ['short'] : longs;
  const sign = words.includes('unsigned')
    ? ['unsigned']
    : base === 'char' && words.includes('signed')
      ? ['signed']
      : [];
  return [...sign, ...size, ...(base ? [base] : size.length > 0 ? [] : ['int'])].join(' ');
}

export function isKeywordType(word: string): boolean {
  return KEYWORD_TYPES.has(word);
}

/** Adds the `const` and `volatile` among the node's children. */
export function qualify(type: TypeNode, node: SyntaxNode): TypeNode {
  let qualified = type;
  for (const child of node.children) {
    const word = child.type === 'type_qualifier' ? child.children[0]?.type : undefined;
    if (word === 'const' || word === 'volatile') qualified = { kind: word, of: qualified };
  }
  return qualified;
}

/** An unnamed class or enum gets an empty name and its line, by which its declaration is found later. */
function readElaborated(node: SyntaxNode, context: ParseContext): TypeNode {
  if (childIn(node, 'body') && !context.block?.localTypes.includes(node)) context.block?.localTypes.push(node);
  const name = childIn(node, 'name');
  return name ? readName(name, context) : [{ name: '', line: context.lineOf(node) }];
}

function readAnyType(node: SyntaxNode, context: ParseContext): TypeNode {
  switch (node.type) {
    case 'type_descriptor':
      return applyDeclarator(readSpecifiers(node, context), childIn(node, 'declarator'), context).type;
    case 'primitive_type':
    case 'type_identifier':
    case 'identifier': {
      // The grammar counts `size_t` and its like as primitive, but a program may declare them.
      const name = context.textOf(node);
      return isKeywordType(name) ? fundamentalType([name]) : name ? [{ name, ...context.spellingOf(node) }] : '';
    }
    case 'sized_type_specifier':
      return qualify(fundamentalType(context.textOf(node).split(/\s+/)), node);
    case 'qualified_identifier':
    case 'template_type':
      return readName(node, context);
    case 'dependent_type':
    case 'trailing_return_type':
      return readType(operandNodes(node)[0], context);
    case 'placeholder_type_specifier':
      return childOfType(node, 'decltype') ? 'decltype(auto)' : 'auto';
    case 'decltype':
      return childOfType(node, 'auto')
        ? 'decltype(auto)'
        : { kind: 'decltype', of: readExpression(operandNodes(node)[0], context) };
    case 'class_specifier':
    case 'struct_specifier':
    case 'union_specifier':
    case 'enum_specifier':
      return readElaborated(node, context);
    case 'parameter_pack_expansion':
      return { kind: 'pack', of: readType(childIn(node, 'pattern'), context) };
    default:
      return { kind: 'value', of: readExpression(node, context) };
  }
}

/** A type specifier, a `type_descriptor` or a template argument. */
export function readType(node: SyntaxNode | undefined, context: ParseContext): TypeNode {
  return (node && descend(readAnyType, node, context)) ?? '';
}

/** The type that a declaration's specifiers give, before any declarator. */
export function readSpecifiers(declaration: SyntaxNode, context: ParseContext): TypeNode {
  return qualify(readType(childIn(declaration, 'type'), context), declaration);
}

export function readTemplateArguments(list: SyntaxNode, context: ParseContext): TypeNode[] {
  return operandNodes(list).map((argument) => readType(argument, context));
}

/** The type that an `operator_cast` converts to. */
export function readConversionType(cast: SyntaxNode, context: ParseContext): TypeNode {
  const { type } = applyDeclarator(readSpecifiers(cast, context), childIn(cast, 'declarator'), context);
  return typeof type === 'object' && 'returns' in type ? type.returns : type;
}
