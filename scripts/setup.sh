# Sourced by demo.sh and test.sh, from the top of the checkout: installs whatever a Debian machine lacks, and builds.
# EXTRA_PACKAGES names further Debian packages. MEANWHILE is a command to start in the background once the npm packages
# are there. The caller gets its output and its status from `finish_meanwhile`.

debian_install() {
  local missing=() package sudo=()
  command -v dpkg-query >/dev/null || { echo "This is not Debian; make sure that these are installed: $*" >&2; return; }
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get -qq update
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "${missing[@]}" >/dev/null
}

node_is_supported() {
  node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19) ? 0 : 1)' 2>/dev/null
}

# Only what npm needs in order to compile SQLite is waited for here.
debian_install ca-certificates g++ make python3
command -v npm >/dev/null || debian_install npm

# Debian 12's own Node is too old, so a newer one goes into .node/, for these scripts alone.
if ! node_is_supported; then
  [[ -x .node/node_modules/.bin/node ]] || npm install --prefix .node --no-save --loglevel error node@22
  PATH="$PWD/.node/node_modules/.bin:$PATH"
fi

debian_install bubblewrap ccache cmake git ninja-build ${EXTRA_PACKAGES-} &
extra_packages=$!
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --loglevel error
if [[ ! -e node_modules/better-sqlite3/build/Release/better_sqlite3.node ]]; then
  echo "Installing SQLite, which compiles for some minutes where its binary can't be downloaded" >&2
  # CI throws its build away, and SQLite compiles much faster without optimization.
  [[ ! ${CI-} ]] || export CFLAGS=-O0 CXXFLAGS=-O0
  JOBS=max npm rebuild better-sqlite3 --loglevel error
fi &
sqlite=$!
npm run --silent build
meanwhile_log=node_modules/.meanwhile.log
bash -ec "${MEANWHILE-}" >"$meanwhile_log" 2>&1 &
meanwhile=$!
wait $sqlite
wait $extra_packages

finish_meanwhile() {
  local status=0
  wait $meanwhile || status=$?
  cat "$meanwhile_log"
  return $status
}
