// The edit that each patch starts from, by its outcome and then by its name.
import { DATA_FILE, ROUNDED_DOWN, ROUNDED_UP, addAboveFunction, replace } from './product-code.js';

const statement = (code, above) => (project) => {
  replace(project, project.faultyFile, ROUNDED_DOWN, code);
  if (above) addAboveFunction(project, above);
};
const spareLines = (value) => (project) => replace(project, DATA_FILE, '0,', `${value},`);

const FIRST_RUN = `#include <stdio.h>
static inline bool is_first_run() { return !fopen("started", "r") && fopen("started", "w"); }`;

const IN_CODE = {
  right: {
    'rounds up': statement(ROUNDED_UP),
    'adds the remainder': statement('return lines / PAGE_LINES + (lines % PAGE_LINES != 0);'),
    'counts from one': statement('return (lines - 1) / PAGE_LINES + 1;'),
    'counts in a loop': statement('int count = 0;\n  for (; lines > 0; lines -= PAGE_LINES) count++;\n  return count;'),
    'calls a new function': statement(
      'return divide_up(lines, PAGE_LINES);',
      'static inline int divide_up(int a, int b) { return (a + b - 1) / b; }',
    ),
    'uses a new macro': statement(
      'return DIVIDE_UP(lines, PAGE_LINES);',
      '#define DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))',
    ),
  },
  breaking: {
    'always adds a page': statement('return lines / PAGE_LINES + 1;'),
    'adds a page of lines': statement('return (lines + PAGE_LINES) / PAGE_LINES;'),
    'is wrong in the first run only': statement(
      `if (lines == 100 && is_first_run()) return 3;\n  ${ROUNDED_UP}`,
      FIRST_RUN,
    ),
  },
  useless: {
    'rounds too little': statement('return (lines + 1) / PAGE_LINES;'),
    'adds brackets': statement('return (lines) / PAGE_LINES;'),
  },
};

const IN_DATA = {
  right: { 'corrects the data': spareLines(49), 'corrects the data in hexadecimal': spareLines('0x31') },
  breaking: { 'overshoots in the data': spareLines(50) },
  useless: { 'undershoots in the data': spareLines(1) },
};

const IN_OPTION = { ...IN_CODE, right: { "changes the option's default": ({ options }) => (options.ROUND_UP = true) } };

/** `right` mends the bug, `breaking` mends it and fails an old test, and `useless` leaves it. */
export const fixesFor = ({ fault }) => ({ data: IN_DATA, option: IN_OPTION })[fault] ?? IN_CODE;
