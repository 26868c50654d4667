import { runInNewContext } from 'node:vm';
import { UserError } from '../../support/errors.js';
import type { TestRequest, TestResult } from '../model.js';
import { testKey } from './results.js';

type NamedTest = Pick<TestResult, 'program' | 'name'>;

/** Keeps those of some tests that the caller wants. */
export interface TestFilter {
  <T extends NamedTest>(tests: T[]): T[];
  /** What was asked for, by which to find a case that no listing holds. */
  request?: Pick<TestRequest, 'filter' | 'only'>;
}

const MATCH_MILLISECONDS = 5000;

const escape = (text: string): string => text.replace(/[^\w ]/g, '\\$&');

function globSource(glob: string): string {
  const source = escape(glob).replace(/(\\\*)+/g, '.*');
  return `^${source.replaceAll('\\?', '.')}$`;
}

function patternsOf(filter: string): RegExp[] {
  const globs = filter.split(/(?<!:):(?!:)/).map(globSource);
  // As a regular expression, `a*` would match every name.
  const isGlob = /(?<![.\])(])[*?]/.test(filter.replace(/\\./g, '.'));
  return [escape(filter), ...globs, ...(isGlob ? [] : [filter])].flatMap((source) => {
    try {
      return new RegExp(source, 'i');
    } catch {
      // Names hold brackets and plus signs, so text that is no regular expression is still a good filter.
      return [];
    }
  });
}

function filterBy(filter: string): TestFilter {
  const patterns = patternsOf(filter);
  return (tests) => {
    const matches = (text: string): boolean => patterns.some((pattern) => pattern.test(text));
    const select = (): typeof tests => tests.filter(({ name, program }) => matches(name) || program === filter);
    try {
      return runInNewContext('select()', { select }, { timeout: MATCH_MILLISECONDS }) as typeof tests;
    } catch (error) {
      if (!String(error).includes('timed out')) throw error;
      throw new UserError('The filter takes too long to match.', 'Use part of a name, or a simpler pattern.');
    }
  };
}

/** Undefined if the caller wants every test. */
export function testFilterOf({ filter, only }: TestRequest): TestFilter | undefined {
  if (!only) return filter ? Object.assign(filterBy(filter), { request: { filter } }) : undefined;
  const keys = new Set(only.map(testKey));
  const select: TestFilter = (tests) => tests.filter((test) => keys.has(testKey(test)));
  return Object.assign(select, { request: { only } });
}
