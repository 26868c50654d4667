// Everything that one declaration names or calls.
import type * as written from '../../cpp/ast/nodes.js';
import { deduceClass } from '../calls/construction.js';
import { noteDesignators } from '../calls/designators.js';
import { constructFrom, evaluate } from '../calls/expressions.js';
import type { Focus } from '../calls/focus.js';
import { contextOf, declareVariable, type FunctionFrame, functionFrame, noteUsing, walkBody } from '../calls/frames.js';
import { fieldValue, holdsAuto, type Value } from '../calls/values.js';
import { classOf } from '../entities/owners.js';
import { type FunctionDecl, isClass, isFunction, type Decl } from '../entities/context.js';
import { isTypeDeclaration } from '../lookup/entities.js';
import { resolveName, resolveScope } from '../lookup/names.js';
import { type Context, genericScope, headsScope, type Mention, type Scope } from '../lookup/scopes.js';
import { noteWritten, type LookupTrace } from '../lookup/trace.js';
import { UNKNOWN } from '../types/model.js';
import { resolveType, resolveTypes, typeNamed } from '../types/written.js';

/** [class.base.init] */
function walkInitializers(frame: FunctionFrame): void {
  const context = contextOf(frame);
  const { decl, scope } = frame.outer;
  // The initializers' names are looked up in the class, even if a parameter has the same name.
  const outside = { ...context, scope: scope.parent ?? scope, decl };
  for (const { name, args } of frame.body.initializers ?? []) {
    const entity = resolveName(name, outside, 'any');
    noteWritten({ names: name.slice(-1) }, context);
    const first = entity.kind === 'declared' ? entity.members[0] : undefined;
    const isField = first && !isTypeDeclaration(first.decl);
    const type = isField ? (fieldValue(first, undefined).declared ?? UNKNOWN) : typeNamed(entity, name, outside);
    constructFrom(type, args, context, name.at(-1)?.line ?? args.line);
  }
}

/** A test's body is a method of a class derived from its fixture. */
function bodyScope({ declaration: { fixture } }: FunctionDecl, context: Context): Scope {
  const type = fixture && resolveType(fixture, context);
  const inner = type?.kind === 'template' ? deduceClass(type, []) : type;
  return inner?.kind === 'class' ? { kind: 'class', instance: inner.instance, parent: context.scope } : context.scope;
}

function walkFunction(decl: FunctionDecl, context: Context, args: Value[] | undefined): void {
  const { parameters, returns } = decl.declaration;
  const defaults: Mention[] = [];
  for (const parameter of parameters)
    if (parameter.default !== undefined) {
      const noting = { ...context, mentions: defaults };
      const value = evaluate(parameter.default, noting);
      if (value.items) noteDesignators(resolveType(parameter.type, { ...context, mentions: undefined }), value, noting);
    }
  for (const mention of defaults) context.mentions?.push({ ...mention, forwarded: true });
  const frame = functionFrame(decl, { ...context, scope: bodyScope(decl, context) }, args);
  const returned = returns === undefined || holdsAuto(returns) ? undefined : resolveType(returns, frame.outer);
  walkBody(frame, returned);
  walkInitializers(frame);
}

function walkBases(bases: written.TypeNode[], context: Context): void {
  for (const base of bases) {
    const mentions: Mention[] = [];
    resolveTypes([base], { ...context, mentions });
    const named = typeof base === 'object' && 'kind' in base && base.kind === 'pack' ? base.of : base;
    const name = Array.isArray(named) ? named.at(-1)?.name : undefined;
    const own = mentions.find(({ target }) => target.declaration.name === name);
    context.mentions?.push(
      ...mentions.map((mention): Mention => (mention === own ? { ...mention, role: 'base' } : mention)),
    );
  }
}

/** A generic lambda is walked as it is written and again for its arguments, which settles what was a guess. */
function withoutSettledGuesses(mentions: Mention[]): Mention[] {
  if (!mentions.some(({ certainty }) => certainty === 'guess')) return mentions;
  const settled = new Set(mentions.flatMap(({ name, certainty }) => (name && certainty !== 'guess' ? name : [])));
  return mentions.filter(({ name, certainty }) => certainty !== 'guess' || !name || !settled.has(name));
}

/** How a declaration is read. By default each of its template parameters stands for itself. */
export interface MentionOptions {
  scope?: Scope;
  args?: Value[] | undefined;
  trace?: LookupTrace;
  focus?: Focus | undefined;
}

export function mentionsIn(decl: Decl, { scope, args, trace, focus }: MentionOptions = {}): Mention[] {
  const { declaration } = decl;
  if (declaration.kind === 'namespace' || declaration.kind === 'macro') return [];
  const mentions: Mention[] = [];
  const context: Context = { scope: scope ?? genericScope(decl), decl, mentions, trace, focus };
  const { qualifier, templates, specialization, constraint, name, line, nth, macro } = declaration;
  if (qualifier) resolveScope(qualifier, { ...context, scope: headsScope(decl) });
  for (const parameter of templates?.flat() ?? [])
    resolveTypes([parameter.type ?? '', parameter.default ?? ''], context);
  if (specialization) resolveTypes(specialization, context);
  if (constraint !== undefined) evaluate(constraint, context);
  if (isClass(decl)) {
    if (decl.declaration.friend ?? specialization)
      resolveName([...(qualifier ?? []), { name, line, nth, macro }], context, 'type');
    walkBases(decl.declaration.bases, context);
  } else if (isFunction(decl)) walkFunction(decl, context, args);
  else if (declaration.kind === 'alias') resolveType(declaration.type, context);
  else if (declaration.kind === 'using') noteUsing(declaration.target, context);
  else if ('target' in declaration) resolveName(declaration.target, context, 'type');
  else if (declaration.kind === 'enum') resolveType(declaration.underlying ?? '', context);
  else if (declaration.kind === 'variable' || declaration.kind === 'enumerator') {
    const { type = '', initializer, extern } = declaration;
    // A field is constructed by its class's constructors, and an `extern` variable elsewhere.
    const isMadeElsewhere = initializer === undefined && (extern ?? (!qualifier && !!classOf(decl)));
    declareVariable({ type, initializer, line, ...(isMadeElsewhere && { parameter: true }) }, context);
  }
  return withoutSettledGuesses(mentions);
}
