import type { Code, Range } from '../code.js';
import { parseType } from '../fragments/parse.js';
import type { Type } from '../ast/nodes.js';
import { fundamentalType } from '../ast/types.js';
import { FUNDAMENTAL, hasType, type Head, scanHead } from './head.js';
import { readName, type WrittenName } from './names.js';

const MAX_SIMPLE_LAYERS = 8;
const LAYERS = new Map(
  Object.entries({ const: 'const', volatile: 'volatile', '*': 'pointer', '&': 'lvalue', '&&': 'rvalue' } as const),
);

function isName(range: Range | WrittenName): range is WrittenName {
  return 'parts' in range;
}

function readBase(code: Code, base: readonly Range[]): Type | undefined {
  const [first] = base;
  if (first && isName(first)) {
    return base.length === 1 && code.text(first.last) !== 'decltype' ? readName(code, first) : undefined;
  }
  const words = base.map(({ from, to }) => (to === from + 1 ? code.text(from) : ''));
  return words.every((word) => FUNDAMENTAL.has(word)) ? fundamentalType(words) : undefined;
}

/** Most types are a name or keywords under `const`, `*` and `&`, and need no parser. */
function readSimpleType(code: Code, head: Head, base: Type | undefined): Type | undefined {
  let type = base;
  for (const { from } of head.qualifiers.concat(head.before)) {
    const kind = LAYERS.get(code.text(from));
    if (!kind || type === undefined) return undefined;
    type = { kind, of: type };
  }
  return type;
}

/** For a function this is what it returns. `invented` stands in for an `auto`. */
export function typeOf(code: Code, head: Head, invented?: Type): Type {
  const { defined, qualifiers, before, after } = head;
  if (!hasType(head)) return '';
  const base = defined?.name ? [defined.name] : head.base;
  const unnamed = defined && !defined.name ? defined.from : undefined;
  const isSimple =
    after.length === 0 && unnamed === undefined && qualifiers.length + before.length <= MAX_SIMPLE_LAYERS;
  const type =
    (isSimple ? readSimpleType(code, head, invented ?? readBase(code, base)) : undefined) ??
    parseType(code, [...qualifiers, ...base, ...before], after, unnamed);
  return head.pack ? { kind: 'pack', of: type } : type;
}

/** A type that stands alone, as in an alias or a list of bases. */
export function readTypeId(code: Code, range: Range): Type {
  return typeOf(code, scanHead(code, range, { place: 'type' }));
}
