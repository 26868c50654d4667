// What the scripted model says about semver-issue.md. One patch breaks an old test, and one fixes half of the issue.
import { call, voteFor } from './scripted-model.js';

function orderTest(path, earlier, later) {
  const content = `#include <cstdio>

#include "semver/version.h"

int main() {
  if (*semver::parse("${earlier}") < *semver::parse("${later}")) return 0;
  std::puts("expected ${earlier} before ${later}, but it is not");
  return 1;
}
`;
  return {
    files: [{ path, content }],
    command: `c++ -std=c++17 -Iinclude ${path} src/*.cpp -o "$TMPDIR/test" && "$TMPDIR/test"`,
  };
}

const HEAD = 'int compare_identifiers(std::string_view a, std::string_view b) {\n';
const BY_LENGTH = '  if (a.size() != b.size()) return a.size() < b.size() ? -1 : 1;\n';

const OLD_CHECK = '    CHECK(before("1.9.0", "1.10.0"));\n';
const NEW_CHECKS = '    CHECK(before("2.0.0-rc.9", "2.0.0-rc.10"));\n    CHECK(before("1.0.0-9", "1.0.0-1a"));\n';

const edit = (search, replace) => call('ApplyPatch', { edits: [{ file: 'src/compare.cpp', search, replace }] });

const withIsNumber = (lines) => `bool is_number(std::string_view identifier) {
  return identifier.find_first_not_of("0123456789") == std::string_view::npos;
}

${HEAD}${lines}`;

const wholeFix = (comment) =>
  withIsNumber(`  if (is_number(a) != is_number(b)) return is_number(a) ? -1 : 1;
  // ${comment}
  if (is_number(a) && a.size() != b.size()) return a.size() < b.size() ? -1 : 1;
`);

export default {
  reproducer: [
    [
      call('FindFunction', { name: 'semver::compare' }),
      call('SubmitReproduction', {
        ...orderTest('repro.cpp', '2.0.0-rc.9', '2.0.0-rc.10'),
        summary: '2.0.0-rc.9 should come before 2.0.0-rc.10, and comes after it.',
      }),
    ],
  ],
  localizer: [
    [
      call('GetFunctionCalls', { functionName: 'semver::compare', direction: 'callees', depth: 2 }),
      call('SubmitLocations', {
        locations: [
          {
            name: 'semver::compare_identifiers',
            file: 'src/compare.cpp',
            line: 12,
            endLine: 14,
            reason: 'It compares every identifier as text, so "10" comes before "9".',
          },
        ],
      }),
    ],
  ],
  patch: [
    [
      edit(HEAD, HEAD + BY_LENGTH),
      call('SubmitPatch', { summary: 'Put shorter identifiers first.' }),
      // The old test that wants "alpha" before "beta" has failed.
      edit(HEAD + BY_LENGTH, withIsNumber(BY_LENGTH.replace('if (', 'if (is_number(a) && is_number(b) && '))),
      call('SubmitPatch', { summary: 'Compare two numeric identifiers by their length first.' }),
    ],
    [
      call('FindFunction', { name: 'compare_identifiers' }),
      edit(HEAD, wholeFix('Numbers have no leading zeros, so the longer is the greater.')),
      call('RunReproduction'),
      call('SubmitPatch', { summary: 'Compare numeric identifiers as numbers, and put them before all others.' }),
    ],
    [
      edit(HEAD, wholeFix('By length, which cannot overflow.')),
      call('SubmitPatch', { summary: 'Order digits-only identifiers numerically, ahead of the rest.' }),
    ],
  ],
  tests: [
    [
      call('SubmitTests', {
        tests: [orderTest('extra.cpp', '1.0.0-rc.99', '1.0.0-rc.100'), orderTest('extra.cpp', '1.0.0-9', '1.0.0-1a')],
      }),
    ],
  ],
  vote: [[voteFor('is_number(a) != is_number(b)', 'It also puts numbers before names, as the issue asks.')]],
  pullRequest: [
    [
      [
        call('ApplyPatch', {
          edits: [{ file: 'test/version_test.cpp', search: OLD_CHECK, replace: OLD_CHECK + NEW_CHECKS }],
        }),
        call('SubmitPullRequest', {
          subject: 'Compare numeric pre-release identifiers as numbers',
          body: 'Every identifier was compared as text, so rc.10 came before rc.9.\nCompare numbers by value, and put them before all other identifiers.',
        }),
      ],
    ],
  ],
};
