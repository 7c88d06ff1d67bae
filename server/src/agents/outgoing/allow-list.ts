import { z } from 'zod';
import type { Platform } from '../../platform/platform.ts';
import { defineSetting } from '../../platform/settings.ts';
import { parseRule } from './address-guard.ts';

export const allowedHostSchema = z
  .string()
  .trim()
  .toLowerCase()
  .refine((text) => parseRule(text) !== undefined, {
    error: ({ input }) =>
      `"${String(input)}" is not a host. Write one such as grafana.internal, *.corp.example, 10.0.0.5:9090 or 10.0.0.0/8.`,
  });

const setting = defineSetting('allow list', z.array(allowedHostSchema).max(1000), []);

/** The private hosts that an admin lets outgoing HTTP reach, beside those of WATCHBILL_ALLOW_HOSTS. */
export interface AllowList {
  read(): Promise<string[]>;
  save(hosts: string[]): Promise<string[]>;
}

export function createAllowList({ db, feed }: Platform): AllowList {
  return {
    read: () => setting.read(db),
    async save(hosts) {
      const saved = await setting.write(db, [...new Set(hosts.filter((host) => host.trim()))]);
      feed.publish(db, 'settings', 'allow list');
      return saved;
    },
  };
}
