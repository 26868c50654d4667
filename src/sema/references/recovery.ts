// Resolves an identifier that the parser did not record, from the tokens around it and the scope of its line.
import type * as written from '../../cpp/ast/nodes.js';
import type { Locals, Snippet } from '../../cpp/snippet.js';
import { isMacroLike } from '../../cpp/tokens.js';
import { evaluate } from '../calls/expressions.js';
import { contextOf, type FunctionFrame } from '../calls/frames.js';
import { weakest } from '../calls/values.js';
import { isTypeDeclaration } from '../lookup/entities.js';
import { resolveName, resolveScope } from '../lookup/names.js';
import type { Context, Mention } from '../lookup/scopes.js';
import { newTrace, type LookupTrace } from '../lookup/trace.js';
import { resolveType } from '../types/written.js';
import { type Binding, bindingsByName, OTHER, spellingKey } from './bindings.js';
import { isPropertyName, signatureCall } from './qt.js';

function slotOf(frame: FunctionFrame | undefined, name: string, line: number): number | undefined {
  if (!frame) return undefined;
  const index = frame.locals.findLastIndex(
    (local) => local.name === name && local.line <= line && line <= (local.endLine ?? Infinity),
  );
  return index < 0 ? slotOf(frame.outer.frame, name, line) : frame.firstSlot + index;
}

/** The innermost body around a line: the last lambda with a variable in scope there, or else the function. */
export function frameAt(frames: readonly FunctionFrame[], line: number): FunctionFrame | undefined {
  const spans = ({ locals }: FunctionFrame): boolean =>
    locals.some((local) => local.line <= line && line <= (local.endLine ?? 0));
  return frames.findLast(spans) ?? frames[0];
}

export const localsAt =
  (frame: FunctionFrame | undefined, line: number): Locals =>
  (name) =>
    slotOf(frame, name, line);

function isLabel({ previous, next }: Snippet): boolean {
  return previous === 'goto' || (next === ':' && ['', '{', '}'].includes(previous));
}

/** `Buffer *size` declares a parameter, and `width * size` does not. */
function isParameterName(snippet: Snippet, context: Context, locals: Locals): boolean {
  const type = snippet.parameterType;
  if (!Array.isArray(type)) return type === 'int';
  if (locals(type[0]?.name ?? '') !== undefined) return false;
  const entity = resolveName(type, { ...context, mentions: undefined }, 'any');
  if (entity.kind === 'declared') return entity.members.every(({ decl }) => isTypeDeclaration(decl));
  if (entity.kind !== 'missing') return entity.kind !== 'parameter';
  // Where the name before it is unknown, only the spacing tells.
  const { code, at } = snippet;
  const isOperator = /^(?:\*|&&?)$/.test(snippet.previous) && code.at(at - 1).spaced === code.at(at).spaced;
  return !isOperator && !isMacroLike(type.at(-1)?.name ?? '');
}

function resolve(expression: written.Expression, snippet: Snippet, context: Context): void {
  const name = typeof expression === 'object' && 'callee' in expression ? expression.callee : expression;
  if (Array.isArray(name) && (snippet.next === '::' || snippet.previous === 'namespace')) resolveScope(name, context);
  else if (Array.isArray(name) && snippet.previous === '~' && snippet.next === '(') resolveType(name, context);
  else evaluate(expression, context);
}

/** Adds what it looks up and instantiates to the trace of the walk over its declaration. */
export function recoverBindings(snippet: Snippet, around: Context, walked: LookupTrace): Binding[] {
  const token = snippet.code.at(snippet.at);
  const frame = frameAt(walked.frames, token.line);
  const locals = localsAt(frame, token.line);
  const mentions: Mention[] = [];
  const trace = { ...newTrace(walked.name), instantiations: walked.instantiations };
  const context = { ...(frame ? contextOf(frame) : around), mentions, trace };
  const signature = signatureCall(snippet, locals);
  const inProperty = snippet.enclosingCalls[0]?.callee === 'Q_PROPERTY';
  if (inProperty ? isPropertyName(snippet) : isLabel(snippet) || isParameterName(snippet, context, locals))
    return [OTHER];
  const expression = signature ?? snippet.ownExpression(locals);
  const root = typeof expression === 'object' && 'callee' in expression ? expression.callee : expression;
  if (typeof root === 'number') return [OTHER];
  resolve(expression, snippet, context);
  walked.lookups.push(...trace.lookups);

  const found = [...bindingsByName(trace, mentions, around.decl)];
  const bindings = found.find(([part]) => spellingKey(part) === spellingKey(token))?.[1];
  // Qt looks a slot up in the class that the object has at run time.
  if (signature && !bindings?.some(({ kind }) => kind === 'use')) return [{ kind: 'unresolved', among: 'members' }];
  const inMacro = snippet.enclosingCalls.some(({ callee }) => isMacroLike(callee));
  return (bindings ?? [{ kind: 'unresolved', among: 'all' }]).map((binding): Binding => {
    const write = snippet.isAssigned;
    if (binding.kind === 'unresolved') return { ...binding, write };
    if (binding.kind !== 'use') return binding;
    const certainty = weakest(binding.certainty, inMacro && !signature && !inProperty ? 'likely' : undefined);
    return { ...binding, certainty, write, ...(signature && { role: 'use' }) };
  });
}
