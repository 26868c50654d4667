import { posix } from 'node:path';
import { projectPath } from '../../../sandbox/layout.js';
import { quote } from '../../../sandbox/shell.js';
import { isTranslationUnit } from '../../../workspace/file-kinds.js';
import { shellLine, type BuildEnvironment } from '../../building/environment.js';

/** In the order in which GNU Make looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** One Makefile, as GNU Make has understood it. */
export interface Makefile {
  /** Relative to ROOT. */
  folder: string;
  defaultGoal: string;
  rules: Map<string, { prerequisites: string[]; recipe: string }>;
  phony: Set<string>;
  variables: Map<string, string>;
}

export const makeLine = (buildEnv: BuildEnvironment, folder: string, words: string[]): string =>
  `make -w -C ${quote(buildEnv.absolute(folder))} ${shellLine(words)}`;

/** `expanded` names variables whose values are wanted. */
export async function readMakefile(
  buildEnv: BuildEnvironment,
  folder: string,
  options: string[],
  expanded: string[] = [],
): Promise<Makefile> {
  const file = `${buildEnv.tools}/make.txt`;
  // Asking about a goal of our own runs no recipe, not even those marked with + or holding $(MAKE).
  const rule = `.cppmend: ; @$(foreach name,${expanded.join(' ')},$(info .cppmend $(name) $($(name))))`;
  buildEnv.write(`${buildEnv.tools}/question.mk`, `${rule}\n`);
  const name = MAKEFILES.find((own) => buildEnv.stat(posix.join(folder, own))) ?? 'Makefile';
  await buildEnv.run(
    'configure',
    `LC_ALL=C ${makeLine(buildEnv, folder, ['-pn', '-f', name, '-f', `${buildEnv.tools}/question.mk`, ...options, '.cppmend'])} >${quote(file)}`,
  );
  const text = buildEnv.read(file);
  const rules: Makefile['rules'] = new Map();
  for (const block of text.slice(text.lastIndexOf('\n# Files\n')).split('\n\n')) {
    const [, target, list = ''] = /^([^#\s%:=][^:=\n]*)::?(?!=)([^=\n]*)$/m.exec(block) ?? [];
    if (!target || block.includes('# Not a target:')) continue;
    rules.set(target, {
      prerequisites: list.match(/[^\s|]+/g) ?? [],
      recipe: block.match(/^\t.*/gm)?.join('\n') ?? '',
    });
  }
  return {
    folder,
    defaultGoal: /^\.DEFAULT_GOAL :?= (.*)/m.exec(text)?.[1] ?? '',
    rules,
    phony: new Set(rules.get('.PHONY')?.prerequisites),
    variables: new Map(
      [...text.matchAll(/^\.cppmend (\S+) (.*)/gm)].map(([, variable = '', value = '']) => [variable, value]),
    ),
  };
}

/** A goal and all that it needs. `through` says which of those to look into. */
export function prerequisitesOf(
  { rules }: Makefile,
  goal: string,
  through: (name: string) => boolean = () => true,
): string[] {
  const found = new Set([goal]);
  for (const name of found) if (through(name)) for (const next of rules.get(name)?.prerequisites ?? []) found.add(next);
  return [...found];
}

/**
 * The sources that a goal is made from. An object that a pattern rule makes is assumed to come from the source of the
 * same name.
 */
export function sourcesOf(buildEnv: BuildEnvironment, makefile: Makefile, goal: string): string[] {
  const names = prerequisitesOf(makefile, goal).flatMap((name) => [
    name,
    ...['.cpp', '.cc', '.cxx', '.c'].map((extension) => name.replace(/(\.l?o)?$/, extension)),
  ]);
  const paths = names
    .filter(isTranslationUnit)
    .flatMap((name) => projectPath(buildEnv.location.sandbox.layout, name, buildEnv.absolute(makefile.folder)) ?? []);
  return [...new Set(paths)].filter((path) => buildEnv.stat(path));
}
