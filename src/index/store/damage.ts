import { errorCode } from '../../support/errors.js';

/** A record or a file that was written to the store is missing or corrupt. */
export class MissingRecord extends Error {
  readonly code = 'INDEX_MISSING_RECORD';
}

/** Whether an error shows that a store's files are not as they were written. */
export function isDamage(error: unknown): boolean {
  return /^(INDEX_|SQLITE_(CORRUPT|NOTADB|ERROR|PROTOCOL|CONSTRAINT|IOERR_SHORT_READ|READONLY_DBMOVED))/.test(
    errorCode(error) ?? '',
  );
}
