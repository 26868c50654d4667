// Each topic's tests, the slow ones too, in every flavour. CPPMEND_FLAVOURS=meson,clang and CPPMEND_TOPICS pick some.
import { it } from 'node:test';
import { CLANG, FLAVOURS } from './flavours.js';

const TOPICS = [
  'line-evidence',
  'file-kinds',
  'clean-trees.slow',
  'silencing',
  'pruning.slow',
  'flaky.slow',
  'extra-tests',
  'time',
];

for (const flavour of process.env.CPPMEND_FLAVOURS?.split(',') ?? Object.keys(FLAVOURS)) {
  if (FLAVOURS[flavour].clang && !CLANG) it(flavour, { skip: 'Clang is not installed' });
  else
    for (const topic of process.env.CPPMEND_TOPICS?.split(',') ?? TOPICS) await import(`./${topic}.test.js?${flavour}`);
}
