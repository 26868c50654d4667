#!/usr/bin/env bash
# Wraps each compiler on PATH, so that any command or build system instruments what it builds.
# The settings that it is installed with are: flags, for every command; linked, for programs; and shared, if libraries
# get `linked` too.
#SETTINGS
tracing=$CPPMEND_BUILD/tracing
compiler=$(type -ap "${0##*/}" | grep -vF "$tracing/" | head -n 1)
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
printf '%s\0' "$PWD" "$step" "$output" "$compiler" "$@" >"$tracing/records/$$.args"
"$compiler" "$@" "${flags[@]}" "${linked[@]}" || exit
echo "$compiler" >"$tracing/compiler"
# Saves the .gcno files and the linked program, which are needed to read counters and addresses later. The command may
# build in a temporary folder.
there=$(cd "$(dirname "$output")" && pwd)
for folder in "$PWD" "$there"; do
  { mkdir -p "$tracing/kept$folder" && cp "$folder"/*.gcno "$tracing/kept$folder"; } 2>/dev/null
done
[[ $step == link && $shared && -f $output ]] && cp "$output" "$tracing/kept$there"
exit 0
