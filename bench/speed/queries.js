// Structural questions that are asked for the first time, over stdio, beside one ripgrep.
import { percentile, ripgrepMilliseconds } from '../support/measure.js';
import { llvmSubjects, queryTimes, questionsAbout } from '../support/questions.js';
import { row } from '../support/rows.js';

export default async function measure() {
  const subjects = await llvmSubjects();
  const { names, questions } = questionsAbout(subjects);
  const times = await queryTimes(subjects.root, subjects.index.env, questions);
  const ripgrep = { beside: await ripgrepMilliseconds(subjects.root, names), besideName: 'ripgrep', unit: 'ms' };
  const p95 = (tools) =>
    percentile(
      times.filter((_, index) => tools.includes(questions[index][0])),
      0.95,
    );
  return [
    row('A new question, median', { ours: percentile(times, 0.5), ...ripgrep }),
    row('A new `FindClass` or `FindFunction`, p95', { ours: p95(['FindClass', 'FindFunction']), ...ripgrep }),
    row('A new `FindReferences`, p95', { ours: p95(['FindReferences']), ...ripgrep }),
  ];
}
