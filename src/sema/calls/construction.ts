// [dcl.init] Making an object calls a constructor or a conversion function.
import { isFunction } from '../entities/context.js';
import { constructorsOf, memberOf } from '../lookup/members.js';
import { bind, ownHead, scopeAround } from '../lookup/scopes.js';
import { traceOf } from '../lookup/trace.js';
import { slotsFor, type DeducedArguments } from '../types/deduction.js';
import {
  classType,
  type Instance,
  sameInstance,
  type Type,
  UNKNOWN,
  withConst,
  withoutReference,
} from '../types/model.js';
import { derivationDistance } from '../types/traits.js';
import { specialize } from '../types/written.js';
import { noteStoredLambda } from './arguments.js';
import { noteDesignators } from './designators.js';
import { byConversionFunction, convert, NO_MATCH, takesList } from './conversions.js';
import { type CallPlace, makeCall, noteConversion } from './invocations.js';
import { type ChosenOverload, chooseByCount, chooseOverload, type CallArguments, takesCount } from './overloads.js';
import { type Callable, deduceArguments, isCallable, isTemplate, parametersIn } from './signatures.js';
import { type Value, valueOfType } from './values.js';

/** [over.match.class.deduct] Deduces from the first constructor that fits. Deduction guides are not read. */
export function deduceClass(type: Type, args: Value[]): Type {
  if (type.kind !== 'template') return type;
  const { decl, owner } = type.member;
  const head = ownHead(decl) ?? [];
  const source = args.length === 1 ? args[0]?.type : undefined;
  if (source?.kind === 'class' && source.instance.template === decl)
    return withConst(classType(source.instance), !!type.const);
  const scope = bind(head, slotsFor(head), scopeAround({ decl, owner }));
  const name = decl.declaration.name;
  for (const constructor of decl.children.filter(isFunction)) {
    if (constructor.declaration.name !== name || ownHead(constructor) || !takesCount(memberOf(constructor), args))
      continue;
    const values: DeducedArguments = [];
    const deduced = deduceArguments(parametersIn(constructor, scope), args, values);
    if (deduced !== false && values.length > 0)
      return specialize(
        type.member,
        Array.from(values, (value) => value ?? UNKNOWN),
      );
  }
  return specialize(
    type.member,
    head.map(() => UNKNOWN),
  );
}

function chooseConstructor(
  instance: Instance,
  args: Value[],
  { context }: CallPlace,
  braced: boolean,
): ChosenOverload | undefined {
  const constructors = constructorsOf(instance);
  const from = context.decl;
  if (braced && args.length > 0) {
    const listing = constructors.filter((member) => isCallable(member) && takesList(member));
    const listed = chooseOverload(listing, { args: [{ type: UNKNOWN, items: args }], from });
    if (listed) return listed;
  }
  const source = args.length === 1 ? args[0] : undefined;
  const isCopy = source?.type.kind === 'class' && derivationDistance(source.type.instance, instance) !== -1;
  if (!isCopy)
    return chooseOverload(constructors, { args, from }) ?? chooseByCount(source ? [] : constructors, { args, from });
  // [class.copy.elision] A temporary of the class is not copied. The implicit copy constructor beats any conversion.
  const choice =
    source.lvalue || source.expiring ? chooseOverload(constructors, { args, from, standardOnly: true }) : undefined;
  return choice && !(isTemplate(choice.member) && choice.conversions[0]?.binding !== 2) ? choice : undefined;
}

/** Direct initialization: `T(args)`, `T x(args)`, `new T{args}` or a cast. */
export function construct(named: Type, args: Value[], place: CallPlace, braced = false): Value {
  const type = deduceClass(named, args);
  const trace = named.kind === 'template' && traceOf(place.context);
  if (trace && type.kind === 'class' && trace.name === type.instance.template.declaration.name)
    trace.instantiations.push({ instance: type.instance });
  const [only, second] = args;
  const choice =
    type.kind === 'class' && place.context.mentions ? chooseConstructor(type.instance, args, place, braced) : undefined;
  if (choice) {
    // If the argument's type is unknown, the implicit copy constructor may be the one that is called.
    const mayCopy = only && !second && choice.conversions[0]?.unranked;
    makeCall(choice, mayCopy ? { ...place, certainty: 'likely' } : place);
  } else if (only && !second && place.context.mentions && type.kind !== 'class') {
    const direct = convert(only, type, place.context.decl, false);
    if (direct.rank >= NO_MATCH) noteConversion(byConversionFunction(only, type, place.context.decl, true), place);
  }
  return valueOfType(type);
}

/** Copy initialization: `T x = value`, or a `return`. */
export function initialize(type: Type, value: Value, place: CallPlace): void {
  if (!place.context.mentions) return;
  const target = withoutReference(type);
  noteDesignators(target, value, place.context);
  noteStoredLambda(target, value);
  if (value.items) construct(target, value.items, place, true);
  else if (type.kind === 'class' && value.type.kind === 'class' && sameInstance(type.instance, value.type.instance))
    construct(type, [value], place);
  else noteConversion(convert(value, type, place.context.decl), { ...place, certainty: value.certainty });
}

/** The class that a function of the standard library constructs, and the arguments that it forwards. */
function forwardedBy({ decl, owner }: Callable, { args, explicit }: CallArguments): [Type | undefined, Value[]] {
  const { name } = decl.declaration;
  if (/^make_(unique|shared|optional)$/.test(name)) return [explicit?.[0], args];
  const [first, second] = owner?.args ?? [];
  // A map's elements are pairs, and the first argument is the key.
  if (name === 'try_emplace') return [second?.kind === 'class' ? second.instance.args[1] : undefined, args.slice(1)];
  const isMap = second?.kind === 'class' && second.instance.template.declaration.name === 'pair';
  if (name === 'emplace' && isMap) return [second.instance.args[1], args.slice(1)];
  return [/^emplace(_back|_front)?$/.test(name) ? (explicit?.[0] ?? first) : undefined, args];
}

/** Records the constructor that `std::make_unique<T>(args)` or `emplace_back(args)` calls. */
export function noteForwardedConstruction(
  { member }: ChosenOverload,
  invocation: CallArguments,
  place: CallPlace,
): void {
  const { mentions } = place.context;
  const [made, args] = forwardedBy(member, invocation);
  const choice = mentions && made?.kind === 'class' ? chooseConstructor(made.instance, args, place, false) : undefined;
  if (!choice) return;
  const certainty = choice.rivals.length > 0 ? 'likely' : 'certain';
  mentions?.push({ target: choice.member.decl, line: place.line, role: 'call', certainty, forwarded: true });
}
