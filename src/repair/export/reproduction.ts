// The reproduction as a folder that a maintainer can run in their own checkout and build.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { join, quote } from 'shlex';
import { packageFile } from '../../support/folders.js';
import type { SandboxPaths } from '../record/findings.js';
import type { RunRecord } from '../record/record.js';
import type { RunResult } from '../record/result.js';

/** The paths in bubblewrap and in containers, which are assumed for a stored run that has no paths of its own. */
const USUAL_PATHS: SandboxPaths = {
  source: '/cppmend/source',
  build: '/cppmend/build',
  programs: [],
  responseFiles: {},
};

function runScript({ source, build, programs }: SandboxPaths): string {
  const settings = `sandbox_source=${quote(source)} sandbox_build=${quote(build)} programs=(${join(programs)})`;
  return readFileSync(packageFile('dist/repair/export/run.sh'), 'utf8').replace('#SETTINGS', () => settings);
}

export function writeReproduction(record: RunRecord, { reproduction, build }: RunResult): void {
  if (!reproduction) return;
  const { files, command, summary, trace, output, sandbox = USUAL_PATHS } = reproduction;
  // A model chose these paths. Joined to `/` first, none can climb out of the folder.
  const write = (folder: string, path: string, content: string): void =>
    record.write(`reproduction/${folder}${posix.join('/', path)}`, content);
  for (const { path, content, append } of files) write(append ? 'append' : 'files', path, content);
  for (const [path, content] of Object.entries(sandbox.responseFiles)) write('build', path, content);
  record.write('reproduction/command.sh', `${command}\n`);
  record.write('reproduction/run.sh', runScript(sandbox));
  record.write('reproduction/summary.txt', `${[summary, trace ?? output, build].filter(Boolean).join('\n\n')}\n`);
}
