// Qt names methods in macros that a compiler sees as strings, or as nothing: `SIGNAL`, `SLOT` and `Q_PROPERTY`.
import type * as written from '../../cpp/ast/nodes.js';
import type { Range } from '../../cpp/token-buffer.js';
import type { Locals, Snippet } from '../../cpp/snippet.js';
import { wordSet } from '../../cpp/tokens.js';

const SIGNATURE_MACROS = wordSet('SIGNAL SLOT');
const BEFORE_A_MEMBER = wordSet('READ WRITE MEMBER RESET NOTIFY BINDABLE DESIGNABLE SCRIPTABLE STORED USER');

/** In `Q_PROPERTY(int size READ size)`, the first `size` is the property's name, and no C++ symbol. */
export function isPropertyName({ previous, next }: Snippet): boolean {
  return BEFORE_A_MEMBER.has(next) && !BEFORE_A_MEMBER.has(previous);
}

/** Whether the text before an offset is `SIGNAL(` or `SLOT(`, where no local variable can be meant. */
export function isInSignature(text: string, offset: number): boolean {
  return /\b(?:SIGNAL|SLOT)\s*\(\s*$/.test(text.slice(Math.max(0, offset - 32), offset));
}

/** For the name in `receiver, SLOT(name(int))`: a call that picks the same method, `receiver->name(int())`. */
export function signatureCall(snippet: Snippet, locals: Locals): written.Expression | undefined {
  const { code, at, arguments: parameters } = snippet;
  if (!parameters || snippet.previous !== '(' || !SIGNATURE_MACROS.has(code.text(at - 2))) return undefined;
  const call = snippet.enclosingCalls[1];
  const before = call?.args[call.index - 1];
  // `connect(sender, SIGNAL(a()), SLOT(b()))` connects to the object that it is called on.
  const isOwn = before && SIGNATURE_MACROS.has(code.text(before.from));
  const unknown: written.Expression = { kind: 'other', type: '', operands: [] };
  const object: written.Expression = isOwn ? { kind: 'this' } : before ? snippet.expression(before, locals) : unknown;
  const { line } = code.at(at);
  return {
    kind: 'call',
    callee: { kind: 'member', object, name: [snippet.part(at)], arrow: true },
    args: parameters.map((type) => ({ kind: 'cast', type: snippet.type(type), operand: unknown, line })),
    line,
  };
}

/** The index of the method's name in `SLOT(name())`, `&Class::name` or `qOverload<int>(&Class::name)`, or -1. */
function methodIn({ code }: Snippet, { from, to }: Range): number {
  if (SIGNATURE_MACROS.has(code.text(from))) return from + 2;
  const last = code.text(to - 1) === ')' ? to - 2 : to - 1;
  return code.text(from) !== '[' && code.text(last - 1) === '::' ? last : -1;
}

/** The indexes of the two names, if the identifier is the signal or the slot of a `connect`. */
export function connectionAround(snippet: Snippet): { signal: number; slot: number } | undefined {
  const call = snippet.enclosingCalls.find(({ callee }) => callee === 'connect');
  const [signal = -1, ...rest] = call?.args.slice(1, 4).map((argument) => methodIn(snippet, argument)) ?? [];
  const slot = rest.find((index) => index >= 0) ?? -1;
  return signal >= 0 && slot >= 0 && (snippet.at === signal || snippet.at === slot) ? { signal, slot } : undefined;
}
