import { existsSync, readFileSync } from 'node:fs';
import { realPath } from '../../support/file-system.js';
import { quote } from '../shell.js';
import type { BackendRefusal } from './backend.js';

export const NOT_INSTALLED: BackendRefusal = {
  cause: 'bubblewrap (bwrap) is not installed.',
  remedy: 'Run `sudo apt-get install bubblewrap` (or dnf, pacman, zypper).',
};

/** A file's trimmed text, or undefined if it does not exist. */
type ReadSystemFile = (path: string) => string | undefined;

const readSystemFile: ReadSystemFile = (path) => (existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined);

const IN_A_CONTAINER =
  'Start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined` (Podman: `--security-opt unmask=ALL`), or run cppmend outside it.';

function appArmorRemedy(program: string): string {
  const profile = `abi <abi/4.0>, profile cppmend-bwrap "${realPath(program)}" flags=(unconfined) { userns, }`;
  return `Allow bwrap to create user namespaces: \`echo ${quote(profile)} | sudo tee /etc/apparmor.d/cppmend-bwrap && sudo apparmor_parser -r /etc/apparmor.d/cppmend-bwrap\`.`;
}

/** bubblewrap prints much the same error for every cause, so the cause is read from the machine's settings. */
export function explainRefusal(program: string, errorText: string, read = readSystemFile): BackendRefusal {
  const refusal = (cause: string, remedy: string): BackendRefusal => ({
    cause: `${cause} (${errorText.trim().split('\n', 1).join('').slice(0, 300)}).`,
    remedy,
  });
  if (
    ['/.dockerenv', '/run/.containerenv', '/run/secrets/kubernetes.io/serviceaccount/namespace'].some(
      (path) => read(path) !== undefined,
    )
  ) {
    return refusal('This container refuses the namespaces that bubblewrap needs', IN_A_CONTAINER);
  }
  if (read('/proc/sys/kernel/apparmor_restrict_unprivileged_userns') === '1') {
    return refusal('AppArmor keeps bubblewrap from making user namespaces', appArmorRemedy(program));
  }
  for (const [setting, value] of Object.entries({
    'kernel.unprivileged_userns_clone': 1,
    'user.max_user_namespaces': 15_000,
  })) {
    if (read(`/proc/sys/${setting.replace('.', '/')}`) === '0') {
      return refusal('User namespaces are turned off', `Run \`sudo sysctl -w ${setting}=${value}\`.`);
    }
  }
  return refusal(
    'bubblewrap cannot make a sandbox here',
    `Allow user namespaces; on Ubuntu that takes an AppArmor profile. ${appArmorRemedy(program)} In a container: ${IN_A_CONTAINER}`,
  );
}
