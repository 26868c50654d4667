// Turns mentions into `Use` records, which refer to symbols by id and so outlive the `SemaContext`.
import { KEYS } from '../../cpp/keys.js';
import type { Use } from '../answers.js';
import type { Focus } from '../calls/focus.js';
import { weakest } from '../calls/values.js';
import { bodiesOf } from '../entities/bodies.js';
import { distinct, preferring } from '../entities/memoize.js';
import { definitionsOf, entityOf } from '../entities/redeclarations.js';
import { nearest, sees } from '../entities/visibility.js';
import { idOf, kindOf } from '../entities/symbols.js';
import { filesWith, isFunction, isStandard, type Decl, declsNamed, type SourceFile } from '../entities/context.js';
import type { Mention } from '../lookup/scopes.js';
import { isVirtual, shownFrom } from './hierarchy.js';
import { mentionsIn } from './mentions.js';

/** The definition that a use in `from` is linked with, and the others that another build might link. */
export function linkedDefinitions(target: Decl, from: Decl): Decl[] {
  const all = isFunction(target) ? definitionsOf(target) : [];
  if (all.length < 2) return [shownFrom(entityOf(target), from)];
  const definitions = preferring(all, ({ sourceFile }) => !sourceFile.origin || sourceFile === target.sourceFile);
  const best = nearest(definitions, from) ?? target;
  const rivals =
    best.sourceFile === from.sourceFile ? [] : definitions.filter(({ sourceFile }) => sourceFile !== best.sourceFile);
  return [best, ...rivals].map((decl) => shownFrom(decl, from));
}

function useOf(mention: Mention, from: Decl, fromId: string): Use | undefined {
  if (isStandard(mention.target)) return undefined;
  const decls = linkedDefinitions(mention.target, from);
  const [target] = decls;
  if (!target || isStandard(target) || !kindOf(target)) return undefined;
  const { line, role, candidates: rivals = [] } = mention;
  const certainty = decls.length > 1 ? weakest(mention.certainty, 'likely') : mention.certainty;
  const use: Use = { file: from.sourceFile.file, line, role, certainty, target: idOf(target), from: fromId };
  if (mention.virtual && isVirtual(mention.target)) use.virtual = true;
  if (mention.forwarded) use.forwarded = true;
  for (const rival of rivals) if (!isStandard(rival)) decls.push(shownFrom(entityOf(rival), from));
  if (decls.length > 1) use.candidates = distinct(decls).slice(1).map(idOf);
  return use;
}

/** With a `name`, only the uses of what has that name. */
export function usesAt(decl: Decl, name?: string, focus?: Focus): Use[] {
  const mentions = mentionsIn(decl, { focus }).filter(
    ({ target }) => name === undefined || target.declaration.name === name,
  );
  const id = mentions.length > 0 ? idOf(entityOf(decl)) : '';
  const uses = mentions.map((mention) => useOf(mention, decl, id)).filter((use) => use !== undefined);
  return uses.sort((a, b) => a.line - b.line);
}

/** The `#define` that a file means by a name. */
export function macroSeenFrom(sourceFile: SourceFile, name: string): Pick<Mention, 'target' | 'certainty'> | undefined {
  const { sema } = sourceFile;
  const macros = declsNamed(sema, filesWith(sema, KEYS.macro(name)), name).filter(
    ({ declaration }) => declaration.kind === 'macro',
  );
  const seen = preferring(macros, (decl) => sees(sourceFile, decl.sourceFile.file));
  const [first] = preferring(
    preferring(seen, (decl) => !decl.declaration.inactive),
    (decl) => !decl.sourceFile.origin,
  );
  return first && { target: first, certainty: sees(sourceFile, first.sourceFile.file) ? 'certain' : 'likely' };
}

/** The uses of one macro's name in a file. */
export function macroUsesIn(sourceFile: SourceFile, name: string, lines: number[]): Use[] {
  const macro = macroSeenFrom(sourceFile, name);
  const { file } = sourceFile;
  return macro
    ? lines.map((line) => ({ file, line, role: 'use', certainty: macro.certainty, target: idOf(macro.target) }))
    : [];
}

/** Every use that is written in a file. All of its bodies are parsed and resolved. */
export function usesInFile(sourceFile: SourceFile): Use[] {
  const macroUses = [sourceFile.facts, ...bodiesOf(sourceFile, sourceFile.decls)].flatMap(({ macroUses }) => macroUses);
  return [
    ...sourceFile.decls.flatMap((decl) => usesAt(decl)),
    ...macroUses.flatMap(([name, lines]) => macroUsesIn(sourceFile, name, lines)),
  ];
}
