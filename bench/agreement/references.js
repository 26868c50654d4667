// Compares FindReferences on a sample of the symbols that a package uses.
import { sampleOf } from '../support/corpora.js';
import { groupBy, keyOf } from './clang-view.js';

const SYMBOLS = 300;

const symbolOf = ({ symbol }) => symbol;

/** Every line that is listed for the symbol, by its key. A line is a guess only if no answer is sure of it. */
async function listedLines(declarations, ask) {
  const listed = new Map();
  for (const declaration of declarations) {
    const entries = (await ask.outline(declaration.file)).filter((entry) => keyOf(entry) === keyOf(declaration));
    for (const { id } of entries) {
      for (const match of await ask.references(id)) {
        const key = keyOf({ ...match, name: declaration.name });
        if (!listed.has(key) || match.certainty !== 'guess') listed.set(key, match);
      }
    }
  }
  return listed;
}

export async function* compareReferences(clang, ask) {
  const usesBySymbol = groupBy([...clang.references, ...clang.instantiatedReferences], symbolOf);
  const asWritten = new Set(clang.references);
  const used = [...groupBy(clang.declarations, symbolOf)].filter(([symbol]) => usesBySymbol.has(symbol));

  for (const [symbol, declarations] of sampleOf(used, Math.min(SYMBOLS, used.length))) {
    const listed = await listedLines(declarations, ask);
    const isSure = (key) => listed.has(key) && listed.get(key).certainty !== 'guess';
    const subject = keyOf(declarations[0]);

    for (const [key, uses] of groupBy(usesBySymbol.get(symbol), keyOf)) {
      const column = uses.some((use) => asWritten.has(use)) ? 'Uses found' : 'Template uses found';
      yield [column, isSure(key), `${key} uses ${subject}`];
      yield ['Found or guessed', listed.has(key), `${key} uses ${subject}`];
      if (listed.has(key) && uses.some(({ isWrite }) => isWrite))
        yield ['Writes marked', listed.get(key).access === 'write', `${key} writes ${subject}`];
    }
    for (const key of [...listed.keys()].filter((key) => isSure(key) && clang.meanings.has(key)))
      yield ['Lines right', clang.meanings.get(key).has(symbol), `${key} does not use ${subject}`];
  }
}
