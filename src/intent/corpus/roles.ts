import type { Origin } from '../../sema/model.js';
import { isMarkup, isTestPath } from '../../workspace/file-kinds.js';

/** Only `product` code is where a fix is expected. */
export type CodeCategory = 'product' | 'test' | 'example' | 'doc' | Origin;

/** Benchmarks and fuzzers rank as tests do. */
const MEASURING = /(^|\/)(fuzz(ers?|ing)?|perf|(micro)?bench(es|marks?)?)\/|[-_](bench(mark)?|fuzz(er)?)\.\w+$/i;
const EXAMPLE_FOLDER = /(^|\/)(examples?|samples?|demos?|tutorials?|docs?|snippets)\//i;

export function roleOf(file: string, origin: Origin | undefined): CodeCategory {
  if (isMarkup(file)) return 'doc';
  if (origin) return origin;
  if (isTestPath(file) || MEASURING.test(file)) return 'test';
  return EXAMPLE_FOLDER.test(file) ? 'example' : 'product';
}

const ASKED_BY: [CodeCategory, RegExp][] = [
  ['test', /\b(test(s|ed)?|benchmarks?|fuzzers?)\b/i],
  ['example', /\b(examples?|samples|demos?|tutorials?)\b/i],
  ['vendored', /\b(vendor(ed)?|third.?party|bundled)\b/i],
  ['generated', /\b(generated|amalgamat\w+|single.header)\b/i],
];

/** The kinds of code, beside the product's, that a phrase asks for. */
export function rolesAskedFor(phrase: string): CodeCategory[] {
  return ASKED_BY.filter(([, words]) => words.test(phrase)).map(([role]) => role);
}
