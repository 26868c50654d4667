# Finds the JUnit files that the command in `words` writes, and copies them to $prefix.report.
# Commands that run side by side note in $journal when they start and end, and which files they name. Where a file may
# be another command's, the report is the word `contested`, and the command is to be run again alone.

# Sets `named` to the XML files, and `folders` to the folders, that the arguments or the environment name.
find_named() {
  local word variable values=()
  named=() folders=("$PWD")
  for variable in $(compgen -e); do
    [[ ${!variable} == *.xml || $variable =~ JUNIT|XML|REPORT|RESULT ]] && values+=("${!variable}")
  done
  for word in "${words[@]:1}" "${values[@]}"; do
    word=${word##*[=:]}
    [[ $word ]] || continue
    [[ $word == /* ]] || word=$PWD/${word#./}
    if [[ $word == *.xml ]]; then named+=("$word"); else folders+=("${word%/}"); fi
  done
}

# Sets `fresh` to the XML files there that are no older than the start.
find_fresh() {
  local file folder files=("${named[@]}")
  for folder in "${folders[@]}" "$PWD"/*{[Rr]eport,[Rr]esult,junit}*; do
    [[ -d $folder ]] && files+=("$folder"/*.xml)
  done
  fresh=()
  for file in "${files[@]}"; do
    [[ -f $file && ! $file -ot $prefix.began && " ${fresh[*]} " != *" $file "* ]] && fresh+=("$file")
  done
}

begin_junit() {
  local entry
  find_named
  printf -v entry '%s\t' "${named[@]}"
  printf 'start\t%s\t%s\n' "$prefix" "$entry" >>"$journal"
  [[ $reads_junit ]] || return 0
  : >"$prefix.began"
  find_fresh
  # The clock of file times moves in steps, so what the last command wrote can look as new as this start.
  ((${#fresh[@]} == 0)) || { sleep 0.02 && : >"$prefix.began"; }
}

# The journal's lines of the other commands that have run at some time since this one started.
overlapping() {
  own=$prefix awk -F '\t' '$2 == ENVIRON["own"] { began = 1; next }
    $1 == "start" { running[$2] = $0 }
    $1 == "end" && !began { delete running[$2] }
    END { for (other in running) print running[other] }' "$journal"
}

end_junit() {
  local file others is_named
  fresh=()
  [[ $reads_junit ]] && find_fresh
  for file in "${fresh[@]}"; do
    head -c 4096 "$file" | grep -qa '<testsuite' || continue
    # The copy comes first, so that any command that may have changed the file is in the journal by then.
    cp "$file" "$prefix.copy" || continue
    others=$(overlapping)
    [[ " ${named[*]} " == *" $file "* ]] && is_named=1 || is_named=
    if [[ $others == *$'\t'"$file"$'\t'* ]]; then
      [[ $is_named ]] || continue
    elif [[ $is_named || ! $others ]]; then
      cat "$prefix.copy" >>"$prefix.report"
      continue
    fi
    printf contested >"$prefix.report"
    break
  done
  printf 'end\t%s\n' "$prefix" >>"$journal"
}
