// Constructors, conversions and operators are called without being named. Code can make such a call only in a file
// that includes the function, and only if it has got hold of the class by some name: that of the class, of an alias,
// or of a variable or function whose declaration mentions one of those.
import { mentionsName, namesIn } from '../../cpp/ast/mentions.js';
import type { Declaration } from '../../cpp/facts.js';
import { KEYS } from '../../cpp/keys.js';
import type { Use } from '../answers.js';
import { parameterTypes } from '../calls/signatures.js';
import { holdsAuto } from '../calls/values.js';
import { bodiesOf, bodiesSpelling, bodyOf } from '../entities/bodies.js';
import {
  type Decl,
  filesWith,
  type FunctionDecl,
  isClass,
  isFunction,
  isStandard,
  type SemaContext,
  type SourceFile,
  sourceFileOf,
} from '../entities/context.js';
import { distinct, memoize } from '../entities/memoize.js';
import { classOf } from '../entities/owners.js';
import { declarationsOf } from '../entities/redeclarations.js';
import { filesSeeing } from '../entities/visibility.js';
import { memberOf } from '../lookup/members.js';
import { withoutReference } from '../types/model.js';
import type { SearchScope } from './search-scope.js';
import { usesAt } from './uses.js';

/** Past this many types, nearly all code has one of their names, and every file that sees the function is searched. */
const MAX_TYPES = 64;
const OPERATOR = /^operator\b/;
/** These leave no operator in an expression, or are called in the place of another. [over.match.oper] */
const IMPLICIT_OPERATOR = /^operator( |\(\)|==|<=>|"")/;

export function isCalledUnnamed(decl: Decl): decl is FunctionDecl {
  const { name } = decl.declaration;
  return isFunction(decl) && (name === classOf(decl)?.declaration.name || name.startsWith('~') || OPERATOR.test(name));
}

/** The classes and enums of the tree, one of which a call of the function must involve. */
function operandsOf(decl: FunctionDecl): Decl[] {
  const owner = classOf(decl);
  if (owner) return [owner];
  return parameterTypes(memberOf(decl))
    .map(withoutReference)
    .flatMap((type) => (type.kind === 'class' ? type.instance.template : type.kind === 'enum' ? type.decl : []))
    .filter((operand) => !isStandard(operand));
}

const headOf = (declaration: Declaration): object => ({ ...declaration, body: undefined });

const namesInHead = memoize(({ declaration }: Decl) => namesIn(headOf(declaration)));

/** An object of this class gives the type with no further name, as through `*it`, `list[0]` or a range-based `for`. */
function yieldingClass(decl: Decl, type: string): Decl | undefined {
  if (!isFunction(decl) || !decl.parent || !isClass(decl.parent)) return undefined;
  const { name, returns } = decl.declaration;
  return (OPERATOR.test(name) || name === 'begin') && mentionsName(returns, type) ? decl.parent : undefined;
}

function deducingFunctions(sourceFile: SourceFile, words: readonly string[]): Decl[] {
  const deduces = (decl: Decl): boolean => isFunction(decl) && holdsAuto(decl.declaration.returns);
  return sourceFile.decls.some(deduces) ? bodiesSpelling(sourceFile, words).filter(deduces) : [];
}

/** The names of the types that stand for the operands, and with them those of the values. None if there are too many. */
function carriersOf(sema: SemaContext, operands: Decl[], seeing: Set<string>): Set<string> | undefined {
  const types = new Set(operands.map(({ declaration }) => declaration.name));
  const enumerators = operands.flatMap((operand) => (isClass(operand) ? [] : operand.children));
  const values = new Set(enumerators.map(({ declaration }) => declaration.name));
  for (const type of types) {
    if (!type || types.size > MAX_TYPES) return undefined;
    const { files, words } = sema.source.spellings(type);
    const near = files.filter((file) => seeing.has(file));
    sema.source.load(near);
    for (const sourceFile of near.flatMap((file) => sourceFileOf(sema, file) ?? [])) {
      for (const decl of sourceFile.decls.filter((other) => mentionsInHead(other, type))) {
        const { kind, name } = decl.declaration;
        (kind === 'alias' || isClass(decl) ? types : values).add(name);
        const yielding = yieldingClass(decl, type);
        if (yielding) types.add(yielding.declaration.name);
      }
      for (const { declaration } of deducingFunctions(sourceFile, words)) values.add(declaration.name);
    }
  }
  return types.size > 0 ? new Set([...types, ...[...values].filter((name) => /^\w+$/.test(name))]) : undefined;
}

/** That a method is defined outside its class says nothing of what it takes or gives. */
function mentionsInHead(decl: Decl, type: string): boolean {
  return namesInHead(decl).has(type) && mentionsName({ ...headOf(decl.declaration), qualifier: undefined }, type);
}

/** It has an object at hand by its own signature, or as `*this`. */
function holdsCarrier(decl: Decl, carriers: ReadonlySet<string>): boolean {
  if (decl.parent && carriers.has(decl.parent.declaration.name) && isClass(decl.parent)) return true;
  for (const name of namesIn(decl.declaration)) if (carriers.has(name)) return true;
  return false;
}

export function unnamedCallScope(decl: FunctionDecl): SearchScope {
  const { sema } = decl.sourceFile;
  const { source } = sema;
  const { name } = decl.declaration;
  const owner = classOf(decl);
  const homes = (owner ? [owner] : [decl, ...declarationsOf(decl)]).map(({ sourceFile }) => sourceFile.file);
  const copies = filesWith(sema, KEYS.declaration(owner?.declaration.name ?? name)).filter(
    (file) => source.origin(file) === 'generated',
  );
  const seeing = filesSeeing(sema, [...homes, ...copies]);
  const carriers = carriersOf(sema, operandsOf(decl), seeing);
  const spellings = [...(carriers ?? [])].map((carrier) => source.spellings(carrier));
  const words = distinct(spellings.flatMap((each) => each.words));
  const spelling = new Set(spellings.flatMap(({ files }) => files));
  const isWritten = OPERATOR.test(name) && !IMPLICIT_OPERATOR.test(name);

  function usesIn(sourceFile: SourceFile): Use[] {
    const decls = carriers
      ? distinct([
          ...sourceFile.decls.filter((other) => holdsCarrier(other, carriers)),
          ...bodiesSpelling(sourceFile, words),
        ])
      : sourceFile.decls;
    bodiesOf(sourceFile, decls);
    return decls
      .filter((other) => !isWritten || mentionsName([other.declaration, bodyOf(other)], name))
      .flatMap((other) => usesAt(other, name));
  }
  return { files: [...seeing].filter((file) => !carriers || spelling.has(file)).sort(), usesIn };
}
