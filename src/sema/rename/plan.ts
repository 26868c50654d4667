// Which identifiers a rename changes, and what stands in its way.
import { PASTED } from '../../cpp/tokens.js';
import type { RenameDecider, RenamePlan, RenameProblem } from '../answers.js';
import { type Decl, allDeclsNamed, isClass, isFunction } from '../entities/context.js';
import { classOf, qualifiedNameOf } from '../entities/owners.js';
import { entityOf, firstDeclarationOf, isDefinition } from '../entities/redeclarations.js';
import { isVirtual, overriddenBy } from '../queries/hierarchy.js';
import type { Binding } from '../references/bindings.js';
import { mayMean } from '../references/candidates.js';
import { isSameSymbol } from '../references/identity.js';
import { occurrencesInFiles } from '../references/file-occurrences.js';
import { filesSpelling, occurrenceSearch } from '../references/occurrences.js';
import type { Occurrence } from '../references/sites.js';
import { isEntryPoint, overridesOutside, unseenUse } from '../references/unseen-uses.js';
import { opaqueBasesOf, genericInstance } from '../types/instances.js';
import { isOpaque } from '../types/model.js';
import { conflictsOf, type NewName } from './conflicts.js';
import { familyOf, isConstructor } from './family.js';

/** An identifier that is, or may be, a name of the family. `doubt` says why the caller has to decide. */
interface RenameCandidate {
  occurrence: Occurrence;
  doubt?: string | undefined;
}

class Family {
  readonly members: Decl[];
  /** The other symbols of the same name. */
  private readonly unrelated: Decl[];
  private readonly known = new Map<Decl, boolean>();

  constructor(decl: Decl, overloads: readonly Decl[]) {
    const { sema } = decl.sourceFile;
    const { name } = decl.declaration;
    const members = familyOf([decl, ...overloads]);
    this.members = [...members];
    this.unrelated = allDeclsNamed(sema, name).filter(
      (other) => !members.has(other) && other.declaration.kind !== 'using' && !isConstructor(other),
    );
  }

  has(decl: Decl): boolean {
    const known = this.known.get(decl) ?? this.members.some((member) => isSameSymbol(member, decl));
    this.known.set(decl, known);
    return known;
  }

  /** A method of a class whose base is a template parameter overrides whatever that base turns out to have. */
  private mayBeOverriddenBy(decl: Decl): boolean {
    const owner = classOf(decl);
    if (!owner || !isFunction(decl) || overriddenBy(decl).length > 0) return false;
    const count = decl.declaration.parameters.length;
    const isAlike = (member: Decl): boolean =>
      isFunction(member) && member.declaration.parameters.length === count && isVirtual(member);
    return opaqueBasesOf(genericInstance(owner)).some(isOpaque) && this.members.some(isAlike);
  }

  classify(occurrence: Occurrence): RenameCandidate | undefined {
    // The name of a constructor or of a friend class also uses the class, and that use decides.
    const isNeutral = (binding: Binding): boolean =>
      binding.kind === 'declaration' &&
      (isConstructor(binding.decl) || (isClass(binding.decl) && binding.decl.friend && occurrence.bindings.length > 1));
    const bindings = occurrence.bindings.filter((binding) => !isNeutral(binding));
    const meant = bindings.flatMap((each) =>
      each.kind === 'use' ? each.target : each.kind === 'declaration' ? each.decl : [],
    );
    const rivals = bindings.flatMap((each) => (each.kind === 'use' ? each.rivals : []));
    const mayBe = (decls: readonly Decl[]): boolean =>
      bindings.some((each) => each.kind === 'unresolved' && decls.some((decl) => mayMean(each, occurrence, decl)));
    if (!meant.some((decl) => this.has(decl))) {
      if (rivals.some((decl) => this.has(decl))) return { occurrence, doubt: 'it may call this overload or another' };
      if (bindings.some((each) => each.kind === 'declaration' && this.mayBeOverriddenBy(each.decl)))
        return { occurrence, doubt: 'it may override the method, through a base that is a template parameter' };
      return mayBe(this.members) ? { occurrence, doubt: 'it was not resolved' } : undefined;
    }
    const other = meant.find((decl) => !this.has(decl));
    if (other)
      return {
        occurrence,
        doubt: `it also means ${qualifiedNameOf(other)}, at ${other.sourceFile.file}:${other.declaration.line}`,
      };
    if (bindings.some(({ kind }) => kind === 'other'))
      return { occurrence, doubt: 'it also means a local variable, or something from outside the repository' };
    if (rivals.some((decl) => !this.has(decl))) return { occurrence, doubt: 'it may call this overload or another' };
    return { occurrence, doubt: mayBe(this.unrelated) ? 'it may also mean another symbol of this name' : undefined };
  }
}

