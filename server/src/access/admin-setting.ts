import type { Setting } from '../platform/settings.ts';
import type { Precondition } from '../platform/etag.ts';
import { audit } from './audit.ts';
import type { Actor } from './actor.ts';
import type { Deed } from './deeds.ts';
import { demand } from './policy.ts';
import type { Platform } from '../platform/platform.ts';

/** Changes a setting of the installation, which takes an admin, and records what changed. */
export async function changeAsAdmin<Value, Next extends Value>(
  platform: Pick<Platform, 'db' | 'feed'>,
  actor: Actor,
  change: {
    setting: Setting<Value>;
    kind: string;
    edit: (old: Value) => Next;
    detail?: (old: Value, next: Next) => Deed['detail'];
    precondition?: Precondition;
  },
): Promise<Next> {
  const { setting, kind, edit, detail, precondition } = change;
  demand(actor, 'administer');
  return setting.change(platform, edit, precondition, (tx, old, next) =>
    audit(tx, actor, { verb: 'changed', kind, detail: detail?.(old, next) }),
  );
}
