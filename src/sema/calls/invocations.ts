// [expr.call] From a call's callee and arguments to the function that it calls.
import { withoutLines } from '../../cpp/ast/mentions.js';
import type * as written from '../../cpp/ast/nodes.js';
import type { Certainty } from '../answers.js';
import { distinct, preferring, memoize } from '../entities/memoize.js';
import { type FunctionDecl, isFunction, isStandard } from '../entities/context.js';
import { associatedFunctions } from '../lookup/associated.js';
import { type Entity, isTypeDeclaration } from '../lookup/entities.js';
import { lookupInType, resolveName } from '../lookup/names.js';
import { type Context, isInTemplate } from '../lookup/scopes.js';
import { noteWritten, traceOf } from '../lookup/trace.js';
import {
  EXTERNAL,
  INVALID,
  isDependent,
  isInvalid,
  isOpaque,
  type Member,
  type Type,
  UNKNOWN,
} from '../types/model.js';
import { resolveTypes, typeNamed } from '../types/written.js';
import { passArguments } from './arguments.js';
import { construct, noteForwardedConstruction } from './construction.js';
import { evaluate, evaluateAll, objectOf } from './expressions.js';
import { guessMethod } from './guesses.js';
import { externalTemplateResult, externalValue } from './external.js';
import { type ChosenOverload, chooseByCount, chooseOverload, type CallArguments, isMethod } from './overloads.js';
import { isCallable, returnType } from './signatures.js';
import { fieldValue, NO_VALUE, selfOf, type Value, valueOfType, weakest } from './values.js';
import type { Conversion } from './conversions.js';

export interface CallPlace {
  context: Context;
  line: number;
  /** The name by which the function is called, where it has one. */
  name?: written.NamePart | undefined;
  certainty?: Certainty | undefined;
  /** [class.virtual] The name is not qualified, so a virtual function is dispatched. */
  dispatches?: boolean;
  /** As in `Mention`. */
  deferred?: boolean;
}

/** Whether the expression is unevaluated, as in a `decltype` or a requirement, where being ill-formed is a result. */
export function isProbing({ mentions, frame }: Context): boolean {
  return !mentions && (!frame || !!frame.probing);
}

export function noteConversion({ via, unsure }: Conversion, { context, line, certainty }: CallPlace): void {
  if (via && !unsure) context.mentions?.push({ target: via.decl, line, role: 'call', certainty: weakest(certainty) });
}

const spelledResult = memoize(({ declaration }: FunctionDecl): string => withoutLines(declaration.returns));

/** Notes the call, and returns its result. */
export function makeCall(choice: ChosenOverload, place: CallPlace): Value {
  const { member, rivals, specialized, conversions } = choice;
  const { context, line, name, dispatches, deferred } = place;
  const certainty = weakest(place.certainty, rivals.length > 0 ? 'likely' : 'certain');
  const candidates = rivals.map(({ decl }) => decl);
  context.mentions?.push({
    target: member.decl,
    line,
    name,
    role: 'call',
    certainty,
    candidates,
    virtual: dispatches,
    deferred,
  });
  if (context.mentions && certainty !== 'guess') passArguments(choice, context);
  if (certainty === 'certain') for (const conversion of conversions) noteConversion(conversion, place);
  if (member.decl.declaration.special === 'delete' && isProbing(context))
    return { type: choice.unsure ? UNKNOWN : INVALID };
  const returned = returnType(member, specialized.scope);
  const isShared = rivals.every(({ decl }) => spelledResult(decl) === spelledResult(member.decl));
  if (!isShared && isProbing(context)) return NO_VALUE;
  return valueOfType(returned, isShared ? place.certainty : certainty);
}

function callOverloads(members: Member[], invocation: CallArguments, place: CallPlace, mustCompile = true): Value {
  if (invocation.args.some(({ type }) => isInvalid(type)) && isProbing(place.context)) return { type: INVALID };
  // [temp.dep] The result of a dependent call is decided in each instantiation.
  const types = [...invocation.args.map(({ type }) => type), ...(invocation.explicit ?? [])];
  if (isProbing(place.context) && members.length > 1 && types.some(isDependent)) return NO_VALUE;
  const chosen = chooseOverload(members, invocation);
  // The model of the standard library lacks some overloads that the real one has.
  const isModelled = members.some(({ decl }) => isStandard(decl));
  if (!chosen && isProbing(place.context) && !isModelled) return { type: INVALID };
  const choice =
    chosen ??
    (mustCompile
      ? chooseByCount(
          preferring(members, ({ decl }) => isStandard(decl)),
          invocation,
        )
      : undefined);
  if (!choice) return { type: isModelled || !mustCompile ? EXTERNAL : UNKNOWN };
  if (isStandard(choice.member.decl)) noteForwardedConstruction(choice, invocation, place);
  return makeCall(choice, place);
}

/** Calls an object: a pointer to a function, a lambda, or a class with `operator()`. */
function callValue(callee: Value, args: Value[], place: CallPlace): Value {
  const type = callee.type.kind === 'pointer' || callee.type.kind === 'member-pointer' ? callee.type.of : callee.type;
  if (type.kind === 'function') return valueOfType(type.returns);
  if (type.kind === 'closure') return valueOfType(type.returns(args));
  const { decl: from } = place.context;
  const found = lookupInType(type, 'operator()', 'any', from);
  if (found.kind !== 'declared') return { type: type.kind === 'foreign' ? EXTERNAL : UNKNOWN };
  const certainty = weakest(callee.certainty, found.unsure && 'likely');
  return callOverloads(found.members, { args, from, object: callee }, { ...place, certainty, dispatches: true });
}

