// Writes a project's build files, for each build system.
import { relative } from 'node:path/posix';
import { PROGRAM_SOURCE } from './product-code.js';
import { commandOf, patternOf, sourceOf } from './suite.js';

const text = (...lines) => `${lines.flat(Infinity).filter(Boolean).join('\n')}\n`;
const words = (...list) => list.flat().filter(Boolean).join(' ');
const warningsOf = (project) => ['-Wall', ...(project.werror ? ['-Werror'] : [])];
const hasLibrary = ({ form }) => ['static', 'shared', 'objects'].includes(form);
const isNested = (project) => project.nestedBuildFile && project.suite !== 'empty';

/** A path from the root, as the build file that lists the tests must spell it. */
const fromTests = (project, path) => (isNested(project) ? relative(project.testFolder, path) : path);

function cmake(project) {
  const { form, sources, template } = project;
  const executable = (name, source, linked = true) => [
    `add_executable(${words(name, source, linked && !hasLibrary(project) && '${PAGING_SOURCES}')})`,
    linked && hasLibrary(project) && `target_link_libraries(${name} paging)`,
  ];
  const word = (part) => {
    if (part.program) return `$<TARGET_FILE:${part.program}>`;
    return part.file ? `\${PROJECT_SOURCE_DIR}/${part.file}` : part;
  };
  const tests = project.tests.map((test) => {
    const [first, ...rest] = commandOf(project, test);
    const properties = words(
      patternOf(test) && `PASS_REGULAR_EXPRESSION "${patternOf(test)}"`,
      test.disabled && 'DISABLED ON',
      test.shouldFail && 'WILL_FAIL ON',
      test.maySkip && 'SKIP_RETURN_CODE 77',
      test.variable && `ENVIRONMENT ${test.variable}`,
    );
    return [
      !test.usesPager && executable(test.name, fromTests(project, sourceOf(project, test)), !test.standalone),
      test.flags.length > 0 && `target_compile_options(${test.name} PRIVATE ${words(test.flags)})`,
      !test.unlisted && [
        `add_test(NAME ${test.name} COMMAND ${words(first.program ?? first, rest.map(word))})`,
        properties && `set_tests_properties(${test.name} PROPERTIES ${properties})`,
      ],
    ];
  });
  const kind = { static: 'STATIC', shared: 'SHARED', objects: 'OBJECT' }[form];
  const top = text(
    'cmake_minimum_required(VERSION 3.16)',
    'project(pager CXX)',
    project.release && 'set(CMAKE_BUILD_TYPE Release)',
    project.cachedFlags.length > 0 && `set(CMAKE_CXX_FLAGS "${words(project.cachedFlags)}" CACHE STRING "" FORCE)`,
    `add_compile_options(${words(warningsOf(project), project.flags)})`,
    Object.entries(project.options).map(([name, on]) => [
      `option(${name} "" ${on ? 'ON' : 'OFF'})`,
      `if(${name})\n  add_compile_definitions(${name})\nendif()`,
    ]),
    template && ['set(PAGE_LINES 50)', `configure_file(${template.input} ${template.output} @ONLY)`],
    Object.entries(project.generated).map(
      ([name, definition]) => `file(WRITE \${PROJECT_BINARY_DIR}/${name} "#define ${words(definition)}\\n")`,
    ),
    'include_directories(include ${PROJECT_BINARY_DIR})',
    kind
      ? `add_library(${words('paging', kind, sources)})`
      : `set(${words('PAGING_SOURCES', ...sources.map((file) => word({ file })))})`,
    executable('pager', PROGRAM_SOURCE),
    'enable_testing()',
    isNested(project) ? `add_subdirectory(${project.testFolder})` : tests,
    project.lastLines,
  );
  return { 'CMakeLists.txt': top, ...(isNested(project) && { [`${project.testFolder}/CMakeLists.txt`]: text(tests) }) };
}

function meson(project) {
  const { form, template } = project;
  const quoted = (word) => `'${word}'`;
  const call = (name, ...list) => `${name}(${list.flat().filter(Boolean).join(', ')})`;
  const library = {
    static: 'link_with: paging',
    shared: 'link_with: paging',
    objects: 'objects: paging.extract_all_objects(recursive: false)',
  }[form];
  const executable = (name, source, { standalone, flags = [] } = {}) =>
    `${name} = ${call(
      'executable',
      [name, source].map(quoted),
      !standalone && (library ?? 'paging_sources'),
      'include_directories: headers',
      flags.length > 0 && `cpp_args: [${flags.map(quoted).join(', ')}]`,
    )}`;
  const word = (part) => {
    if (part.program) return `${part.program}.full_path()`;
    return part.file ? `files('${fromTests(project, part.file)}')` : quoted(part);
  };
  const tests = project.tests.map((test) => {
    // Meson has no output patterns of its own.
    const search = patternOf(test) ? ['sh', '-c', `"$0" "$@" | grep -q "${patternOf(test)}"`] : [];
    const [first, ...rest] = [...search, ...commandOf(project, test)];
    const needed = rest.find((part) => part.program);
    return [
      !test.usesPager && executable(test.name, fromTests(project, sourceOf(project, test)), test),
      !test.unlisted &&
        call(
          'test',
          quoted(test.name),
          test.disabled ? 'disabler()' : (first.program ?? `find_program('${first}')`),
          rest.length > 0 && `args: [${rest.map(word).join(', ')}]`,
          needed && `depends: ${needed.program}`,
          test.shouldFail && 'should_fail: true',
          test.variable && `env: ['${test.variable}']`,
        ),
    ];
  });
  const defaults = [project.werror && 'werror=true', project.release && 'b_ndebug=true'].filter(Boolean);
  const flags = [...project.flags, ...project.cachedFlags];
  const top = text(
    `project('pager', 'cpp', default_options: [${['warning_level=1', ...defaults].map(quoted).join(', ')}])`,
    flags.length > 0 && call('add_project_arguments', flags.map(quoted), "language: 'cpp'"),
    Object.keys(project.options).map(
      (name) => `if get_option('${name.toLowerCase()}')\n  add_project_arguments('-D${name}', language: 'cpp')\nendif`,
    ),
    template &&
      `configure_file(input: '${template.input}', output: '${template.output}', configuration: {'PAGE_LINES': 50})`,
    Object.entries(project.generated).map(
      ([name, [macro, value]]) => `configure_file(output: '${name}', configuration: {'${macro}': ${value}})`,
    ),
    "headers = include_directories('include', '.')",
    `paging_sources = ${call('files', project.sources.map(quoted))}`,
    library &&
      `paging = ${form === 'shared' ? 'shared' : 'static'}_library('paging', paging_sources, include_directories: headers)`,
    executable('pager', PROGRAM_SOURCE),
    isNested(project) ? `subdir('${project.testFolder}')` : tests,
    project.lastLines,
  );
  const options = Object.entries(project.options).map(
    ([name, on]) => `option('${name.toLowerCase()}', type: 'boolean', value: ${on})`,
  );
  return {
    'meson.build': top,
    'meson_options.txt': text(options),
    ...(isNested(project) && { [`${project.testFolder}/meson.build`]: text(tests) }),
  };
}

