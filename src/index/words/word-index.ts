// Which of a tree's files may declare or mention a name, from the scan alone. A file has a word if it spells it, uses a
// macro that expands to it, or has the pieces from which a macro could paste it.
import { append, getOrAdd } from '../../support/collections.js';
import type { Key } from '../../cpp/keys.js';
import { PASTE, type WordRole, ROLES, termOf, WORDED_OPERATOR } from '../../cpp/scan/words.js';
import type { Spellings } from '../../sema/model.js';
import type { MacroGraph } from './macro-graph.js';
import type { PostingTable } from './postings.js';

/** A name pasted from more pieces is found only after its file is parsed for another reason or in the background. */
const MAX_PIECES = 4;
/** A number needs no word to spell it: `__LINE__` gives one, and so does an argument such as `3f`. */
const NUMBER = /^\d+[a-z]?$/i;

/** Files are identified by their indexes in the sorted list of files. */
interface WordMatches {
  files: Set<number>;
  words: Set<string>;
}

/** A macro declares nothing outside the function that it is used in. */
const roleOfUse = (roles: number): number => (roles & (ROLES.outline | ROLES.declared) ? ROLES.outline : ROLES.spelled);

export class WordIndex {
  readonly #byText = new Map<number, number[]>();
  readonly #found = new Map<string, WordMatches>();
  readonly #expanded = new Map<string, WordMatches>();
  readonly #counts = new Map<string, number>();
  readonly #spellings = new Map<string, Spellings>();
  readonly #pieces = new Map<string, boolean>();
  readonly #candidates = new Map<string, readonly string[]>();

  /** `texts` has the id in `postings` of each of `files`. */
  constructor(
    private readonly files: readonly string[],
    texts: readonly number[],
    private readonly postings: PostingTable,
    private readonly macros: MacroGraph,
  ) {
    texts.forEach((id, file) => append(this.#byText, id, file));
  }

  candidates(needs: Key['needs']): readonly string[] {
    return getOrAdd(this.#candidates, needs.join(), () => {
      const [fewest, ...others] = needs.map((need) => this.#find(...need).files).sort((a, b) => a.size - b.size);
      return this.#paths([...(fewest ?? [])].filter((file) => others.every((files) => files.has(file))));
    });
  }

  spellings(name: string): Spellings {
    return getOrAdd(this.#spellings, name, () => {
      const { files, words } = this.#find(name, ROLES.spelled);
      return { files: this.#paths([...files]), words: [...words] };
    });
  }

  filesSpelling(word: string): number {
    return getOrAdd(this.#counts, word, () => this.#spelling(word, ROLES.spelled).size);
  }

  #paths(files: number[]): string[] {
    return files.sort((a, b) => a - b).map((file) => this.files[file] ?? '');
  }

  #find(word: string, role: WordRole): WordMatches {
    return getOrAdd(this.#found, `${role} ${word}`, () => {
      if (role === ROLES.macro) return { files: this.#spelling(word, role), words: new Set([word]) };
      const own = this.#withMacros(word, role);
      const others = /^operator\W/.test(word) ? [this.#withMacros(WORDED_OPERATOR, role)] : this.#pasted(word, role);
      if (others.length === 0) return own;
      const all = [own, ...others];
      return {
        files: new Set(all.flatMap(({ files }) => [...files])),
        words: new Set(all.flatMap(({ words }) => [...words])),
      };
    });
  }

  #spelling(word: string, roles: number, files = new Set<number>()): Set<number> {
    this.postings.some(termOf(word), (id, own) => {
      if ((own & roles) === roles) for (const file of this.#byText.get(id) ?? []) files.add(file);
    });
    return files;
  }

  #withMacros(word: string, roles: number, useRole = roleOfUse(roles)): WordMatches {
    return getOrAdd(this.#expanded, `${roles} ${useRole} ${word}`, () => {
      const files = this.#spelling(word, roles | useRole);
      const macros = this.macros.expandingTo(word, roles);
      for (const macro of macros) this.#spelling(macro, useRole, files);
      return { files, words: macros.add(word) };
    });
  }

  #isPiece(piece: string, pasting: Set<number>, useRole: number): boolean {
    const roles = ROLES.argument | useRole;
    const isPasting = (id: number): boolean => this.#byText.get(id)?.some((file) => pasting.has(file)) ?? false;
    return getOrAdd(
      this.#pieces,
      `${useRole} ${piece}`,
      () =>
        this.#isAnywhere(piece) ||
        this.postings.some(termOf(piece), (id, own) => (own & roles) === roles && isPasting(id)),
    );
  }

  #isAnywhere(piece: string): boolean {
    return NUMBER.test(piece) || this.macros.has(piece, ROLES.argument);
  }

  #splits(word: string, isPiece: (piece: string) => boolean, most: number): string[][] {
    const splits = isPiece(word) ? [[word]] : [];
    for (let end = 1; most > 1 && end < word.length; end++) {
      const first = word.slice(0, end);
      if (!isPiece(first)) continue;
      for (const rest of this.#splits(word.slice(end), isPiece, most - 1)) splits.push([first, ...rest]);
    }
    return splits;
  }

  /** For each way to paste the word together, the files that could do so. The longest piece is the most selective. */
  #pasted(word: string, role: WordRole): WordMatches[] {
    const useRole = roleOfUse(role);
    const pasting = this.#withMacros(PASTE, ROLES.spelled, useRole).files;
    if (pasting.size === 0) return [];
    return this.#splits(word, (piece) => this.#isPiece(piece, pasting, useRole), MAX_PIECES).flatMap((pieces) => {
      const [longest, ...others] = pieces.filter((piece) => !NUMBER.test(piece)).sort((a, b) => b.length - a.length);
      if (pieces.length < 2 || longest === undefined) return [];
      const { files, words } = this.#withMacros(longest, ROLES.argument, useRole);
      const needed = others
        .filter((piece) => !this.#isAnywhere(piece))
        .map((piece) => this.#withMacros(piece, ROLES.argument, useRole).files);
      const able = [...files].filter((file) => pasting.has(file) && needed.every((spelling) => spelling.has(file)));
      return able.length > 0 ? { files: new Set(able), words } : [];
    });
  }
}
