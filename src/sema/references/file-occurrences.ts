// Finds every identifier in a file that spells one name, and gives each a binding.
import { append, getOrAdd } from '../../support/collections.js';
import { localsNamed, mentionsName } from '../../cpp/ast/mentions.js';
import type { Range } from '../../cpp/token-buffer.js';
import type { FileFacts } from '../../cpp/facts.js';
import { type Identifier, identifiersIn } from '../../cpp/identifiers.js';
import { Snippet } from '../../cpp/snippet.js';
import { isMacroLike } from '../../cpp/tokens.js';
import { isQtForm } from '../../workspace/file-kinds.js';
import { bodiesNaming } from '../calls/focus.js';
import { bodiesOf, bodyOf } from '../entities/bodies.js';
import {
  type Decl,
  isClass,
  isFunction,
  type SemaContext,
  type SourceFile,
  sourceFileOf,
} from '../entities/context.js';
import { FileSearch } from '../queries/file-search.js';
import { distinct, memoize, memoizeBy } from '../entities/memoize.js';
import { classOf } from '../entities/owners.js';
import { macroSeenFrom } from '../queries/uses.js';
import { genericInstance } from '../types/instances.js';
import { addBindings, type Binding, type BindingTable, OTHER, spellingKey } from './bindings.js';
import { isInSignature } from './qt.js';
import { addUnparsed, type Occurrence, type UseSyntax, type NameSite, walkSite } from './sites.js';

/** Stands for the text outside every declaration. From there, all that the file declares is visible. */
function fileLevelDecl(sourceFile: SourceFile): Decl {
  return {
    declaration: { kind: 'namespace', name: '', line: 1, startLine: 1, endLine: Infinity },
    sourceFile,
    parent: undefined,
    children: [],
    namespace: sourceFile.sema.global,
    category: 'other',
    friend: false,
    isNamespaceMember: false,
    internal: false,
    memo: [],
  };
}

/** For each line, the innermost declaration that spans it. */
const declsByLine = memoize(({ decls }: SourceFile): (Decl | undefined)[] => {
  const last = decls.reduce((most, { declaration }) => Math.max(most, declaration.endLine), 0);
  const byLine = new Array<Decl | undefined>(last + 1);
  for (const decl of decls) {
    const { kind, startLine, endLine } = decl.declaration;
    if (kind !== 'macro') byLine.fill(decl, startLine, endLine + 1);
  }
  return byLine;
});

/** The names of a class's constructors and of its destructor use the class. */
function addDeclared(sourceFile: SourceFile, name: string, table: BindingTable): void {
  for (const decl of [name, `~${name}`].flatMap((each) => sourceFile.named.get(each) ?? [])) {
    const { declaration } = decl;
    if (declaration.kind === 'using' || 'continued' in declaration) continue;
    const owner = isFunction(decl) ? classOf(decl) : undefined;
    const isOwn = declaration.name === name;
    const bindings: Binding[] = isOwn ? [{ kind: 'declaration', decl }] : [];
    if (owner?.declaration.name === name)
      bindings.push({
        kind: 'use',
        target: genericInstance(owner).template,
        from: decl,
        role: 'use',
        certainty: 'certain',
        rivals: [],
      });
    if (bindings.length > 0) addBindings(table, declaration, bindings);
  }
}

/** Returns whether a line is one on which the name is a parameter or a local variable of the declaration. */
function localLines(decl: Decl, name: string): (line: number) => boolean {
  if (!isFunction(decl)) return () => false;
  if (decl.declaration.parameters.some((parameter) => parameter.name === name)) return () => true;
  const locals = localsNamed(bodyOf(decl), name);
  return (line) => locals.some((local) => local.line <= line && line <= (local.endLine ?? Infinity));
}

/** A name after one of these tokens is not a local variable. */
const SELECTORS = /^(?:\.|->|::|~|struct|class|union|enum)$/;

/** The macros whose bodies declare a variable of the name, as `auto result = ...;` does. */
function macrosDeclaring(identifiers: readonly Identifier[], text: string, name: string): Set<string | undefined> {
  const declares = ({ previous, offset }: Identifier): boolean =>
    /^(?!return$|else$|throw$|delete$|goto$|using$|extern$|do$|co_)\w+$/.test(previous) &&
    /^\s*(?:;|=(?!=))/.test(text.slice(offset + name.length, offset + name.length + 80));
  return new Set(
    identifiers.flatMap((each) =>
      typeof each.definition === 'object' && each.previous !== each.definition.macro && declares(each)
        ? each.definition.macro
        : [],
    ),
  );
}

