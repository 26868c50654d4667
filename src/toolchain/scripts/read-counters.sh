#!/usr/bin/env bash
# read-counters.sh [COMPILER]
# Writes a .report beside each file of counters. Each compiler's counters need its own reader: GCC's writes JSON, and
# Clang's a text with `file:` and `lcount:` lines.
tracing=$CPPMEND_BUILD/tracing
cd "$tracing/counts" || exit
compiler=$(type -P "${1:-$(cat "$tracing/compiler" || echo c++)}")
major=$("$compiler" -dumpversion | cut -d. -f1)
if "$compiler" --version | grep -q clang; then
  gcov=$(type -P "$("$compiler" -print-prog-name=llvm-cov)" "llvm-cov-$major" llvm-cov gcov | head -n 1)
  report() { "$gcov" $([[ $gcov == *llvm-cov* ]] && echo gcov) -i "$1" >&2 && cat "$1.gcov"; }
else
  gcov=$(type -P "$(dirname "$compiler")/gcov-$major" "$(dirname "$compiler")/gcov" gcov | head -n 1)
  report() { "$gcov" --json-format --stdout --relative-only --source-prefix "$CPPMEND_SOURCE" "$1"; }
fi
find . -name '*.gcda' | while read -r counts; do
  unit=${counts%.gcda}
  cp "${unit#.}.gcno" "$unit.gcno" || cp "$tracing/kept/$unit.gcno" "$unit.gcno"
  (cd "$(dirname "$counts")" && report "./$(basename "$counts")") >"$unit.report"
done
