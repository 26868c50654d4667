// Compares each function's callees, overload by overload. Only calls that spell a function's name are compared.
import { contains, groupBy, keyOf } from './clang-view.js';
import { definitionsOf, matchFor } from './structure.js';

function isConstructor({ qualifiedName }) {
  const [name, owner] = qualifiedName.split('::').reverse();
  return name === owner;
}

export async function* compareCalls(clang, ask) {
  // clang reports a call in a local class's method twice, and the second time as the enclosing function's.
  const inLocalClasses = new Set(clang.references.filter(({ isInLocalClass }) => isInLocalClass).map(keyOf));
  const calls = clang.references.filter(
    (call) =>
      call.isCall && !inLocalClasses.has(keyOf(call)) && clang.declarationAt(call.target)?.category === 'function',
  );
  for (const caller of definitionsOf(clang, 'function', 'special')) {
    const match = matchFor(caller, await ask.functions(caller.qualifiedName));
    const callees = match ? await ask.callees(match.id) : [];

    const listed = new Set(callees.map(clang.symbolAt));
    const own = calls.filter((call) => contains(caller, call));
    for (const [symbol, [call]] of groupBy(own, ({ symbol }) => symbol))
      yield ['Calls found', listed.has(symbol), `${keyOf(call)} calls ${keyOf(call.target)}`];

    for (const callee of callees.filter((callee) => !isConstructor(callee))) {
      const keys = callee.callLines.map((line) => keyOf({ ...callee, file: caller.file, line }));
      if (!keys.every((key) => clang.meanings.has(key))) continue;
      const right = keys.some((key) => clang.meanings.get(key).has(clang.symbolAt(callee)));
      yield ['Calls right', right, `${keys[0]} does not call ${keyOf(callee)} (${callee.certainty})`];
    }
  }
}
