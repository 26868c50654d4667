// Which macros can put a word into the code that uses them. All definitions of one name count, wherever they are.
import { EXTERNAL_MACROS } from '../../cpp/preprocessor/frameworks.js';
import { commandLineMacros } from '../../cpp/preprocessor/repository-macros.js';
import { type MacroWords, macroWords } from '../../cpp/scan/scan.js';
import { termOf } from '../../cpp/scan/words.js';
import { PostingTable } from './postings.js';

export class MacroGraph {
  readonly #names: string[] = [];
  readonly #postings = new PostingTable();

  /** `defines` has the `-D` options of the tree's translation units. */
  constructor(definitions: Iterable<MacroWords>, defines: readonly string[]) {
    const outside = [...EXTERNAL_MACROS, ...defines.flatMap((option) => [...commandLineMacros([option])])];
    for (const [name, terms] of [...definitions, ...outside.flatMap((macro) => macroWords(...macro))]) {
      this.#postings.add(this.#names.push(name) - 1, terms);
    }
  }

  has(word: string, roles: number): boolean {
    return this.#postings.some(termOf(word), (_, own) => (own & roles) === roles);
  }

  /** The macros whose text has the word in these roles, and those that use one of them, however indirectly. */
  expandingTo(word: string, roles: number): Set<string> {
    const macros = new Set<string>();
    const add = (id: number): unknown => macros.add(this.#names[id] ?? '');
    this.#postings.some(termOf(word), (id, own) => (own & roles) === roles && add(id));
    for (const macro of macros) this.#postings.some(termOf(macro), add);
    return macros;
  }
}
