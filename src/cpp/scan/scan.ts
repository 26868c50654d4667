// A quick lexical pass over a file, with no macro expanded and nothing parsed.
import { type Directive, lex, withLineFeeds } from '../lexer.js';
import { type Directives, summarizeDirectives } from '../preprocessor/directives.js';
import { findEnclosures } from '../preprocessor/enclosures.js';
import { type Macro, readDefinition } from '../preprocessor/macro.js';
import { isWord } from '../tokens.js';
import { findBodies, type FileLayout, layoutOf, mergeRanges, rangesOutside } from './layout.js';
import { CLOSE_BRACE, DIRECTIVE, OPEN_BRACE, TokenTable } from './token-table.js';
import { addWords, ROLES, Words } from './words.js';

/** The words in a macro's body, encoded as by `Words.terms`. */
export type MacroWords = [name: string, terms: number[]];

export interface Vocabulary {
  terms: Int32Array;
  macros: MacroWords[];
}

export interface Scan {
  vocabulary: Vocabulary;
  /** The words that it may declare. */
  names: string[];
  directives: Directives;
  layout: FileLayout;
  /** The C++20 module that the file belongs to, and then those that it imports. Empty for most files. */
  modules: { own?: string; imported: string[] };
}

export function macroWords(name: string, { body, parameters = [] }: Macro): MacroWords[] {
  if (/^[\d\s()+-]*$|^0x[\da-f]+$/i.test(body)) return [];
  const words = new Words();
  // The `;` keeps a leading `#` from starting a directive.
  addWords(new TokenTable(`;${body}`), [], words, true);
  for (const parameter of parameters) words.remove(parameter);
  const terms = [...words.terms()];
  return terms.length > 0 ? [[name, terms]] : [];
}

function hasNestedInclude(tokens: TokenTable): boolean {
  const { length, hashes, kinds } = tokens;
  for (let at = 1, depth = 0; at < length; at++) {
    if (hashes[at] === OPEN_BRACE) depth++;
    else if (hashes[at] === CLOSE_BRACE) depth--;
    else if (depth > 0 && kinds[at] === DIRECTIVE && tokens.spelling(at).includes('include')) return true;
  }
  return false;
}

function addDirective({ name, tokens }: Directive, words: Words, macros: MacroWords[]): void {
  if (name === 'include') return;
  for (const token of tokens) if (isWord(token)) words.add(token.text, ROLES.outline);
  const definition = name === 'define' ? readDefinition(tokens) : undefined;
  if (!definition) return;
  words.add(definition.name, ROLES.outline | ROLES.declared | ROLES.macro);
  macros.push(...macroWords(definition.name, definition.macro));
}

const MODULE_LINE = /^[ \t]*(?:export[ \t]+)?(module|import)\b[ \t]*([\w.]*(?: ?: ?[\w.]+)?)[ \t]*;/gm;

/** [module.unit], [module.import] Each is a directive, so it has a line to itself. */
function modulesOf(text: string, words: Words): Scan['modules'] {
  const modules: Scan['modules'] = { imported: [] };
  for (const [, keyword, written = ''] of words.has('module') || words.has('import')
    ? text.matchAll(MODULE_LINE)
    : []) {
    const name = written.replaceAll(' ', '');
    // A partition is imported without its module's name.
    if (keyword === 'import') modules.imported.push(name.replace(/^(?=:)/, modules.own?.split(':')[0] ?? ''));
    else if (/^\w/.test(name)) modules.own = name;
  }
  return modules;
}

export function scanSource(source: string): Scan {
  const text = withLineFeeds(source);
  const tokens = new TokenTable(text);
  const bodies = findBodies(tokens);
  const layout = layoutOf(tokens, bodies);
  const words = new Words();
  addWords(tokens, bodies, words);

  const isNested = hasNestedInclude(tokens);
  const lexed = lex(
    text,
    isNested ? mergeRanges([...layout.bodies, ...layout.tables]) : rangesOutside(layout.directives, text.length),
  );
  const macros: MacroWords[] = [];
  for (const directive of lexed.directives) addDirective(directive, words, macros);
  return {
    vocabulary: { terms: words.terms(), macros },
    names: words.declared.filter((word) => /^\S+$/.test(word)),
    directives: summarizeDirectives(lexed.directives, isNested ? findEnclosures(lexed) : new Map<number, null>()),
    layout,
    modules: modulesOf(text, words),
  };
}
