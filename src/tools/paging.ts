import { digest } from '../support/digest.js';
import { UserError } from '../support/errors.js';

/** Neither the text nor the JSON of a result is longer than this, unless `limit` exceeds the tool's own page size. */
export const RESULT_CHARACTERS = 25_000;

/**
 * The limit when `limit` does exceed the page size. The official client closes its connection on a message of 10 MB.
 */
const MOST_CHARACTERS = 1_500_000;

/** Cuts one page from a result's lists, and notes whether any goes on. */
export interface Window {
  /** The index of the page's first item in the top-level lists. */
  readonly start: number;
  /** False on a page that only continues the nested lists of items already shown. */
  readonly firstVisit: boolean;
  /** A top-level list's share of the page. */
  take<T>(list: readonly T[]): T[];
  /** The share of a list inside one of the taken items. */
  takeNested<T>(list: readonly T[]): T[];
}

export interface PageRequest {
  limit?: number;
  cursor?: string;
}

/**
 * Where a page starts. If nested lists are unfinished, `held` items are repeated on each page until those lists end.
 */
interface PagePosition {
  start: number;
  held: number;
  nestedStart: number;
  /** A digest of the items just before the page, which shows whether the list has changed. */
  check?: string;
}

function readCursor(cursor = '0'): PagePosition {
  const match = /^(\d{1,9})(?:\.([1-9]\d{0,8})\.(\d{1,9}))?(?:-([\da-f]{6}))?$/.exec(cursor);
  if (!match)
    throw new UserError(
      'That cursor is not one that this tool gave.',
      'Pass `nextCursor` unchanged, or leave `cursor` out.',
    );
  return { start: Number(match[1]), held: Number(match[2] ?? 0), nestedStart: Number(match[3] ?? 0), check: match[4] };
}

const IDENTIFYING = ['file', 'path', 'line', 'name', 'qualifiedName'];

/** What tells a list's item from its neighbours: its name and place, or those of the objects that it holds. */
function identityOf(item: unknown, depth = 2): unknown {
  if (typeof item !== 'object' || item === null) return item;
  const fields = item as Record<string, unknown>;
  const own = IDENTIFYING.map((key) => fields[key]).filter((value) => ['string', 'number'].includes(typeof value));
  if (own.length > 0 || depth === 0) return own;
  return Object.values(fields).flatMap((value) =>
    typeof value === 'object' && value ? [identityOf(value, depth - 1)] : [],
  );
}

interface Lists {
  top: (readonly unknown[])[];
  nested: (readonly unknown[])[];
}

/** A cursor is an offset, which holds only while the items just before it are the same. */
function checkOf({ top, nested }: Lists, { start, held, nestedStart }: PagePosition): string {
  const before = [
    ...top.flatMap((list) => list.slice(Math.max(0, start - 1), start + held)),
    ...(held > 0 ? nested.flatMap((list) => list.slice(nestedStart - 1, nestedStart)) : []),
  ];
  return digest(JSON.stringify(before.map((item) => identityOf(item)))).slice(0, 6);
}

function cutPage<R>(position: PagePosition, size: number, build: (window: Window) => R): R & { nextCursor?: string } {
  const { start, held, nestedStart, check } = position;
  const items = held || size;
  const lists: Lists = { top: [], nested: [] };
  const page = build({
    start,
    firstVisit: held === 0,
    take(list) {
      lists.top.push(list);
      return list.slice(start, start + items);
    },
    takeNested(list) {
      lists.nested.push(list);
      return list.slice(nestedStart, nestedStart + size);
    },
  });
  if (check !== undefined && check !== checkOf(lists, position)) {
    throw new UserError(
      'The results have changed since that cursor was given, so the next page would skip or repeat some.',
      'Repeat the call without `cursor`.',
    );
  }
  if (lists.nested.some(({ length }) => length > nestedStart + size)) {
    const next = { start, held: items, nestedStart: nestedStart + size };
    return { ...page, nextCursor: `${start}.${items}.${next.nestedStart}-${checkOf(lists, next)}` };
  }
  const next = { start: start + items, held: 0, nestedStart: 0 };
  const goesOn = lists.top.some(({ length }) => length > next.start);
  return { ...page, ...(goesOn && { nextCursor: `${next.start}-${checkOf(lists, next)}` }) };
}

/** The page that `request` asks for, made smaller until `measure` finds it short enough. */
export function fitPage<R>(
  request: PageRequest,
  pageSize: number,
  build: (window: Window) => R,
  measure: (page: R) => number,
): R & { nextCursor?: string } {
  const position = readCursor(request.cursor);
  let size = request.limit ?? pageSize;
  const most = size > pageSize ? MOST_CHARACTERS : RESULT_CHARACTERS;
  while (true) {
    const page = cutPage(position, size, build);
    const length = size === 1 ? 0 : measure(page);
    if (length <= most) return page;
    size = Math.max(1, Math.floor(size * Math.max(0.5, Math.min(0.8, most / length))));
  }
}
