// Compares classes, functions, bases, overrides and outlines. Each check is `[column, agrees, subject]`.
import { contains, keyOf } from './clang-view.js';

const OUTLINE_KINDS = ['class', 'struct', 'union', 'function', 'method'];

export const definitionsOf = (clang, ...categories) =>
  clang.declarations.filter(({ category, isDefinition }) => isDefinition && categories.includes(category));

const isAt = (definition) => (other) =>
  other.line === definition.line && other.file === definition.file && other.qualifiedName === definition.qualifiedName;

export const matchFor = (definition, matches) => matches.find(isAt(definition));

export async function* compareClasses(clang, ask) {
  for (const definition of definitionsOf(clang, 'class')) {
    const match = matchFor(definition, await ask.classes(definition.qualifiedName));
    yield ['Classes', Boolean(match), keyOf(definition)];
    for (const { to } of clang.bases.filter(isAt(definition))) {
      const bases = match ? await ask.bases(match.id) : [];
      const listed = bases.some(({ depth, qualifiedName }) => depth === 1 && qualifiedName === to);
      yield ['Bases', listed, `${keyOf(definition)} derives from ${to}`];
    }
  }
}

/** Conversion functions are left out, since clang names them by the canonical type and not as they are written. */
export async function* compareFunctions(clang, ask) {
  for (const definition of definitionsOf(clang, 'function', 'special')) {
    const match = matchFor(definition, await ask.functions(definition.qualifiedName));
    yield ['Functions', Boolean(match), keyOf(definition)];
    for (const { to } of clang.overrides.filter(isAt(definition)))
      yield ['Overrides', Boolean(match?.overrides.includes(to)), `${keyOf(definition)} overrides ${to}`];
  }
}

export async function* compareOutlines(clang, ask) {
  const functions = definitionsOf(clang, 'function', 'special', 'conversion');
  const conversions = definitionsOf(clang, 'conversion');
  const bodies = functions.map((definition) => ({ ...definition, line: definition.line + 1 }));
  const notCompared = [...clang.skipped, ...bodies, ...conversions];
  for (const file of new Set(clang.declarations.map(({ file }) => file))) {
    for (const entry of await ask.outline(file)) {
      if (!entry.hasBody || !OUTLINE_KINDS.includes(entry.kind)) continue;
      const known = Boolean(clang.declarationAt(entry));
      if (known || !notCompared.some((range) => contains(range, entry))) yield ['Outline right', known, keyOf(entry)];
    }
  }
}
