// Stand-ins for programs that the test machines lack.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from './folders.js';

/** A PATH that starts with these shell scripts, given by name. */
export function pathWith(programs) {
  const scripts = Object.entries(programs).map(([name, script]) => [name, `#!/bin/bash\n${script}\n`]);
  const folder = makeFolder(Object.fromEntries(scripts));
  for (const [name] of scripts) chmodSync(join(folder, name), 0o755);
  return `${folder}:${process.env.PATH}`;
}

/** A `docker` whose every image is this machine's system. It turns the mounts of `docker run` into bubblewrap's. */
export const BUBBLEWRAP_ENGINE = String.raw`case $1 in info) echo '[]' ;; esac
[[ $1 == run ]] || exit 0
options=(--unshare-all --die-with-parent --proc /proc --dev /dev --clearenv --setenv PATH /usr/bin:/bin)
for folder in /usr /bin /lib /lib64 /etc; do options+=(--ro-bind-try $folder $folder); done
while shift && [[ $1 != -- ]]; do
  [[ $1 =~ ^--mount=type=bind,source=([^,]*),target=([^,]*) ]] && options+=(--bind "${'${BASH_REMATCH[@]:1}'}")
  [[ $1 =~ ^--env=([^=]*)=(.*) ]] && options+=(--setenv "${'${BASH_REMATCH[@]:1}'}")
  [[ $1 =~ ^--workdir=(.*) ]] && options+=(--chdir "${'${BASH_REMATCH[1]}'}")
done
shift 2
exec bwrap "${'${options[@]}'}" sh "$@"`;
