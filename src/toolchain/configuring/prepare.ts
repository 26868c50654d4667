import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandboxOf, type SandboxContext } from '../../sandbox/use-sandbox.js';
import { atEntry, makeFolders, missingFolders } from '../../workspace/files.js';
import { entryAt, isInGitFolder } from '../../workspace/paths.js';
import { withSource, writeSource } from '../../workspace/versions.js';
import { everyPath } from '../../workspace/walk.js';
import { useScratchCopy } from '../../workspace/workspaces.js';
import { lastLines, logOf, type BuildEnvironment } from '../building/environment.js';

/** The copy in which `prepare` runs. It holds ROOT's files, so that no patch gets the network. */
const PREPARED = '.prepared';
const PREPARE_SECONDS = 3600;

export function copyMissing(from: string, to: string, paths: string[]): void {
  for (const path of paths.filter((own) => !isInGitFolder(own) && !entryAt(join(to, own)))) {
    makeFolders(to, missingFolders(to, path));
    withSource(from, path, (source) =>
      atEntry(to, path, (entry) => writeSource(entry, source, entryAt(join(from, path))?.mtimeMs)),
    );
  }
}

/** Runs the `prepare` command until it has once succeeded for this root, and gives the copy the files that it made. */
export async function runPrepareCommand(buildEnv: BuildEnvironment, command: string): Promise<boolean> {
  const { project, sandbox: own, signal, onProgress } = buildEnv.location;
  const context: SandboxContext = { project, signal, onProgress };
  return useScratchCopy(context, PREPARED, async (copy) => {
    const sandbox = await sandboxOf(context, copy);
    const mark = join(copy.state, 'prepared');
    if (!existsSync(mark) || readFileSync(mark, 'utf8') !== command) {
      const outcome = await sandbox.run({
        command,
        timeoutSeconds: PREPARE_SECONDS,
        network: true,
        signal,
        onProgress,
      });
      if (outcome.exitCode !== 0) {
        const remedy = project.settings.sandbox.prepareNetwork
          ? ''
          : ' It had no network: the user allows that with --allow-prepare-network.';
        buildEnv.note(`The \`prepare\` command failed.${remedy}\n${lastLines(logOf(outcome))}`);
        return false;
      }
      writeFileSync(mark, command);
    }
    const { files } = copy.readManifest();
    copyMissing(
      sandbox.sourceFolder,
      own.sourceFolder,
      everyPath(sandbox.sourceFolder).filter((path) => !files.has(path)),
    );
    copyMissing(sandbox.buildFolder, own.buildFolder, everyPath(sandbox.buildFolder));
    return true;
  });
}
