/** Of brackets, which is clang's limit, and of `#if`. */
export const MAX_NESTING = 256;

/** A file that is not read. The message says which limit it is past. */
export class PastLimit extends Error {}

export const MAX_SOURCE_BYTES = 10_000_000;
