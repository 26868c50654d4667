import type { MacroWords, Vocabulary } from '../../cpp/scan/scan.js';
import { PostingTable } from './postings.js';

/** The words of every text that some tree has had, each read once. */
export class Vocabularies {
  readonly postings = new PostingTable();
  readonly #texts = new Map<string, { id: number; macros: MacroWords[] }>();

  constructor(private readonly read: (hash: string) => Vocabulary) {}

  get size(): number {
    return this.#texts.size;
  }

  /** A text's id in `postings`, and the macros that it defines. */
  of(hash: string, known?: Vocabulary): { id: number; macros: MacroWords[] } {
    let text = this.#texts.get(hash);
    if (text) return text;
    const { terms, macros } = known ?? this.read(hash);
    this.#texts.set(hash, (text = { id: this.#texts.size, macros }));
    this.postings.add(text.id, terms);
    return text;
  }
}
