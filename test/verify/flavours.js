// One small project, written out for any build system, compiler and kind of test program. Its bug is that clamp()
// returns a value that is too high. CI judges it with Make, which costs least, and flavours.slow.test.js with the rest.
import assert from 'node:assert/strict';
import { after, describe, it } from 'node:test';
import { createTwoFilesPatch } from 'diff';
import which from 'which';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';

export const CLANG = ['clang++', ...[20, 19, 18, 17, 16, 15, 14].map((major) => `clang++-${major}`)].find((name) =>
  which.sync(name, { nothrow: true }),
);

export const FLAVOURS = {
  make: { system: 'make' },
  cmake: { system: 'cmake' },
  meson: { system: 'meson' },
  googletest: { system: 'cmake', googletest: true },
  clang: { system: 'cmake', clang: true },
  unconfined: { system: 'cmake', args: ['--unconfined'] },
};

const SOURCES = {
  'src/num.h': 'int clamp(int value, int low, int high);\nint sign(int value);\nint twice(int value);\n',
  'src/num.cc': `#include "num.h"

int clamp(int value, int low, int high) {
  if (value < low) return low;
  return value;
}
`,
  'src/sign.cc': '#include "num.h"\n\nint sign(int value) {\n  return value < 0 ? -1 : 1;\n}\n',
};

/** `flags` are for every unit, and `testFlags` for the tests alone. Each test is a program, and checks its conditions. */
const PLAN = {
  files: {},
  flags: [],
  testFlags: [],
  libraries: { num: ['src/num.cc', 'src/sign.cc'] },
  tests: { num_test: ['clamp(3, 0, 9) == 3', 'sign(0) == 1'] },
  /** Above each test's checks. */
  prelude: '',
  /** For the end of the build file. */
  more: '',
};

const lines = (...parts) => `${parts.flat().join('\n')}\n`;
const quoted = (words) => words.map((word) => `'${word}'`).join(', ');

const BUILD_FILES = {
  make({ flags, testFlags, libraries, tests, more }) {
    const archives = Object.keys(libraries).map((name) => `lib${name}.a`);
    const programs = Object.keys(tests);
    const objectsOf = (sources) => sources.map((source) => source.replace(/\.cc$/, '.o')).join(' ');
    return {
      Makefile: lines(
        `CXXFLAGS = ${['-Iinclude', '-Isrc', ...flags].join(' ')}`,
        `all: ${archives.join(' ')}`,
        Object.entries(libraries).map(([name, sources]) => `lib${name}.a: ${objectsOf(sources)}\n\tar rcs $@ $^`),
        programs.map(
          (name) => `${name}: tests/${name}.cc libnum.a\n\t$(CXX) $(CXXFLAGS) ${testFlags.join(' ')} $^ -o $@`,
        ),
        `check: ${programs.join(' ')}`,
        programs.map((name) => `\t./${name}`),
        more,
      ),
    };
  },
  cmake: ({ flags, testFlags, libraries, tests, more }, { googletest }) => ({
    'CMakeLists.txt': lines(
      'cmake_minimum_required(VERSION 3.16)\nproject(num CXX)\nenable_testing()',
      'include_directories(include src ${CMAKE_BINARY_DIR})',
      `add_compile_options(${flags.join(' ')})`,
      Object.entries(libraries).map(([name, sources]) => `add_library(${name} ${sources.join(' ')})`),
      Object.keys(tests).flatMap((name) => [
        `add_executable(${name} tests/${name}.cc)`,
        `target_compile_options(${name} PRIVATE ${testFlags.join(' ')})`,
        `target_link_libraries(${name} num${googletest ? ' gtest_main gtest pthread' : ''})`,
        `add_test(NAME ${name} COMMAND ${name})`,
      ]),
      more,
    ),
  }),
  meson: ({ flags, testFlags, libraries, tests, more }) => ({
    'meson.build': lines(
      "project('num', 'cpp', default_options: ['warning_level=0'])",
      `add_project_arguments([${quoted(flags)}], language: 'cpp')`,
      "folders = include_directories('include', 'src')",
      Object.entries(libraries).map(
        ([name, sources]) => `${name} = static_library('${name}', ${quoted(sources)}, include_directories: folders)`,
      ),
      Object.keys(tests).map(
        (name) =>
          `test('${name}', executable('${name}', 'tests/${name}.cc', link_with: num, include_directories: folders, cpp_args: [${quoted(testFlags)}]), is_parallel: false)`,
      ),
      more,
    ),
  }),
};

const plainProgram = (conditions, prelude = '') =>
  lines(
    '#include "num.h"\n#include <assert.h>',
    prelude,
    'int main() {',
    conditions.map((own) => `  assert(${own});`),
    '}',
  );

