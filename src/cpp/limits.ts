/** The deepest nesting of brackets, which is clang's limit, and of `#if`. */
export const MAX_NESTING = 256;

/** The file exceeds a limit and is not parsed. The message says which limit. */
export class ParseLimitError extends Error {}

export const MAX_SOURCE_BYTES = 10_000_000;
