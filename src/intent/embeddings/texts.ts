// What a model is given to read, for a passage and for a query.
import type { Passage } from '../corpus/shortlist.js';
import { passageNames, splitByTokenKind, passageSource } from '../corpus/text.js';
import type { Query } from '../query/query.js';
import { contentWords } from '../words/terms.js';
import type { Embedder } from './embedder.js';

/** A model's time grows with the length, and the first words of a gist say the most. */
const GIST_WORDS = 24;
const QUERY_CHARACTERS = 500;
const SYNTAX = new Set(
  'bool break case char class double false inline nullptr override private public size static struct template true unsigned virtual'.split(
    ' ',
  ),
);

/** The names, then the comments and messages, then the rest of the code: as plain words, each once. */
function gistOf(passage: Passage, text: string): string {
  const { code, comments, strings } = splitByTokenKind(text);
  const words = new Set([
    ...contentWords([passageNames(passage), ...comments, ...strings].join(' ')),
    ...contentWords(code).filter((word) => !SYNTAX.has(word)),
  ]);
  return [...words].slice(0, GIST_WORDS).join(' ');
}

export function passageText(passage: Passage, lines: string[], reads: Embedder['reads']): string {
  const text = passageSource(passage, lines);
  return (reads === 'gist' ? gistOf(passage, text) : `// ${passage.scope.join('::')}\n${text}`) || passage.kind;
}

const asPlainWords = (text: string): string => text.replace(/(?<=[a-z])(?=[A-Z])|_|::|`/g, ' ');

/** The query's vector is the mean of these texts' vectors. */
export function queryTexts({ title, prose, text }: Query, reads: Embedder['reads']): string[] {
  if (reads === 'source') return [text];
  return [...new Set([title, prose].map((part) => asPlainWords(part.slice(0, QUERY_CHARACTERS))))];
}
