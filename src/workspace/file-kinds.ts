// What a file is, going by its name. This is the only place that guesses so. Where a build is at hand,
// verify/file-roles.ts asks the build first.
import { posix } from 'node:path';

const extensions = (list: string): Set<string> => new Set(list.split(' '));

const UNITS = extensions('.c .cc .cp .cpp .cxx .c++ .cu .hip .ino .cppm .ccm .cxxm .c++m .ixx .mpp .mxx');
const HEADERS = extensions('.h .hh .hp .hpp .hxx .h++ .cuh .inl .ipp .tpp .tcc .txx .icc .inc .def .ii');
const OBJECTIVE_C = extensions('.m .mm');
const GENERATOR_INPUTS = extensions('.y .yy .ypp .l .ll .lpp .re .rl .proto .fbs .capnp .ui');
const INTERFACES = extensions('.proto .fbs .capnp');

const extensionOf = (file: string): string => posix.extname(file).toLowerCase();

/** `config.h` for the templates `config.h.in`, `config.h.cmake` and `config.h.meson`. */
export const withoutTemplateSuffix = (file: string): string =>
  file.replace(/(?<=\.[chit][\w+]{0,3})\.(?:in|cmake|meson)$/i, '');

/** A file that a compiler is given, as against one that it includes. */
export const isTranslationUnit = (file: string): boolean =>
  UNITS.has(extensionOf(file)) || OBJECTIVE_C.has(extensionOf(file));

/** A file that a compiler reads as it is. */
export const isCpp = (file: string): boolean => isTranslationUnit(file) || HEADERS.has(extensionOf(file));

/** C or C++ that our own parser reads, which includes the templates of such files and excludes Objective-C. */
export const isSourceFile = (file: string): boolean =>
  isCpp(withoutTemplateSuffix(file)) && !OBJECTIVE_C.has(extensionOf(file));

/** Objective-C, a grammar or a Qt form. It names C++ symbols, and our parser does not read it. */
export const isUnparsedCode = (file: string): boolean =>
  OBJECTIVE_C.has(extensionOf(file)) || (GENERATOR_INPUTS.has(extensionOf(file)) && !INTERFACES.has(extensionOf(file)));

export const isQtForm = (file: string): boolean => extensionOf(file) === '.ui';

/** Whether a source file is meant to be included. */
export const isHeader = (file: string): boolean => !isTranslationUnit(withoutTemplateSuffix(file));

/** `.C` is C++, as compilers take it. */
export const isCFile = (file: string): boolean => file.endsWith('.c');

/** A file with no extension, as the headers of the standard library, Eigen and Qt have. Its text decides. */
export const mayBeHeader = (file: string): boolean => !posix.basename(file).includes('.');

const MODE_LINE = /-\*-.{0,40}c\+\+.{0,40}-\*-/i;
const LEADING_COMMENT = /\s*(?:\/\/.*|\/\*[^]*?\*\/)/y;
const FIRST_CODE =
  /\s*(?:#\s*(?:include\s*[<"]|pragma\s+\w|ifn?def\s+\w+\s*(?:$|\/)|if\s+!?\s*defined)|#define\s+\w|namespace\s+[\w:]*\s*\{|template\s*<|(?:class|struct)\s+\w+[\w\s:,<>]{0,200}\{|(?:inline|constexpr)\s[\w\s:&*<>]{1,200}[(=])/my;

/** Whether the first thing after any comments is C++, as against a script, a makefile or prose that quotes code. */
export function looksLikeHeader(text: string): boolean {
  const head = text.slice(0, 20_000);
  if (head.startsWith('#!') || head.includes('\0')) return false;
  if (MODE_LINE.test(head.slice(0, 200))) return true;
  let codeStart = (LEADING_COMMENT.lastIndex = 0);
  while (LEADING_COMMENT.test(head)) codeStart = LEADING_COMMENT.lastIndex;
  FIRST_CODE.lastIndex = codeStart;
  return FIRST_CODE.test(head);
}

/** C++, or what a build turns into C++: a template, a grammar or an interface. `text` decides where there is no extension. */
export const isCode = (file: string, text = ''): boolean =>
  isCpp(withoutTemplateSuffix(file)) ||
  GENERATOR_INPUTS.has(extensionOf(file)) ||
  (mayBeHeader(file) && looksLikeHeader(text));

const BUILD_FILE =
  /(^|\/)(CMakeLists\.txt|CMakePresets\.json|meson[._]\w+(\.txt)?|configure(\.ac|\.in)?|(GNU)?[Mm]akefile(\.\w+)?)$|\.(cmake|mk|m4|am)$/;

export const isBuildFile = (file: string): boolean => BUILD_FILE.test(file);

export const isMarkup = (file: string): boolean => /\.(md|markdown|rst|adoc|dox)$/i.test(file);

/** A plain text file counts only under one of the customary names, in their customary capitals. */
export const isDocument = (file: string): boolean =>
  isMarkup(file) || /(^|\/)(CHANGELOG|Change[Ll]og|CHANGES|NEWS|README|AUTHORS|THANKS)(\.txt)?$/.test(file);

const VENDOR_FOLDER =
  /(?:^|\/)(?:(?:third|3rd)[-_ ]?part(?:y|ies)(?:[-_]\w+)?|vendor(?:ed|s)?|extern(?:als?)?|ext(?:ern(?:al)?)?[-_]?libs?|_?deps|dependencies|bundled|subprojects|submodules|vcpkg_installed|node_modules)\//i;

export const isVendored = (file: string): boolean => VENDOR_FOLDER.test(file);

/** `parseHTTPHeader_test` is `parse`, `http`, `header` and `test`. */
export function wordsOfFileName(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

/** `parser` for `src/parser.tab.cc`. */
export const stemOf = (file: string): string => posix.basename(file).replace(/(?<=.)\..*/s, '');

/** `parser_tests/` and `unit_test/` hold tests, but `hit_test/` is a feature. */
const TEST_FOLDER =
  /(^|\/)((unit|self|auto|g|integration|regression|functional|system|smoke|stress|fuzz|perf|e2e)?[-_]?test(s|ing|suite|data)?|[\w-]{1,60}[-_]tests|fixtures)\//i;
const TEST_FILE = /(^|\/)((test|tst)[-_][^/]*|[^/]*([-_.](unit)?tests?|[a-z]Tests?)|(unit)?tests?)\.\w+$/;

export const isInTestFolder = (file: string): boolean => TEST_FOLDER.test(file);

/** Under one of the customary folders of a product's own code. */
export const isInProductFolder = (file: string): boolean => /(^|\/)(src|source|include|lib)\//i.test(file);

export const isTestPath = (file: string): boolean => isInTestFolder(file) || TEST_FILE.test(file);

/** For programs, targets and folders, which are also called checks, specs or units. */
export const isTestName = (name: string): boolean =>
  isTestPath(name) ||
  wordsOfFileName(posix.basename(name)).some((word) =>
    /^(test\w*|\w+tests|(unit|run|self|all|g)test|checks?|specs?|unit)$/.test(word),
  );
