// Configures without the folders that need a download or a missing package, using scripts/skip-folders.cmake.
import { posix } from 'node:path';
import { quote } from '../../../sandbox/shell.js';
import { isBuildFile } from '../../../workspace/file-kinds.js';
import { shellLine, type BuildEnvironment } from '../../building/environment.js';
import type { BuildContext, BuildConfiguration } from '../system.js';
import { readCodemodel } from './codemodel.js';

const SKIPPED_FOLDERS = 4;
const NEEDS_MORE = /download|FetchContent|ExternalProject|CPMAddPackage|find_package|Could NOT find|pkg_check_modules/i;

/** Configures with further options and notes. A string is a failure's log. */
type Reconfigure = (options: string[], notes: string[]) => Promise<BuildConfiguration | string>;

/** The folder whose CMakeLists.txt needs a download or a package, unless the changes may be to blame. */
function folderLackingDependency({ buildEnv, folder, changed }: BuildContext, log: string): string | undefined {
  const [error = ''] = log.slice(log.indexOf('CMake Error')).split(/\n\n\n/, 1);
  const files = [...error.matchAll(/^(?:CMake Error at| ) (\S.*):\d+ \(\w+\)/gm)].map(([, file = '']) =>
    buildEnv.shortName(buildEnv.absolute(file, folder)),
  );
  const list = files.findLast((file) => file.endsWith('/CMakeLists.txt') && posix.dirname(file) !== folder);
  const isInNeed = NEEDS_MORE.test(error) || /file\s*\(\s*DOWNLOAD/i.test(buildEnv.read(files[0] ?? ''));
  return list && isInNeed && !files.some((file) => changed.includes(file)) ? posix.dirname(list) : undefined;
}

/** Options that let CMake pass over targets whose sources the checkout lacks, unless the changes may be to blame. */
export function withoutSources({ buildEnv, changed }: BuildContext, log: string): BuildConfiguration | undefined {
  const targets = [...new Set(log.match(/(?<=determine linker language for target: )[\w.+-]+/g))];
  if (targets.length === 0 || changed.some((file) => isBuildFile(file) || !buildEnv.stat(file))) return undefined;
  return {
    options: [
      `-DCMAKE_PROJECT_INCLUDE=${buildEnv.tools}/skip-folders.cmake`,
      `-DCPPMEND_SOURCELESS=${targets.join(';')}`,
    ],
    notes: [
      `The checkout has no source file for ${targets.join(', ')}, so what needs it won't link. A sparse checkout or an empty submodule can be the cause.`,
    ],
  };
}

/** CMake refuses an unknown target whose name has `::`. */
const refusedTargets = (log: string): string[] =>
  [...log.matchAll(/(?:links\s+to|contains)(?:\s+target|:)\s+"?([\w.+-]+::[\w.+:-]+)/g)].map(([, name = '']) => name);

/** CMake treats any other unknown target as a system library, so a trial link finds those that don't exist. */
async function unknownLibraries(buildEnv: BuildEnvironment): Promise<string[]> {
  const words = [...new Set(readCodemodel(buildEnv).targets.flatMap(({ linkWords }) => linkWords))];
  const names = words.flatMap((word) => /^-l([\w.+-]+)$/.exec(word)?.[1] ?? []);
  const folders = shellLine(words.filter((word) => word.startsWith('-L')));
  const link = `\${CXX:-c++} -shared -x c /dev/null -o "$TMPDIR/probe" ${folders} "-l$name" >/dev/null 2>&1`;
  const { output } = await buildEnv.run(
    'configure',
    `cd ${quote(buildEnv.build)} && for name in ${shellLine(names)}; do ${link} || echo "$name"; done`,
  );
  return names.filter((name) => output.split('\n').includes(name));
}

/**
 * Leaves out one folder after another, starting from the `log` of a failure. The targets that they would have defined
 * become empty ones, so that a test which links one and uses nothing of it still builds. Undefined if no test remains.
 */
export async function configureWithoutFolders(
  context: BuildContext,
  log: string,
  attempt: Reconfigure,
): Promise<BuildConfiguration | undefined> {
  const { buildEnv } = context;
  const skipped: string[] = [];
  const absent = new Set<string>();
  let result: BuildConfiguration | string = log;
  while (true) {
    const names = typeof result === 'string' ? refusedTargets(result) : await unknownLibraries(buildEnv);
    const unknown = skipped.length > 0 ? names.filter((name) => !absent.has(name)) : [];
    const folder = typeof result === 'string' ? folderLackingDependency(context, result) : undefined;
    if (unknown.length > 0) for (const name of unknown) absent.add(name);
    else if (folder && !skipped.includes(folder) && skipped.length < SKIPPED_FOLDERS) skipped.push(folder);
    else break;
    const emptied = absent.size > 0 ? ` Linked as empty targets: ${[...absent].join(', ')}.` : '';
    result = await attempt(
      [
        `-DCMAKE_PROJECT_INCLUDE=${buildEnv.tools}/skip-folders.cmake`,
        `-DCPPMEND_SKIPPED=${skipped.map((path) => buildEnv.absolute(path)).join(';')}`,
        ...(absent.size > 0 ? [`-DCPPMEND_EMPTY=${[...absent].join(';')}`] : []),
      ],
      [`Left out, because they need a download or a package: ${skipped.join(', ')}.${emptied}`],
    );
  }
  return typeof result !== 'string' && readCodemodel(buildEnv).hasTests ? result : undefined;
}
