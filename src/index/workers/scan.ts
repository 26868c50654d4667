import { UserError } from '../../config/errors.js';
import { noticeOf, originOf } from '../../cpp/origin.js';
import { type Directives, scanDirectives } from '../../cpp/preprocessor/directives.js';
import { MAX_SOURCE_BYTES } from '../../cpp/limits.js';
import { isSourceFile, looksLikeHeader } from '../../workspace/file-kinds.js';
import { tryReadInside } from '../../workspace/files.js';
import type { TreeFile } from '../../workspace/listing.js';
import { resolveInside } from '../../workspace/paths.js';
import { hashOf } from '../../workspace/versions.js';
import type { Entry } from '../snapshot.js';
import type { NewText, Store } from '../store/store.js';
import { textOf } from '../text.js';

export interface ScanTask {
  folder: string;
  files: TreeFile[];
}

/** A link's target is indexed under its own path, once. */
function leadsInside(folder: string, link: string): boolean {
  try {
    resolveInside(folder, link);
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** Reads files, stores their texts and directives, and says what each is. */
export function scan(store: Store, { folder, files }: ScanTask): Entry[] {
  const added: NewText[] = [];

  function directivesOf(hash: string, text: string): [hash: string, Directives] {
    const known = store.directivesOf(hash);
    if (known !== undefined) return [known, store.directives(known)];
    const directives = scanDirectives(text);
    const directivesJson = JSON.stringify(directives);
    const directivesHash = hashOf([directivesJson]);
    added.push({ hash, text, directivesHash, directivesJson });
    return [directivesHash, directives];
  }

  const entries = files.map(({ path, link }): Entry => {
    const skip = (skipped: string): Entry => (isSourceFile(path) ? { skipped } : {});
    if (link) return leadsInside(folder, path) ? {} : skip('a link that leads outside the root, or nowhere');
    const bytes = tryReadInside(folder, path, MAX_SOURCE_BYTES);
    if (!bytes) return skip('unreadable');
    const text = textOf(bytes);
    if (text === undefined) return skip('binary');
    if (!isSourceFile(path) && !looksLikeHeader(text)) return {};
    const hash = hashOf([bytes]);
    const [directives, { includes }] = directivesOf(hash, text);
    const origin = originOf(path, text);
    return { source: { hash, directives, includes, notice: noticeOf(text), ...(origin && { origin }) } };
  });
  store.addTexts(added);
  return entries;
}
