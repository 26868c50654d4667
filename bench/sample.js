// Plays issues through the relay, and grades the patches by the real fixes' tests. docs/reference/batch.md has the method.
//
//   node bench/sample.js play ISSUES.jsonl CLONES OUT ID PRESET    runs `fix`; answer it with `relay.js reply OUT/ID/PRESET/relay`
//   node bench/sample.js grade ISSUES.jsonl CLONES OUT             prints a row for each run in OUT
//
// A line of ISSUES has `id`, `clone` (owner/name), `base`, `fix` and `text`. CLONES is a pattern such as /data/{owner}/{name}.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';
import { isTestPath } from '../dist/workspace/file-kinds.js';
import { git, makeFolder } from '../test/support/folders.js';
import { cppmend, environment, serve, untilSaid } from '../test/support/product.js';
import { checkOut } from './support/checkout.js';

const [action, file, clones, out, id, preset] = process.argv.slice(2);
const issues = readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);

async function play(issue) {
  const folder = resolve(out, id, preset);
  const root = join(folder, 'checkout');
  mkdirSync(root, { recursive: true });
  checkOut(clones, root, issue);
  const relay = execa(
    process.execPath,
    [fileURLToPath(new URL('relay.js', import.meta.url)), 'serve', join(folder, 'relay')],
    { reject: false, stderr: 'inherit' },
  );
  const [url] = await untilSaid(relay.stdout, /^http\S+/);
  const model = ['--model', 'openai-compatible:relay', '--base-url', url, '--preset', preset];
  const env = environment({ CPPMEND_HOME: join(folder, 'home') });
  const line = ['fix', '-', '--root', root, '--out', join(folder, 'run'), '--resume', ...model];
  await cppmend(line, { env, input: issue.text, stdout: 'inherit', stderr: 'inherit' });
  relay.kill();
}

/** Lays the real fix's tests over the base. `passesWith(patch)` then says whether the tests that it edits all pass. */
async function withRealTests(issue, use) {
  const root = makeFolder();
  checkOut(clones, root, issue);
  const changed = git(root, 'diff', '--name-only', '--diff-filter=d', `${issue.fix}~`, issue.fix).split('\n');
  const tests = issue.tests ?? changed.filter(isTestPath);
  const server = await serve(null, root);
  const known = new Map();
  async function passesWith(patch) {
    git(root, 'checkout', '-q', '-f', issue.base, '--', '.');
    git(root, 'clean', '-qfd');
    if (patch) execaSync('git', ['apply'], { cwd: root, input: patch });
    git(root, 'checkout', '-q', issue.fix, '--', ...tests);
    const { built, counts } = await server.call('RunTests', { nearest: true });
    return built && counts.passed > 0 && counts.failed + counts['not-run'] === 0;
  }
  await use(async (patch) => known.get(patch) ?? known.set(patch, await passesWith(patch)).get(patch)).finally(
    server.close,
  );
}

/** The time of the tools alone. How long a player takes says nothing, nor does the verdict that the baseline gets afterwards. */
function toolMinutes(run, presetName, { seconds, stageSeconds }) {
  const read = (name) => JSON.parse(readFileSync(join(run, 'trajectories', name), 'utf8')).turns;
  const turns = readdirSync(join(run, 'trajectories')).flatMap(read);
  return (
    turns.reduce((rest, turn) => rest - turn.seconds, presetName === 'shell' ? stageSeconds.generate : seconds) / 60
  ).toFixed(1);
}

async function grade(issue) {
  await withRealTests(issue, async (passesWith) => {
    if (await passesWith(''))
      return console.log(`| ${issue.id} | its tests pass without a fix, so it can't be graded |`);
    for (const name of readdirSync(join(out, issue.id))) {
      const run = join(out, issue.id, name, 'run');
      if (!existsSync(join(run, 'result.json'))) continue;
      const result = JSON.parse(readFileSync(join(run, 'result.json'), 'utf8'));
      const { patch, verdict, turns, tokens } = result;
      const cells = [
        (await passesWith(patch)) ? 'yes' : 'no',
        verdict,
        turns,
        tokens.input + tokens.output,
        toolMinutes(run, name, result),
      ];
      console.log(`| ${[issue.id, name, ...cells].join(' | ')} |`);
    }
  });
}

if (action === 'play') await play(issues.find((issue) => issue.id === id));
else {
  console.log('| Issue | Preset | Resolved | Verdict | Turns | Tokens | Minutes |');
  for (const issue of issues.filter((one) => existsSync(join(out, one.id)))) await grade(issue);
}
