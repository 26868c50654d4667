// The effects of a call on its arguments, once the overload is chosen: writes, designators and generic lambdas.
import { isFunction, isStandard } from '../entities/context.js';
import { entityOf } from '../entities/redeclarations.js';
import { declaredMembers, memberOf } from '../lookup/members.js';
import type { Context } from '../lookup/scopes.js';
import { noteWritten, traceOf } from '../lookup/trace.js';
import { type Type, UNKNOWN, withoutReference } from '../types/model.js';
import { noteDesignators } from './designators.js';
import { functionFrame, walkBody } from './frames.js';
import type { ChosenOverload } from './overloads.js';
import { boundScope, type Callable, isTemplate, parameterTypes } from './signatures.js';
import { type Value, valueOfType } from './values.js';

/** Limits on following a generic lambda into the templates that it is passed to: the depth, and the bodies in all. */
const MAX_DEPTH = 4;
const MAX_BODIES = 16;

let depth = 0;
let bodies = 0;

const isGenericLambda = ({ type }: Value): boolean => type.kind === 'closure' && type.generic;

/** A `std::function` calls the lambda that it is made from with its own parameter types. */
export function noteStoredLambda(holder: Type, { type: lambda }: Value): void {
  const type = withoutReference(holder);
  const signature = type.kind === 'class' ? type.instance.args[0] : type.kind === 'pointer' ? type.of : undefined;
  if (lambda.kind === 'closure' && lambda.generic && signature?.kind === 'function')
    lambda.returns(signature.parameters.map((parameter) => valueOfType(parameter)));
}

/** Walks a template's body so that the lambda passed to it is instantiated. The template's own mentions are dropped. */
function followLambda({ member, specialized, args }: ChosenOverload): void {
  const definition = entityOf(member.decl);
  if (depth === 0) bodies = 0;
  if (!isFunction(definition) || depth >= MAX_DEPTH || ++bodies > MAX_BODIES) return;
  const scope = boundScope(memberOf(definition, member.owner), specialized.values);
  depth++;
  try {
    walkBody(functionFrame(definition, { scope, mentions: [] }, args), undefined);
  } finally {
    depth--;
  }
}

/** A method that also has a `const` overload, such as `begin`, is taken to be an accessor. */
function modifiesObject({ decl }: Callable): boolean {
  const { name, const: isConst, static: isStatic } = decl.declaration;
  if (isConst ?? isStatic) return false;
  const overloads = decl.parent ? (declaredMembers(decl.parent).get(name) ?? []) : [];
  return !overloads.some((other) => isFunction(other) && other.declaration.const);
}

/** Whether the parameter is written as `T &`, which a forwarding reference is not. */
function isOutput(parameter: Type = UNKNOWN): boolean {
  return parameter.kind === 'lvalue' && !parameter.of.const && !['array', 'function'].includes(parameter.of.kind);
}

export function passArguments(choice: ChosenOverload, context: Context): void {
  const { member, specialized, args, object } = choice;
  const trace = traceOf(context);
  // Standard functions such as `begin(c)`, `get<0>(t)` and `forward(x)` take a reference but change nothing.
  const mayModify = !isStandard(member.decl) || /^(swap|exchange|operator>>)$/.test(member.decl.declaration.name);
  args.forEach((arg, index) => {
    const parameter = specialized.parameters[index] ?? UNKNOWN;
    noteDesignators(parameter, arg, context);
    noteStoredLambda(parameter, arg);
    if (trace && mayModify && isOutput(parameterTypes(member)[index])) noteWritten(arg, context);
  });
  if (trace && object && modifiesObject(member)) noteWritten(object, context);
  if (!isTemplate(member) || isStandard(member.decl)) return;
  if (trace?.name === member.decl.declaration.name)
    trace.instantiations.push({ member, values: specialized.values, args });
  if (args.some(isGenericLambda)) followLambda(choice);
}
