// Arranges libclang's records of a package for the comparisons.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordsOf } from './libclang.js';
import { rootOf } from './packages.js';

const CATEGORIES = {
  class: ['ClassDecl', 'StructDecl', 'UnionDecl'],
  function: ['FunctionDecl', 'CXXMethod'],
  special: ['CXXConstructor', 'CXXDestructor'],
  conversion: ['CXXConversion'],
  other: ['EnumDecl', 'EnumConstantDecl', 'FieldDecl', 'VarDecl', 'TypedefDecl', 'TypeAliasDecl'],
};

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** cppmend's answers have no columns, so both sides are compared by the line and the unqualified name. */
export const keyOf = ({ file, line, qualifiedName, name = qualifiedName.split('::').at(-1) }) =>
  `${file}:${line} ${name}`;

export const contains = (range, { file, line }) => range.file === file && range.line <= line && line <= range.endLine;

/** `symbol` is the same for all declarations of one entity, and for a class template and its specializations. */
function declarationsIn(records) {
  return records.flatMap((record) => {
    const category = Object.keys(CATEGORIES).find((name) => CATEGORIES[name].includes(record.kind));
    return category ? { ...record, category, symbol: category === 'class' ? record.qualifiedName : record.usr } : [];
  });
}

/** Leaves out implicit references, and those that come from a macro's body. Adds the `text` of each one's line. */
function spelledOut(root, references) {
  return [...groupBy(references, ({ file }) => file)].flatMap(([file, inFile]) => {
    // Columns count bytes.
    const lines = readFileSync(join(root, file), 'latin1').split('\n');
    return inFile
      .map((reference) => ({ ...reference, text: lines[reference.line - 1] }))
      .filter(({ text, column, name }) => /^\w+/.exec(text.slice(column - 1))?.[0] === name);
  });
}

/**
 * The symbols that a name means on a line, by key. A key is there only if clang resolved the name each time that the
 * line spells it: in `specs.align == align::left`, it may know the namespace and not the dependent member.
 */
function meaningsOf(references) {
  const meanings = new Map();
  for (const [key, onLine] of groupBy(references, keyOf)) {
    const [{ text, name }] = onLine;
    const spelled = text.split(/\W+/).filter((word) => word === name).length;
    if (new Set(onLine.map(({ column }) => column)).size === spelled)
      meanings.set(key, new Set(onLine.map(({ symbol }) => symbol)));
  }
  return meanings;
}

export function clangViewOf(debianPackage) {
  const records = groupBy(recordsOf(debianPackage), ({ record }) => record);
  const all = (record) => records.get(record) ?? [];
  const declarations = declarationsIn(all('declaration'));
  const byKey = new Map(declarations.map((declaration) => [keyOf(declaration), declaration]));
  const declarationAt = (place) => byKey.get(keyOf(place));
  // What is local to a function, or outside the package, has no declaration here and is known by its place.
  const symbolAt = (place) => declarationAt(place)?.symbol ?? keyOf(place);
  const [references, instantiatedReferences] = ['reference', 'instantiated'].map((record) =>
    spelledOut(rootOf(debianPackage), all(record)).map((reference) => {
      const target = { ...reference.target, name: reference.name };
      return { ...reference, target, symbol: symbolAt(target) };
    }),
  );
  return {
    declarations,
    declarationAt,
    symbolAt,
    bases: all('base'),
    overrides: all('override'),
    // A header that is included twice is skipped the second time, though clang has read it.
    skipped: all('skipped').filter((range) => !declarations.some((declaration) => contains(range, declaration))),
    references,
    instantiatedReferences,
    // An instantiation can't prove an answer wrong, since code that clang was not given may instantiate it otherwise.
    meanings: meaningsOf(references),
  };
}
