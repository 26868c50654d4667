// What the names on one line refer to.
import { getOrAdd } from '../../support/collections.js';
import { lexLine } from '../../cpp/lexer.js';
import type { Certainty, LineMeaning } from '../answers.js';
import { localValue } from '../calls/frames.js';
import { returnType } from '../calls/signatures.js';
import { fieldValue, holdsAuto } from '../calls/values.js';
import { type Decl, allDeclsNamed, isFunction, isStandard, type SourceFile } from '../entities/context.js';
import { distinct } from '../entities/memoize.js';
import { entityOf } from '../entities/redeclarations.js';
import { kindOf, symbolAt } from '../entities/symbols.js';
import { memberOf } from '../lookup/members.js';
import { newTrace } from '../lookup/trace.js';
import { mentionsIn } from '../queries/mentions.js';
import { linkedDefinitions } from '../queries/uses.js';
import { isOpaque, type Type } from '../types/model.js';
import { declsInType, spellType } from '../types/spelling.js';
import type { Binding } from './bindings.js';
import { mayMean } from './candidates.js';
import { findOccurrences } from './file-occurrences.js';
import { instantiating } from './occurrences.js';
import type { Occurrence } from './sites.js';

/** A name that may mean more symbols than this is only reported as unresolved. */
const MAX_GUESSES = 5;

interface Referent {
  name: string;
  decl: Decl;
  certainty: Certainty;
}

function referentsOf(binding: Binding, occurrence: Occurrence, name: string, { sema }: SourceFile): Referent[] {
  const all = (decls: readonly Decl[], certainty: Certainty): Referent[] =>
    decls.map((decl) => ({ name, decl, certainty }));
  if (binding.kind === 'other') return [];
  if (binding.kind === 'declaration') return all([entityOf(binding.decl)], 'certain');
  if (binding.kind === 'use')
    return [
      ...all(linkedDefinitions(binding.aliased ?? binding.target, binding.from), binding.certainty),
      ...all(binding.rivals.map(entityOf), 'guess'),
    ];
  const namesakes = allDeclsNamed(sema, name);
  const candidates = distinct(
    namesakes.filter((decl) => kindOf(decl) && mayMean(binding, occurrence, decl)).map(entityOf),
  );
  return candidates.length <= MAX_GUESSES ? all(candidates, 'guess') : [];
}

/** The calls on the line that spell no name, and the types of what it declares with `auto`. */
function unspelledIn(decl: Decl, line: number): { calls: Referent[]; deduced: { name: string; type: Type }[] } {
  const trace = newTrace('');
  const calls = mentionsIn(decl, { trace })
    .filter((mention) => mention.line === line && !mention.name && mention.role === 'call')
    .map(({ target, certainty }) => ({ name: target.declaration.name, decl: entityOf(target), certainty }));
  const deduced = trace.frames.flatMap((frame) =>
    frame.locals.flatMap(({ name, type, line: declared }, index) => {
      const value =
        name && declared === line && holdsAuto(type) ? localValue(frame.firstSlot + index, frame) : undefined;
      const isBinding =
        typeof frame.locals[index]?.initializer === 'object' && 'index' in frame.locals[index].initializer;
      return name && value ? { name, type: isBinding ? value.type : (value.declared ?? value.type) } : [];
    }),
  );
  const { declaration } = decl;
  const { name } = declaration;
  if (declaration.line === line && declaration.kind === 'variable' && holdsAuto(declaration.type))
    deduced.push({ name, type: fieldValue(memberOf(decl), undefined).type });
  if (declaration.line === line && isFunction(decl) && holdsAuto(decl.declaration.returns))
    deduced.push({ name: `${name}()`, type: returnType(memberOf(decl)) });
  return { calls, deduced };
}

/** Returns a resumable search: each call continues where the last one stopped. */
export function lineSearch(sourceFile: SourceFile, line: number): () => LineMeaning {
  const searches = new Map<string, () => Occurrence[]>();
  const isUndecided = (binding: Binding): boolean =>
    binding.kind === 'unresolved' || (binding.kind === 'use' && binding.rivals.length > 0);
  const found = new Map<string, Occurrence[]>();
  const start = (name: string): (() => Occurrence[]) => {
    const written = findOccurrences(sourceFile, name, line).occurrences.filter(
      ({ spelling }) => spelling.macro === undefined,
    );
    return instantiating(sourceFile.sema.source, written, isUndecided);
  };
  return () =>
    meaningOfLine(sourceFile, line, (name) =>
      getOrAdd(
        found,
        name,
        getOrAdd(searches, name, () => start(name)),
      ),
    );
}

function meaningOfLine(
  sourceFile: SourceFile,
  line: number,
  occurrencesOf: (name: string) => Occurrence[],
): LineMeaning {
  const text = sourceFile.sema.source.text(sourceFile.file)?.split(/\r\n?|\n/)[line - 1] ?? '';
  // The line may begin inside a comment or a string, so this only tells which words to ask about.
  const words = distinct(
    text
      .split(/["'/]/)
      .flatMap(lexLine)
      .flatMap((token) => (token.kind === 'word' ? token.text : [])),
  );
  const referents: Referent[] = [];
  const unresolved: string[] = [];
  for (const name of words) {
    for (const occurrence of occurrencesOf(name)) {
      const settled = occurrence.bindings.filter(({ kind }) => kind !== 'unresolved');
      const bindings = settled.length > 0 ? settled : occurrence.bindings;
      referents.push(...bindings.flatMap((binding) => referentsOf(binding, occurrence, name, sourceFile)));
      if (settled.length === 0) unresolved.push(name);
    }
  }
  const unspelled = sourceFile.decls
    .filter(({ declaration }) => declaration.startLine <= line && line <= declaration.endLine)
    .map((decl) => unspelledIn(decl, line));
  const deduced = unspelled.flatMap((each) => each.deduced);
  referents.push(
    ...unspelled.flatMap(({ calls }) => calls),
    ...deduced.flatMap(({ type }) =>
      declsInType(type).map((decl): Referent => ({ name: 'auto', decl, certainty: 'certain' })),
    ),
  );
  const known = deduced.filter(
    ({ name, type }) => !isOpaque(type) || deduced.every((other) => other.name !== name || isOpaque(other.type)),
  );
  return {
    referents: referents
      .filter(({ decl }) => !isStandard(decl) && kindOf(decl))
      .map(({ name, decl, certainty }) => ({ name, symbol: symbolAt(decl), certainty })),
    deduced: [
      ...new Map(known.map(({ name, type }) => [name + spellType(type), { name, type: spellType(type) }])).values(),
    ],
    unresolved: distinct(unresolved),
  };
}
