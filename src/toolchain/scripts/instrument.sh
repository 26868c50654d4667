#!/usr/bin/env bash
# Stands in for each compiler on PATH, so that any command or build system instruments what it builds.
kit=$CPPMEND_BUILD/tracing
compiler=$(type -ap "$(basename "$0")" | grep -vF "$kit/" | head -n 1)
inputs= output=. previous= ending=(-x none "$kit/crash-handler.o")
for argument; do
  [[ $previous == -o ]] && output=$argument
  [[ $argument == - || $argument == @* || -f $argument ]] && inputs=1
  case $argument in -c | -S | -E | -M | -MM | -fsyntax-only | -shared | -dynamiclib | -r) ending=() ;; esac
  previous=$argument
done
[[ $inputs ]] || exec "$compiler" "$@"
"$compiler" "$@" --coverage -g -O0 -fno-inline -U_FORTIFY_SOURCE "${ending[@]}" || exit
echo "$compiler" >"$kit/compiler"
# Counters mean nothing without these notes, and the command may build in a folder that does not outlast it.
for folder in "$PWD" "$(cd "$(dirname "$output")" && pwd)"; do
  [[ $folder == "$CPPMEND_BUILD"* ]] || { mkdir -p "$kit/notes$folder" && cp "$folder"/*.gcno "$kit/notes$folder"; } 2>/dev/null
done
exit 0
