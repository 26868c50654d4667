// Where an `#include` leads, with or without the build's include folders.
import { posix } from 'node:path';
import { groupBy } from '../../support/collections.js';
import type { IncludedPath } from '../../cpp/preprocessor/directives.js';
import type { Origin } from '../../sema/model.js';
import type { CompilationDatabase } from './compile-commands.js';

/** A project's own `string.h` in some folder is not what `<string.h>` means. */
const SYSTEM_HEADER =
  /^(?:[a-z_]+|(?:assert|complex|ctype|dirent|endian|errno|fcntl|fenv|float|inttypes|io|limits|locale|malloc|math|memory|poll|process|pthread|regex|sched|semaphore|setjmp|signal|std\w+|strings?|syslog|threads|time|unistd|wchar|wctype|windows)\.h)$/;
const INCLUDE_FOLDER = /^(?:include\/)?$/;

export interface IncludeSources {
  /** The tree's source files, with their origins. */
  files: ReadonlyMap<string, Origin | undefined>;
  /** ROOT's path. If ROOT is itself inside an include folder, include paths begin with its name. */
  root: string;
  commands: CompilationDatabase | undefined;
}

function sharedFolders(one: string, other: string): number {
  let shared = 0;
  for (let index = 0; index < one.length && one[index] === other[index]; index++) if (one[index] === '/') shared++;
  return shared;
}

/** Returns the file that an include in `file` names, or '' for one outside the tree. */
export function includeResolver({
  files,
  root,
  commands,
}: IncludeSources): (file: string, included: IncludedPath) => string {
  const byName = groupBy(files.keys(), (file) => posix.basename(file).toLowerCase());
  const units = new Map(commands?.units);
  const buildFolders = new Set(
    commands?.options.flatMap(({ folders }) => folders.map((folder) => folder && `${folder}/`)),
  );
  const top = `${posix.basename(root)}/`;

  /** The files that a path could name under some include folder. Code from Windows often gets the case wrong. */
  const endingIn = new Map<string, string[]>();
  function candidatesFor(path: string): string[] {
    let candidates = endingIn.get(path);
    if (!candidates) {
      const named = byName.get(posix.basename(path).toLowerCase()) ?? [];
      const exact = named.filter((file) => `/${top}${file}`.endsWith(`/${path}`));
      const loose = (file: string): boolean => `/${file}`.toLowerCase().endsWith(`/${path.toLowerCase()}`);
      endingIn.set(path, (candidates = exact.length > 0 || SYSTEM_HEADER.test(path) ? exact : named.filter(loose)));
    }
    return candidates;
  }

  function likeliest(file: string, { path, angled }: IncludedPath): string {
    const tail = posix.normalize(path).replace(/^(?:\.\.\/)+/, '');
    let best = { candidate: '', score: -Infinity };
    for (const candidate of candidatesFor(tail)) {
      const folder = candidate.slice(0, -tail.length);
      const isSearched = buildFolders.has(folder);
      if (candidate === file || (angled && SYSTEM_HEADER.test(tail) && !isSearched && !INCLUDE_FOLDER.test(folder)))
        continue;
      const isAlike = files.get(candidate) === undefined || files.get(candidate) === files.get(file);
      // For `<lib/config.h>` prefer a shallow folder: files deep inside a library may have the same name.
      const depth = folder.split('/').length;
      const nearness = angled ? -2 * depth + sharedFolders(file, folder) : 100 * sharedFolders(file, folder) - depth;
      const score = (isSearched ? 2e6 : 0) + (isAlike ? 1e6 : 0) + nearness;
      if (score > best.score) best = { candidate, score };
    }
    return best.candidate;
  }

  return (file, included) => {
    const searched = commands?.options[units.get(file) ?? -1]?.folders ?? [];
    const folders = included.angled ? searched : [posix.dirname(file), ...searched];
    const exact = folders.map((folder) => posix.join(folder, included.path)).find((path) => files.has(path));
    return exact ?? likeliest(file, included);
  };
}
