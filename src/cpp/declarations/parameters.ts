import type { TokenBuffer, Range } from '../token-buffer.js';
import type { FunctionDeclaration } from '../facts.js';
import { parseExpression } from '../fragments/parse.js';
import type { Parameter, TemplateParameter } from '../ast/nodes.js';
import { readTypeId, typeOf } from './head-types.js';
import { type DeclarationHead, scanHead } from './head.js';
import { readDeclaredName, scanName, startsName } from './names.js';

/** Returns the range of the default argument, and reports any stray tokens before it. */
function defaultOf(code: TokenBuffer, head: DeclarationHead, to: number): Range | undefined {
  const equals = code.find(head.to, to, '=');
  const leftOver = head.to < equals && code.at(head.to).kind !== 'word' && code.text(head.to) !== '->';
  if (leftOver) code.gap(head.to, equals, `syntax error near \`${code.text(head.to)}\``);
  return equals < to ? { from: equals + 1, to } : undefined;
}

/** [dcl.fct] A `Concept auto` stands for a template parameter, which is added to `invented`. */
function readParameter(code: TokenBuffer, range: Range, invented: TemplateParameter[]): Parameter {
  const head = scanHead(code, range, { place: 'parameter' });
  const name = `auto:${invented.length + 1}`;
  if (head.concept)
    invented.push({ name, type: readDeclaredName(code, head.concept), ...(head.pack && { pack: true }) });
  const type = typeOf(code, head, head.concept && [{ name, line: code.at(range.from).line }]);
  const parameter: Parameter = head.name ? { name: code.text(head.name.last), type } : { type };
  const value = defaultOf(code, head, range.to);
  if (value) parameter.default = parseExpression(code, value);
  if (code.text(range.from) === 'this') parameter.explicitObject = true;
  return parameter;
}

/** Reads the parameters in the parentheses at `open` into `declaration`. */
export function addParameters(code: TokenBuffer, open: number, declaration: FunctionDeclaration): void {
  const items = code.items(code.inside(open));
  if (code.text(items.at(-1)?.from ?? -1) === '...') {
    declaration.variadic = true;
    items.pop();
  }
  const invented: TemplateParameter[] = [];
  const parameters = items.map((item) => readParameter(code, item, invented));
  if (parameters.length > 1 || parameters[0]?.type !== 'void') declaration.parameters = parameters;
  if (invented.length === 0) return;
  const heads = declaration.templates ?? [];
  // The heads of an out-of-line member's class templates come before its own.
  const ofClasses = declaration.qualifier?.filter(({ args }) => args).length ?? 0;
  declaration.templates = [...heads.slice(0, ofClasses), [...heads.slice(ofClasses).flat(), ...invented]];
}

/** K&R C: the names in the parentheses at `open`, with the types that are declared before the body. */
export function readOldStyleParameters(code: TokenBuffer, open: number, body: number): Parameter[] {
  const heads = new Map<string, DeclarationHead>();
  let earlier: DeclarationHead | undefined;
  for (const item of code.items({ from: code.after(open), to: body })) {
    const head = scanHead(code, item, { place: 'parameter', earlier });
    if (head.name) heads.set(code.text(head.name.last), head);
    earlier = code.text(item.to) === ',' ? head : undefined;
  }
  return code.items(code.inside(open)).map(({ from }) => {
    const head = heads.get(code.text(from));
    return { name: code.text(from), type: head ? typeOf(code, head) : 'int' };
  });
}

function readTemplateParameter(code: TokenBuffer, { from, to }: Range): TemplateParameter {
  const at = code.text(from) === 'template' ? Math.max(from + 1, code.afterAngles(from + 1)) : from;
  const pack = code.text(at + 1) === '...';
  const nameAt = at + (pack ? 2 : 1);
  const isNamed = nameAt < to && code.at(nameAt).kind === 'word';
  const afterName = nameAt + Number(isNamed);
  if (/^(?:typename|class)$/.test(code.text(at)) && (afterName >= to || code.text(afterName) === '=')) {
    const given = afterName < to && { default: readTypeId(code, { from: afterName + 1, to }) };
    return { name: isNamed ? code.text(nameAt) : '', ...given, ...(pack && { pack }) };
  }
  const head = scanHead(code, { from, to }, { place: 'parameter' });
  const value = defaultOf(code, head, to);
  return {
    name: head.name ? code.text(head.name.last) : '',
    type: typeOf(code, { ...head, pack: undefined }),
    ...(value && { default: { kind: 'value', of: parseExpression(code, value) } }),
    ...(head.pack && { pack: true }),
  };
}

/** The range includes the angle brackets. */
export function readTemplateHeadParameters(code: TokenBuffer, { from, to }: Range): TemplateParameter[] {
  return code.items({ from: from + 1, to: to - 1 }).map((item) => readTemplateParameter(code, item));
}

/** [temp.pre] The end of the expression after `requires`: primary expressions, joined by `&&` and `||`. */
export function endOfConstraint(code: TokenBuffer, from: number): number {
  for (let at = from; ; at++) {
    if (code.text(at) === '!') at++;
    if (code.text(at) === 'requires') at = code.after(code.text(at + 1) === '(' ? code.after(at + 1) : at + 1);
    else if (startsName(code, at)) {
      at = scanName(code, at).to;
      if (code.text(at) === '(') at = code.after(at);
    } else at = code.after(at);
    if (code.text(at) !== '&&' && code.text(at) !== '||') return at;
  }
}
