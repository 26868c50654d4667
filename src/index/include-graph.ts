import { append, getOrAdd } from '../support/collections.js';
import type { Snapshot } from './snapshot.js';

/** Which of a tree's source files include or import which. */
export class IncludeGraph {
  readonly #byModule = new Map<string, string[]>();
  readonly #includes = new Map<string, readonly string[]>();
  #includers: Map<string, string[]> | undefined;

  constructor(private readonly entries: Snapshot['entries']) {
    for (const [file, { source }] of entries) {
      if (source?.modules?.own !== undefined) append(this.#byModule, source.modules.own, file);
    }
  }

  includes(file: string): readonly string[] {
    return getOrAdd(this.#includes, file, () => {
      const { included = [], source } = this.entries.get(file) ?? {};
      const modules = [source?.modules?.own ?? [], source?.modules?.imported ?? []].flat();
      const all = new Set([...included, ...modules.flatMap((name) => this.#byModule.get(name) ?? [])]);
      return [...all].filter((other) => other !== file && this.entries.get(other)?.source);
    });
  }

  includedBy(file: string): readonly string[] {
    if (!this.#includers) {
      this.#includers = new Map();
      for (const includer of this.entries.keys())
        for (const other of this.includes(includer)) append(this.#includers, other, includer);
    }
    return this.#includers.get(file) ?? [];
  }
}
