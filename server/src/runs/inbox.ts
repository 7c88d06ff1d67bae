import type { Actor } from '../access/actor.ts';
import type { WaitAnswer } from '../agents/journal.ts';
import type { Commands, Receipt } from '../platform/commands.ts';
import type { Sql, Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Wait } from '../platform/generated/prisma/client.ts';
import type { Platform } from '../platform/platform.ts';
import type { Keyring } from '../vault/keyring.ts';
import type { WaitOutlook } from './ahead/waits.ts';
import type { Stop } from './ledger/events.ts';
import { type Signals, STOP } from './signals.ts';
import { TOPICS } from './topics.ts';

/** A person may type a secret, which only the run's holder could tell. So the text travels sealed, as JSON. */
export type SealedAnswer = WaitAnswer & { sealedValue?: string };

export const answerKey = (waitId: string): string => `answer ${waitId}`;

interface Answer {
  waitId: string;
  decision: WaitAnswer['decision'];
  value: string | null;
}

interface CancelOptions {
  by?: Pick<Actor, 'id' | 'name'>;
  /** What to do with a run that was cancelled before: stop its cleanup nodes in progress, or else leave it be. */
  stopCleanup?: boolean;
  withoutCleanup?: boolean;
}

/** The signals that people and automations send. Commands give the run's id. */
export interface Inbox {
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
  answer(actor: Actor, commandId: string, answer: Answer): Promise<Receipt<string>>;
}

interface InboxDeps extends Platform, Pick<WaitOutlook, 'coverageOf'> {
  commands: Commands;
  keyring: Keyring;
  signals: Signals;
}

export function createInbox(deps: InboxDeps): Inbox {
  const { db, clock, feed, commands, keyring, signals, coverageOf } = deps;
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

  /** Checks the answer, and notes what it covers. */
  async function prepareAnswer({ waitId, decision }: Answer): Promise<Wait> {
    const wait = await db.prisma.wait.findUnique({ where: { id: waitId } });
    if (!wait) throw notFound('wait', waitId);
    if (wait.approval && decision === 'SKIP') {
      throw new AppError('invalid_decision', 'An approval cannot be skipped. Approve (RESUME) or reject it.');
    }
    const mayBeKept = wait.closedAt === null && decision !== 'REJECT' && wait.kind !== 'TOOL_APPROVAL';
    return { ...wait, covers: mayBeKept ? await coverageOf(wait) : null };
  }

  async function answer(tx: Store, actor: Actor, { decision, value }: Answer, wait: Wait): Promise<string> {
    const { id: waitId, runId, covers } = wait;
    const isUnfinished = await lockIfUnfinished(tx, runId);
    const { count } = await tx.prisma.wait.updateMany({
      where: { id: waitId, closedAt: null },
      data: { decision, answeredBy: actor.id, closedAt: clock.now(), covers },
    });
    if (count === 0 || !isUnfinished) {
      throw new AppError('wait_closed', 'This wait was already answered or withdrawn.');
    }
    const answeredBy = { id: actor.id, name: actor.name };
    const sealedValue = value === null ? undefined : keyring.seal(JSON.stringify(value));
    const sealed: SealedAnswer = { decision, value: null, sealedValue, answeredBy };
    await signals.send(tx, [{ runId, key: answerKey(waitId), value: sealed }]);
    feed.publish(tx, TOPICS.waits, runId);
    return runId;
  }

  return {
    cancel,
    resolve,
    cancelCommand: (actor, commandId, runId, stopCleanup) =>
      commands.apply({ personId: actor.id, commandId, name: 'cancelRun', payload: runId }, async (tx) => {
        if ((await tx.prisma.run.count({ where: { id: runId } })) === 0) throw notFound('run', runId);
        await cancel(tx, runId, { by: actor, stopCleanup });
        return runId;
      }),
    answer(actor, commandId, given) {
      const command = { personId: actor.id, commandId, name: 'answerWait', payload: given };
      return commands.afterPreparing(
        command,
        () => prepareAnswer(given),
        (wait) => commands.apply(command, (tx) => answer(tx, actor, given, wait)),
      );
    },
  };
}
