import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';

// A test sshd sees its own /etc/passwd, shadow, group and sudoers through a private mount namespace, so the machine's
// accounts are never touched. An ordinary user makes that namespace as the root of a user namespace.

const isRoot = process.getuid() === 0;
const UNSHARE = ['unshare', '--mount', ...(isRoot ? [] : ['--map-root-user'])];
const USERNAME = 'deploy';
const UNPRIVILEGED_ID = 61_234;

/** Real sudo is setuid root, which no namespace of an ordinary user can honour. There a stand-in speaks its dialogue. */
const SUDO_IS_REAL = isRoot;

/** As root, sshd wants an empty folder to confine itself to. Debian's is /run/sshd, and upstream's /var/empty. */
const EMPTY_FOLDERS = `mount -t tmpfs -o mode=755 none /run; mkdir -p /run/sshd /run/var/empty /run/var/cache
    mount --rbind /var/cache /run/var/cache; mount --rbind /run/var /var`;

const REMOVALS = {
  setsid: 'mount --bind /dev/null "$(command -v setsid)"',
  '/dev/fd': `mkdir "$0/dev"; mount -t tmpfs -o mode=755 none "$0/dev"
    for name in null zero urandom; do touch "$0/dev/$name"; mount --bind "/dev/$name" "$0/dev/$name"; done
    mount --rbind "$0/dev" /dev`,
};

let canUnshare;

/** Gives the account's name, the command to put in front of sshd, and folders for its PATH. */
export function privateAccount(folder, { home, shell, password, sudo, lacks, sh }) {
  canUnshare ??=
    spawnSync(UNSHARE[0], [...UNSHARE.slice(1), 'mount', '-t', 'tmpfs', 'none', '/run']).status === 0;
  if (!canUnshare) {
    if (shell || password || sudo || sh || lacks.length > 0) {
      throw new Error(
        `Passwords, login shells and sudo are tested in a namespace. Allow: ${UNSHARE.join(' ')}`,
      );
    }
    if (isRoot) mkdirSync('/run/sshd', { recursive: true });
    return { username: userInfo().username, launcher: [], path: [] };
  }

  const realSudo = sudo && SUDO_IS_REAL;
  const [uid, gid] = realSudo ? [UNPRIVILEGED_ID, UNPRIVILEGED_ID] : [process.getuid(), process.getgid()];
  const hash = password ? execFileSync('openssl', ['passwd', '-6', '-stdin'], { input: password }) : '*';
  const files = {
    passwd: [
      'root:x:0:0::/root:/bin/sh',
      'sshd:x:61233:61233::/run/sshd:/bin/false',
      `${USERNAME}:x:${uid}:${gid}::${home}:${shell ?? '/bin/sh'}`,
    ],
    shadow: ['root:*:20000::::::', `${USERNAME}:${String(hash).trim()}:20000::::::`],
    group: ['root:x:0:', `${USERNAME}:x:${gid}:`],
    ...(realSudo && {
      sudoers: [
        'Defaults !fqdn, !syslog, use_pty, timestamp_timeout=0, lecture=always, lecture_status_dir=/run/lectured',
        `${USERNAME} ALL=(ALL) ${sudo === 'nopassword' ? 'NOPASSWD:' : ''} ALL`,
      ],
    }),
  };
  for (const [name, lines] of Object.entries(files)) {
    writeFileSync(join(folder, name), `${lines.join('\n')}\n`, { mode: 0o444 });
  }
  if (realSudo) chmodSync(home, 0o777);

  const setUp = `for name in ${Object.keys(files).join(' ')}; do mount --bind "$0/$name" "/etc/$name"; done
    ${isRoot ? EMPTY_FOLDERS : ''}
    ${sh ? `mount --bind '${sh}' /bin/sh` : ''}
    ${lacks.map((lack) => REMOVALS[lack]).join('\n')}
    exec "$@"`;
  const becomeSelf = isRoot ? [] : ['unshare', `--map-user=${uid}`, `--map-group=${gid}`];
  return {
    username: USERNAME,
    launcher: [...UNSHARE, 'sh', '-ec', setUp, folder, ...becomeSelf],
    path: sudo && !realSudo ? [standInSudo(folder, sudo === 'password' ? password : undefined)] : [],
  };
}

function standInSudo(folder, password) {
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'password'), password ?? '');
  const script = `#!/bin/sh
    prompt=$3; shift 4
    while [ -s '${bin}/password' ]; do
      printf "$prompt" >&2
      IFS= read -r given || exit 1
      [ "$given" = "$(cat '${bin}/password')" ] && break
      echo 'Sorry, try again.' >&2
    done
    SUDO_USER=$USER exec unshare --map-root-user "$@"
  `;
  writeFileSync(join(bin, 'sudo'), script, { mode: 0o755 });
  return bin;
}
