#!/usr/bin/env bash
# Runs the reproduction in your own checkout and build. Build the project first, then run this at the checkout's top:
#
#   bash PATH/run.sh [BUILD_FOLDER]
#
# It exits 0 once the issue is fixed, and 125 if it can't start. The test's files are in the checkout only while it runs.
# A model wrote command.sh and those files, and here they run with no sandbox, so read them first.
#SETTINGS

fail() { echo "run.sh: $*" >&2 && exit 125; }

here=$(cd "$(dirname "$0")" && pwd)
[[ $1 || ! -d build ]] || set -- build
build=$(cd "${1:-.}" && pwd -P) || fail "Give the folder of your build."

# The sandbox's folders, laid out with links to yours.
work=$(mktemp -d /tmp/reproduction.XXXXXX) || exit 125
export CPPMEND_SOURCE=$work/source CPPMEND_BUILD=$work/build
mkdir -p "$work/saved" "$CPPMEND_BUILD/programs"
ln -s "$PWD" "$CPPMEND_SOURCE"
ln -s "$build" "$CPPMEND_BUILD/project"

placed=()
restore() {
  for index in "${!placed[@]}"; do
    if [[ -e $work/saved/$index ]]; then cat "$work/saved/$index" >"${placed[index]}"; else rm -f "${placed[index]}"; fi
  done
  rm -rf "$work"
}
trap restore EXIT

# Prints a file, with your paths in place of the sandbox's.
localized() {
  local text
  text=$(cat "$1" && echo .)
  text=${text//"$sandbox_source"/$CPPMEND_SOURCE}
  text=${text//"$sandbox_build"/$CPPMEND_BUILD}
  printf %s "${text%.}"
}

files_in() { [[ ! -d $here/$1 ]] || (cd "$here/$1" && find . -type f -print0); }

while IFS= read -r -d '' path; do
  mkdir -p "$(dirname "$CPPMEND_BUILD/$path")"
  localized "$here/build/$path" >"$CPPMEND_BUILD/$path"
done < <(files_in build)

for folder in files append; do
  while IFS= read -r -d '' path; do
    [[ ! -e $path ]] || cp "$path" "$work/saved/${#placed[@]}" || fail "$path can't be saved."
    placed+=("$path")
    mkdir -p "$(dirname "$path")"
    if [[ $folder == append ]]; then echo >>"$path"; else : >"$path"; fi
    localized "$here/$folder/$path" >>"$path"
    [[ $(head -c 2 "$path") != '#!' || -e $work/saved/$((${#placed[@]} - 1)) ]] || chmod +x "$path"
  done < <(files_in $folder)
done

# The shortest path is taken, since libtool keeps a second copy of each program in .libs/.
for name in "${programs[@]}"; do
  found=$(find "$build" -type f -perm -u+x -name "$name" | awk '!best || length < length(best) { best = $0 } END { print best }')
  [[ $found ]] || fail "There is no program $name in $build. Build it, or give another folder."
  ln -s "$found" "$CPPMEND_BUILD/programs/$name"
done

# A library that is missing must not pass for the bug.
command=$(localized "$here/command.sh")
while read -r library; do
  [[ -e $library ]] || fail "Your build has no ${library#"$CPPMEND_BUILD/project/"}. summary.txt says how ours was configured."
done < <({ echo "${command//\$CPPMEND_BUILD/$CPPMEND_BUILD}" && find "$CPPMEND_BUILD" -name '*.rsp' -exec cat {} +; } |
  grep -oE "$CPPMEND_BUILD/project/[[:alnum:]_./+-]+" | grep -E '\.(a|o|dylib|so[.0-9]*)$')

PATH=$CPPMEND_BUILD/programs:$PATH bash -c "$command"
