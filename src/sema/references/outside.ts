// Tells classes of other libraries, whose members cannot be the tree's, from classes that lookup merely missed.
import { hasGeneratedName } from '../../cpp/origin.js';
import { isMacroLike } from '../../cpp/tokens.js';
import { stemOf, wordsOfFileName } from '../../workspace/file-kinds.js';
import { allDeclsNamed, type Decl, isClass, isStandard, type SourceFile } from '../entities/context.js';
import { memoize } from '../entities/memoize.js';
import { classOf } from '../entities/owners.js';
import { hasBody } from '../entities/redeclarations.js';
import { lastName, type Type } from '../types/model.js';

/** The quoted includes of a file that match no file of the tree. The build may generate them. */
const missingHeadersOf = memoize(({ sema, file, facts }: SourceFile): string[] => {
  const found = new Set(sema.source.includes(file).map(stemOf));
  return facts.includes.flatMap(({ path, angled }) => (angled || found.has(stemOf(path)) ? [] : path));
});

/** A class in a header that the build has yet to write may derive from one of the tree, or be an alias of one. */
function mayBeGenerated(name: string, from: Decl): boolean {
  const words = new Set(wordsOfFileName(name));
  return [from, classOf(from) ?? from]
    .flatMap(({ sourceFile }) => missingHeadersOf(sourceFile))
    .some((path) => hasGeneratedName(path) || wordsOfFileName(stemOf(path)).some((word) => words.has(word)));
}

export function isOutside(type: Type, from: Decl): boolean {
  if (type.kind === 'class') return isStandard(type.instance.template);
  if (type.kind !== 'foreign') return false;
  const name = lastName(type.name);
  if (type.name.startsWith('std::')) return true;
  // The build may define a macro as the name of a namespace.
  if (isMacroLike(name) && name.includes('_')) return false;
  if (!/^Q[A-Z]/.test(name) && mayBeGenerated(type.name, from)) return false;
  // A class that the tree does define may just have been missed by lookup.
  return !allDeclsNamed(from.sourceFile.sema, name).some((decl) => isClass(decl) && hasBody(decl));
}
