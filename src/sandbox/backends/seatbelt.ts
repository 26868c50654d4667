import { execa } from 'execa';
import { findProgram } from '../../support/programs.js';
import { realPathOf } from '../installations.js';
import type { Backend, Confinement, BackendRefusal } from './backend.js';

const SYSTEM_FOLDERS = [
  ...['/usr', '/bin', '/sbin', '/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot/Cryptexes'],
  ...['/Library/Apple', '/Library/Developer', '/Library/Frameworks', '/Applications/Xcode.app'],
  ...['/opt/homebrew', '/opt/local', '/private/etc/ssl', '/private/var/db/timezone', '/private/var/select'],
];

/**
 * system.sb is Apple's list of what any process needs in order to start. `kern.proc` is denied because it exposes the
 * environments of other processes.
 */
const BASE = `(version 1)
(deny default)
(import "system.sb")
(deny network*)
(allow process-fork process-exec sysctl-read file-read-metadata pseudo-tty ipc-posix-sem)
(deny sysctl-read (sysctl-name-prefix "kern.proc"))
(deny process-info*)
(allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/") (literal "/private/var/db/xcode_select_link") (literal "/Library/Preferences/com.apple.dt.Xcode.plist"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd"))`;

const NETWORK = `(system-network)
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SecurityServer"))`;

/** The Xcode that `xcode-select` chose, which may have any name and place. Its compilers load frameworks from all over it. */
function selectedXcode(): string[] {
  const links = ['/private/var/select/developer_dir', '/private/var/db/xcode_select_link'];
  return links.flatMap((link) => /^.*\.app(?=\/)/.exec(realPathOf(link) ?? '')?.[0] ?? []).slice(0, 1);
}

/** Seatbelt can't give a command a /tmp of its own, and the real one holds the user's files and sockets. */
function adviceOn(output: string): string | undefined {
  const lines = output.slice(-20_000).split('\n');
  const wasDenied = lines.some(
    (line) => /(?<![\w/.-])(\/private)?\/tmp\//.test(line) && /not permitted|errno=1\b/i.test(line),
  );
  return wasDenied ? 'cppmend: commands cannot use /tmp on this machine. Use "$TMPDIR" instead.' : undefined;
}

/** The last rule that matches decides. Paths go in as parameters, so that no name can be read as a rule. */
function profileArguments({ readOnly, hidden, writable, network }: Confinement): string[] {
  const rules = [
    ...[
      ...hidden.map((path) => ({ path, rule: 'deny file-read-data' })),
      ...[...SYSTEM_FOLDERS, ...selectedXcode(), ...readOnly].map((path) => ({
        path,
        rule: 'allow file-read-data file-read-xattr file-map-executable',
      })),
    ].sort((a, b) => a.path.length - b.path.length),
    ...writable.map(({ host }) => ({
      path: host,
      rule: 'allow file-read-data file-read-xattr file-write* file-map-executable network-bind network-inbound network-outbound',
    })),
  ];
  const profile = [
    BASE,
    ...(network ? [NETWORK] : []),
    ...rules.map(({ rule }, index) => `(${rule} (subpath (param "PATH${index}")))`),
    // With no mounts, a command could swap one of its own top folders for a link.
    ...rules
      .slice(-writable.length)
      .map((_, index) => `(deny file-write-unlink (literal (param "PATH${rules.length - 1 - index}")))`),
  ];
  return ['-p', profile.join('\n'), ...rules.flatMap(({ path }, index) => ['-D', `PATH${index}=${path}`])];
}

function seatbelt(file: string): Backend {
  return {
    name: 'seatbelt',
    remaps: false,
    adviceOn,
    commandLine: (confinement) => ({
      file,
      env: confinement.env,
      args: [...profileArguments(confinement), '--', ...confinement.argv],
    }),
  };
}

export async function probeSeatbelt(): Promise<Backend | BackendRefusal> {
  const file = findProgram('sandbox-exec');
  const remedy = 'Pass `--image IMAGE` to use Docker or Podman.';
  if (!file) return { cause: 'Seatbelt (sandbox-exec) is not on this machine; only macOS has it.', remedy };
  const profile = `${BASE}\n(allow file-read* file-map-executable (subpath "/usr"))`;
  const trial = await execa(file, ['-p', profile, '--', '/usr/bin/true'], { reject: false });
  if (!trial.failed) return seatbelt(file);
  return {
    cause: `Seatbelt cannot make a sandbox here (${trial.stderr.trim().slice(0, 300)}); it can't run inside another sandbox.`,
    remedy,
  };
}
