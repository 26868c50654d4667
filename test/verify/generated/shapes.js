// The dimensions of a project. Each is drawn alone, unless an earlier one rules some of its values out.

const SYSTEMS = ['cmake', 'meson', 'make'];
const FORMS = ['static', 'shared', 'objects', 'sources', 'header-only', 'program'];

/** Files that are compiled by themselves. All but the first have a name that suggests a document or a test. */
const SOURCES = ['src/pages.cc', 'src/changeset.cc', 'src/hit_test/pages.cc', 'src/test_page.cc'];
const INCLUDED = [
  'include/page_count.h',
  'include/detail/page_count.icc',
  'include/paging/PageCount',
  'include/hit_test/page_count.h',
  'src/page_count.h.in',
];

/** Under these a right fix can be verified. */
const SUFFICIENT_SUITES = ['passes', 'passes', 'passes', 'one fails', 'one does not build'];
const INSUFFICIENT_SUITES = ['never uses the library', 'most do not build', 'asserts the bug', 'empty'];

/** The checks that a test program makes by itself, and those whose expected value lies outside it. */
export const INNER_CHECKS = ['assert', 'assert', 'exit code', 'macro'];
const OUTER_CHECKS = ['argument', 'pattern', 'golden file', 'script'];

export const isVerifiable = ({ suite, fault }) => SUFFICIENT_SUITES.includes(suite) && fault !== 'inactive branch';

function reproductionsFor({ form, fault }) {
  // Only the project's build knows an option's default, and only a build of one's own takes the inactive branch.
  if (fault === 'inactive branch') return ['compiles the sources'];
  return [
    'runs the program',
    ...(fault === 'option' ? [] : ['compiles the sources']),
    ...(form === 'static' || form === 'shared' ? ['links the library', 'links the library'] : []),
  ];
}

/** With `verifiable`, the shape is one in which a right fix deserves `verified`. */
export function drawShape(seed, { pick, oneIn }, verifiable) {
  const system = SYSTEMS[seed % SYSTEMS.length];
  const form = pick(FORMS);
  const fault = !verifiable && oneIn(15) ? 'inactive branch' : pick([...Array(5).fill('expression'), 'data', 'option']);
  const check = pick(form === 'program' ? OUTER_CHECKS : [...INNER_CHECKS, ...INNER_CHECKS, ...OUTER_CHECKS]);
  return {
    system,
    form,
    fault,
    faultyFile: pick(form === 'header-only' ? INCLUDED : [...SOURCES, ...INCLUDED]),
    check,
    suite: pick(!verifiable && oneIn(5) ? INSUFFICIENT_SUITES : SUFFICIENT_SUITES),
    testFolder: pick(['tests', 'src', 'trials']),
    testSuffix: pick(['_test', '']),
    nestedBuildFile: oneIn(2),
    werror: oneIn(2),
    reproduction: pick(reproductionsFor({ form, fault })),
    ...(check === 'assert' && { assertIncludedFirst: oneIn(2) }),
    ...(check === 'macro' && { macroInInclude: oneIn(2) }),
    ...(check === 'golden file' && { goldenExtension: pick(['txt', 'out', 'md']) }),
    ...(system === 'make' && { recipe: pick(['goals', 'lines', 'loop']) }),
  };
}
