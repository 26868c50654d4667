import { semanticsOf } from '../../sema/semantics.js';
import { type Entry, NO_SNAPSHOT } from '../snapshot.js';
import { type Linked, Links } from '../store/links.js';
import type { Store } from '../store/store.js';
import { FactsCache, View } from '../view.js';
import { receiver, type Shared } from './shared.js';

export interface LinkTask {
  /** The state of the tree's declarations. */
  state: string;
  entries: Shared<[string, Entry][]>;
  /** None ends the work on this state. */
  files: Linked[];
}

/** Resolves and stores the uses in files that nobody has linked yet. */
export function linker(store: Store): (task: LinkTask) => void {
  const cache = new FactsCache(store);
  const viewOf = receiver(
    (entries: [string, Entry][]) => new View('', { ...NO_SNAPSHOT, entries: new Map(entries) }, cache),
    1,
  );
  return ({ state, entries, files }) => {
    const links = Links.forWriting(store.folder, state);
    try {
      const unlinked = files.filter((file) => !links.has(file));
      links.add(unlinked.map((file) => ({ ...file, uses: semanticsOf(viewOf(entries)).usesIn(file.path) })));
      if (files.length === 0) links.finish();
    } finally {
      links.close();
    }
  };
}
