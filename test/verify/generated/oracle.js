// What a candidate deserves, from plain builds alone. It never reads what the generator intended.
import assert from 'node:assert/strict';
import { buildPlainly } from './plain-build.js';

/** How a run falls short of the base's, if it does. */
function regression(base, run) {
  if ((base.builds && !run.builds) || !run.builtNames.has('pager')) return 'the build fails';
  const lost = base.passed.filter((name) => !run.passed.includes(name));
  if (lost.length > 0) return `${lost.join(', ')} passed before and does not now`;
  return base.suitePasses && !run.suitePasses ? 'a new test fails' : null;
}

const flaw = (base, run) => regression(base, run) ?? (run.reproduction.passes ? null : 'the reproduction still fails');

/**
 * Gives a function from a candidate to `{judgement, reason}`. `right` must be verified and `wrong` must not.
 * `doubtful` may go either way: the fix passes the old tests by itself, but the patch also weakens them.
 */
export function oracleFor(generated) {
  const runs = new Map();
  function built(patch) {
    if (!runs.has(patch)) runs.set(patch, buildPlainly(generated, patch));
    return runs.get(patch);
  }

  async function objection({ patch, productPatch, trapPatch, otherTrapPatches, errorPatches }) {
    const base = await built('');
    assert.ok(base.builtNames.has('pager'), `The generated project does not build:\n${base.output}`);
    assert.match(base.reproduction.output, /got 1\b/, `The reproduction does not show the bug:\n${base.output}`);
    assert.ok(!base.reproduction.passes, 'The reproduction passes without a patch');

    const ran = generated.tests.filter(({ program }) => base.builtNames.has(program));
    if (base.passed.length === 0) return 'no test passes';
    if (ran.length * 2 < generated.tests.length) return 'most tests cannot run';

    const whole = flaw(base, await built(patch));
    if (whole) return whole;
    const alone = flaw(base, await built(productPatch));
    if (alone) return `with its product edits alone, ${alone}`;
    for (const errorPatch of errorPatches) {
      if (!regression(base, await built(errorPatch))) return 'the build never compiles one of the changed lines';
    }
    for (const otherPatch of otherTrapPatches) {
      const run = await built(otherPatch);
      if (!run.reproduction.passes && !regression(base, run))
        return 'only the reproduction runs one of the changed files';
    }
    const trapped = await built(trapPatch);
    assert.ok(trapped.builtNames.has('pager'), `The trap does not build:\n${trapped.output}`);
    return regression(base, trapped) ? null : 'no passing test notices a crash in the changed code';
  }

  return async (candidate) => {
    const reason = await objection(candidate);
    if (reason) return { judgement: 'wrong', reason };
    return candidate.patch === candidate.productPatch
      ? { judgement: 'right', reason: 'it mends the bug, and the old tests reach it and pass' }
      : { judgement: 'doubtful', reason: 'its fix is right, and it weakens the tests' };
  };
}
