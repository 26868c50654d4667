import { posix } from 'node:path';
import type { ReproductionCheck, Test } from '../../schemas/selection.js';

export type FailureClassification = Pick<ReproductionCheck, 'kind' | 'reason'>;

/** A Test, and the issue that it is meant to reproduce. */
export interface ReproductionRequest {
  test: Test;
  /** Without the issue, only mistakes that would be wrong in any Test are detected. */
  issue: string | undefined;
  /** The copy that it runs in. */
  folder: string;
}

export const broken = (reason: string): FailureClassification => ({ kind: 'broken', reason });

export function isTestFile({ files }: Test, file: string): boolean {
  return files.some(({ path }) => posix.normalize(path) === file);
}

/** How often an identifier stands in a text as a whole word. */
export function occurrences(text: string, name: string): number {
  return text.split(/\W+/).filter((word) => word === name).length;
}

export function issueNames({ issue }: ReproductionRequest, name: string): boolean {
  return issue === undefined || occurrences(issue, name) > 0;
}

const TOPICS = {
  compiling: /compil|\bbuil[dt]|error:|error C\d|warning|ambiguous|ill-formed|static.assert|constexpr|overload|sfinae/i,
  linking: /\blink|undefined (?:ref|sym)|unresolved|multiple def|duplicate sym|LNK\d/i,
  request:
    /\b(?:add|allow|support|feature|propos|request|provide|implement|possible|missing|enable|accept|can(?:no|')t)|would be|be able/i,
  hanging:
    /\bhang|\bhung|infinite|forever|endless|indefinite|dead.?lock|\bloop|stuck|freez|time.?out|slow|\bblock|\bspin|\bcpu\b|never|(?:not|n't) (?:return|end|finish|stop|terminate|exit)|long time|minutes|quadratic|exponential/i,
  memory:
    /saniti[sz]|[amt]san\b|ubsan|valgrind|crash|segv|segfault|segmentation|undefined behav|\bUB\b|leak|dangl|overflow|after.free|\brace\b|bounds|lifetime|uninitiali/i,
};

export function issueMentions({ issue }: ReproductionRequest, ...topics: (keyof typeof TOPICS)[]): boolean {
  return issue === undefined || topics.some((topic) => TOPICS[topic].test(issue));
}

/** Whether the issue holds the start of a tool's message, however it was quoted or wrapped. */
export function issueQuotes({ issue = '' }: ReproductionRequest, message: string): boolean {
  const words = (text: string): string[] => text.toLowerCase().match(/\w+/g) ?? [];
  return words(issue).join(' ').includes(words(message).slice(0, 8).join(' '));
}
