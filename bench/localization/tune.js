// Fits the weights to what evidence.js saved, and prints them with the table of docs/internals/intent.md. Each repository's
// figures come from weights that were fitted to the other repositories alone.
//   node bench/localization/tune.js WORK_FOLDER ISSUES.jsonl...
import { basename } from 'node:path';
import { FILE_WEIGHTS, PASSAGE_WEIGHTS } from '../../dist/intent/ranking/weights.js';
import { figuresOf, percentages, reaches } from './figures.js';
import { example, fit, scores } from './fit.js';
import { loadRecord, readIssues } from './records.js';

const [work, ...lists] = process.argv.slice(2);

const SIGNALS = [...new Set([FILE_WEIGHTS, PASSAGE_WEIGHTS].flatMap(Object.keys))].filter(
  (name) => !['file', 'described'].includes(name),
);

/** A passage's score builds on its file's. */
const withFileScores = ({ passages, passageColumns }, fileScores) => ({
  ...passageColumns,
  file: Float32Array.from(passages, ({ fileIndex }) => fileScores[fileIndex]),
});

function withExamples(record) {
  const { issue, files, fileColumns, passages } = record;
  const rough = scores(fileColumns, FILE_WEIGHTS, files.length);
  const columns = withFileScores(record, rough);
  const isChanged = (at) => issue.hunks.some((hunk) => reaches(passages[at], hunk));
  return {
    ...record,
    fileExample: example(fileColumns, rough, (at) => issue.files.includes(files[at])),
    passageExample: example(columns, scores(columns, PASSAGE_WEIGHTS, passages.length), isChanged),
  };
}

const records = lists.flatMap((list) =>
  readIssues(list).map((issue) => ({ list, ...withExamples(loadRecord(work, issue)) })),
);

function fitted(training, start) {
  const file = fit(
    training.map(({ fileExample }) => fileExample),
    start.file,
  );
  const examples = training.map(({ files, fileColumns, passages, passageExample: { kept, columns } }) => {
    const fileScores = scores(fileColumns, file, files.length);
    return {
      kept,
      columns: { ...columns, file: Float64Array.from(kept, ({ at }) => fileScores[passages[at].fileIndex]) },
    };
  });
  return { file, passage: fit(examples, start.passage) };
}

function figures(record, weights) {
  const fileScores = scores(record.fileColumns, weights.file, record.files.length);
  return figuresOf(
    record,
    fileScores,
    scores(withFileScores(record, fileScores), weights.passage, record.passages.length),
  );
}

const SHIPPED = { file: FILE_WEIGHTS, passage: PASSAGE_WEIGHTS };
const changed = (change) => ({ file: change(FILE_WEIGHTS), passage: change(PASSAGE_WEIGHTS) });
const only = (accepts) =>
  changed((weights) => Object.fromEntries(Object.entries(weights).filter(([name]) => accepts(name))));

function printRow(title, start) {
  const overall = fitted(records, start);
  const repos = new Set(records.map(({ issue }) => issue.repo));
  const leftOut = new Map(
    [...repos].map((repo) => [
      repo,
      fitted(
        records.filter(({ issue }) => issue.repo !== repo),
        overall,
      ),
    ]),
  );
  const cells = lists.map((list) =>
    percentages(
      records.filter((record) => record.list === list).map((record) => figures(record, leftOut.get(record.issue.repo))),
    ),
  );
  console.log(`| ${[title, ...cells].join(' | ')} |`);
  return overall;
}

console.log(`| Signals | ${lists.map((list) => basename(list, '.jsonl')).join(' | ')} |`);
const weights = printRow('All', SHIPPED);
console.error(JSON.stringify(weights, (_, value) => (typeof value === 'number' ? Number(value.toFixed(1)) : value)));
printRow(
  '`words` and `nonProduct` alone',
  only((name) => ['words', 'nonProduct', 'file'].includes(name)),
);
for (const signal of SIGNALS)
  printRow(
    `Without \`${signal}\``,
    only((name) => name !== signal),
  );

function printUnfitted(title, weights) {
  console.log(`${title}, with the shipped weights: ${percentages(records.map((record) => figures(record, weights)))}`);
}

printUnfitted('All', SHIPPED);
// Another embedder takes the place of the default, and a reranker joins it.
for (const trial of records[0].trials) {
  const withTrial = changed(({ meaning, ...rest }) =>
    trial.startsWith('reranker') ? { ...rest, meaning, [trial]: 1 } : { ...rest, [trial]: meaning },
  );
  printRow(`With ${trial}`, withTrial);
  printUnfitted(`With ${trial}`, withTrial);
}
