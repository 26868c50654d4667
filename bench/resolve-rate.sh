#!/usr/bin/env bash
# Measures a resolve rate on Multi-SWE-bench's C++ issues, from nothing to the harness's score. It needs Docker and Python.
#
#   bench/resolve-rate.sh FOLDER NAME --model PROVIDER:NAME [--dry-run] [FLAGS OF cppmend batch...]
#
# FOLDER keeps what all runs share. NAME is this run's own folder in it, so give each preset or ablation another.
# With --dry-run it checks everything but the model. Run the same command again to go on after an interruption.
set -euo pipefail
(($# >= 3)) || { sed -n '2,7s/^# \?//p' "$0" >&2 && exit 2; }
cppmend=$(cd "$(dirname "$0")/.." && pwd)/dist/cli/main.js
mkdir -p "$1/repos" "$1/$2"
top=$(cd "$1" && pwd)
run=$top/$2
shift 2

docker info >/dev/null
python=$top/python/bin/python
if [[ ! -e $top/python/installed ]]; then
  python3 -m venv "$top/python"
  "$python" -m pip install --quiet multi-swe-bench huggingface_hub
  # The gcc:7 images have CMake 3.13. This build runs on their old glibc, and still takes the projects that CMake 4 refuses.
  "$python" -m pip install --quiet --target "$top/cmake" 'cmake==3.31.*'
  touch "$top/python/installed"
fi
"$python" -m multi_swe_bench.harness.run_evaluation --help >/dev/null

# Files that are in data/cpp already are used as they are, so a few lines there make a small trial.
if ! compgen -G "$top/data/cpp/*.jsonl" >/dev/null; then
  "$top/python/bin/hf" download ByteDance-Seed/Multi-SWE-bench --repo-type dataset --include 'cpp/*' --local-dir "$top/download"
  mkdir -p "$top/data" && mv "$top/download/cpp" "$top/data/"
fi

# The user's settings, with that CMake first on every container's PATH.
CMAKE=$top/cmake/cmake/data node --input-type=module -e '
  const { loadSettings } = await import(new URL("../config/settings.js", `file://${process.argv[1]}`));
  const { sandbox: { unconfined, prepareNetwork, ...sandbox }, ...settings } = loadSettings();
  sandbox.readOnlyPaths.push(process.env.CMAKE);
  console.log(JSON.stringify({ ...settings, sandbox }));' "$cppmend" >"$run/settings.json"
export CPPMEND_CONFIG=$run/settings.json

batch=(node "$cppmend" batch "$top"/data/cpp/*.jsonl --images --out "$run/batch" "$@")
[[ " $* " != *' --dry-run '* ]] || exec "${batch[@]}"
"${batch[@]}" || { echo "Some issues failed or are unfinished, and count as unresolved until you run this again." >&2; }

# The harness skips an issue whose report is in its work folder, so each set of predictions gets a new one.
work=$run/harness-$(cksum <"$run/batch/predictions.jsonl" | cut -d ' ' -f 1)
mkdir -p "$work"
"$python" -m multi_swe_bench.harness.run_evaluation --mode evaluation --stop_on_error false \
  --patch_files "$run/batch/predictions.jsonl" --dataset_files "$top"/data/cpp/*.jsonl \
  --workdir "$work" --repo_dir "$top/repos" --output_dir "$work/scores" --log_dir "$work/logs"
node -e '
  const [{ resolved_instances: resolved }, { issues }] = process.argv.slice(1).map(require);
  console.log(`Resolved: ${resolved} of ${issues} (${((100 * resolved) / issues).toFixed(1)}%)`);' \
  "$work/scores/final_report.json" "$run/batch/summary.json"
