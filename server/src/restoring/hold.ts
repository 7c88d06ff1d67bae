// The work that a restore put on hold, and the admin's choice of what goes on. platform/hold.ts is what holds it back.
import type { Actor } from '../access/actor.ts';
import type { Automations } from '../automations/automations.ts';
import type { HeldWork } from '../automations/held-work.ts';
import type { Copilot } from '../copilot/copilot.ts';
import type { Sql, Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { type Hold, HOLD_TOPIC, holdSetting } from '../platform/hold.ts';
import type { Platform } from '../platform/platform.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { audit } from '../access/audit.ts';

export interface Release {
  /** Ids of held work. */
  resume: string[];
  cancel: string[];
  /** For what neither list names. It is needed unless they name everything. */
  others?: 'RESUME' | 'CANCEL';
  /** Whether cancelled runs run their cleanup nodes, which on the original have most likely run already. */
  runCleanup: boolean;
}

export interface Holds {
  read(): Promise<Hold | null>;
  work(): Promise<HeldWork[]>;
  release(actor: Actor, choices: Release): Promise<{ resumed: number; cancelled: number }>;
}

const BATCH_SIZE = 200;

/** Part of a restore's transaction. */
export async function beginHold(tx: Sql, backupMadeAt: string): Promise<void> {
  // The original's clock may have been ahead of this one.
  const [row] = await tx.query<{ since: Date }>(
    `SELECT greatest(now(), $1::timestamptz,
       (SELECT max(created_at) FROM run WHERE finished_at IS NULL),
       (SELECT max(created_at) FROM occurrence WHERE finished_at IS NULL)) AS since`,
    [backupMadeAt],
  );
  await holdSetting.write(tx, { backupMadeAt, since: row?.since.toISOString() ?? backupMadeAt });
  // A webhook that arrives from now on must not be merged into an occurrence that may yet be cancelled.
  await tx.query(
    'UPDATE occurrence SET dedupe_key = NULL WHERE finished_at IS NULL AND dedupe_key IS NOT NULL',
  );
}

export function createHolds(deps: Platform & { automations: Automations; copilot: Copilot }): Holds {
  const { db, feed, automations, copilot } = deps;
  const workOf = (hold: Hold) => automations.heldWork(new Date(hold.since));

  function whileOnHold<T>(work: (tx: Store, hold: Hold) => Promise<T>): Promise<T> {
    return db.transaction(async (tx) => {
      await takeTurns(tx, 'watchbill hold');
      const hold = await holdSetting.read(tx);
      if (!hold) throw new AppError('not_on_hold', 'Watchbill is not on hold.');
      return work(tx, hold);
    });
  }

  return {
    read: () => holdSetting.read(db),
    async work() {
      const hold = await holdSetting.read(db);
      return hold ? workOf(hold) : [];
    },
    // Nothing runs until the last step, so a release that fails on the way can simply be sent again.
    async release(actor, choices) {
      const hold = await whileOnHold(async (_tx, hold) => hold);
      const since = new Date(hold.since);
      const work = await workOf(hold);
      const cancelled = chosenToCancel(work, choices);
      for (let start = 0; start < cancelled.length; start += BATCH_SIZE) {
        await whileOnHold(async (tx) => {
          for (const each of cancelled.slice(start, start + BATCH_SIZE))
            await automations.cancelHeld(tx, each, { actor, since, runCleanup: choices.runCleanup });
        });
      }
      await whileOnHold(async (tx) => {
        await copilot.endWorkFromBefore(tx, since);
        await holdSetting.write(tx, null);
        feed.publish(tx, HOLD_TOPIC, 'released');
        await audit(tx, actor, {
          verb: 'released',
          kind: 'hold',
          detail: `cancelled ${cancelled.length} of ${work.length} held`,
        });
      });
      return { resumed: work.length - cancelled.length, cancelled: cancelled.length };
    },
  };
}

function chosenToCancel(work: HeldWork[], { others, ...named }: Release): HeldWork[] {
  const held = new Set(work.map(({ id }) => id));
  const [resume, cancel] = [new Set(named.resume), new Set(named.cancel)];
  const refuseAny = (ids: Set<string>, problem: string) => {
    if (ids.size === 0) return;
    const more = ids.size > 5 ? ` and ${ids.size - 5} more` : '';
    throw new AppError('invalid_input', `${problem}: ${[...ids].slice(0, 5).join(', ')}${more}.`);
  };
  refuseAny(resume.union(cancel).difference(held), 'Nothing is held under this id');
  refuseAny(resume.intersection(cancel), 'This cannot be both resumed and cancelled');
  if (!others) refuseAny(held.difference(resume).difference(cancel), 'Choose whether to resume or cancel');
  return work.filter(({ id }) => cancel.has(id) || (others === 'CANCEL' && !resume.has(id)));
}
