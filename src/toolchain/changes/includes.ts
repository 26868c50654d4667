import { posix } from 'node:path';
import { groupBy, memoizeByKey } from '../../support/collections.js';
import { withoutTemplateSuffix } from '../../workspace/file-kinds.js';

export interface Sources {
  files: string[];
  read: (file: string) => string;
}

/** The project's files that a file may include, whatever the include path and the conditions are. */
export function includeReader({ files, read }: Sources): (file: string) => string[] {
  const byName = groupBy(files, (file) => posix.basename(withoutTemplateSuffix(file)));
  return memoizeByKey((file) =>
    [...read(file).matchAll(/^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm)].flatMap(([, written = '']) => {
      const sameName = byName.get(posix.basename(written)) ?? [];
      const beside = posix.join(posix.dirname(file), written);
      const ending = `/${written.replace(/^(\.\.?\/)+/, '')}`;
      return sameName.includes(beside) ? beside : sameName.filter((path) => `/${path}`.includes(ending));
    }),
  );
}

/** How many includes lie between the sources and each file that they reach. */
export function distancesFrom(sources: string[], includesOf: (file: string) => string[]): Map<string, number> {
  const distances = new Map(sources.map((file) => [file, 0]));
  for (const [file, distance] of distances) {
    for (const included of includesOf(file)) if (!distances.has(included)) distances.set(included, distance + 1);
  }
  return distances;
}
