// Checks out each issue's base, and saves every signal's value for the likeliest files and passages, for tune.js.
//   node bench/localization/evidence.js 'CLONES/{owner}+{name}' WORK_FOLDER ISSUES.jsonl...
// --embedder MODEL and --reranker FOLDER, each repeatable, save what other ONNX models say too. --whole MODEL is an
// embedder that reads whole passages in place of their gists.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { serialize } from 'node:v8';

import { groupBy } from '../../dist/support/collections.js';
import { loadSettings } from '../../dist/config/settings.js';
import { scoresOf, SEARCHED_FILES } from '../../dist/intent/ranking/rank.js';
import { FILE_WEIGHTS } from '../../dist/intent/ranking/weights.js';
import { withIndex } from '../../dist/tools/index-access/indexed.js';
import { intentOf } from '../../dist/tools/index-access/intent.js';
import { Project } from '../../dist/tools/project.js';
import { checkOut } from '../support/checkout.js';
import { readIssues, recordFile } from './records.js';
import { embedderTrial, rerankerTrial } from './trials.js';

const models = { type: 'string', multiple: true, default: [] };
const { values, positionals } = parseArgs({
  options: { embedder: models, whole: models, reranker: models },
  allowPositionals: true,
});
const [clones, work, ...lists] = positionals;
const trials = await Promise.all([
  ...values.embedder.map((model) => embedderTrial(model)),
  ...values.whole.map((model) => embedderTrial(model, 'source')),
  ...values.reranker.map(rerankerTrial),
]);

/** One column of values for each measure. */
function columns(measures, items) {
  const present = Object.entries(measures).filter(([, measure]) => measure);
  return Object.fromEntries(present.map(([name, { value }]) => [name, Float32Array.from(items, value)]));
}

async function record(issue, { search, evidence }) {
  for (const trial of trials) {
    const { file, passage } = await trial.signal(search, evidence);
    [evidence.files[trial.name], evidence.passages[trial.name]] = [file, passage];
  }
  const { shortlist } = search;
  const code = shortlist.files.filter(({ role }) => role !== 'doc');
  const files = scoresOf(code, evidence.files, FILE_WEIGHTS)
    .top()
    .map(([file]) => file);
  const passages = files.slice(0, SEARCHED_FILES).flatMap((file) => shortlist.passagesOf(file));
  return {
    issue,
    trials: trials.map(({ name }) => name),
    files: files.map(({ path }) => path),
    fileColumns: columns(evidence.files, files),
    passages: passages.map(({ file, kind, declares, line, endLine }) => [
      files.indexOf(file),
      kind,
      declares[0]?.[1],
      line,
      endLine,
    ]),
    passageColumns: columns(evidence.passages, passages),
  };
}

const issues = lists.flatMap(readIssues);
mkdirSync(join(work, 'evidence'), { recursive: true });
for (const [repo, own] of groupBy(
  issues.filter((issue) => !existsSync(recordFile(work, issue))),
  ({ repo }) => repo,
)) {
  const root = resolve(work, 'checkouts', repo);
  mkdirSync(root, { recursive: true });
  const caller = { project: new Project(root, loadSettings()), patient: true };
  for (const [at, issue] of own.entries()) {
    if (issue.base !== own[at - 1]?.base) checkOut(clones, root, issue);
    caller.project.revision++;
    await withIndex(caller, async ({ view, queryContext }) => {
      const searched = await (await intentOf(caller)).search(issue.text, view, queryContext);
      writeFileSync(recordFile(work, issue), serialize(await record(issue, searched)));
      console.log(issue.id, `${process.uptime().toFixed(1)} s`, ...searched.notes);
    });
  }
  await caller.project.close();
}
for (const trial of trials) await trial.close();