const googleProgram = (conditions, prelude, name) =>
  lines(
    '#include "num.h"\n#include <gtest/gtest.h>',
    prelude,
    conditions.map((own, at) => `TEST(${name}, Case${at}) {\n  EXPECT_TRUE(${own});\n}`),
  );

function filesOf(plan, flavour) {
  const program = flavour.googletest ? googleProgram : plainProgram;
  const tests = Object.entries(plan.tests).map(([name, own]) => [`tests/${name}.cc`, program(own, plan.prelude, name)]);
  return {
    'include/README': 'Searched before src.\n',
    ...SOURCES,
    ...Object.fromEntries(tests),
    ...BUILD_FILES[flavour.system](plan, flavour),
    ...plan.files,
  };
}

/** A candidate is a list of parts. `[file, search, replace]` is an edit, and an object changes the plan. */
function patchOf(parts, plan, flavour) {
  const before = filesOf(plan, flavour);
  const changed = Object.assign({}, plan, ...parts.filter((part) => !Array.isArray(part)));
  const now = filesOf({ ...changed, files: { ...plan.files, ...changed.files } }, flavour);
  for (const [file, search, replace] of parts.filter(Array.isArray)) {
    assert.ok(now[file].includes(search), `${file} lacks ${search}`);
    now[file] = now[file].replace(search, () => replace);
  }
  return Object.keys(now)
    .filter((file) => now[file] !== before[file])
    .map((file) =>
      createTwoFilesPatch(file in before ? `a/${file}` : '/dev/null', `b/${file}`, before[file] ?? '', now[file]),
    )
    .join('');
}

export const returning = (expression) => ['src/num.cc', 'return value;', `return ${expression};`];
export const aboveClamp = (code) => ['src/num.cc', 'int clamp(', `${code}\nint clamp(`];
export const inHeader = (code) => ['src/num.h', 'int clamp(', `${code}\nint clamp(`];
export const FIX = returning('value > high ? high : value');
/** It passes the reproduction, and fails an old test. */
export const WRONG_FIX = returning('high');

export const statuses = ({ candidates }) => candidates.map(({ status }) => status);

/** `expected` is the verdict, then each candidate's status. A failure shows the whole result. */
export function assertOutcome(result, ...expected) {
  assert.deepEqual([result.verdict, ...statuses(result)], expected, JSON.stringify(result, null, 1));
}

/** The words of a topic's tests. The query of `url`, a test file's own, names the flavour. */
export function flavourOf(url) {
  const name = new URL(url).search.slice(1);
  const flavour = FLAVOURS[name || 'make'];
  const compiler = flavour.clang ? CLANG : 'c++';

  /** A Test that passes where the condition holds. `link` is for the compiler, and is the project's library by default. */
  function holds(condition, { library = 'num', link, prelude } = {}, system = flavour.system) {
    const archive = `${system === 'make' ? '.' : '"$CPPMEND_BUILD"/project'}/lib${library}.a`;
    return {
      files: [{ path: 'repro.cc', content: plainProgram([condition], prelude) }],
      command: `${compiler} -Iinclude -Isrc repro.cc ${link ?? archive} -o repro && ./repro`,
    };
  }

  /** The tests of one project, which share its server and so ROOT's runs. `system` is for a plan that needs its own. */
  function withProject(title, { system, ...differences }, define) {
    if (name && system && system !== flavour.system) return;
    const [plan, own] = [
      { ...PLAN, ...differences },
      { ...flavour, ...(system && { system }) },
    ];
    const options = flavour.clang ? [`CMAKE_CXX_COMPILER=${compiler}`] : undefined;
    let started;
    const server = () => (started ??= serve(null, makeFolder(filesOf(plan, own)), { args: flavour.args }));
    const inputOf = (candidates, more) => ({
      candidates: candidates.map((parts) => patchOf(parts, plan, own)),
      reproduction: holds('clamp(12, 0, 9) == 9', {}, own.system),
      options,
      ...more,
    });
    async function select(candidates, more) {
      const result = await (await server()).call('SelectPatch', inputOf(candidates, more));
      assert.notEqual(result.reproduction?.reproduces, false, JSON.stringify(result.reproduction));
      return result;
    }
    /** The result, with what the selection said that it was doing. */
    async function selectWatching(candidates, more) {
      const { client } = await server();
      const steps = [];
      const onprogress = ({ message }) => steps.push(message);
      let result;
      do {
        const input = result ? { job: result.job } : inputOf(candidates, more);
        result = (await client.callTool({ name: 'SelectPatch', arguments: input }, { onprogress })).structuredContent;
      } while (result.running);
      return { ...result, steps };
    }
    describe(name ? `${name}: ${title}` : title, () => {
      after(async () => (await started)?.close());
      define(select, selectWatching);
    });
  }

  /** A test that CI has no time for. */
  const slowIt = (...test) => name && it(...test);
  return { ...flavour, compiler, holds, withProject, slowIt };
}
