// Constructors, conversions and operators are called without being named. Code can make such a call only in a file that
// includes the function, only if it mentions a name from `namesForType`, and only in certain forms of statement.
import { mentionsAny, mentionsName, nameOfNode, someNode } from '../../cpp/ast/mentions.js';
import type * as written from '../../cpp/ast/nodes.js';
import type { FunctionDeclaration } from '../../cpp/facts.js';
import { KEYS } from '../../cpp/keys.js';
import type { Use } from '../answers.js';
import type { Focus } from '../calls/focus.js';
import { parameterTypes } from '../calls/signatures.js';
import { bodiesMatching, bodiesOf, bodiesSpelling, bodyOf, isDeferred } from '../entities/bodies.js';
import {
  type Decl,
  filesWith,
  type FunctionDecl,
  isFunction,
  isStandard,
  type SourceFile,
} from '../entities/context.js';
import { distinct } from '../entities/memoize.js';
import { classOf } from '../entities/owners.js';
import { declarationsOf } from '../entities/redeclarations.js';
import { filesSeeing } from '../entities/visibility.js';
import { declaredMembers, memberOf } from '../lookup/members.js';
import { withoutReference } from '../types/model.js';
import { type NamesForType, namesForType, declaresWithType, type AccessKinds, holdsType } from './names-for-type.js';
import type { SearchScope } from './search-scope.js';
import { usesAt } from './uses.js';

const OPERATOR = /^operator\b/;
/** [over.match.oper] These are called with no operator in the expression, or in place of another operator. */
const IMPLICIT_OPERATOR = /^operator( |\(\)|==|<=>|"")/;
const ANY_ACCESS: AccessKinds = { passed: true, byReference: true, byPointer: true, asBase: true };

/**
 * A form of statement that can make the call without naming the class: a pattern for its text, and a test of its AST.
 */
interface Form {
  pattern: string;
  isIn(statement: written.Expression | written.Local): boolean;
}

/** With no `forms`, any statement may make the call. */
interface Conditions {
  access: AccessKinds;
  forms?: Form[];
}

const EMPLACING: Form = {
  pattern: 'emplace',
  isIn: (statement) => someNode(statement, (node) => !!nameOfNode(node)?.includes('emplace')),
};
const BRACED: Form = {
  pattern: String.raw`(?:[=(,[]|return)\s*\{`,
  isIn: (statement) => someNode(statement, (node) => node.braced === true),
};
const COPYING: Form = {
  pattern: String.raw`\bauto\b(?!\s*(?:const\s*)?[&*])`,
  isIn: (statement) =>
    someNode(statement, ({ type, kind, of }) => type === 'auto' || (kind === 'const' && of === 'auto')),
};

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

/** For all the constructors of a class at once. [class.conv.ctor], [class.copy.ctor], [over.match.list] */
function constructionConditions(owner: Decl): Conditions {
  const { name } = owner.declaration;
  const all = (declaredMembers(owner).get(name) ?? []).filter(isFunction).map(({ declaration }) => declaration);
  const implicit = all.filter(({ special, explicit }) => special !== 'delete' && !explicit);
  // The class's own members are searched in any case, and a derived class has to name it.
  const hasFriends = owner.children.some((child) => child.friend);
  const isOpen = ({ nonPublic }: FunctionDeclaration): boolean => hasFriends || !nonPublic;
  const unary = implicit.filter(
    ({ parameters: [first, second] }) =>
      first && (!second || second.default !== undefined || mentionsPack(second.type)),
  );
  const copying = unary.filter(({ parameters: [first] }) => holdsType(first?.type, new Set([name]), ANY_ACCESS));
  const converting = unary.filter((each) => !copying.includes(each));
  const access = {
    passed: implicit.some(isOpen),
    byReference: unary.some(isOpen),
    byPointer: copying.some(isOpen),
    asBase: converting.length > 0,
  };
  if (converting.length > 0) return { access };
  return {
    access,
    forms: [EMPLACING, ...(implicit.length > 0 ? [BRACED] : []), ...(copying.length > 0 ? [COPYING] : [])],
  };
}

const mentionsPack = (type: written.TypeNode): boolean => someNode(type, ({ kind }) => kind === 'pack');

