import { digest } from '../../support/digest.js';
import { isCpp, isDocument, isHeader, isTranslationUnit, mayBeHeader } from '../../workspace/file-kinds.js';
import type { BuildEnvironment } from '../building/environment.js';

/**
 * Makes ccache's hits depend on content alone.
 *
 * Its direct mode remembers the headers that a unit read, and not those that it looked for, so it misses a new header
 * that comes earlier on the include path (ccache's manual, "The direct mode"). So ROOT's set of headers names the
 * cache, and changes that may add or remove one are looked up by their preprocessed text instead.
 */
export function cacheEnvironment(buildEnv: BuildEnvironment, changed: string[]): Record<string, string> {
  const { files } = buildEnv.site.copy.readManifest();
  const headers = [...files.keys()].filter((file) => (isCpp(file) && isHeader(file)) || mayBeHeader(file));
  const keepsHeaders = (file: string): boolean =>
    isDocument(file) ||
    isTranslationUnit(file) ||
    (isCpp(file) && files.has(file) && buildEnv.stat(file) !== undefined);
  return {
    CCACHE_NAMESPACE: digest(headers.sort().join('\0')),
    // A comment can decide a warning, as for a fall-through.
    CCACHE_COMMENTS: '1',
    ...(!changed.every(keepsHeaders) && { CCACHE_NODIRECT: '1' }),
  };
}
