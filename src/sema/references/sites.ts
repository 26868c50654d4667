// A declaration in which a name is spelled, and what the name means there.
import type { Snippet } from '../../cpp/snippet.js';
import type { Spelling } from '../../cpp/tokens.js';
import { focusOnName } from '../calls/focus.js';
import { type Decl, isClass } from '../entities/context.js';
import { classScope, type Context, genericScope, namespaceScope, type Scope } from '../lookup/scopes.js';
import { type Instantiation, newTrace, type LookupTrace } from '../lookup/trace.js';
import { mentionsIn, type MentionOptions } from '../queries/mentions.js';
import { genericInstance } from '../types/instances.js';
import type { Instance } from '../types/model.js';
import { addBindings, type Binding, bindingsByName, type BindingTable, OTHER } from './bindings.js';
import { frameAt, localsAt, recoverBindings } from './recovery.js';

export interface SiteReading {
  table: BindingTable;
  instantiations: Instantiation[];
}

/** One declaration that spells a name. */
export interface NameSite {
  decl: Decl;
  name: string;
  /** The identifiers on its lines that the parser did not record. */
  unparsed: Snippet[];
  /** The result for the declaration as written, with its template parameters unsubstituted. */
  asWritten: SiteReading;
  /** For each instantiation that was asked about, by its key. It is null where that chose another specialization. */
  readings: Map<string, SiteReading | null>;
}

/** What the tokens around an unresolved name say of it. */
export interface UseSyntax {
  isMemberAccess: boolean;
  /** The least and the most that it may pass, where it is called. */
  argumentCount: { least: number; most: number } | undefined;
  inMacroArguments: boolean;
}

/** One identifier, or one that a macro's use expands to. */
export interface Occurrence {
  file: string;
  spelling: Spelling;
  bindings: readonly Binding[];
  /** The declarations that it is a part of. There are several where a macro repeats it. */
  sites: readonly NameSite[];
  /** In the body of a macro: how the macro's expansions spell it. */
  expandsAs?: Omit<Spelling, 'line'>;
  shape?: UseSyntax;
  /** A macro also pastes it into another name. */
  isPasted?: true;
}

export interface InstantiatedReading extends MentionOptions {
  /** For the declaration of a class itself. */
  instance?: Instance;
}

function scopeInside(decl: Decl, { scope, instance }: InstantiatedReading): Scope {
  if (isClass(decl)) return classScope(instance ?? genericInstance(decl));
  if (decl.declaration.kind === 'namespace') return namespaceScope(decl.namespace);
  const around = scope ?? genericScope(decl);
  return decl.declaration.kind === 'enum' ? { kind: 'local', decl, parent: around } : around;
}

/** Resolves only the statements that have the name, unless `whole` is set: unparsed text may be in any lambda. */
export function walkSite(
  decl: Decl,
  name: string,
  reading: InstantiatedReading,
  whole = false,
): { trace: LookupTrace; table: BindingTable } {
  const trace = newTrace(name);
  const table: BindingTable = new Map();
  const found = bindingsByName(
    trace,
    mentionsIn(decl, { ...reading, trace, focus: whole ? {} : focusOnName(decl, name) }),
    decl,
  );
  const unqualified = new Set(trace.lookups.flatMap(({ part, outer }) => (outer ? [] : part)));
  for (const [part, bindings] of found) {
    // The parser takes a local variable for a type where either could stand, as in `array<int, count>`.
    const mayBeLocal = unqualified.has(part) && bindings.every(({ kind }) => kind === 'unresolved');
    const isLocal = mayBeLocal && localsAt(frameAt(trace.frames, part.line), part.line)(name) !== undefined;
    addBindings(table, part, isLocal ? [OTHER] : bindings);
  }
  return { trace, table };
}

export function addUnparsed(
  site: Pick<NameSite, 'decl' | 'unparsed'>,
  trace: LookupTrace,
  table: BindingTable,
  reading: InstantiatedReading,
): void {
  if (site.unparsed.length === 0) return;
  const context: Context = { scope: scopeInside(site.decl, reading), decl: site.decl };
  for (const snippet of site.unparsed)
    addBindings(table, snippet.code.at(snippet.at), recoverBindings(snippet, context, trace));
}

export function readSite(site: NameSite, reading: InstantiatedReading = {}): SiteReading & { trace: LookupTrace } {
  const { trace, table } = walkSite(site.decl, site.name, reading, site.unparsed.length > 0);
  addUnparsed(site, trace, table, reading);
  return { table, instantiations: trace.instantiations, trace };
}
