// What a root's store holds about its code. Workspaces and branches share it, since all of it is keyed by content.
import type { FileLayout } from '../../cpp/scan/layout.js';
import type { Vocabulary } from '../../cpp/scan/scan.js';
import type { FactsRecord, Snapshot, TextSummary } from '../snapshot.js';
import type { Table } from './store.js';

/** By the hash of the file. Its lines end in line feeds. */
export const TEXTS: Table<{ text: string; layout: FileLayout }> = { name: 'text' };

export interface StoredScan {
  summary: TextSummary;
  vocabulary: Vocabulary;
  /** The words that it may declare, with spaces between. */
  names: string;
}

/** By the hash of the file. */
export const SCANS: Table<StoredScan> = { name: 'scan' };

/** By `TextSummary.directives`, as JSON. */
export const DIRECTIVES: Table<string> = { name: 'directives' };

/**
 * By the hash of the file: one entry for each set of macro definitions that it was parsed with. `consulted` has the
 * names of the macros that decide which entry applies.
 */
export const PARSES: Table<{ consulted: string; record: FactsRecord }[]> = { name: 'parses' };

/** By `FactsRecord.key`, as JSON, which is read twice as fast as the store's own form. */
export const FACTS: Table<string> = { name: 'facts' };

/** By `FactsRecord.key`: the hashes of the keys that the facts hold, ascending. */
export const KEY_HASHES: Table<Int32Array> = { name: 'keys' };

/** ROOT's last snapshot, under the empty key. */
export const SNAPSHOTS: Table<Snapshot> = { name: 'snapshot' };
