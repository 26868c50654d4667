import { TokenBuffer } from './token-buffer.js';
import { Outline } from './declarations/outline.js';
import { readScope } from './declarations/scopes.js';
import type { FileFacts, Gap } from './facts.js';
import { lex, type TextRange } from './lexer.js';
import { MAX_SOURCE_BYTES, ParseLimitError } from './limits.js';
import { configurations, MAX_CONFIGURATIONS } from './preprocessor/configurations.js';
import { ENCLOSURES } from './preprocessor/enclosures.js';
import type { Macro, MacroLookup } from './preprocessor/macro.js';
import { predefinedMacro } from './preprocessor/predefined.js';
import { preprocess, type Preprocessed } from './preprocessor/preprocess.js';
import { normalizeTokens } from './normalize.js';
import { type FileLayout, mergeRanges } from './scan/layout.js';
import type { Parse } from './syntax.js';
import { END, type Token, tokenAt } from './tokens.js';

export interface Extraction {
  facts: FileFacts;
  /** The macro names that were looked up. While their definitions are the same, the same text yields the same facts. */
  consulted: string[];
  /** Why the file has no facts. */
  skipped?: string;
}

type SkippedRanges = Pick<FileLayout, 'bodies' | 'tables'>;

const MAX_GAPS = 200;

function noFacts(): FileFacts {
  return { declarations: [], includes: [], macroUses: [], gaps: [] };
}

/** Sorts gaps by line and merges those that overlap. All gaps past `MAX_GAPS` are merged into the last one. */
export function mergeGaps(gaps: Gap[]): Gap[] {
  const merged: Gap[] = [];
  for (const gap of gaps.sort((a, b) => a.line - b.line)) {
    const last = merged.at(-1);
    if (last && (gap.line <= last.endLine || merged.length >= MAX_GAPS))
      last.endLine = Math.max(last.endLine, gap.endLine);
    else merged.push(gap);
  }
  return merged;
}

interface ExtractionInput {
  parse: Parse;
  file: Preprocessed;
  facts: FileFacts;
  isC: boolean;
  claimSkippedBody: (brace: Token) => TextRange | undefined;
}

/** Reads each `#if` configuration of the file. `heads` are the tokens that open the scopes that it is included in. */
function readConfigurations({ parse, file, facts, isC, claimSkippedBody }: ExtractionInput, heads: Token[]): void {
  const last = file.tokens.at(-1) ?? END;
  const ends = heads
    .flatMap(({ text }) => (text === '{' ? ['}', ';'] : []))
    .map((text) => tokenAt(last, 'punctuation', text));
  const known = new Map<string, number>();
  const all = configurations(file);
  let step = all.next();
  for (; !step.done; step = all.next()) {
    const { tokens, fresh } = step.value;
    const own = normalizeTokens(tokens, isC);
    const code = new TokenBuffer(heads.length > 0 ? heads.concat(own, ends) : own, parse, (gap, branch) => {
      if (!fresh || fresh.has(branch)) file.gaps.push(gap);
    });
    const progress = {
      known: tokens === file.tokens ? undefined : known,
      fresh,
      ownFrom: heads.length,
      claimSkippedBody,
    };
    readScope(new Outline(code, facts, progress), { from: 0, to: code.tokens.length }, {});
  }
  for (const branch of step.value) {
    const { from = 0, to = 0 } = file.spans.get(branch) ?? {};
    const [line = 1, endLine = line] = [file.tokens[from]?.line, file.tokens[to - 1]?.line];
    file.gaps.push({ line, endLine, reason: `more than ${MAX_CONFIGURATIONS} #if branches split one declaration` });
  }
}

function readFile(parse: Parse, text: string, lookup: MacroLookup, { bodies, tables }: SkippedRanges): FileFacts {
  const isC = !lookup('__cplusplus');
  const lexed = lex(text, mergeRanges([...bodies, ...tables]));
  const taken = new Set<TextRange | undefined>();
  const claimSkippedBody = (brace: Token): TextRange | undefined => {
    const range = lexed.beforeSkipped.get(brace);
    taken.add(range);
    return range;
  };
  const file = preprocess(lexed, lookup);
  const facts: FileFacts = { ...noFacts(), includes: file.includes, macroUses: [...file.macroUses] };
  if (file.pastes.size > 0) facts.pastes = [...file.pastes];
  const enclosures = lookup(ENCLOSURES)?.body.split('\n') ?? [''];
  for (const enclosure of file.tokens.length > 0 ? enclosures : []) {
    const heads = enclosure ? normalizeTokens(preprocess(lex(enclosure), lookup).tokens, isC) : [];
    readConfigurations({ parse, file, facts, isC, claimSkippedBody }, heads);
  }
  // If a range that the scan skipped turned out not to be a function's body, parse again without skipping it.
  const confirmed = bodies.filter((range) => taken.has(range));
  if (confirmed.length < bodies.length) return readFile(parse, text, lookup, { bodies: confirmed, tables });
  facts.declarations = facts.declarations.concat(file.macros);
  facts.gaps = mergeGaps(file.gaps);
  return facts;
}

/**
 * `macros` looks up the macros that are defined outside the file. The file is parsed as C if they lack `__cplusplus`.
 * The bodies in `skipped` are left for `extractBodies`.
 */
export function extractFacts(
  parse: Parse,
  text: string,
  macros: MacroLookup = predefinedMacro,
  skipped: SkippedRanges = { bodies: [], tables: [] },
): Extraction {
  const skip = (reason: string): Extraction => ({
    facts: noFacts(),
    consulted: [...macroCache.keys()],
    skipped: reason,
  });
  const macroCache = new Map<string, Macro | null>();
  if (text.length > MAX_SOURCE_BYTES) return skip(`larger than ${MAX_SOURCE_BYTES / 1e6} MB`);
  if (text.includes('\0')) return skip('binary');
  const lookup: MacroLookup = (name) => {
    let macro = macroCache.get(name);
    if (macro === undefined) macroCache.set(name, (macro = macros(name) ?? null));
    return macro ?? undefined;
  };
  try {
    return { facts: readFile(parse, text, lookup, skipped), consulted: [...macroCache.keys()] };
  } catch (error) {
    if (error instanceof ParseLimitError) return skip(error.message);
    throw error;
  }
}