/** The name of a test, as in `TEST(Parser, Empty)`, does not refer to any symbol. */
function isTestName({ declaration }: Decl, snippet: Snippet): boolean {
  const { callee = '', args = [] } = (declaration.kind === 'test' && snippet.enclosingCalls.at(-1)) || {};
  const last = args.at(-1);
  return !!last && /TEST|SCENARIO/.test(callee) && snippet.code.text(last.to + 1) === '{';
}

function countOf({ code }: Snippet, args: readonly Range[]): UseSyntax['argumentCount'] {
  // A pack or a macro may stand for any number of arguments, and a `<` may hide a comma.
  const single = args.filter(({ from, to }) => code.text(to - 1) !== '...' && code.text(from) !== '__VA_ARGS__');
  const isOpen = ({ from, to }: Range): boolean => isMacroLike(code.text(from)) || code.find(from, to, '<') < to;
  return { least: single.length, most: single.length < args.length || args.some(isOpen) ? Infinity : args.length };
}

function syntaxOf(snippet: Snippet): UseSyntax {
  const args = snippet.arguments;
  return {
    isMemberAccess: snippet.isMemberAccess,
    argumentCount: args && countOf(snippet, args),
    inMacroArguments: snippet.enclosingCalls.some(({ callee }) => isMacroLike(callee)),
  };
}

export interface FileOccurrences {
  sites: NameSite[];
  occurrences: Occurrence[];
}

type Tables = Pick<FileFacts, 'macroUses' | 'pastes'>;

function linesIn(parts: readonly Tables[], table: keyof Tables, name: string): Set<number> {
  return new Set(parts.flatMap((part) => part[table]?.find(([listed]) => listed === name)?.[1] ?? []));
}

/** `struct Foo` means the class, also where a typedef has its name. */
function withoutTypedef(binding: Binding): Binding {
  return binding.kind === 'use' && binding.aliased
    ? { ...binding, target: binding.aliased, aliased: undefined }
    : binding;
}

