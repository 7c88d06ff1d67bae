import { formatBytes } from '../../../../server/src/platform/bytes.ts';
import { plural } from '../../ui/format.ts';

/** What a probe found. Any of it may be missing, on a system that lacks the source. */
export interface ServerFacts {
  gatheredAt: string;
  system: string;
  os: string | null;
  kernel: string | null;
  architecture: string | null;
  hostname: string | null;
  cpus: number | null;
  memoryBytes: number | null;
  uptimeSeconds: number | null;
  disks: { mount: string; totalBytes: number; usedPercent: number | null }[] | null;
}

export function hardwareInWords({ cpus, memoryBytes }: ServerFacts): string {
  return [cpus && plural(cpus, 'CPU'), memoryBytes && formatBytes(memoryBytes)].filter(Boolean).join(' · ');
}
