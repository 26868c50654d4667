// The host folders that a copy's build needs. The list is stored beside the copy, so that later commands can run what
// was built.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceEntry } from '../workspace/files.js';
import { realPathOf } from './installations.js';

export interface ShownFolders {
  readOnly: string[];
  /** Folders inside `readOnly` that stay hidden. */
  hidden: string[];
  /** Variables that point build systems at those folders. */
  environment: Record<string, string>;
}

interface StoredFolders extends ShownFolders {
  realPaths: (string | undefined)[];
}

const NOTHING: ShownFolders = { readOnly: [], hidden: [], environment: {} };

/** No command can write here: of a copy's state, only the build folder is mounted. */
const fileIn = (state: string): string => join(state, 'shown-folders.json');

export function writeShownFolders(state: string, shown: ShownFolders): void {
  const text = JSON.stringify({ ...shown, realPaths: shown.readOnly.map(realPathOf) } satisfies StoredFolders);
  replaceEntry(fileIn(state), (temporary) => writeFileSync(temporary, text, { flush: shown.readOnly.length > 0 }));
}

/** Leaves out any folder that has since been removed, or replaced by a link to somewhere else. */
export function readShownFolders(state: string): ShownFolders {
  const text = existsSync(fileIn(state)) ? readFileSync(fileIn(state), 'utf8') : '';
  if (!text) return NOTHING;
  const { readOnly, hidden, environment, realPaths } = JSON.parse(text) as StoredFolders;
  return {
    readOnly: readOnly.filter((path, index) => realPathOf(path) === realPaths[index]),
    hidden: hidden.filter(existsSync),
    environment,
  };
}
