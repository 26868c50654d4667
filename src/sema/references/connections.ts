// Qt's `connect` makes a signal call a slot.
import { identifiersIn } from '../../cpp/identifiers.js';
import { Snippet } from '../../cpp/snippet.js';
import type { Token } from '../../cpp/tokens.js';
import type { CallEdge } from '../answers.js';
import { weakest } from '../calls/values.js';
import { type Decl, isFunction, type SourceFile, sourceFileOf } from '../entities/context.js';
import { classOf } from '../entities/owners.js';
import { entityOf, hasBody } from '../entities/redeclarations.js';
import { symbolAt } from '../entities/symbols.js';
import { isVirtual } from '../queries/hierarchy.js';
import { spellingKey, type UseBinding } from './bindings.js';
import { isSameSymbol } from './identity.js';
import { connectionAround } from './qt.js';
import { occurrencesOfFile } from './file-occurrences.js';

function methodAt(sourceFile: SourceFile, token: Token): UseBinding | undefined {
  const key = spellingKey(token);
  const occurrence = occurrencesOfFile(sourceFile.sema, sourceFile.file, token.text).occurrences.find(
    ({ spelling }) => spellingKey(spelling) === key,
  );
  return occurrence?.bindings.filter((binding) => binding.kind === 'use').find(({ target }) => isFunction(target));
}

/** The slots that a signal is connected to, or the signals that are connected to a slot. */
export function connectedTo(decl: Decl, end: 'signal' | 'slot'): CallEdge[] {
  // moc writes a signal's body.
  if (!isFunction(decl) || !classOf(decl) || (end === 'signal' && hasBody(decl))) return [];
  const { sema } = decl.sourceFile;
  const { name } = decl.declaration;
  const connecting = new Set(/^\w+$/.test(name) ? sema.source.spellings('connect').files : []);
  const edges = new Map<Decl, CallEdge>();
  for (const file of connecting.size > 0 ? sema.source.spellings(name).files : []) {
    const sourceFile = connecting.has(file) && sourceFileOf(sema, file);
    if (!sourceFile) continue;
    for (const snippet of identifiersIn(sema.source.text(file) ?? '', name).map((each) => new Snippet(each))) {
      const ends = connectionAround(snippet);
      if (ends?.[end] !== snippet.at) continue;
      const [signal, slot] = [ends.signal, ends.slot].map((at) => methodAt(sourceFile, snippet.code.at(at)));
      const [own, other] = end === 'signal' ? [signal, slot] : [slot, signal];
      if (!own || !other || !slot || !isSameSymbol(decl, own.target) || edges.has(entityOf(other.target))) continue;
      edges.set(entityOf(other.target), {
        symbol: symbolAt(entityOf(other.target)),
        lines: [],
        certainty: weakest(own.certainty, other.certainty),
        candidates: [],
        virtual: isVirtual(slot.target),
        connection: { file, line: snippet.code.at(snippet.at).line },
      });
    }
  }
  return [...edges.values()];
}
