#!/usr/bin/env bash
# run-test.sh PREFIX SECONDS MODE PROGRAM [ARGUMENT...]
# Runs one test command, and leaves PREFIX.log, .status, .signal, .framework and, where the framework writes one, .report.
# MODE is `whole` (change nothing), `cases` (ask for a report) or `list` (ask for the cases' names).
# Under the name `hook` it takes only the command, from hook.c, and also leaves PREFIX.command.
hooked=
if [[ ${0##*/} == hook ]]; then
  unset CPPMEND_HOOK
  hooked=1
  set -- "$CPPMEND_RUN/hooked-$$-$RANDOM" "$CPPMEND_SECONDS" cases "$@"
fi
prefix=$1 seconds=$2 mode=$3
shift 3
tools=${0%/*}
# `--cppmend-case=NAME` is for this script, which chooses that case in a framework that has no such argument.
words=() chosen=() narrowed=
for word; do
  if [[ $word == --cppmend-case=* ]]; then chosen+=("${word#*=}"); else words+=("$word"); fi
done
program=$1
[[ $program == */* ]] || program=$(type -P "$1")

framework_of() {
  [[ -f $1 && $(head -c 2 "$1" | tr -d '\0') != '#!' ]] || return
  local marks
  marks=$(LC_ALL=C grep -aoF -e 23MakeAndRegisterTestInfo -e GTEST_SHARD_INDEX -e 5Catch7AutoReg -e --list-reporters \
    -e --list-test-names-only -e 7doctest6detail -e '[doctest]' -e 5boost9unit_test -e BOOST_TEST_LOG_LEVEL \
    -e _ZN5QTest5qExec -e _ZN7CppUnit10TestRunner3runERK -e libcppunit -e _ZN8UnitTest4Test11GetTestList "$1")
  # Mocking libraries bring GoogleTest into the programs of other frameworks, so it comes last.
  case $marks in
    *doctest*) echo doctest ;;
    *names-only*) echo catch ;;
    *Catch* | *reporters*) echo catch3 ;;
    *boost* | *BOOST*) echo boost ;;
    *qExec*) echo qt ;;
    *TestRunner3run*) echo cppunit-driver ;;
    *libcppunit*) echo cppunit ;;
    *GetTestList*) echo unittest ;;
    ?*) echo googletest ;;
  esac
}

