import type { Window } from '../paging.js';

const PIECE = /[^]{1,1000}(?<=\n)|[^]{1,1000}/gu;

/** A diff is paged in pieces of up to 1,000 characters, cut at line ends. The pages joined are the diff. */
export function pageOfDiff(diff: string, window: Window): string {
  return window.take(diff.match(PIECE) ?? []).join('');
}
