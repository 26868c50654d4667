// What passing them does to the arguments of a call, once the function is chosen.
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

/** Through how many templates a generic lambda is followed to where it is called, and into how many in all. */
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

/** The lambda notes its own mentions when the template calls it. Those of the template are not wanted. */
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

/** A method that has a constant twin, such as `begin`, only hands out access. */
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
  // The model's `begin(c)`, `get<0>(t)` and `forward(x)` take a reference and change nothing.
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