# The detected framework is cached for each program, since CTest can have a test for each case of one large program.
[[ $program == /* ]] && key=$program || key=$PWD/$program
name=${key//\//%}
((${#name} > 150)) && name=${#name}${name: -150}
known=$tools/frameworks/$name
if [[ $known -nt $program ]]; then
  read -r framework <"$known"
else
  framework=$(framework_of "$program")
  # Another test of the same program may be reading it.
  echo "$framework" >"$known.$$" && mv -f "$known.$$" "$known"
fi

asked_mode=$mode
# A command that asks for a listing or a format of its own is testing that output.
for word in "${@:2}"; do
  case $framework:$word in
    *:--help | *:-h | *:--version | *:--list* | *:--gtest_list_tests | catch*:-[lrot] | catch*:--reporter* | catch*:--out* | \
      doctest:*-r=* | doctest:*-reporters=* | doctest:*-o=* | doctest:*-out=* | doctest:*-count | doctest:-l* | \
      boost:--log* | boost:-[lfk] | cppunit-driver:-print | qt:-o | qt:-*xml | qt:-csv | qt:-tap | qt:-teamcity | \
      qt:-silent | qt:-functions | qt:-datatags | qt:-help) mode=whole ;;
  esac
done
# The sandbox has no display, and Qt would start a debugger after a crash.
[[ $framework == qt ]] && export QT_QPA_PLATFORM=${QT_QPA_PLATFORM:-offscreen} QTEST_DISABLE_STACK_DUMP=1
[[ $mode == whole ]] && framework=

if [[ $hooked ]]; then
  shopt -s nocasematch
  [[ $framework || ${program##*/} =~ (test|check|spec|unit) || /${key#"$CPPMEND_SOURCE"} =~ /(unit_?)?tests?/[^.] ]] || exec "$@"
  shopt -u nocasematch
  printf '%s\0' "$PWD" "$key" "${@:2}" >"$prefix.command"
fi
echo "$framework" >"$prefix.framework"

# A test may have been given a PATH of its own, without the folder in which the sandbox has put `timeout`.
timer=${CPPMEND_TIMEOUT:-$(PATH=$PATH:/usr/bin:/bin type -P timeout)}
# AddressSanitizer refuses to start behind a preloaded library.
allow_preloading() { export ASAN_OPTIONS=verify_asan_link_order=0${ASAN_OPTIONS:+:$ASAN_OPTIONS}; }

# A buffered TAP stream loses its last points in a crash, and has what goes to stderr land in the middle of a point.
unbuffer_tap() {
  local file script=${words[1]//[^[:alnum:]]/} verdict
  ((${#script} > 80)) && script=${script: -80}
  verdict=${prefix%/*}/$name.tap-$script
  if [[ ! -e $verdict ]]; then
    for file in "$program" "${words[1]}"; do
      [[ -f $file ]] && LC_ALL=C grep -aom 1 -e 'not ok' -e 'TAP version' -- "$file"
    done >"$verdict.$$"
    mv -f "$verdict.$$" "$verdict"
  fi
  [[ -s $verdict ]] || return
  export PYTHONUNBUFFERED=1
  type -P stdbuf >/dev/null && allow_preloading && words=(stdbuf -oL "${words[@]}")
}

[[ $framework == cppunit* || $framework == unittest ]] && source "$tools/case-selection.sh"
asked=()
case $mode:$framework in
  list:googletest) asked=(--gtest_list_tests) ;;
  list:catch) asked=(--list-test-names-only) ;;
  list:catch3) asked=(--list-tests --verbosity quiet) ;;
  list:doctest) asked=(--dt-list-test-cases) ;;
  list:boost) asked=(--list_content) ;;
  # Only QTEST_MAIN is sure to pass arguments on, and to run one class.
  list:qt) grep -qaF setMainSourcePath "$program" && asked=(-datatags) || exit ;;
  list:cppunit-driver) [[ " $* " == *' -all '* ]] && words=("$1" -print) || exit ;;
  list:cppunit | list:unittest) observe "$framework" || exit ;;
  list:*) exit ;;
  cases:googletest) export GTEST_BRIEF=0 GTEST_COLOR=no ;;
  cases:catch*) asked=(--reporter xml --out "$prefix.report") ;;
  cases:doctest) asked=(--dt-reporters=xml "--dt-out=$prefix.report") ;;
  cases:boost) export BOOST_TEST_LOG_LEVEL=test_suite ;;
  cases:qt) asked=(-v1) ;;
  cases:cppunit | cases:unittest) observe "$framework" ;;
  cases:cppunit-driver) drive_cppunit ;;
  cases:) unbuffer_tap ;;
esac

attempt() {
  local began=$SECONDS
  # Only the shell's own message, such as "Segmentation fault", tells a signal from an exit code over 128.
  { "$timer" -k 5 "$seconds" "$@" 2>&4 4>&-; } 4>&2 2>"$prefix.signal"
  local status=$?
  [[ $status == 124 || $status == 137 ]] && ((SECONDS - began + 1 >= seconds)) && status=timeout
  echo "$status" >"$prefix.status"
}
logged() {
  if [[ $hooked ]]; then
    : >"$prefix.log"
    { attempt "$@" 2>&1 >&3 | tee -a "$prefix.log" >&2; } 3>&1 | tee -a "$prefix.log"
  else
    attempt "$@" >"$prefix.log" 2>&1
  fi
  read -r status <"$prefix.status"
}

journal=${prefix%/*}/journal reads_junit=
[[ $asked_mode == cases && ! $framework ]] && reads_junit=1
source "$tools/junit-files.sh"
begin_junit
logged "${words[@]}" "${asked[@]}"
# A program with a main of its own may refuse the framework's arguments.
[[ $mode == cases && ${asked[*]} && $status != 0 && $status != timeout && ! -s $prefix.report ]] &&
  ! grep -qaF '* Start testing of ' "$prefix.log" && logged "${words[@]}"
# The bundled CppUnit runner lists its long cases but skips them, and fails if no case is left to run.
[[ $narrowed && $status == 1 ]] && grep -qaxF 'OK (0 tests)' "$prefix.log" && status=0 && echo 0 >"$prefix.status"
end_junit
[[ $status == timeout ]] && exit 124
exit "$status"
