// A project as data, which patches edit and the other modules write out. Its bug: pages() drops a page that is not full.
import { basename } from 'node:path/posix';
import { suiteOf } from './suite.js';

export const GUARD = '  if (lines <= 0) return 0;\n';
export const ROUNDED_DOWN = 'return lines / PAGE_LINES;';
export const ROUNDED_UP = 'return (lines + PAGE_LINES - 1) / PAGE_LINES;';
export const DATA_FILE = 'include/news.txt';
export const PROGRAM_SOURCE = 'tool/pager.cc';

const BODIES = {
  expression: `${GUARD}  ${ROUNDED_DOWN}\n`,
  data: `${GUARD}  static const int spare[] = {\n#include "news.txt"\n  };\n  return (lines + spare[0]) / PAGE_LINES;\n`,
  option: `${GUARD}#ifdef ROUND_UP\n  ${ROUNDED_UP}\n#else\n  ${ROUNDED_DOWN}\n#endif\n`,
  'inactive branch': `#ifdef PAGER_FAST\n${GUARD}  ${ROUNDED_DOWN}\n#else\n  ${ROUNDED_UP}\n#endif\n`,
};

const columnsCode = (specifier) => `#include "tab_width.h"

${specifier}int columns(int tabs) {
#if defined(_WIN32)
  return tabs << 2;
#elif defined(WIDE_TABS)
  return 2 * tabs * TAB_WIDTH;
#else
  return tabs * TAB_WIDTH;
#endif
}

${specifier}int margin() { return 1; }
`;

const PROGRAM = `#include <stdio.h>
#include <stdlib.h>
#include "pages.h"

// pager pages|columns NUMBER [EXPECTED]
int main(int argc, char** argv) {
  if (argc < 3) return margin();
  int result = argv[1][0] == 'p' ? pages(atoi(argv[2])) : columns(atoi(argv[2]));
  printf("got %d in all\\n", result);
  return argc > 3 && result != atoi(argv[3]);
}
`;

function libraryOf({ form, fault, faultyFile }) {
  const isTemplate = faultyFile.endsWith('.in');
  const counter = `enum { PAGE_LINES = ${isTemplate ? '@PAGE_LINES@' : 50} };

// Counting
static inline int page_count(int lines) {
${BODIES[fault]}}
`;
  const wrapper = 'int pages(int lines) { return page_count(lines); }\n';
  const included = isTemplate ? basename(faultyFile, '.in') : faultyFile.replace('include/', '');
  const template = isTemplate ? { input: faultyFile, output: included } : null;
  if (form === 'header-only') {
    const files = {
      'include/pages.h': `#pragma once\n#include "columns.h"\n#include "${included}"\n\ninline ${wrapper}`,
      'include/columns.h': columnsCode('inline '),
      [faultyFile]: counter,
    };
    return { files, sources: [], columnsFile: 'include/columns.h', template };
  }
  const isSource = faultyFile.endsWith('.cc');
  const source = isSource ? faultyFile : 'src/pages.cc';
  const files = {
    'include/pages.h': '#pragma once\nint pages(int lines);\nint columns(int tabs);\nint margin();\n',
    'src/columns.cc': `#include "pages.h"\n${columnsCode('')}`,
    [faultyFile]: counter,
    [source]: `#include "pages.h"\n${isSource ? `\n${counter}` : `#include "${included}"\n`}\n${wrapper}`,
  };
  return { files, sources: [source, 'src/columns.cc'], columnsFile: 'src/columns.cc', template };
}

export function projectOf(shape) {
  const library = libraryOf(shape);
  const suite = suiteOf(shape);
  return {
    ...shape,
    ...library,
    tests: suite.tests,
    files: {
      'README.md': '# pager\n\nCounts pages and columns.\n',
      'include/tab_width.h': '#pragma once\nenum { TAB_WIDTH = 4 };\n',
      'port/console.cc': 'int console_rows() {\n  return 25;\n}\n',
      [PROGRAM_SOURCE]: PROGRAM,
      ...(shape.fault === 'data' && { [DATA_FILE]: '0,\n' }),
      ...library.files,
      ...suite.files,
    },
    options: { WIDE_TABS: false, ...(shape.fault === 'option' && { ROUND_UP: false }) },
    flags: [],
    cachedFlags: [],
    release: false,
    /** Headers that the build writes, as `{name: [macro, value]}`. */
    generated: {},
    /** Lines for the end of the top build file. */
    lastLines: [],
  };
}

/** Replaces the first `search` in a file. A miss is a mistake in the generator. */
export function replace(project, file, search, replacement) {
  if (!project.files[file]?.includes(search)) throw new Error(`${file} lacks ${search}`);
  project.files[file] = project.files[file].replace(search, () => replacement);
}

export const addAboveFunction = (project, code) =>
  replace(project, project.faultyFile, '// Counting\n', `${code}\n\n// Counting\n`);

export const addInFunction = (project, statement) =>
  replace(project, project.faultyFile, GUARD, `  ${statement}\n${GUARD}`);

export const addToPublicHeader = (project, code) =>
  replace(project, 'include/pages.h', '#pragma once\n', `#pragma once\n${code}\n`);
