import { join, posix } from 'node:path';
import { entryNames } from '../../sandbox/installations.js';
import { quote } from '../../sandbox/shell.js';
import { git } from '../../workspace/git.js';
import { textIn } from '../user-build/checkout.js';
import { storedSources } from './source-folders.js';

export interface Submodule {
  path: string;
  url: string;
  /** Undefined where ROOT is no repository, as when it came from an archive. */
  commit: string | undefined;
}

/** ROOT's submodules that have no files. */
export async function emptySubmodules(root: string): Promise<Submodule[]> {
  const declared = textIn(root, '.gitmodules')
    .split(/^\s*\[submodule/m)
    .flatMap((section) => {
      const [path, url] = ['path', 'url'].map(
        (key) => new RegExp(`^\\s*${key}\\s*=\\s*"?(.*?)"?\\s*$`, 'm').exec(section)?.[1],
      );
      const isInside = path && !/^[/-]|(^|\/)\.(\.|git)?(\/|$)/.test(path);
      return isInside && url && entryNames(join(root, path)).every((name) => name === '.git')
        ? { path: path.replace(/\/$/, ''), url }
        : [];
    });
  if (declared.length === 0) return [];
  const staged = await git(root, [
    'ls-files',
    '-z',
    '--stage',
    '--',
    ...declared.map(({ path }) => `:(literal)${path}`),
  ]);
  const commits = new Map(
    [...(staged ?? '').matchAll(/160000 (\w+) \d\t([^\0]+)/g)].map(([, commit, path]) => [path, commit]),
  );
  // .gitmodules often outlives a submodule.
  return declared.flatMap((own) =>
    staged === undefined || commits.has(own.path) ? { ...own, commit: commits.get(own.path) } : [],
  );
}

/** The sandbox has no SSH key, so an SSH address becomes the same host's HTTPS address. Any login in it is removed. */
function publicAddress(url: string, origin: string): string {
  const plain = (address: string): string =>
    address.replace(/^(?:ssh:\/\/)?[\w.-]+@([\w.-]+)(?::\d+\/|[:/])/, 'https://$1/').replace(/:\/\/[^/]*@/, '://');
  const [, host = '', path = ''] = /^(\w+:\/\/[^/]*)(.*)/.exec(plain(origin)) ?? [];
  return /^\.\.?\//.test(url) ? host + posix.join(path, url) : plain(url);
}

/** A shell line that fetches each submodule at the commit that ROOT records, and moves only whole ones into the store. */
export async function submodulesLine(root: string, submodules: Submodule[], store: string): Promise<string> {
  const origin = (await git(root, ['config', '--get', 'remote.origin.url'])) ?? '';
  const lines = submodules.flatMap(({ path, url, commit }) => {
    const target = join(storedSources(store), path);
    return commit
      ? `test -d ${quote(target)} || (cd "$(mktemp -d)" && git init -q && git remote add origin -- ${quote(publicAddress(url, origin))} &&
  { git fetch -q --depth 1 origin ${commit} || git fetch -q --tags origin; } && git checkout -q ${commit} &&
  git submodule update -q --init --recursive && rm -rf .git && mkdir -p ${quote(posix.dirname(target))} && cp -RP . ${quote(`${target}.new`)} &&
  mv ${quote(`${target}.new`)} ${quote(target)}) || status=1`
      : [];
  });
  return ['export GIT_TERMINAL_PROMPT=0; status=0', ...lines, 'exit $status'].join('\n');
}
