import type { TokenBuffer, Range } from '../token-buffer.js';
import { parseType } from '../fragments/parse.js';
import type { TypeNode } from '../ast/nodes.js';
import { fundamentalType } from '../ast/types.js';
import { FUNDAMENTAL, hasType, type DeclarationHead, scanHead } from './head.js';
import { readDeclaredName, type NameTokens } from './names.js';

const MAX_SIMPLE_LAYERS = 8;
const LAYERS = new Map(
  Object.entries({ const: 'const', volatile: 'volatile', '*': 'pointer', '&': 'lvalue', '&&': 'rvalue' } as const),
);

function isName(range: Range | NameTokens): range is NameTokens {
  return 'parts' in range;
}

function readBase(code: TokenBuffer, base: readonly Range[]): TypeNode | undefined {
  const [first] = base;
  if (first && isName(first)) {
    return base.length === 1 && code.text(first.last) !== 'decltype' ? readDeclaredName(code, first) : undefined;
  }
  const words = base.map(({ from, to }) => (to === from + 1 ? code.text(from) : ''));
  return words.every((word) => FUNDAMENTAL.has(word)) ? fundamentalType(words) : undefined;
}

/** Most types are a name or keywords under `const`, `*` and `&`, and need no parser. */
function readSimpleType(code: TokenBuffer, head: DeclarationHead, base: TypeNode | undefined): TypeNode | undefined {
  let type = base;
  for (const { from } of head.qualifiers.concat(head.before)) {
    const kind = LAYERS.get(code.text(from));
    if (!kind || type === undefined) return undefined;
    type = { kind, of: type };
  }
  return type;
}

/** The declared type, or a function's return type. `invented` is the template parameter that replaces an `auto`. */
export function typeOf(code: TokenBuffer, head: DeclarationHead, invented?: TypeNode): TypeNode {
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
export function readTypeId(code: TokenBuffer, range: Range): TypeNode {
  return typeOf(code, scanHead(code, range, { place: 'type' }));
}