/** Finds the occurrences of a name in a file, or only those on `line`. */
export function findOccurrences(sourceFile: SourceFile, name: string, line?: number): FileOccurrences {
  const { file, sema, facts } = sourceFile;
  const isWanted = ({ declaration }: Decl): boolean =>
    line === undefined || (declaration.startLine <= line && line <= declaration.endLine);
  const spelling = [...bodiesNaming(sourceFile, name)].filter(isWanted);
  const parts = [facts, ...bodiesOf(sourceFile, spelling)];
  const decls = distinct([
    ...sourceFile.decls.filter(
      (decl) =>
        isWanted(decl) && ((isClass(decl) && decl.declaration.name === name) || mentionsName(decl.declaration, name)),
    ),
    ...spelling.filter((decl) => mentionsName(bodyOf(decl), name)),
  ]);
  const walks = new Map(decls.map((decl) => [decl, walkSite(decl, name, {})]));
  const table: BindingTable = new Map();
  addDeclared(sourceFile, name, table);
  const isParsed = new Set(
    [table, ...[...walks.values()].map((walk) => walk.table)].flatMap((each) => [...each.keys()]),
  );

  const text = sema.source.text(file) ?? '';
  const identifiers = identifiersIn(text, name).filter((each) => line === undefined || each.spelling.line === line);
  const [macroLines, pastedLines] = [linesIn(parts, 'macroUses', name), linesIn(parts, 'pastes', name)];
  const macro = macroLines.size > 0 ? macroSeenFrom(sourceFile, name) : undefined;
  const declaring = macrosDeclaring(identifiers, text, name);
  const top = fileLevelDecl(sourceFile);
  const locals = new Map<Decl, (line: number) => boolean>();
  const unparsed = new Map<Decl, Snippet[]>();
  const isMacro = ({ spelling, definition }: Identifier): boolean =>
    !!macro && macroLines.has(spelling.line) && typeof definition !== 'string';
  for (const identifier of identifiers.filter((each) => !isParsed.has(spellingKey(each.spelling)))) {
    const { spelling, directive = '', definition, previous } = identifier;
    const decl = declsByLine(sourceFile)[spelling.line] ?? top;
    const isOther =
      isMacro(identifier) ||
      typeof definition === 'string' ||
      !['', 'define', 'pragma'].includes(directive) ||
      (typeof definition === 'object' && !SELECTORS.test(previous) && declaring.has(definition.macro)) ||
      pastedLines.has(spelling.line) ||
      (!SELECTORS.test(previous) &&
        !isInSignature(text, identifier.offset) &&
        getOrAdd(locals, decl, () => localLines(decl, name))(spelling.line));
    const snippet = isOther ? undefined : new Snippet(identifier);
    if (snippet && !isTestName(decl, snippet)) append(unparsed, decl, snippet);
    else addBindings(table, spelling, [OTHER]);
  }

  const sitesAt = new Map<string, NameSite[]>();
  const sites = distinct([...walks.keys(), ...unparsed.keys()]).map((decl): NameSite => {
    const { trace, table: own } = (unparsed.has(decl) ? undefined : walks.get(decl)) ?? walkSite(decl, name, {}, true);
    const asWritten = { table: own, instantiations: trace.instantiations };
    const site = { decl, name, unparsed: unparsed.get(decl) ?? [], asWritten, readings: new Map() };
    addUnparsed(site, trace, own, {});
    for (const [key, { spelling, bindings }] of own) {
      addBindings(table, spelling, bindings);
      append(sitesAt, key, site);
    }
    return site;
  });

  const written = new Map(identifiers.map((identifier) => [spellingKey(identifier.spelling), identifier]));
  const occurrences = [...table].map(([key, { spelling, bindings }]): Occurrence => {
    const identifier = written.get(key);
    const occurrence: Occurrence = { file, spelling, bindings, sites: sitesAt.get(key) ?? [] };
    if (!identifier) return occurrence;
    // A macro that heads a test or asserts in one is left unexpanded, and is parsed as a function is.
    if (macro && isMacro(identifier) && !bindings.some(({ kind }) => kind === 'use'))
      return { ...occurrence, sites: [], bindings: [{ kind: 'use', ...macro, from: top, role: 'use', rivals: [] }] };
    if (/^(?:struct|union|enum|class)$/.test(identifier.previous)) occurrence.bindings = bindings.map(withoutTypedef);
    if (typeof identifier.definition === 'object') occurrence.expandsAs = identifier.definition;
    if (bindings.some(({ kind }) => kind === 'unresolved')) occurrence.shape = syntaxOf(new Snippet(identifier));
    if (pastedLines.has(spelling.line)) occurrence.isPasted = true;
    return occurrence;
  });
  return {
    sites: sites.filter(({ asWritten }) => asWritten.table.size > 0),
    occurrences: occurrences.filter((each) => line === undefined || each.spelling.line === line),
  };
}

const occurrencesIn = memoizeBy((sourceFile: SourceFile, name: string): FileOccurrences => {
  const found = findOccurrences(sourceFile, name);
  sourceFile.sema.weight += found.occurrences.length + found.sites.length;
  return found;
});

/** A Qt form is XML, in which only these elements hold names of C++. */
const FORM_ELEMENT = /<(?:slot|signal|class|extends)>[\w:]*$/;

/** Any identifier in a file that is not parsed may be meant. */
function findInUnparsed({ source }: SemaContext, file: string, name: string): Occurrence[] {
  const text = source.unparsedTexts().get(file) ?? source.text(file) ?? '';
  const isCode = ({ offset }: Identifier): boolean =>
    !isQtForm(file) || FORM_ELEMENT.test(text.slice(Math.max(0, offset - 200), offset));
  return identifiersIn(text, name)
    .filter(isCode)
    .map((identifier) => {
      const snippet = new Snippet(identifier);
      const bindings: Binding[] = [{ kind: 'unresolved', among: 'all', write: snippet.isAssigned }];
      return {
        file,
        spelling: identifier.spelling,
        bindings,
        sites: [],
        ...(!isQtForm(file) && { shape: syntaxOf(snippet) }),
      };
    });
}

const unparsedOccurrences = memoize<SemaContext, Map<string, Occurrence[]>>(() => new Map());

export function occurrencesOfFile(sema: SemaContext, file: string, name: string): FileOccurrences {
  const sourceFile = sourceFileOf(sema, file);
  if (sourceFile) return occurrencesIn(sourceFile, name);
  return {
    sites: [],
    occurrences: getOrAdd(unparsedOccurrences(sema), `${name} ${file}`, () => findInUnparsed(sema, file, name)),
  };
}

/** In the order of the files, which are parsed side by side. */
export function occurrencesInFiles(sema: SemaContext, name: string, files: readonly string[]): FileOccurrences[] {
  return [...new FileSearch(sema.source, files, (file) => [occurrencesOfFile(sema, file, name)]).resume()];
}
