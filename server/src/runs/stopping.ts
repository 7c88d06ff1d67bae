import type { Actor } from '../access/actor.ts';
import type { Commands, Receipt } from '../platform/commands.ts';
import type { Sql } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import type { Platform } from '../platform/platform.ts';
import type { Stop } from './ledger/events.ts';
import { type Signals, STOP } from './signals.ts';
import { TOPICS } from './topics.ts';
import { demandOnRun } from '../access/visible-rows.ts';
import { audit } from '../access/audit.ts';

interface CancelOptions {
  by?: Pick<Actor, 'id' | 'name'>;
  /** What to do with a run that was cancelled before: stop its cleanup nodes in progress, or else leave it be. */
  stopCleanup?: boolean;
  withoutCleanup?: boolean;
}

/** The ways to stop a run. A command gives the run's id. */
export interface Stopping {
  /** Does nothing to a run that has ended. */
  cancel(tx: Sql, runId: string, options?: CancelOptions): Promise<void>;
  /**
   * Ends a run whose cause has gone away. Its waits are withdrawn, a script in progress finishes, and only cleanup
   * starts. It ends CANCELLED with `resolvedAt` set, unless what was in progress completes it or fails, and is never
   * `repeatable`. Does nothing to a run that has ended or been stopped.
   */
  resolve(tx: Sql, runId: string): Promise<void>;
  cancelCommand(
    actor: Actor,
    commandId: string,
    runId: string,
    stopCleanup: boolean,
  ): Promise<Receipt<string>>;
}

interface StoppingDeps extends Platform {
  commands: Commands;
  signals: Signals;
}

export function createStopping(deps: StoppingDeps): Stopping {
  const { feed, commands, signals } = deps;
  const lockIfUnfinished = async (tx: Sql, runId: string) => (await signals.lockRuns(tx, [runId])).has(runId);

  async function stop(tx: Sql, runId: string, value: Stop): Promise<void> {
    // Closed now, so that nobody is told that an answer counted when it came after the stop.
    await tx.query('UPDATE wait SET closed_at = now() WHERE run_id = $1 AND closed_at IS NULL', [runId]);
    await signals.send(tx, [{ runId, key: STOP, value }]);
    feed.publish(tx, TOPICS.runs, runId);
    feed.publish(tx, TOPICS.waits, runId);
  }

  async function cancel(tx: Sql, runId: string, options: CancelOptions = {}): Promise<void> {
    const { by, stopCleanup, withoutCleanup } = options;
    if (!(await lockIfUnfinished(tx, runId))) return;
    const [isFirst] = await tx.query(
      'UPDATE run SET cancelled_at = now(), cancelled_by = $2 WHERE id = $1 AND cancelled_at IS NULL RETURNING id',
      [runId, by?.id ?? null],
    );
    if (isFirst || stopCleanup || withoutCleanup) await stop(tx, runId, { by: by?.name, withoutCleanup });
  }

  async function resolve(tx: Sql, runId: string): Promise<void> {
    if (!(await lockIfUnfinished(tx, runId))) return;
    const [isFirst] = await tx.query(
      'UPDATE run SET resolved_at = now() WHERE id = $1 AND resolved_at IS NULL AND cancelled_at IS NULL RETURNING id',
      [runId],
    );
    if (isFirst) await stop(tx, runId, { resolved: true });
  }

  return {
    cancel,
    resolve,
    cancelCommand: (actor, commandId, runId, stopCleanup) =>
      commands.apply({ personId: actor.id, commandId, name: 'cancelRun', payload: runId }, async (tx) => {
        await demandOnRun(tx, actor, 'RUN', runId);
        const run = await tx.prisma.run.findUnique({
          where: { id: runId },
          select: { id: true, name: true },
        });
        if (!run) throw notFound('run', runId);
        await cancel(tx, runId, { by: actor, stopCleanup });
        await audit(tx, actor, { verb: 'cancelled', kind: 'run', target: run });
        return runId;
      }),
  };
}
