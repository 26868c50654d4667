// Finds the test cases that a source file defines by pattern matching, so that no build is needed.
import type { CaseName } from '../model.js';

export interface CaseDefinition {
  name: CaseName;
  line: number;
  /** Its text, up to the next case. */
  text: string;
}

/** A macro such as `TEST_F` or `SCENARIO` at the start of a line, or the definition of a method such as `testParse`. */
const DEFINITION =
  /^[ \t]*(?:((?:[A-Z]+_){0,3}(?:TEST|SCENARIO)(?:_[A-Z]+){0,4})\s*\(((?:"(?:\\.|[^"\\\n])*"|[^()"]){1,400})\)\s*(?:\/\/.*\s*)?\{|void\s+(?:(\w*[Tt]e?st\w*)::(\w+)|(?:\w+::)?(test\w+))\s*\(\s*\)(?:\s*override)?\s*\{)/gm;

function nameOf(macro: string | undefined, operands: string, method: string): CaseName {
  if (macro === undefined) return { words: [method] };
  const title = /"((?:\\.|[^"\\])*)"/.exec(operands)?.[1];
  if (title !== undefined) return { words: [], title: title.replace(/\\(.)/g, '$1') };
  const words = operands.match(/\w+/g) ?? [];
  // GoogleTest names a case by both operands. Other frameworks take one of them for a fixture.
  return /^(TYPED_)?TEST(_[FP])?$/.test(macro) ? { words } : { words, anyWord: true };
}

export function casesIn(source: string): CaseDefinition[] {
  const found = [...source.matchAll(DEFINITION)];
  let [line, counted] = [1, 0];
  return found.map(({ 1: macro, 2: operands = '', 4: method, 5: plain = '', index }, at) => {
    for (; counted < index; counted++) if (source[counted] === '\n') line++;
    return { name: nameOf(macro, operands, method ?? plain), line, text: source.slice(index, found[at + 1]?.index) };
  });
}

/** Whether a framework's name for a case, with whatever suite and parameters it adds, is this one. */
export function isCaseName({ words, anyWord, title }: CaseName, name: string): boolean {
  if (title !== undefined) return name.includes(title);
  const own = new Set(name.match(/\w+/g));
  return anyWord ? words.some((word) => own.has(word)) : words.every((word) => own.has(word));
}
