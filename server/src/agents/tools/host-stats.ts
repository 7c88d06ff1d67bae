import { statfs } from 'node:fs/promises';
import os from 'node:os';
import { z } from 'zod';
import type { JsonObject } from '../../platform/json.ts';
import { defineTool, type Tool } from '../tool.ts';

function usage(usedBytes: number, freeBytes: number): JsonObject {
  const totalBytes = usedBytes + freeBytes;
  return { totalBytes, freeBytes, usedPercent: Math.round((usedBytes / totalBytes) * 1000) / 10 };
}

export const hostStatsTool: Tool = defineTool({
  name: 'host_stats',
  description: 'Gives the memory, load and root disk use of the machine that Watchbill runs on.',
  parameters: z.strictObject({}),
  isRepeatable: () => true,
  async execute() {
    const { blocks, bfree, bavail, bsize } = await statfs('/');
    const [oneMinute = 0, fiveMinutes = 0, fifteenMinutes = 0] = os.loadavg();
    const freeMemory = os.freemem();
    return {
      hostname: os.hostname(),
      uptimeSeconds: Math.round(os.uptime()),
      cpus: os.availableParallelism(),
      load: { oneMinute, fiveMinutes, fifteenMinutes },
      memory: usage(os.totalmem() - freeMemory, freeMemory),
      // Blocks reserved for root count as neither used nor free, as in `df`.
      disk: usage((blocks - bfree) * bsize, bavail * bsize),
    };
  },
});
