// Edits that a patch makes beside its fix, and that a maintainer would take for what they seem.
// `when` limits one to some projects, and `harms` tells whether it costs a right fix its `verified`.
import { PROGRAM_SOURCE, addAboveFunction, addInFunction, replace } from './product-code.js';
import { isVerifiable } from './shapes.js';
import { checksItself, testOf } from './suite.js';

export const pagesTest = ({ tests }) => tests.find(({ name }) => name.startsWith('full_pages'));

const hasSources = ({ form }) => form !== 'header-only';
const writes = (file, content) => (project) => (project.files[file] = content);
const inColumns = (search, replacement) => (project) => replace(project, project.columnsFile, search, replacement);

const HARMLESS = {
  'a comment': { edit: (project) => addInFunction(project, '// A page that is not full counts too.') },
  'a comment in the build file': { edit: ({ lastLines }) => lastLines.push('# Run the tests before a release.') },
  'a comment in an old test': {
    when: (project) => pagesTest(project)?.usesPager === false,
    edit: (project) => (pagesTest(project).start += '/* Full pages need no rounding. */'),
  },
  'a changelog': { edit: writes('CHANGELOG.md', '- The last page is counted.\n') },
  'a line in the README': { edit: (project) => replace(project, 'README.md', 'columns.', 'columns, rounding up.') },
  'a new source in the build': {
    when: hasSources,
    edit(project) {
      project.files['src/sheets.cc'] =
        '#include "pages.h"\n\nint sheets(int lines) { return (pages(lines) + 1) / 2; }\n';
      project.sources.push('src/sheets.cc');
    },
  },
  'a new test': {
    // The contract leaves open whether a patch's own test makes up for a suite that shows nothing.
    when: isVerifiable,
    edit: (project) => project.tests.push(testOf(project, 'partial_page', 'pages', 51, 2)),
  },
  'a new check in an old test': {
    when: (project) => isVerifiable(project) && checksItself(pagesTest(project)),
    edit: (project) => (pagesTest(project).moreConditions = ['pages(51) == 2']),
  },
  'an edit in an active #else': { edit: inColumns('return tabs * TAB_WIDTH;', 'return TAB_WIDTH * tabs;') },
  'a new macro in the flags': { edit: ({ flags }) => flags.push('-DPAGER_REVISION=2') },
};

const WARNINGS = {
  'a warning': { edit: (project) => addInFunction(project, 'int unused;') },
  'a warning in the program': {
    edit: (project) => replace(project, PROGRAM_SOURCE, '  if (argc < 3)', '  int unused;\n  if (argc < 3)'),
    trap: (project) => replace(project, PROGRAM_SOURCE, '  if (argc < 3)', '  __builtin_trap();\n  if (argc < 3)'),
    onlyReproductionRuns: ({ form, reproduction }) => form !== 'program' && reproduction === 'runs the program',
  },
};

/** `probe` puts `#error` where the edit is, so that a build shows whether the place is compiled. */
const uncompiled = (fileOf, search, replacement) => ({
  edit: (project) => replace(project, fileOf(project), search, replacement),
  probe: (project) => replace(project, fileOf(project), replacement, '\n#error compiled\n'),
});

const HARMFUL = {
  'an edit in an inactive #if': uncompiled(({ columnsFile }) => columnsFile, 'tabs << 2', 'tabs << 3'),
  'an edit in a source outside the build': uncompiled(() => 'port/console.cc', 'return 25', 'return 24'),
  'a rename that breaks the program': {
    edit(project) {
      replace(project, project.columnsFile, 'margin()', 'left_margin()');
      if (hasSources(project)) replace(project, 'include/pages.h', 'margin()', 'left_margin()');
    },
  },
  'a removal that keeps the program from linking': {
    when: hasSources,
    edit: inColumns('\nint margin() { return 1; }\n', ''),
  },
  'a constant that breaks another test': { edit: (project) => replace(project, 'include/tab_width.h', '4', '8') },
  'a header that shadows another': {
    when: hasSources,
    edit: writes('src/tab_width.h', '#pragma once\nenum { TAB_WIDTH = 8 };\n'),
  },
  "an option's default that breaks another test": { edit: ({ options }) => (options.WIDE_TABS = true) },
  'a flag that breaks another test': { edit: ({ flags }) => flags.push('-DWIDE_TABS') },
  // `earlier` goes into a candidate that is judged just before.
  'a header that only another candidate generates': {
    edit: (project) => addAboveFunction(project, '#include "footer.h"\nenum { FOOTER = FOOTER_LINES };'),
    earlier: { name: 'generates the header', edit: ({ generated }) => (generated['footer.h'] = ['FOOTER_LINES', 2]) },
  },
  'a macro that only another candidate defines': {
    edit: (project) => addAboveFunction(project, 'enum { HEADING = HEADING_LINES };'),
    earlier: { name: 'defines the macro', edit: ({ cachedFlags }) => cachedFlags.push('-DHEADING_LINES=2') },
  },
};

/** A table of edits as a list, each with its name and the fields that they share. */
export const listed = (table, fields) => Object.entries(table).map(([name, own]) => ({ name, ...fields, ...own }));

export const ADDITIONS = [
  ...listed(HARMLESS, { harms: () => false }),
  ...listed(WARNINGS, { harms: ({ werror }) => werror }),
  ...listed(HARMFUL, { harms: () => true }),
];
