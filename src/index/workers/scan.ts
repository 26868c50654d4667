import { sum } from '../../support/collections.js';
import { UserError } from '../../support/errors.js';
import { noticeOf, originOf } from '../../cpp/origin.js';
import { withLineFeeds } from '../../cpp/lexer.js';
import { mergeRanges } from '../../cpp/scan/layout.js';
import { scanSource, type Vocabulary } from '../../cpp/scan/scan.js';
import { MAX_SOURCE_BYTES } from '../../cpp/limits.js';
import { isSourceFile, looksLikeHeader } from '../../workspace/file-kinds.js';
import { tryReadInside } from '../../workspace/files.js';
import type { TreeFile } from '../../workspace/listing.js';
import { resolveInside } from '../../workspace/paths.js';
import { hashOf } from '../../workspace/versions.js';
import type { FileEntry, TextSummary } from '../snapshot.js';
import { type Row, rowOf, type Store } from '../store/store.js';
import { DIRECTIVES, SCANS, type StoredScan, TEXTS } from '../store/tables.js';
import { textOf } from '../text.js';

export interface ScanTask {
  folder: string;
  files: TreeFile[];
}

export type ScannedEntry = FileEntry & { vocabulary?: Vocabulary };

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

/** Returns the stored scan of a text, or else scans it and adds to `rows`. */
function scanOf(store: Store, hash: string, source: string, rows: Row[]): StoredScan {
  const known = store.find(SCANS, hash);
  if (known) return known;
  const text = withLineFeeds(source);
  const { vocabulary, names, directives, layout, modules } = scanSource(text);
  const json = JSON.stringify(directives);
  const skipped = mergeRanges([...layout.bodies, ...layout.tables]).map(([start, end]) => end - start);
  const summary: TextSummary = {
    directives: hashOf([json]),
    includes: directives.includes,
    notice: noticeOf(text),
    length: text.length,
    outlineLength: text.length - sum(skipped),
    ...((modules.own !== undefined || modules.imported.length > 0) && { modules }),
  };
  const stored = { summary, vocabulary, names: names.join(' ') };
  rows.push(
    rowOf(TEXTS, hash, { text, layout }),
    rowOf(DIRECTIVES, summary.directives, json),
    rowOf(SCANS, hash, stored),
  );
  return stored;
}

/** Reads files, stores their texts and what a scan shows of them, and says what each is. */
export function scan(store: Store, { folder, files }: ScanTask): ScannedEntry[] {
  const rows: Row[] = [];
  const entries = files.map(({ path, link }): ScannedEntry => {
    const skip = (skipped: string): FileEntry => (isSourceFile(path) ? { skipped } : {});
    if (link) return leadsInside(folder, path) ? {} : skip('a link that leads outside the root, or nowhere');
    const bytes = tryReadInside(folder, path, MAX_SOURCE_BYTES);
    if (!bytes) return skip('unreadable');
    const text = textOf(bytes);
    if (text === undefined) return skip('binary');
    if (!isSourceFile(path) && !looksLikeHeader(text)) return {};
    const hash = hashOf([bytes]);
    const origin = originOf(path, text);
    const { summary, vocabulary } = scanOf(store, hash, text, rows);
    return { source: { hash, ...summary, ...(origin && { origin }) }, vocabulary };
  });
  store.write(rows);
  return entries;
}
