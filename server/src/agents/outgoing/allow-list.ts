import { z } from 'zod';
import type { Precondition } from '../../platform/etag.ts';
import type { Platform } from '../../platform/platform.ts';
import { defineSetting } from '../../platform/settings.ts';
import { parseRule } from './address-guard.ts';
import { listChanges } from '../../access/deeds.ts';
import type { Actor } from '../../access/actor.ts';
import { changeAsAdmin } from '../../access/admin-setting.ts';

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
  save(actor: Actor, hosts: string[], precondition?: Precondition): Promise<string[]>;
}

export function createAllowList(platform: Platform): AllowList {
  return {
    read: () => setting.read(platform.db),
    save: (actor, hosts, precondition) =>
      changeAsAdmin(platform, actor, {
        setting,
        kind: 'allow list',
        edit: () => [...new Set(hosts.filter((host) => host.trim()))],
        detail: (old, next) => listChanges('hosts', old, next),
        precondition,
      }),
  };
}
