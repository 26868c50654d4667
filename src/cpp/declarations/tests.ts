import type { TokenBuffer } from '../token-buffer.js';
import type { FunctionDeclaration } from '../facts.js';
import { testMacro } from '../preprocessor/frameworks.js';
import { readDeclaredName, scanName, startsName } from './names.js';

/**
 * The fields that make the body after `macro(...)` a test case. Empty if the macro is not a test macro, in which case
 * the body is recorded as a function with the macro's name.
 */
export function describeTest(code: TokenBuffer, macro: string, open: number): Partial<FunctionDeclaration> {
  const args = code.items(code.inside(open));
  // Projects wrap a framework's macros in their own, which usually keep `TEST` in the name and the same arguments.
  const isWrapper = /(?:^|_)TEST(?:_|$)/.test(macro);
  const layout =
    testMacro(macro) ?? (isWrapper ? { name: [0, 1], fixture: /_[FP]$/.test(macro) ? 0 : undefined } : undefined);
  if (!layout) return {};
  const parts = layout.name.flatMap((index) => args[index] ?? []);
  const texts = parts.map(({ from, to }) => code.spell(from, to));
  const title = /^\w*"([^]*)"$/.exec(code.text(parts[0]?.from ?? -1))?.[1];
  const name = title?.replace(/\\(["\\])/g, '$1') ?? texts.join('.');
  const fixture = args[layout.fixture ?? -1]?.from ?? -1;
  return {
    kind: 'test',
    name: name || macro,
    ...(startsName(code, fixture) && { fixture: readDeclaredName(code, scanName(code, fixture)) }),
  };
}
