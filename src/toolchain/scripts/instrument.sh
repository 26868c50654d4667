#!/usr/bin/env bash
# Stands in for each compiler on PATH, so that any command or build system instruments what it builds.
# The settings that it is installed with are: flags, for every command; linked, for programs; and shared, if libraries
# get `linked` too.
#SETTINGS
kit=$CPPMEND_BUILD/tracing
compiler=$(type -ap "${0##*/}" | grep -vF "$kit/" | head -n 1)
step=link inputs= output=a.out previous=
for argument; do
  [[ $previous == -o ]] && output=$argument
  [[ $argument == - || $argument == @* || -f $argument ]] && inputs=1
  case $argument in
    -c | -S | -E | -M | -MM | -fsyntax-only | -r) step=compile linked=() ;;
    -m32 | -mx32 | -target | --target=* | -nostdlib) linked=() ;;
    -shared | -dynamiclib) [[ $shared ]] || linked=() ;;
  esac
  previous=$argument
done
[[ $inputs ]] || exec "$compiler" "$@"
printf '%s\0' "$PWD" "$step" "$output" "$compiler" "$@" >"$kit/records/$$.args"
"$compiler" "$@" "${flags[@]}" "${linked[@]}" || exit
echo "$compiler" >"$kit/compiler"
# Counters mean nothing without their notes, nor addresses without their program, and the command may build in a folder
# that does not outlast it.
there=$(cd "$(dirname "$output")" && pwd)
for folder in "$PWD" "$there"; do
  { mkdir -p "$kit/kept$folder" && cp "$folder"/*.gcno "$kit/kept$folder"; } 2>/dev/null
done
[[ $step == link && $shared && -f $output ]] && cp "$output" "$kit/kept$there"
exit 0
