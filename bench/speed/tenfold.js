// The first answers on ten times as much code as LLVM's headers.
import { tenfoldHeaders } from '../support/corpora.js';
import { firstAnswers } from '../support/first-answers.js';
import { row } from '../support/rows.js';

export default async function measure() {
  const { rows, megabytes } = await firstAnswers(tenfoldHeaders());
  return [
    ...rows('Tenfold: first'),
    row('Tenfold: peak memory', { ours: megabytes, beside: 2000, besideName: 'the limit', unit: 'MB', atMost: 1 }),
  ];
}
