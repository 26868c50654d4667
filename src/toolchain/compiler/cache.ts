import { digest } from '../../support/digest.js';
import { isCpp, isDocument, isHeader, isTranslationUnit, mayBeHeader } from '../../workspace/file-kinds.js';
import type { BuildEnvironment } from '../building/environment.js';

/**
 * Makes ccache's hits depend on content alone.
 *
 * Its direct mode remembers the headers that a unit read, and not those that it looked for, so it misses a new header
 * that comes earlier on the include path (ccache's manual, "The direct mode"). So the namespace is a digest of
 * ROOT's list of headers, and direct mode is turned off for changes that may add or remove a header.
 */
export function cacheEnvironment(buildEnv: BuildEnvironment, changed: string[]): Record<string, string> {
  const { files } = buildEnv.location.copy.readManifest();
  const headers = [...files.keys()].filter((file) => (isCpp(file) && isHeader(file)) || mayBeHeader(file));
  const keepsHeaders = (file: string): boolean =>
    isDocument(file) ||
    isTranslationUnit(file) ||
    (isCpp(file) && files.has(file) && buildEnv.stat(file) !== undefined);
  return {
    CCACHE_NAMESPACE: digest(headers.sort().join('\0')),
    // Comments are hashed too, since one such as `// fall through` can suppress a warning.
    CCACHE_COMMENTS: '1',
    ...(!changed.every(keepsHeaders) && { CCACHE_NODIRECT: '1' }),
  };
}
