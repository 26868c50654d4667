// [expr.const] Evaluates the constants that select templates. `undefined` is unknown, and NaN a failed substitution.
import { getOrAdd } from '../../support/collections.js';
import type * as written from '../../cpp/ast/nodes.js';
import { isBodyNeededByCallers, withoutLines } from '../../cpp/ast/mentions.js';
import { evaluate } from '../calls/expressions.js';
import { meetsRequirements } from '../calls/frames.js';
import { distinct, memoize } from '../entities/memoize.js';
import { sameNameDecls } from '../entities/redeclarations.js';
import { isFunction, isStandard, type Decl } from '../entities/context.js';
import { isTypeDeclaration } from '../lookup/entities.js';
import { memberOf } from '../lookup/members.js';
import { lookupInType, resolveName } from '../lookup/names.js';
import { bind, type Context, ownHead, scopeAround } from '../lookup/scopes.js';
import { bodyOf } from '../entities/bodies.js';
import { withinLimits } from './limits.js';
import { allOf, isInvalid, keysOf, type Member, type Truth, type Type } from './model.js';
import { byParameter, withDefaults } from './template-arguments.js';
import { builtinTrait } from './traits.js';
import { resolveType, typeNamed } from './written.js';

type Constant = number | undefined;

const BINARY = new Map<string, (a: number, b: number) => number | boolean>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => Math.trunc(a / b)],
  ['%', (a, b) => a % b],
  ['<<', (a, b) => a * 2 ** b],
  ['>>', (a, b) => Math.floor(a / 2 ** b)],
  ['&', (a, b) => a & b],
  ['|', (a, b) => a | b],
  ['^', (a, b) => a ^ b],
  ['==', (a, b) => a === b],
  ['!=', (a, b) => a !== b],
  ['<', (a, b) => a < b],
  ['>', (a, b) => a > b],
  ['<=', (a, b) => a <= b],
  ['>=', (a, b) => a >= b],
]);

function operate({ operator, operands }: written.OperatorExpression, context: Context): Constant {
  const operand = (index: number): Constant => {
    const expression = operands[index];
    return expression === undefined ? undefined : constantOf(expression, context);
  };
  const a = operand(0);
  if (Number.isNaN(a)) return operator === '||' ? operand(1) : a;
  if (operator === '&&' || operator === '||') {
    const decisive = operator === '||';
    if (a !== undefined && !!a === decisive) return Number(decisive);
    const b = operand(1);
    return b === undefined || (a === undefined && !!b !== decisive) ? undefined : b && 1;
  }
  if (a === undefined) return undefined;
  if (operator === '?:') return operand(a ? 1 : 2);
  if (operands.length === 1) return operator === '!' ? Number(!a) : operator === '-' ? -a : undefined;
  const b = operand(1);
  const result = b === undefined || Number.isNaN(b) ? b : BINARY.get(operator)?.(a, b);
  return result === undefined ? undefined : Number(result);
}

function definingExpression(decl: Decl): written.Expression | undefined {
  const { declaration } = decl;
  if (declaration.kind === 'concept') return declaration.constraint;
  if ('initializer' in declaration) return declaration.initializer;
  if (!('parameters' in declaration) || declaration.parameters.length > 0 || !isBodyNeededByCallers(declaration))
    return undefined;
  const returned = bodyOf(decl)?.returned;
  return returned?.length === 1 ? returned[0]?.value : undefined;
}

function enumeratorValue({ decl, owner }: Member): Constant {
  const siblings = decl.parent?.children ?? [];
  const index = siblings.indexOf(decl);
  const from = siblings.findLastIndex((other, at) => at < index && 'initializer' in other.declaration);
  const start = siblings[from];
  const base = start ? memberConstant(memberOf(start, owner)) : 0;
  return base === undefined ? undefined : base + index - Math.max(from, 0);
}

const constantsOf = memoize<Member, Map<string, { value: Constant }>>(() => new Map());

/** The value of a variable, an enumerator, a concept or a function without parameters. */
export function memberConstant(member: Member, args: Type[] = []): Constant {
  return getOrAdd(constantsOf(member), keysOf(args), () => ({ value: computeConstant(member, args) })).value;
}

function computeConstant(member: Member, args: Type[]): Constant {
  const { decl } = member;
  if (args.some(isInvalid)) return NaN;
  if (isStandard(decl) && decl.declaration.name.startsWith('__'))
    return builtinTrait(decl.declaration.name, args, decl);
  const expression = definingExpression(decl);
  if (expression === undefined) return decl.declaration.kind === 'enumerator' ? enumeratorValue(member) : undefined;
  if (decl.declaration.kind === 'variable' && ownHead(decl) && isSpecialized(decl)) return undefined;
  const head = ownHead(decl) ?? [];
  const scope = bind(head, byParameter(head, withDefaults(member, args)), scopeAround(member));
  const value = withinLimits(() => constantOf(expression, { scope, decl }), undefined);
  // [temp.constr.atomic] A failed substitution only leaves a concept unsatisfied.
  return decl.declaration.kind === 'concept' && Number.isNaN(value) ? 0 : value;
}

const isSpecialized = memoize((decl: Decl): boolean =>
  sameNameDecls(decl).some(({ declaration }) => declaration.specialization),
);

