// The probes: fixed programs that look at a server and change nothing.
//
// A probe takes no argument, so no text from a person or a model reaches a shell. It needs no sudo, and on Linux only
// /proc and tools that BusyBox has too. Its program prints the raw text of each source under a heading, and the
// reading is done here, where it is the same whichever tools printed it. What a system cannot tell is null. A probe that
// can tell nothing fails with `probe_unsupported`, and never passes that off as an empty list.
import { SocketAddress } from 'node:net';
import { AppError } from '../../platform/errors.ts';
import type { JsonObject } from '../../platform/json.ts';

export interface Probe {
  /** POSIX shell commands, by the heading that their output goes under. One that fails prints nothing. */
  commands: Record<string, string>;
  read(printed: Record<string, string>): JsonObject;
}

function defineProbe<Heading extends string>(
  commands: Record<Heading, string>,
  read: (printed: Record<Heading, string>) => JsonObject,
): Probe {
  return { commands, read };
}

const KIB = 1024;
/** Linux reports CPU time in hundredths of a second. */
const TICKS_PER_SECOND = 100;
const MOST_PROCESSES = 15;
const MOST_LISTED = 200;
const CPU_COUNT = 'getconf _NPROCESSORS_ONLN || nproc';

const system = defineProbe(
  {
    uname: 'uname -s; uname -r; uname -m; uname -n',
    release: 'cat /etc/os-release || cat /usr/lib/os-release',
    cpus: CPU_COUNT,
    memory: 'cat /proc/meminfo',
    uptime: 'cat /proc/uptime',
  },
  ({ uname, release, cpus, memory, uptime }) => {
    const [system, kernel = null, architecture = null, hostname = null] = linesOf(uname);
    if (!system) throw unsupported('`uname`');
    const released = (key: string) => new RegExp(`^${key}=(["']?)(.*)\\1$`, 'm').exec(release)?.[2] ?? null;
    const seconds = numberIn(uptime);
    return {
      system,
      os: released('PRETTY_NAME'),
      osId: released('ID'),
      osVersion: released('VERSION_ID'),
      kernel,
      architecture,
      hostname,
      cpus: numberIn(cpus),
      memoryBytes: meminfoBytes(memory, 'MemTotal'),
      uptimeSeconds: seconds && Math.floor(seconds),
    };
  },
);

const load = defineProbe(
  { averages: 'cat /proc/loadavg || uptime', cpus: CPU_COUNT },
  ({ averages, cpus }) => {
    const found = /(\d+\.\d+),? (\d+\.\d+),? (\d+\.\d+)/.exec(averages);
    if (!found) throw unsupported('/proc/loadavg or `uptime`');
    const [, one, five, fifteen] = found;
    return { load1: Number(one), load5: Number(five), load15: Number(fifteen), cpus: numberIn(cpus) };
  },
);

const memory = defineProbe({ info: 'cat /proc/meminfo' }, ({ info }) => {
  const [totalBytes, availableBytes] = [meminfoBytes(info, 'MemTotal'), meminfoBytes(info, 'MemAvailable')];
  if (!totalBytes) throw unsupported('/proc/meminfo');
  return {
    totalBytes,
    availableBytes,
    usedPercent: availableBytes === null ? null : Math.round(100 - (100 * availableBytes) / totalBytes),
    swapTotalBytes: meminfoBytes(info, 'SwapTotal'),
    swapFreeBytes: meminfoBytes(info, 'SwapFree'),
  };
});

/** `-l` leaves network mounts out, since a dead one would hang `df`. BusyBox lacks it. */
const df = (flag: string) => `if df -Pl / >/dev/null; then df -Pl${flag}; else df -P${flag}; fi`;
const DF_ROW = /^(.+?) +(\d+) +(\d+) +(-?\d+) +(\d+)% +(\/.*)$/;
/** The kernel's own file systems, and images that are always full. */
const NO_DISK =
  /^\/(dev|proc|sys|snap|var\/lib\/(docker|containers|kubelet|snapd)|run(?!\/media))\/|^\/(dev|proc|sys)$/;

const disks = defineProbe({ space: df('k'), inodes: df('i') }, ({ space, inodes }) => {
  const rows = rowsOf(space, DF_ROW);
  if (rows.length === 0) throw unsupported('`df`');
  const inodeUse = new Map(rowsOf(inodes, DF_ROW).map((row) => [row[5], Number(row[4])]));
  const found = rows
    .filter(([, size, , , , mount = '']) => Number(size) > 0 && !NO_DISK.test(mount))
    .map(([device = '', size, used, available, percent, mount = '']) => ({
      mount,
      device,
      totalBytes: Number(size) * KIB,
      usedBytes: Number(used) * KIB,
      availableBytes: Math.max(0, Number(available)) * KIB,
      usedPercent: Number(percent),
      inodesUsedPercent: inodeUse.get(mount) ?? null,
    }));
  return listed(
    'disks',
    found.sort((a, b) => b.usedPercent - a.usedPercent),
  );
});

/**
 * Two looks, a second apart. `stat` has a process's name and never its arguments, which may hold passwords. The name
 * may itself hold spaces and brackets, so the fields are counted from its end.
 */
const SAMPLE_PROCESSES = `
  look() { read -r now rest </proc/uptime && echo "at $now" && cat /proc/[0-9]*/stat; }
  { look; sleep 1; look; } | awk '
    $1 == "at" { looks++; print; next }
    match($0, /\\(.*\\)/) {
      split(substr($0, RSTART + RLENGTH + 1), field, " ")
      ticks = field[12] + field[13]
      if (looks == 1) before[$1] = ticks
      else print $1, field[1], ticks - before[$1], field[22], substr($0, RSTART + 1, RLENGTH - 2)
    }'`;

