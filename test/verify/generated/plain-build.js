// Builds and tests a project as its maintainer would, in a new folder, with no code of cppmend's.
import { existsSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import { makeFolder, writeFiles } from '../../support/folders.js';

const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** Each builds all that it can, and gives how the build and the tests ended, and the names of the tests that passed. */
const SYSTEMS = {
  async cmake(run, folder) {
    const configured = await run('cmake', ['-S', '.', '-B', folder, '-G', 'Unix Makefiles']);
    if (configured.failed) return { build: configured, passed: [] };
    const build = await run('make', ['-k', '-C', folder]);
    const tests = await run('ctest', [], { cwd: folder });
    return { build, tests, passed: captures(tests.stdout, /Test +#\d+: (\w+) \.+ +Passed/g) };
  },

  async meson(run, folder) {
    const configured = await run('meson', ['setup', folder]);
    if (configured.failed) return { build: configured, passed: [] };
    const build = await run('ninja', ['-k', '0', '-j', '1', '-C', folder]);
    const read = (file) => readFileSync(join(folder, file), 'utf8');
    // Meson runs no test at all if one that it is asked for has no program.
    const names = JSON.parse(read('meson-info/intro-tests.json'))
      .filter(({ cmd: [program] }) => !isAbsolute(program) || existsSync(program))
      .map(({ name }) => name);
    if (names.length === 0) return { build, passed: [] };
    const tests = await run('meson', ['test', '--no-rebuild', '-C', folder, ...names]);
    return { build, tests, passed: captures(tests.stdout, /^ *\d+\/\d+ (\w+) +(?:OK|EXPECTEDFAIL) /gm) };
  },

  async make(run) {
    const build = await run('make', ['-k']);
    const tests = await run('make', ['-k', 'check']);
    return { build, tests, passed: captures(tests.stdout, /^finished (\w+)$/gm) };
  },
};

/** What happens to a generated case with this patch, or with none. A patch that does not apply throws. */
export async function buildPlainly({ shape, files, reproduction }, patch) {
  const [source, output] = [makeFolder(files), makeFolder()];
  // The user's CXXFLAGS or CMAKE_BUILD_TYPE could turn assertions off.
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, CPPMEND_SOURCE: source, CPPMEND_BUILD: output };
  const run = (program, args, options) =>
    execa(program, args, { cwd: source, env, extendEnv: false, all: true, reject: false, ...options });
  try {
    if (patch) await run('patch', ['-p1', '--fuzz=0', '--batch'], { input: patch, reject: true });
    const { build, tests, passed } = await SYSTEMS[shape.system](run, join(output, 'project'));
    const built = readdirSync(shape.system === 'make' ? source : output, { recursive: true });
    writeFiles(source, Object.fromEntries(reproduction.files.map(({ path, content }) => [path, content])));
    const reproduced = await run('bash', ['-c', reproduction.command]);
    return {
      builds: !build.failed,
      suitePasses: tests?.failed === false,
      passed,
      builtNames: new Set(built.map((path) => basename(path))),
      reproduction: { passes: !reproduced.failed, output: reproduced.all },
      output: [build.all, tests?.all, reproduced.all].join('\n'),
    };
  } finally {
    for (const folder of [source, output]) rmSync(folder, { recursive: true, force: true });
  }
}
