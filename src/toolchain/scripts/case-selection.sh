# Read by run-test.sh, for the frameworks whose arguments can't ask for a report, a listing or cases.
# Each function changes `words`, the command, for `mode` and for the cases in `chosen`.

# observe NAME: preloads scripts/observe-NAME.cpp. Where that can't be compiled, the program is one test.
observe() {
  local source=$tools/observe-$1.cpp library=$tools/observe-$1.so symbols=
  if [[ ! -e $library || $source -nt $library ]]; then
    # The compilers on PATH would add the project's flags, and record this as part of its build.
    PATH=/usr/local/bin:/usr/bin:/bin c++ -std=c++11 -w -shared -fPIC -o "$library.$$" "$source" -ldl &>/dev/null || : >"$library.$$"
    mv -f "$library.$$" "$library"
  fi
  [[ $1 == unittest ]] && symbols=$(nm -P "$program" 2>/dev/null | grep -E '^_ZN8UnitTest(4Test11GetTestList|11CurrentTest7Results)Ev ')
  [[ -s $library ]] || return
  local variables=("LD_PRELOAD=$library${LD_PRELOAD:+:$LD_PRELOAD}" "CPPMEND_EVENTS=$prefix.report")
  [[ $symbols ]] && variables+=("CPPMEND_SYMBOLS=$symbols")
  [[ $mode == list ]] && variables+=(CPPMEND_LIST=1)
  ((${#chosen[@]})) && variables+=("CPPMEND_CASES=$(printf '\n%s' "${chosen[@]}")"$'\n')
  allow_preloading
  words=(env "${variables[@]}" "${words[@]}")
}

# Selects cases for a bundled CppUnit runner. It saves the runner's arguments and listing as the report, since older
# runners don't print a case's class.
drive_cppunit() {
  local listing name word picked=() kept=()
  listing=$(${timer:+"$timer" -k 5 "$seconds"} "${words[0]}" -print 2>/dev/null </dev/null)
  for name in "${chosen[@]}"; do
    word=$name
    # An older runner takes the first case whose listed name holds the argument, which may be another case.
    if [[ $listing == *'TestCaller<'* ]]; then
      word="<${name%::*}>.${name##*::}"
      [[ $(grep -m 1 -F -- "$word" <<<"$listing") == *"$word" ]] || word=
    elif [[ $name == *::*::* ]]; then
      # A newer one can't find a class in a namespace.
      word=
    fi
    [[ $word ]] || { picked=() && break; }
    picked+=("$word")
  done
  if ((${#picked[@]})); then
    for word in "${words[@]}"; do [[ $word == -all ]] || kept+=("$word"); done
    words=("${kept[@]}" "${picked[@]}")
    narrowed=1
  fi
  { printf '%s\t' "${words[@]:1}" && printf '\n%s\n' "$listing"; } >"$prefix.report"
}
