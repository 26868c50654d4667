import { withLock } from '../../support/locks.js';
import { MIRROR } from '../../workspace/sync.js';
import { hashOf } from '../../workspace/versions.js';
import { isCpp } from '../../workspace/file-kinds.js';
import { logOf, type BuildEnvironment } from './environment.js';

/** Runs the `regenerate` command if any file has changed since it last did. Gives its log if it fails. */
export async function regenerate(buildEnv: BuildEnvironment, command: string): Promise<string | undefined> {
  const { copy, signal } = buildEnv.location;
  const mark = `${buildEnv.location.sandbox.layout.build}/.cppmend-regenerated`;
  const digest = (): string =>
    hashOf([command, ...buildEnv.files.map((file) => `${file}\0${buildEnv.stat(file)?.mtimeMs ?? 0}\0`)]);
  if (buildEnv.read(mark) === digest()) return undefined;
  const before = new Set(copy.list().map(({ path }) => path));
  const outcome = await buildEnv.run('configure', command);
  if (outcome.exitCode !== 0) return `The \`regenerate\` command failed:\n${logOf(outcome)}`;
  // A workspace's diff includes a new file only if the manifest lists it, so the generated files are added there.
  const created = copy.list().flatMap(({ path }) => (isCpp(path) && !before.has(path) ? path : []));
  if (created.length > 0 && copy.name !== MIRROR) {
    await withLock(copy.lock('edit'), 'exclusive', { signal }, () => {
      const { files, added } = copy.readManifest();
      copy.writeManifest({ files, added: new Set([...added, ...created]) });
    });
    buildEnv.files.push(...created.filter((path) => !buildEnv.files.includes(path)));
    buildEnv.files.sort();
  }
  buildEnv.write(mark, digest());
  return undefined;
}
