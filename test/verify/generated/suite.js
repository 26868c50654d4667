// A project's own tests: which there are, their files, and the command that runs each.
// A word of a command is a string, `{program}` for something built, or `{file}` for a path from the root.
import { INNER_CHECKS } from './shapes.js';

const CHECK_MACRO = `#pragma once
#include <stdio.h>
#include <stdlib.h>
#define CHECK(condition) ((condition) ? (void)0 : (puts("failed: " #condition), exit(1)))
`;

export const macroFile = ({ macroInInclude, testFolder }) => `${macroInInclude ? 'include' : testFolder}/check.h`;

/** A test that `call(input)` is `expected`. */
export function testOf(shape, name, call, input, expected) {
  const usesPager = shape.form === 'program';
  return { name: name + shape.testSuffix, call, input, expected, check: shape.check, usesPager, flags: [], start: '' };
}

export function suiteOf(shape) {
  const ownProgram = (name, fields) => ({
    ...testOf(shape, name, 'pages', 50, 1),
    check: 'exit code',
    usesPager: false,
    ...fields,
  });
  const unbuildable = (name) => ownProgram(name, { lacksHeader: true });
  const passing = [testOf(shape, 'full_pages', 'pages', 100, 2), testOf(shape, 'tab_stops', 'columns', 3, 12)];
  const tests = {
    passes: passing,
    'one fails': [testOf(shape, 'no_tabs', 'columns', 0, 1), ...passing],
    'one does not build': [unbuildable('one_page'), ...passing],
    'most do not build': [...['one_page', 'first_page', 'last_page', 'cover_page'].map(unbuildable), ...passing],
    'never uses the library': [ownProgram('starts', { standalone: true })],
    'asserts the bug': [...passing, testOf(shape, 'half_page', 'pages', 75, 1)],
    empty: [],
  }[shape.suite];
  const files = {
    ...(shape.check === 'macro' && { [macroFile(shape)]: CHECK_MACRO }),
    ...(shape.check === 'golden file' && {
      [`${shape.testFolder}/compare.sh`]: 'golden=$1\nshift\n"$@" | cmp - "$golden"\n',
    }),
  };
  return { tests, files };
}

export const sourceOf = (project, test) => `${project.testFolder}/${test.name}.cc`;
export const programOf = (test) => (test.usesPager ? 'pager' : test.name);
export const patternOf = (test) => (test.check === 'pattern' && !test.command ? `got ${test.expected} in` : null);

const scriptOf = (project, test) => `${project.testFolder}/${test.name}.sh`;
const goldenFileOf = (project, test) => `${project.testFolder}/${test.name}.${project.goldenExtension}`;

export function commandOf(project, test) {
  if (test.command) return test.command;
  const run = [{ program: programOf(test) }, ...(test.usesPager ? [test.call, `${test.input}`] : [])];
  switch (test.check) {
    case 'argument':
      return [...run, `${test.expected}`];
    case 'script':
      return ['sh', { file: scriptOf(project, test) }, ...run];
    case 'golden file':
      return ['sh', { file: `${project.testFolder}/compare.sh` }, { file: goldenFileOf(project, test) }, ...run];
    default:
      return run;
  }
}

function programText(project, test) {
  if (test.standalone) return 'int main() { return 0; }\n';
  const value = `${test.call}(${test.input})`;
  const conditions = [`${value} == ${test.expected}`, ...(test.moreConditions ?? [])];
  const [header, statement] = {
    assert: ['<assert.h>', (condition) => `assert(${condition});`],
    macro: ['"check.h"', (condition) => `CHECK(${condition});`],
    'exit code': [test.lacksHeader ? '<absent/framework.h>' : null, (condition) => `if (!(${condition})) return 1;`],
    argument: ['<stdlib.h>', () => `if (argc < 2 || ${value} != atoi(argv[1])) return 1;`],
  }[test.check] ?? ['<stdio.h>', () => `printf("got %d in all\\n", ${value});`];
  const headers = (project.assertIncludedFirst ? [header, '"pages.h"'] : ['"pages.h"', header]).filter(Boolean);
  const statements = [test.start, ...conditions.map(statement), 'return 0;'].filter(Boolean);
  return `${headers.map((name) => `#include ${name}\n`).join('')}
int main(${test.check === 'argument' ? 'int argc, char** argv' : ''}) {
${statements.map((line) => `  ${line}\n`).join('')}}
`;
}

export const checksItself = (test) => INNER_CHECKS.includes(test.check);

export function testFiles(project) {
  const files = {};
  for (const test of project.tests) {
    const output = `got ${test.expected} in all`;
    if (!test.usesPager) files[sourceOf(project, test)] = programText(project, test);
    if (test.check === 'script') files[scriptOf(project, test)] = `test "$("$@")" = "${output}"\n`;
    if (test.check === 'golden file') files[goldenFileOf(project, test)] = `${output}\n`;
  }
  return files;
}