const byPlace = (a: RenameProblem, b: RenameProblem): number =>
  a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1;

const problemAt = ({ file, spelling: { line } }: Occurrence, reason: string): RenameProblem => ({ file, line, reason });

/** A name that comes from a macro's body is renamed in the `#define`, so the repository must have that `#define`. */
function macroProblems(candidates: readonly RenameCandidate[]): RenameProblem[] {
  const defining = new Set(candidates.map(({ occurrence }) => occurrence.expandsAs?.macro));
  return candidates.flatMap(({ occurrence, doubt }) => {
    const { macro } = occurrence.spelling;
    if (macro === PASTED)
      return doubt === undefined ? problemAt(occurrence, 'a macro pastes the name together with ##') : [];
    if (macro !== undefined)
      return defining.has(macro) || doubt !== undefined
        ? []
        : problemAt(occurrence, `the name comes from ${macro}, which the repository does not define`);
    return occurrence.isPasted && doubt === undefined
      ? problemAt(occurrence, 'a macro pastes the name into another name with ##')
      : [];
  });
}

/** Why code outside the repository may depend on the name. */
function outsideDoubt(members: readonly Decl[], isNamed: boolean): { decl: Decl; reason: string } | undefined {
  for (const decl of members) {
    const reason = unseenUse(decl, isNamed);
    if (reason) return { decl, reason };
  }
  const [decl] = members;
  if (!decl || classOf(decl) || members.some(isDefinition) || !isNamed) return undefined;
  return { decl, reason: 'the repository declares it and does not define it, so a library may define it' };
}

function planOf(
  family: Family,
  occurrences: readonly Occurrence[],
  newName: NewName,
  decide: RenameDecider,
): RenamePlan {
  const { members } = family;
  const candidates = occurrences.flatMap((occurrence): RenameCandidate[] => {
    const candidate = family.classify(occurrence);
    const isAccepted =
      candidate?.doubt === undefined || decide({ file: occurrence.file, line: occurrence.spelling.line });
    return !candidate || isAccepted === false ? [] : [isAccepted ? { occurrence } : candidate];
  });
  const isNamed = candidates.some(({ occurrence }) => occurrence.bindings.some(({ kind }) => kind === 'use'));
  const outside = outsideDoubt(members, isNamed);
  const placeOf = (decl: Decl): Omit<RenameProblem, 'reason'> => ({
    file: decl.sourceFile.file,
    line: decl.declaration.line,
  });
  const fixed = members.filter((decl) => isEntryPoint(decl) || overridesOutside(decl));
  const renamed = candidates.flatMap(({ occurrence, doubt }) => (doubt === undefined ? occurrence : []));
  // A name that comes from a macro's body is decided at the `#define`.
  const doubts = candidates.flatMap(({ occurrence, doubt }) =>
    doubt !== undefined && [undefined, PASTED].includes(occurrence.spelling.macro) ? problemAt(occurrence, doubt) : [],
  );
  const risk = outside && fixed.length === 0 && !decide(placeOf(outside.decl));
  const shown = new Set(fixed.map((decl) => (isFunction(decl) ? firstDeclarationOf(decl) : entityOf(decl))));
  return {
    edits: renamed.flatMap(({ file, spelling: { line, nth, macro } }) =>
      macro === undefined ? { file, line, nth } : [],
    ),
    undecided: [
      ...(risk
        ? [{ ...placeOf(outside.decl), reason: `${outside.reason}. Accept this line to rename it anyway` }]
        : []),
      ...doubts.sort(byPlace),
    ],
    obstacles: [
      ...[...shown].map((decl) => ({ ...placeOf(decl), reason: unseenUse(decl, true) ?? '' })),
      ...macroProblems(candidates),
      ...conflictsOf(members, renamed, newName),
    ],
  };
}

/** `overloads` are renamed too. The returned function is resumable: each call continues where the last one stopped. */
export function renameSearch(
  decl: Decl,
  overloads: readonly Decl[],
  newName: string,
): (decide: RenameDecider) => RenamePlan {
  const { sema } = decl.sourceFile;
  const family = new Family(decl, overloads);
  const search = occurrenceSearch([decl, ...family.members], filesSpelling(sema.source, decl.declaration.name));
  let occurrences: Occurrence[] | undefined;
  return (decide) => {
    const files = occurrencesInFiles(sema, newName, sema.source.spellings(newName).files);
    const found = occurrences ?? search();
    if (sema.source.pending === 0) occurrences = found;
    return planOf(family, found, { name: newName, files }, decide);
  };
}
