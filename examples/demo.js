// Runs `cppmend fix` on the project in semver/. The model is scripted; the compiler, the sandbox and the tests are real.
// Further arguments go to `fix`, such as `--out DIR`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeFolder } from '../dist/support/folders.js';
import { startScriptedModel } from './scripted-model.js';
import script from './semver-script.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// A copy, because an installed package may be read-only, or lie in a folder that its project's git ignores.
const root = join(homeFolder(), 'demo', 'semver');
mkdirSync(root, { recursive: true });
cpSync(here('semver'), root, { recursive: true });

const model = await startScriptedModel(script);
console.error('Fixing examples/semver-issue.md with a scripted model. The compiler, sandbox and tests are real.\n');
const flags = ['--root', root, '--model', 'openai-compatible:scripted', '--base-url', model.url];
const fix = spawn(
  process.execPath,
  [here('../dist/cli/main.js'), 'fix', here('semver-issue.md'), ...flags, ...process.argv.slice(2)],
  { stdio: 'inherit', env: { CPPMEND_EMBEDDING_MODEL: 'none', ...process.env } },
);
const [exitCode] = await once(fix, 'exit');
model.close();
process.exitCode = exitCode ?? 1;
