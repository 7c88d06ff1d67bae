import { v7 as uuid } from 'uuid';
import type { Actor } from '../access/actor.ts';
import type { WaitAnswer } from '../agents/journal.ts';
import type { Commands, Receipt } from '../platform/commands.ts';
import type { Sql, Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Wait } from '../platform/generated/prisma/client.ts';
import type { RunStatus } from '../platform/generated/prisma/enums.ts';
import type { Queue } from '../platform/jobs.ts';
import { parseJson } from '../platform/json.ts';
import type { Platform } from '../platform/platform.ts';
import type { Keyring } from '../vault/keyring.ts';
import type { WaitOutlook } from './ahead/waits.ts';
import { type Cancel, hasEnded } from './ledger/events.ts';
import { TOPICS } from './topics.ts';

export type InboxMessage =
  | ({ type: 'cancel' } & Cancel)
  | { type: 'answer'; waitId: string; path: string; answer: StoredAnswer };

/** A person may type a secret, which only the run's holder could tell. So the text travels sealed, as JSON. */
export type StoredAnswer = WaitAnswer & { at: number; sealedValue?: string };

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

/** The way to reach a run from outside, since only its holder may write its ledger. Commands give the run's id. */
export interface Inbox {
  /** Does nothing to a run that has ended. */
  cancel(tx: Sql, runId: string, options?: CancelOptions): Promise<void>;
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
  queue: Queue<{ runId: string }>;
}

export function createInbox(deps: InboxDeps): Inbox {
  const { db, feed, commands, keyring, queue, coverageOf, steadyClock } = deps;

  /** Parking takes this lock too, so the status cannot change under the sender. */
  async function lockRun(tx: Sql, runId: string): Promise<RunStatus> {
    const [run] = await tx.query<{ status: RunStatus }>(
      'SELECT status::text FROM run WHERE id = $1 FOR NO KEY UPDATE',
      [runId],
    );
    if (!run) throw notFound('run', runId);
    return run.status;
  }

  async function send(tx: Sql, runId: string, status: RunStatus, message: InboxMessage): Promise<void> {
    const id = uuid();
    await tx.query('INSERT INTO run_inbox (run_id, id, message) VALUES ($1, $2, $3)', [
      runId,
      id,
      JSON.stringify(message),
    ]);
    if (status !== 'WAITING') return feed.publish(tx, TOPICS.inbox, runId);
    await tx.query(`UPDATE run SET status = 'QUEUED', job_id = $2::uuid WHERE id = $1`, [runId, id]);
    await queue.add(tx, [{ id, data: { runId } }]);
    feed.publish(tx, TOPICS.runs, runId);
  }

  async function cancel(tx: Sql, runId: string, options: CancelOptions = {}): Promise<void> {
    const { by, stopCleanup, withoutCleanup } = options;
    const status = await lockRun(tx, runId);
    if (hasEnded(status)) return;
    const [isFirst] = await tx.query(
      'UPDATE run SET cancelled_at = now(), cancelled_by = $2 WHERE id = $1 AND cancelled_at IS NULL RETURNING id',
      [runId, by?.id ?? null],
    );
    if (!isFirst && !stopCleanup && !withoutCleanup) return;
    feed.publish(tx, TOPICS.runs, runId);
    // Closed now, so that nobody is told that an answer counted when it came after the cancel.
    await tx.query('UPDATE wait SET closed_at = now() WHERE run_id = $1 AND closed_at IS NULL', [runId]);
    feed.publish(tx, TOPICS.waits, runId);
    await send(tx, runId, status, { type: 'cancel', by: by?.name, withoutCleanup });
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
    const { id: waitId, runId, path, covers } = wait;
    const status = await lockRun(tx, runId);
    const closedAt = new Date();
    const { count } = await tx.prisma.wait.updateMany({
      where: { id: waitId, closedAt: null },
      data: { decision, answeredBy: actor.id, closedAt, covers },
    });
    if (count === 0 || hasEnded(status)) {
      throw new AppError('wait_closed', 'This wait was already answered or withdrawn.');
    }
    const answeredBy = { id: actor.id, name: actor.name };
    const sealedValue = value === null ? undefined : keyring.seal(JSON.stringify(value));
    await send(tx, runId, status, {
      type: 'answer',
      waitId,
      path,
      answer: { decision, value: null, sealedValue, answeredBy, at: steadyClock.now() },
    });
    feed.publish(tx, TOPICS.waits, runId);
    return runId;
  }

  return {
    cancel,
    cancelCommand: (actor, commandId, runId, stopCleanup) =>
      commands.apply({ personId: actor.id, commandId, name: 'cancelRun', payload: runId }, (tx) =>
        cancel(tx, runId, { by: actor, stopCleanup }).then(() => runId),
      ),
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

export async function selectMessages(
  sql: Sql,
  runIds: string[],
): Promise<{ runId: string; id: string; message: InboxMessage }[]> {
  const rows = await sql.query<{ runId: string; id: string; message: string }>(
    'SELECT run_id AS "runId", id, message FROM run_inbox WHERE run_id = ANY($1::text[]) ORDER BY id',
    [runIds],
  );
  return rows.map((row) => ({ ...row, message: parseJson<InboxMessage>(row.message) }));
}