const processes = defineProbe(
  { page: 'grep -m 1 KernelPageSize /proc/self/smaps', samples: SAMPLE_PROCESSES },
  ({ page, samples }) => {
    const [from, to] = rowsOf(samples, /^at ([\d.]+)$/).map(Number);
    const rows = rowsOf(samples, /^(\d+) (\S) (\d+) (\d+) (.*)$/);
    if (from === undefined || to === undefined || rows.length === 0) throw unsupported('/proc and `awk`');
    const pageBytes = (numberIn(page) ?? 4) * KIB;
    const all = rows.map(([pid, state = '', ticks, pages, name = '']) => ({
      pid: Number(pid),
      name,
      state,
      cpuPercent: Math.round((100 * Number(ticks)) / TICKS_PER_SECOND / Math.max(to - from, 1)),
      memoryBytes: Number(pages) * pageBytes,
    }));
    const top = (key: 'cpuPercent' | 'memoryBytes') =>
      all
        .filter((process) => process[key] > 0)
        .sort((a, b) => b[key] - a[key])
        .slice(0, MOST_PROCESSES);
    return {
      count: all.length,
      zombies: all.filter(({ state }) => state === 'Z').length,
      // With `hidepid`, an account sees only its own.
      seesAll: all.some(({ pid }) => pid === 1),
      byCpu: top('cpuPercent'),
      byMemory: top('memoryBytes'),
    };
  },
);

const services = defineProbe(
  {
    systemd: 'systemctl list-units --type=service --plain --full --no-legend --no-pager',
    openrc: 'rc-status --all --nocolor',
  },
  ({ systemd, openrc }) => {
    // The description is left out: that of a transient unit is its command line.
    const units = rowsOf(systemd, /^[* ]*(\S+)\.service +\S+ +(\S+) +(\S+)/).map(
      ([name = '', active, state = '']) => ({ name, state: active === 'failed' ? active : state }),
    );
    const scripts = rowsOf(openrc, /^ *(\S+) +\[ *(\w+)/).map(([name = '', state = '']) => ({ name, state }));
    const found = units.length > 0 ? units : scripts;
    if (found.length === 0) throw unsupported('a running systemd or OpenRC');
    const isWell = ({ state }: { state: string }) => !['failed', 'crashed', 'auto-restart'].includes(state);
    return {
      manager: units.length > 0 ? 'systemd' : 'openrc',
      failing: found.filter((service) => !isWell(service)).length,
      ...listed(
        'services',
        found.sort((a, b) => Number(isWell(a)) - Number(isWell(b))),
      ),
    };
  },
);

/** State 0A is a TCP socket that listens, and 07 a UDP socket with no peer. */
const LISTENING = `
  for table in tcp tcp6 udp udp6; do
    awk -v table=$table 'NR == 1 { print "read" } $4 == (table ~ /tcp/ ? "0A" : "07") { print table, $2 }' /proc/net/$table
  done`;
const BIG_ENDIAN = /^(s390x?|ppc(64)?|sparc(64)?)$/m;

const ports = defineProbe({ machine: 'uname -m', sockets: LISTENING }, ({ machine, sockets }) => {
  if (!sockets.includes('read')) throw unsupported('/proc/net and `awk`');
  const rows = rowsOf(
    [...new Set(linesOf(sockets))].join('\n'),
    /^(tcp|udp)6? ([\dA-F]{8}|[\dA-F]{32}):([\dA-F]{4})$/,
  );
  const found = rows.map(([protocol = '', hex = '', port = '']) => {
    // The kernel prints an address as 32-bit words, in the machine's own byte order.
    const bytes = Buffer.from(hex, 'hex');
    if (!BIG_ENDIAN.test(machine)) bytes.swap32();
    const groups = bytes.toString('hex').replaceAll(/.{4}(?!$)/g, '$&:');
    const address =
      bytes.length === 4 ? bytes.join('.') : new SocketAddress({ address: groups, family: 'ipv6' }).address;
    return { protocol, address, port: parseInt(port, 16) };
  });
  return listed(
    'ports',
    found.sort((a, b) => a.port - b.port),
  );
});

export const PROBES = { system, load, memory, disks, processes, services, ports };
export type ProbeName = keyof typeof PROBES;
export const PROBE_NAMES = Object.keys(PROBES) as [ProbeName, ...ProbeName[]];

function linesOf(text: string): string[] {
  return text.split('\n').filter(Boolean);
}

/** The groups of each line that fits. */
function rowsOf(text: string, pattern: RegExp): string[][] {
  // No real line is longer, and a pattern's time may grow faster than its line.
  return linesOf(text).flatMap((line) => {
    const found = line.length < 1000 && pattern.exec(line);
    return found ? [found.slice(1)] : [];
  });
}

function numberIn(text: string): number | null {
  const found = /\d+(\.\d+)?/.exec(text);
  return found && Number(found[0]);
}

function meminfoBytes(info: string, key: string): number | null {
  const found = new RegExp(`^${key}: +(\\d+) kB`, 'm').exec(info);
  return found && Number(found[1]) * KIB;
}

/** A list that says when it was cut. */
function listed(name: string, items: JsonObject[]): JsonObject {
  const omitted = items.length - MOST_LISTED;
  return { [name]: items.slice(0, MOST_LISTED), ...(omitted > 0 && { omitted }) };
}

function unsupported(needs: string): AppError {
  return new AppError('probe_unsupported', `This probe needs ${needs}, which the server does not offer.`);
}
