#!/usr/bin/env bash
# run-all.sh FOLDER JOBS
# Runs the tests of FOLDER/plan.sh side by side. For each index of `order` the plan sets line, weight (the processors that
# it takes), waits (the indexes that must finish first) and locks. It works in Bash 3, which has no `wait -n`.
folder=$1 jobs=$2
source "$folder/plan.sh"
mkfifo "$folder/finished" && exec 9<>"$folder/finished" || exit

count=${#order[@]} free=$jobs first=0 started=0 running=0 state=() held=()

is_ready() {
  local other
  for other in ${waits[$1]}; do [[ ${state[other]} == finished ]] || return; done
  for other in ${locks[$1]}; do [[ ! ${held[other]} ]] || return; done
}

while ((first < count || running > 0)); do
  for ((at = first; at < count && free > 0; at++)); do
    index=${order[at]}
    [[ ! ${state[index]} ]] && is_ready "$index" || continue
    ((weight[index] > jobs)) && weight[index]=$jobs
    # Nothing overtakes a test that waits for processors, or it might wait to the end.
    ((weight[index] > free)) && break
    state[index]=running
    ((free -= weight[index], running++, started++))
    for lock in ${locks[index]}; do held[lock]=1; done
    echo "[$started/$count]"
    { (eval "${line[index]}") 9>&-; echo "$index" >&9; } &
  done
  while ((first < count)) && [[ ${state[order[first]]} ]]; do ((first++)); done
  ((running > 0)) && read -r index <&9 || break
  state[index]=finished
  ((free += weight[index], running--))
  for lock in ${locks[index]}; do held[lock]=; done
done
exit 0