function valueIn(type: Type, from: Decl): Constant {
  if (type.kind === 'value' || type.kind === 'invalid') return type.kind === 'value' ? type.value : NaN;
  // [meta.help] An `integral_constant` converts to its value.
  const entity = type.kind === 'class' ? lookupInType(type, 'value', 'any', from) : undefined;
  const member = entity?.kind === 'declared' && !entity.unsure ? entity.members[0] : undefined;
  return member && memberConstant(member);
}

function namedConstant(name: written.Name, context: Context): Constant {
  const entity = resolveName(name, context, 'any');
  const [member, overload] = entity.kind === 'declared' ? entity.members : [];
  if (overload && isFunction(overload.decl) && member && !isTypeDeclaration(member.decl)) return undefined;
  return valueIn(typeNamed(entity, name, context), context.decl);
}

/** As on the usual 64-bit platforms. */
const SIZES: [type: RegExp, bytes: number][] = [
  [/long double|__int128/, 16],
  [/long|double/, 8],
  [/short|char16_t/, 2],
  [/int|float|wchar_t|char32_t/, 4],
  [/char|bool/, 1],
];

/** `sizeof` of a scalar, or `sizeof...` of a pack. */
function sizeOf(
  { operands: [operand], types }: { operands: written.Expression[]; types?: written.TypeNode[] },
  context: Context,
): Constant {
  const entity = Array.isArray(operand) ? resolveName(operand, context, 'type') : undefined;
  const named =
    Array.isArray(operand) && entity && entity.kind !== 'missing' ? typeNamed(entity, operand, context) : undefined;
  const type =
    named ?? (operand === undefined ? resolveType(types?.[0] ?? '', context) : evaluate(operand, context).type);
  if (type.kind === 'pack') return type.items.some(({ kind }) => kind === 'expansion') ? undefined : type.items.length;
  if (type.kind === 'invalid' || type.kind === 'pointer') return type.kind === 'pointer' ? 8 : NaN;
  return type.kind === 'builtin' ? SIZES.find(([pattern]) => pattern.test(type.name))?.[1] : undefined;
}

export function constantOf(expression: written.Expression, context: Context): Constant {
  if (typeof expression === 'number') return undefined;
  if (Array.isArray(expression)) return namedConstant(expression, context);
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'operator':
      return operate(expression, context);
    case 'list':
      return expression.items[0] === undefined ? undefined : constantOf(expression.items[0], context);
    case 'cast': {
      const type = resolveType(expression.type, context);
      return type.kind === 'class' ? valueIn(type, context.decl) : constantOf(expression.operand, context);
    }
    case 'call':
      return expression.args.length === 0 ? constantOf(expression.callee, context) : undefined;
    case 'requires': {
      const truth = meetsRequirements(expression, context);
      return truth === undefined ? undefined : Number(truth);
    }
    case 'other':
      return expression.type === 'unsigned long' ? sizeOf(expression, context) : undefined;
    default:
      return undefined;
  }
}

/** `template <Concept T>` asks for `Concept<T>`. */
function parameterConstraints(decl: Decl): written.Name[] {
  return (ownHead(decl) ?? []).flatMap(({ name, type, pack }) => {
    const last = Array.isArray(type) && !pack ? type.at(-1) : undefined;
    if (!last || !Array.isArray(type)) return [];
    const entity = resolveName(type, { scope: scopeAround({ decl, owner: undefined }), decl }, 'any');
    if (entity.kind !== 'declared' || entity.members[0]?.decl.declaration.kind !== 'concept') return [];
    return [[...type.slice(0, -1), { ...last, args: [[{ name, line: last.line }], ...(last.args ?? [])] }]];
  });
}

const constraintsOf = memoize(
  (decl: Decl): written.Expression[] => {
    const { constraint } = decl.declaration;
    return [...parameterConstraints(decl), ...(constraint === undefined ? [] : [constraint])];
  },
  () => [],
);

/** [temp.constr.decl] Whether the context's declaration has its constraints met by the scope's template arguments. */
export function satisfies(context: Context): Truth {
  return allOf(
    constraintsOf(context.decl).map((constraint) => {
      const value = constantOf(constraint, context);
      return value === undefined ? undefined : !!value;
    }),
  );
}

function conjuncts(expression: written.Expression, decl: Decl): string[] {
  if (typeof expression === 'object' && 'operator' in expression && expression.operator === '&&') {
    return expression.operands.flatMap((operand) => conjuncts(operand, decl));
  }
  const entity = Array.isArray(expression)
    ? resolveName(expression, { scope: scopeAround({ decl, owner: undefined }), decl }, 'any')
    : undefined;
  const concept = entity?.kind === 'declared' ? entity.members[0]?.decl : undefined;
  return concept?.declaration.kind === 'concept'
    ? [concept.declaration.name, ...atomsOf(concept)]
    : [withoutLines(expression)];
}

/**
 * [temp.constr.order] Its atomic constraints. A declaration with a strict superset of another's is more constrained.
 */
export const atomsOf: (decl: Decl) => string[] = memoize(
  (decl: Decl): string[] => distinct(constraintsOf(decl).flatMap((constraint) => conjuncts(constraint, decl))),
  () => [],
);
