#!/usr/bin/env bash
# Sets everything up, then runs the tests: all of them, or those whose path holds an argument.
set -euo pipefail
cd "$(dirname "$0")"
EXTRA_PACKAGES='clang-format autoconf automake catch2 clang-16 doctest-dev gdb googletest libboost-test-dev libclang-rt-16-dev libcppunit-dev libgtest-dev libunittest++-dev llvm-16 meson procps qtbase5-dev'
[[ " $* " != *' --slow '* ]] || EXTRA_PACKAGES+=' chromium redis-server'
source scripts/setup.sh
status=0
node scripts/test.js "$@" || status=$?
finish_meanwhile
exit $status