function explicitArguments(name: written.Name, context: Context): Type[] | undefined {
  const args = name.at(-1)?.args;
  return args && resolveTypes(args, context);
}

function callFunctions(name: written.Name, entity: Entity, args: Value[], context: Context): Value {
  const { decl: from } = context;
  const { name: word = '', line = 0 } = name.at(-1) ?? {};
  const found = entity.kind === 'declared' ? entity.members : [];
  const isUnseen = entity.kind === 'declared' && !!entity.unsure;
  const invocation: CallArguments = { args, from, explicit: explicitArguments(name, context) };
  if (found.some((member) => isCallable(member) && isMethod(member))) {
    const self = selfOf(context);
    const place = {
      context,
      line,
      name: name.at(-1),
      certainty: isUnseen ? ('likely' as const) : undefined,
      dispatches: name.length === 1,
    };
    return callOverloads(found, { ...invocation, object: self }, place);
  }
  const isInstantiated =
    traceOf(context)?.name === word && isInTemplate(context.scope) && !args.some(({ type }) => isDependent(type));
  const associated =
    name.length === 1
      ? associatedFunctions(
          word,
          args.map(({ type }) => type),
          from,
          isInstantiated,
        )
      : [];
  const isSeen = !isUnseen || associated.length > 0;
  const members = isUnseen && isSeen ? associated : distinct([...found, ...associated]);
  if (members.length === 0)
    return { type: args.some(({ type }) => isOpaque(type) && type !== EXTERNAL) ? UNKNOWN : EXTERNAL };
  const isDeferred = name.length === 1 && args.some(({ type }) => type.kind === 'parameter');
  const deferred =
    isDeferred ||
    (name.length === 1 &&
      args.some(({ type }) => type !== EXTERNAL && isDependent(type)) &&
      isInTemplate(context.scope));
  const certainty = !isSeen || isDeferred ? 'likely' : undefined;
  // An unqualified name may also mean a function of a library that is not in the tree.
  const mustCompile =
    isSeen && found.length > 0 && (name.length > 1 || found.some(({ decl }) => decl.namespace.parent ?? decl.internal));
  return callOverloads(members, invocation, { context, line, name: name.at(-1), certainty, deferred }, mustCompile);
}

function callName(name: written.Name, args: Value[], call: CallPlace): Value {
  const { context } = call;
  const place = { context, line: name.at(-1)?.line ?? call.line };
  const entity = resolveName(name, context, 'any');
  const first = entity.kind === 'declared' ? entity.members[0] : undefined;
  if (entity.kind === 'parameter') return callValue(valueOfType(entity.type), args, place);
  if (entity.kind === 'type' || (first && isTypeDeclaration(first.decl)))
    return construct(typeNamed(entity, name, context), args, place);
  if (first && !isFunction(first.decl))
    return callValue(fieldValue(first, first.owner && selfOf(context)), args, place);
  if (entity.kind === 'missing' && name.length > 1 && !entity.open) return { type: INVALID };
  const result = callFunctions(name, entity, args, context);
  const { name: word = '', args: given } = name.at(-1) ?? {};
  if (entity.kind !== 'missing' || !isOpaque(result.type)) return result;
  if (!given) return { ...externalValue(word, name.at(-2)?.name), type: result.type };
  // An undeclared name with template arguments may be a class or a function, so guess from its naming convention.
  const named = typeNamed(entity, name, { ...context, mentions: undefined });
  return result.type === EXTERNAL ? externalTemplateResult(named, args, context.decl.sourceFile.sema) : result;
}

/** The usual names of the methods that modify a container or a string whose class is not in the tree. */
const MUTATORS =
  /^(?:clear|reset|resize|reserve|assign|swap|store|(?:append|insert|erase|remove|push|pop|emplace|set)(?![a-z])\w*)$/;

function callMember(access: written.MemberAccess, operands: written.Expression[], call: CallPlace): Value {
  const { context } = call;
  const { name } = access;
  const object = objectOf(access, context);
  const args = evaluateAll(operands, context);
  const { name: word = '', line = call.line } = name.at(-1) ?? {};
  const destroyed = word.startsWith('~') && object.type.kind === 'class' && object.type.instance;
  const spelled = destroyed ? [{ name: `~${destroyed.template.declaration.name}`, line }] : name;
  const entity = resolveName(spelled, context, 'any', object.type);
  const first = entity.kind === 'declared' ? entity.members[0] : undefined;
  const invocation = { args, object, from: context.decl, explicit: explicitArguments(name, context) };
  if (entity.kind !== 'declared' || !first) {
    const open = entity.kind === 'missing' ? entity.open : undefined;
    if (MUTATORS.test(word)) noteWritten(object, context);
    return guessMethod(word, open, invocation, { context, line, name: name.at(-1) });
  }
  const certainty = weakest(object.certainty, entity.unsure && 'likely');
  if (!isFunction(first.decl)) return callValue(fieldValue(first, object), args, { context, line });
  return callOverloads(entity.members, invocation, {
    context,
    line,
    name: name.at(-1),
    certainty,
    dispatches: name.length === 1,
  });
}

export function evaluateCall({ callee, args, line }: written.CallExpression, context: Context): Value {
  const place = { context, line };
  if (Array.isArray(callee)) return callName(callee, evaluateAll(args, context), place);
  if (typeof callee === 'object' && callee.kind === 'member') return callMember(callee, args, place);
  return callValue(evaluate(callee, context), evaluateAll(args, context), place);
}
