#!/usr/bin/env bash
# Wraps each compiler on PATH, and ccache, so that every build system gets the same treatment: assertions
# on, warnings not fatal, the caller's standard and flags, the shared cache, and a record of what was compiled.
# The settings that it is installed with are: tools, standard, default_standard, added and hook; and for a verification
# build: bypassed, monitor, coverage and counted.
#SETTINGS
PATH=:$PATH:
PATH=${PATH//":$tools/bin:"/:}
[[ $bypassed ]] && PATH=${PATH//":$bypassed:"/:}
PATH=${PATH#:}
PATH=${PATH%:}

set -- "$0" "$@"
while [[ ${1##*/} == ccache || ${1##*/} == launch ]]; do
  shift
  [[ $1 == -* ]] && exec ccache "$@"
done
compiler=${1#"$tools/bin/"}
shift

step=link arguments=() strict=() scan=() previous= output= depfile= first_source= cxx= debug= relaxed=
for word; do
  given=$word
  case $previous/$word in
    -o/*) output=$word ;;
    -MF/*) depfile=$word ;;
    -MT/* | -MQ/* | -include/*) ;;
    *) case $word in
      -c) [[ $step == link ]] && step=compile ;;
      -E | -M | -MM | -S | -fsyntax-only) step=other ;;
      -shared | -dynamiclib | -nostdlib) hook= ;;
      -r) hook= monitor=() coverage=() ;;
      # -MMD would leave out the project's headers that it includes as system ones.
      -MD | -MMD) depfile=${depfile:--} word=-MD ;;
      -Wp,-MD,* | -Wp,-MMD,*) depfile=${word##*,} ;;
      -g | -g[1-3] | -ggdb*) debug=$word ;;
      -gdwarf*) debug=${debug:--g} ;;
      -std=*++*) default_standard= ;;
      -o?*) output=${word#-o} ;;
      # A probe or a test may be there to see a warning become an error.
      -Werror | -Werror=* | -Werror-* | -pedantic-errors) if [[ ! $CPPMEND_PHASE ]]; then
        relaxed=1
        case $word in
          -Werror) strict+=("$word") && continue ;;
          -Werror*) word=-W${word#-Werror?} ;;
          *) word=-pedantic ;;
        esac
      fi ;;
      # Tests that reach private members this way no longer compile with libstdc++.
      -Dprivate=public) word=-fno-access-control given=$word ;;
      -*) ;;
      *.cc | *.cpp | *.cxx | *.c++ | *.cp | *.C | *.CPP | *.cppm | *.ixx | *.mm) cxx=1 first_source=${first_source:-$word} ;;
      *.c | *.m) first_source=${first_source:-$word} ;;
    esac ;;
  esac
  arguments+=("$word")
  strict+=("$given")
  [[ $previous == -o || $previous == -M[FTQ] || $word == -[oM]* ]] || scan+=("$word")
  previous=$word
done
[[ $first_source$output ]] || exec "$compiler" "$@"
# A precompiled header must have the flags of the sources that use it.
[[ $output == *.[gp]ch && ! $first_source ]] && step=other first_source=$output cxx=1
# Makefiles probe the compiler like this, and a probe that fails is no failed build.
[[ $output == /dev/null || $output == "$TMPDIR"/* ]] && step=other

extra=()
if [[ $first_source ]]; then
  # With DWARF 5, addr2line 2.40 attributes a header's function at the start of a unit to the source file. -gdwarf-4
  # also raises the debug level, so the level is given after it.
  extra=(-UNDEBUG -isystem "$tools/include" -gdwarf-4 "${debug:--g1}")
  [[ $cxx && $standard$default_standard ]] && extra+=("-std=${standard:-$default_standard}")
fi
extra+=("${added[@]}")
arguments+=("${extra[@]}")
[[ $CPPMEND_PHASE == configure || $step == other ]] && exec "$compiler" "${arguments[@]}"

stem=${first_source##*/}
[[ $step == compile ]] && output=${output:-${stem%.*}.o} || output=${output:-a.out}
name=$PWD/$output
name=${name//\//%}
((${#name} > 200)) && name=${#name}${name: -200}
record=$tools/records/$name

# A dry run records each command and then fails it, so that the build system treats nothing as built.
if [[ $CPPMEND_DRY_RECORDS ]]; then
  [[ $first_source ]] && printf '%s\0' "$PWD" "$step" "$output" "$compiler" "${arguments[@]}" >"$CPPMEND_DRY_RECORDS/$name.args"
  exit 1
fi

# The sources of tests that are not wanted become empty objects, which the next build removes first.
if [[ $step == compile && $CPPMEND_OMITTED ]]; then
  while IFS= read -r source; do
    [[ $first_source -ef $source ]] || continue
    [[ $output == /* ]] && echo "$output" >>"$tools/empty-objects" || echo "$PWD/$output" >>"$tools/empty-objects"
    for index in "${!arguments[@]}"; do
      [[ ${arguments[index]} == "$first_source" ]] && arguments[index]=$tools/empty.cpp
    done
    exec "$compiler" "${arguments[@]}"
  done <"$CPPMEND_OMITTED"
fi

[[ -e $record.args ]] && rm -f "$record.deps" "$record.strict"
printf '%s\0' "$PWD" "$step" "$output" "$compiler" "${arguments[@]}" >"$record.args"

without_system_headers() { sed -e 's# /usr/include/[^ ]*##g' -e 's# /usr/lib/[^ ]*##g' -e '/^ *\\$/d' "$@"; }

# Prints the compiler's messages. If there were any and -Werror was removed, it also saves the original command, so that
# warnings.ts can check whether they would have been errors.
finish() {
  [[ -s $record.stderr ]] || return "$1"
  cat "$record.stderr" >&2
  [[ $relaxed ]] && printf '%s\0' "$compiler" "${strict[@]}" "${extra[@]}" >"$record.strict"
  return "$1"
}

if [[ $step == compile ]]; then
  for source in "${counted[@]}"; do
    [[ $first_source -ef $source ]] && arguments+=("${coverage[@]}") && break
  done
  [[ $depfile ]] || { depfile=$TMPDIR/$$.d && arguments+=(-MD -MF "$depfile"); }
  [[ $depfile == - ]] && depfile=${output%.*}.d
  hash ccache 2>/dev/null && cache=ccache || cache=
  $cache "$compiler" "${arguments[@]}" 2>"$record.stderr"
  finish $? || exit
  without_system_headers "$depfile" >"$record.deps" 2>/dev/null
else
  [[ $hook ]] && arguments+=("$tools/hook.c")
  arguments+=("${coverage[@]}")
  "$compiler" "${arguments[@]}" "${monitor[@]}" 2>"$record.stderr"
  status=$?
  # The monitor was compiled for this machine, which need not be the target.
  if ((status != 0 && ${#monitor[@]} > 0)) && grep -qE 'exit-monitor\.o|--wrap' "$record.stderr"; then
    "$compiler" "${arguments[@]}" 2>"$record.stderr"
    status=$?
  fi
  finish $status || exit
  # One command that compiles several sources keeps the dependencies of the last alone.
  { [[ $first_source ]] && "$compiler" "${scan[@]}" "${extra[@]}" -M 2>/dev/null; } | without_system_headers >"$record.deps"
fi
exit 0