/** Make keeps no list of results, so each recipe prints `finished NAME` after a test that passed. */
function checkRules(project) {
  const tests = project.tests.filter((test) => !test.unlisted && !test.disabled);
  const programs = (list) => [
    ...new Set(list.flatMap((test) => commandOf(project, test).flatMap((part) => part.program ?? []))),
  ];
  const line = (test) =>
    words(
      test.shouldFail && '!',
      test.variable,
      commandOf(project, test).map((part) => (part.program ? `./${part.program}` : (part.file ?? part))),
      patternOf(test) && `| grep -q "${patternOf(test)}"`,
      test.maySkip && '|| test $$? = 77',
    );
  const recipe = (test) => [`\t${line(test)}`, `\t@echo finished ${test.name}`];
  // One recipe stops at its first failure, which would hide the tests after one that fails already.
  if (project.recipe === 'goals' || project.suite !== 'passes') {
    return [
      words('check:', ...tests.map(({ name }) => `check-${name}`)),
      tests.map((test) => [words(`check-${test.name}:`, programs([test])), recipe(test)]),
    ];
  }
  if (project.recipe === 'loop' && tests.every((test) => line(test) === `./${test.name}`)) {
    return [
      words('TESTS =', programs(tests)),
      'check: $(TESTS)',
      '\tfor name in $(TESTS); do ./$$name || exit 1; echo finished $$name; done',
    ];
  }
  return [words('check:', programs(tests)), tests.map(recipe)];
}

function make(project) {
  const { form, template } = project;
  const library = { static: 'libpaging.a', shared: 'libpaging.so', objects: '$(OBJECTS)' }[form] ?? '$(SOURCES)';
  const executable = (name, source, { standalone, flags = [] } = {}) => [
    words(`${name}:`, source, !standalone && library, '| $(GENERATED)'),
    `\t${words('$(CXX) $(CXXFLAGS)', flags, '$^ -o $@', form === 'shared' && "-Wl,-rpath,'$$ORIGIN'")}`,
  ];
  const tests = project.suite !== 'empty' && [
    project.tests.map((test) => !test.usesPager && executable(test.name, sourceOf(project, test), test)),
    checkRules(project),
  ];
  const generated = [...(template ? [template.output] : []), ...Object.keys(project.generated)];
  const top = text(
    words('CXXFLAGS = -Iinclude -I.', warningsOf(project), form === 'shared' && '-fPIC', project.flags),
    project.cachedFlags.length > 0 && words('CXXFLAGS +=', project.cachedFlags),
    project.release && 'CXXFLAGS += -O2 -DNDEBUG',
    Object.entries(project.options).map(([name, on]) => [
      `${name} ?= ${on ? 'yes' : 'no'}`,
      `ifeq ($(${name}),yes)\nCXXFLAGS += -D${name}\nendif`,
    ]),
    words('SOURCES =', project.sources),
    words('GENERATED =', generated),
    'all: pager',
    template && [`${template.output}: ${template.input}`, "\tsed 's/@PAGE_LINES@/50/' $< > $@"],
    Object.entries(project.generated).map(([name, definition]) => [
      `${name}:`,
      `\techo '#define ${words(definition)}' > $@`,
    ]),
    hasLibrary(project) && ['OBJECTS = $(SOURCES:.cc=.o)', '$(OBJECTS): $(GENERATED)'],
    form === 'static' && ['libpaging.a: $(OBJECTS)', '\t$(AR) rcs $@ $^'],
    form === 'shared' && ['libpaging.so: $(OBJECTS)', '\t$(CXX) -shared $^ -o $@'],
    executable('pager', PROGRAM_SOURCE),
    isNested(project) ? `include ${project.testFolder}/rules.mk` : tests,
    project.lastLines,
  );
  return { Makefile: top, ...(isNested(project) && { [`${project.testFolder}/rules.mk`]: text(tests) }) };
}

export const buildFiles = (project) => ({ cmake, meson, make })[project.system](project);
