// Compares two versions of a file by their text alone, without the index.

import { TokenBuffer } from './token-buffer.js';
import { extractFacts } from './extract.js';
import type { Gap } from './facts.js';
import { type Directive, lex } from './lexer.js';
import { ParseLimitError } from './limits.js';
import { parseFragment } from './fragments/fragment.js';
import { readDefinition } from './preprocessor/macro.js';
import { childIn, type Parse, type SyntaxNode } from './syntax.js';
import { isMacroLike, isWord, type Token, wordSet } from './tokens.js';

/** Macros from outside the repository can cause errors in valid code too, so only an error that an edit adds counts. */
export function syntaxErrors(parse: Parse, text: string): Gap[] {
  return extractFacts(parse, text).facts.gaps;
}

const SCOPES = wordSet(`
  function_definition lambda_expression compound_statement if_statement for_statement for_range_loop while_statement
  switch_statement catch_clause`);
const DECLARATOR_LAYERS = wordSet(`
  init_declarator pointer_declarator reference_declarator array_declarator variadic_declarator function_declarator`);

/** The identifiers that a declarator introduces. `f(x);` is not taken to declare `x`, nor `T f();` a variable. */
function declaredNames(declarator: SyntaxNode | undefined): SyntaxNode[] {
  if (!declarator) return [];
  const { type, children } = declarator;
  if (type === 'identifier') return [declarator];
  if (type === 'structured_binding_declarator') return children.filter((child) => child.type === 'identifier');
  const isFunction = childIn(declarator, 'parameters')?.children.length === 2;
  return DECLARATOR_LAYERS.has(type) && !isFunction
    ? declaredNames(childIn(declarator, 'declarator') ?? children.at(-1))
    : [];
}

/** Numbers the parameters and local variables, and gives the number of each token that names one. */
function numberLocals(code: TokenBuffer, root: SyntaxNode, kept: ReadonlySet<string>): Map<Token, number> {
  const numbers = new Map<Token, number>();
  const scopes: Map<string, number>[] = [];
  let count = 0;

  const visit = (node: SyntaxNode, inFunction: boolean): void => {
    const { type, children, start } = node;
    if (type === 'identifier' || type === 'type_identifier') {
      const isQualified = ['.', '->', '::'].includes(code.text(start - 1)) || code.text(start + 1) === '::';
      const number = scopes.findLast((scope) => scope.has(code.text(start)))?.get(code.text(start));
      if (number !== undefined && !isQualified && node.end > start) numbers.set(code.at(start), number);
      return;
    }
    // A class after an external macro can look like a function, but has no parameters.
    const hasParameters =
      code.find(start, childIn(node, 'body')?.start ?? start, '(') < (childIn(node, 'body')?.start ?? start);
    const isLocal = inFunction || type === 'lambda_expression' || (type === 'function_definition' && hasParameters);
    const opensScope = isLocal && SCOPES.has(type);
    if (opensScope) scopes.push(new Map());
    const declares = inFunction && /declaration$|^for_range_loop$/.test(type) && code.text(start) !== 'extern';
    for (const child of children) {
      const isCapture = type === 'lambda_capture_initializer' && child.field === 'left';
      // In `for (auto x : x)` and `[x = x]` the second `x` is still the outer one.
      const outer =
        (isCapture || type === 'for_range_loop') && child.field !== 'type' ? childIn(node, 'right') : undefined;
      if (isCapture || (declares && child.field === 'declarator')) {
        if (outer) visit(outer, isLocal);
        const names = declaredNames(child).map((name) => code.text(name.start));
        for (const name of names) if (!kept.has(name)) scopes.at(-1)?.set(name, count++);
      }
      if (child !== outer) visit(child, isLocal && type !== 'field_declaration_list');
    }
    if (opensScope) scopes.pop();
  };
  visit(root, false);
  return numbers;
}

function findLocals(parse: Parse, tokens: Token[], kept: ReadonlySet<string>): Map<Token, number> {
  try {
    const code = new TokenBuffer(tokens, parse, () => undefined);
    const isDecoration = (at: number): boolean =>
      isMacroLike(code.text(at)) &&
      (code.at(at + 1).kind === 'keyword' || (isWord(code.at(at + 1)) && isWord(code.at(at + 2))));
    const fragment = [...code.tokens.keys()].filter((at) => !isDecoration(at));
    return numberLocals(code, parseFragment(code, fragment).tree, kept);
  } catch (error) {
    if (error instanceof ParseLimitError) return new Map();
    throw error;
  }
}

function spellDirective({ name, tokens }: Directive): string {
  // The only white space that matters is before a `(` after a macro's name, where it makes the macro object-like.
  const texts = tokens.map(({ text, spaced }, index) =>
    index === 1 && text === '(' && !spaced && name === 'define' ? '@(' : text,
  );
  return `\n#${[name, ...texts].join(' ')}\n`;
}

/**
 * The same for two texts that differ only in comments, layout and the names of parameters and local variables. A name
 * that one of the file's macros mentions keeps its spelling, because the macro may depend on it.
 */
export function canonicalForm(parse: Parse, text: string): string {
  const { tokens, directives } = lex(text);
  const kept = new Set(
    directives
      .filter(({ name }) => name === 'define')
      .flatMap((directive) => {
        const { macro } = readDefinition(directive.tokens) ?? {};
        return directive.tokens.map((token) => token.text).filter((word) => !macro?.parameters?.includes(word));
      }),
  );
  const locals = findLocals(parse, tokens, kept);
  const parts = tokens.map((token) => (locals.has(token) ? `@${locals.get(token) ?? ''}` : token.text));
  for (const directive of directives.toReversed()) {
    parts[directive.position] = spellDirective(directive) + (parts[directive.position] ?? '');
  }
  return parts.join(' ');
}