function conditionsOf(decl: FunctionDecl): Conditions {
  const { name } = decl.declaration;
  const owner = classOf(decl);
  if (name === owner?.declaration.name) return constructionConditions(owner);
  if (IMPLICIT_OPERATOR.test(name)) return { access: ANY_ACCESS };
  const isDestructor = name.startsWith('~');
  const isIn = (statement: unknown): boolean =>
    isDestructor ? someNode(statement, (node) => !!nameOfNode(node)?.startsWith('~')) : mentionsName(statement, name);
  // A macro or an alternative token may stand for an operator, so its text is not looked for.
  return { access: ANY_ACCESS, forms: [{ pattern: isDestructor ? '~' : '', isIn }] };
}

function focusOn(
  decl: Decl,
  { types, values }: Record<keyof NamesForType, ReadonlySet<string>>,
  { access, forms }: Conditions,
): Focus {
  if (!isFunction(decl)) return {};
  const { aliases, locals = [] } = bodyOf(decl) ?? {};
  const returnsIt = holdsType(decl.declaration.returns, types, access) || decl.declaration.returns === 'auto';
  const hasOwnObject =
    declaresWithType(decl, types, access) ||
    types.has(classOf(decl)?.declaration.name ?? '') ||
    locals.some((local) => mentionsAny(local, types) || mentionsAny(local.initializer, values));
  if (mentionsAny(aliases, types) || (!forms && hasOwnObject)) return {};
  return {
    isRelevant: (statement, role) =>
      (role === 'returned' && returnsIt) ||
      mentionsAny(statement, types) ||
      ((hasOwnObject || mentionsAny(statement, values)) && (forms?.some((form) => form.isIn(statement)) ?? true)),
  };
}

/** In a constructor's initializers or a default argument. */
const callsOutsideBody = ({ declaration: { body, parameters } }: FunctionDecl): boolean =>
  body?.initializers !== undefined || parameters.some((parameter) => parameter.default !== undefined);

export function unnamedCallScope(decl: FunctionDecl): SearchScope {
  const { sema } = decl.sourceFile;
  const { source } = sema;
  const { name } = decl.declaration;
  const owner = classOf(decl);
  const declaringFiles = (owner ? [owner] : [decl, ...declarationsOf(decl)]).map(({ sourceFile }) => sourceFile.file);
  const namesakes = filesWith(sema, KEYS.declaration(owner?.declaration.name ?? name));
  const seeing = filesSeeing(sema, [
    ...declaringFiles,
    ...namesakes.filter((file) => source.origin(file) === 'generated'),
  ]);
  const conditions = conditionsOf(decl);
  const reaching = namesForType(operandsOf(decl), seeing, conditions.access);
  if (!reaching) {
    const usesIn = (sourceFile: SourceFile): Use[] => {
      bodiesOf(sourceFile, sourceFile.decls);
      return sourceFile.decls.flatMap((other) => usesAt(other, name));
    };
    return { files: [...seeing].sort(), usesIn };
  }

  const { types } = reaching;
  const wordsFor = (names: Iterable<string>): string[] =>
    distinct([...names].flatMap((each) => source.spellings(each).words));
  const typeWords = wordsFor(types);
  const files = distinct([...[...types].flatMap((each) => source.spellings(each).files), ...reaching.values.keys()]);
  const formPattern = new RegExp(conditions.forms?.map(({ pattern }) => pattern).join('|') ?? '', 'g');

  function usesIn(sourceFile: SourceFile): Use[] {
    const values = reaching?.values.get(sourceFile.file) ?? new Set<string>();
    const names = new Set([...types, ...values]);
    const hasObject = (other: Decl): boolean =>
      types.has(other.parent?.declaration.name ?? '') || mentionsAny(other.declaration, names);
    const inHeads = sourceFile.decls.filter(hasObject);
    const mayHold = distinct([...inHeads.filter(isDeferred), ...bodiesSpelling(sourceFile, wordsFor(values))]);
    const formed = new Set(mayHold.length > 0 ? bodiesMatching(sourceFile, formPattern) : []);
    const returnsIt = ({ declaration }: FunctionDecl): boolean =>
      holdsType(declaration.returns, types, conditions.access);
    const read = new Set<Decl>([
      ...bodiesSpelling(sourceFile, typeWords),
      ...mayHold.filter((other) => formed.has(other) || returnsIt(other)),
    ]);
    bodiesOf(sourceFile, [...read]);
    return distinct([...inHeads, ...read]).flatMap((other) => {
      const skipsBody = isDeferred(other) && !read.has(other);
      if (skipsBody && !callsOutsideBody(other)) return [];
      return usesAt(other, name, skipsBody ? { skipsBody } : focusOn(other, { types, values }, conditions));
    });
  }
  return { files: files.filter((file) => seeing.has(file)).sort(), usesIn };
}
