// What is found in a generated file, such as a single header, is shown in the source that it was made from.
import { withoutLines } from '../../cpp/ast/mentions.js';
import { KEYS } from '../../cpp/keys.js';
import { namespaceFiles } from '../lookup/namespaces.js';
import { memoize } from './memoize.js';
import { classOf, qualifiedNameOf } from './owners.js';
import { hasBody } from './redeclarations.js';
import { candidatesFor, filesWith, firstFileWithKeyAmong, type Decl, declsNamed } from './context.js';

export function originalOf(decl: Decl): Decl {
  return decl.sourceFile.origin === 'generated' ? findOriginal(decl) : decl;
}

/** The source files that may have the original. Searching by a bare name such as `type` would find thousands. */
const sourcesOf = memoize((decl: Decl): readonly string[] => {
  const { declaration, parent, namespace, sourceFile } = decl;
  const { kind, name, qualifier } = declaration;
  const written = (files: readonly string[]): string[] => files.filter((file) => !sourceFile.sema.source.origin(file));
  if (kind === 'namespace') {
    const candidates = candidatesFor(sourceFile.sema, [KEYS.namespace(namespace.path)]);
    const first = firstFileWithKeyAmong(candidates, written(candidates.files));
    return first === undefined ? [] : [first];
  }
  if (kind === 'macro') return written(filesWith(sourceFile.sema, KEYS.macro(name)));
  if (parent && parent.declaration.kind !== 'namespace') return sourcesOf(parent);
  if (qualifier) return written(filesWith(sourceFile.sema, KEYS.outOfLine(qualifier.at(-1)?.name ?? '', name)));
  return written(
    decl.isNamespaceMember ? namespaceFiles(namespace, name) : filesWith(sourceFile.sema, KEYS.declaration(name)),
  );
});

const identityOf = memoize((decl: Decl): string => {
  const { declaration } = decl;
  return withoutLines([
    qualifiedNameOf(decl),
    declaration.kind,
    'signature' in declaration && declaration.signature,
    declaration.specialization,
    hasBody(decl),
    classOf(decl)?.declaration.specialization,
  ]);
});

const findOriginal = memoize((decl: Decl): Decl => {
  const matchesIn = (files: readonly string[]): Decl[] =>
    declsNamed(decl.sourceFile.sema, files, decl.declaration.name).filter(
      (other) => identityOf(other) === identityOf(decl),
    );
  const matches = matchesIn(sourcesOf(decl));
  return (
    (matches.length > 1 ? matches[matchesIn([decl.sourceFile.file]).indexOf(decl)] : undefined) ?? matches[0] ?? decl
  );
});
