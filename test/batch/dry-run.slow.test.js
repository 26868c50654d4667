import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { history, issueOn, jsonl } from '../support/batch.js';
import { BUBBLEWRAP_ENGINE, pathWith } from '../support/engine.js';
import { makeFolder } from '../support/folders.js';
import { cppmend, environment } from '../support/product.js';
import { halfProject } from '../support/repair.js';

test('a dry run pulls each image and builds each base, with no key and no record', async () => {
  const pulled = join(makeFolder({ pulled: '' }), 'pulled');
  const docker = `[[ $1 == image ]] && exec grep -qx "$4" '${pulled}'
[[ $1 == pull && $4 == absent ]] && echo 'manifest unknown' >&2 && exit 1
[[ $1 == pull ]] && echo "$4" >>'${pulled}'
${BUBBLEWRAP_ENGINE}`;
  const builds = { repo: halfProject(), base: 'main' };
  const issues = [
    { ...issueOn(builds, 'builds'), image: 'toolchain:1' },
    { ...issueOn(builds, 'no-image'), image: 'absent' },
    issueOn({ ...builds, base: 'nowhere' }, 'no-base'),
    issueOn(history(), 'no-build'),
  ];
  const cwd = makeFolder({ 'issues.jsonl': jsonl(issues) });
  const env = environment({ PATH: pathWith({ docker }), ANTHROPIC_API_KEY: '' });
  const line = ['batch', 'issues.jsonl', '--model', 'anthropic:any', '--images', '--dry-run'];
  const { exitCode, stdout } = await cppmend(line, { cwd, env });
  assert.equal(exitCode, 1);
  assert.match(stdout, /^builds: ready\. cmake/m);
  assert.match(stdout, /^no-image: NOT READY\. .*could not be pulled: manifest unknown/m);
  assert.match(stdout, /^no-base: NOT READY\. The base can't be checked out/m);
  assert.match(stdout, /^no-build: NOT READY[^]*No build file[^]*1 of 4 issues ready/m);
  assert.deepEqual([readFileSync(pulled, 'utf8'), readdirSync(cwd)], ['toolchain:1\n', ['issues.jsonl']]);
});
