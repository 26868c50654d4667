import { wordsOfFileName } from '../../workspace/file-kinds.js';

const TESTS = /^(unit)?test(s|ing|suite)?$/;
const VERBS = /^(build|enabled?|with|unit|compile|include|make|generate|add|opt(ion)?|use)$/;
const NEGATIONS = /^(no|skip|disabled?|without|omit|exclude)$/;
/** Tests of these kinds are slow, or need tools and machines of their own. */
const SPECIAL =
  /^(extra|fuzz\w*|cuda|gpu|bench\w*|perf\w*|slow|fast|long|stress|integration|coverage|valgrind|system|install\w*|external|online|network|python|java|configure|helper|compile|header|all|only|download|fetch|run|regression|functional|e2e|gui|docs?|examples?|portability|remote|db)$/;

/**
 * The value that turns the ordinary tests on: true for `BUILD_TESTS`, false for `SKIP_TESTS`, and undefined for an
 * option that is no such switch.
 */
export function testSwitchValue(name: string): boolean | undefined {
  const words = wordsOfFileName(name);
  const at = words.findLastIndex((word) => TESTS.test(word));
  if (at < 0 || !words.slice(at + 1).every((word) => VERBS.test(word))) return undefined;
  const before = words[at - 1] ?? '';
  if (words.slice(Math.max(0, at - 2), at).some((word) => NEGATIONS.test(word)))
    return SPECIAL.test(before) ? undefined : false;
  // Other words before it are taken for the project's name.
  return SPECIAL.test(before) ? undefined : true;
}

/** Whether a switch names one kind of tests, as `ENABLE_ROBOT_TESTS` does. */
export function namesKindOfTests(name: string): boolean {
  const words = wordsOfFileName(name);
  const at = words.findLastIndex((word) => TESTS.test(word));
  const [verb = '', kind = ''] = [words[at - 2], words[at - 1]];
  return VERBS.test(verb) && !VERBS.test(kind) && !NEGATIONS.test(kind);
}

/** An option that may turn tests on, to try when the plain ones have not. */
export function mayConcernTests(name: string, help: string): boolean {
  const words = wordsOfFileName(name);
  const isPlain = !words.some((word) => SPECIAL.test(word) || NEGATIONS.test(word));
  return (
    isPlain && (words.some((word) => TESTS.test(word)) || /^(build|enable|compile|generate)\b.{0,40}\btest/i.test(help))
  );
}
