import { AppError, type Failure } from '../../platform/errors.ts';
import type { Thread, Turn } from '../../platform/generated/prisma/client.ts';
import type { Job } from '../../platform/jobs.ts';
import type { CopilotDeps, CopilotJob } from '../deps.ts';
import { ThreadChange, THREADS } from '../thread-change.ts';
import { answerTurn, type HeldTurn } from './answer.ts';
import { closeOpenEntries, endActiveTurn } from './lifecycle.ts';

/** A turn that keeps taking its worker down must not go round the fleet for ever. */
const MAX_ATTEMPTS = 4;

/** Takes a turn up, answers it and ends it. A throw hands the job, and so the turn, to the next worker. */
export async function holdTurn(
  deps: CopilotDeps,
  job: Job<CopilotJob>,
  stopping: AbortSignal,
): Promise<void> {
  const claimed = await claim(deps, job);
  if (!claimed) return;
  const { id, epoch } = claimed.thread;
  const released = new AbortController();
  const held: HeldTurn = {
    ...claimed,
    signal: AbortSignal.any([released.signal, job.signal, stopping]),
    change: (work) =>
      deps.db.transaction(async (tx) => {
        const change = await ThreadChange.open(deps, tx, { id, epoch }).catch((error: unknown) => {
          if (error instanceof AppError) released.abort();
          throw error;
        });
        return work(change);
      }),
  };

  const watching = abortWhenReleased(deps, claimed.thread, released);
  try {
    const error = await answerTurn(deps, held).catch((error: unknown) => {
      held.signal.throwIfAborted();
      return failureFor(deps, error);
    });
    const note = error ? ({ kind: 'NOTE', text: error.message, data: { error } } as const) : undefined;
    await held.change((change) => endActiveTurn(deps, change, note));
  } catch (error) {
    if (!released.signal.aborted) throw error;
  } finally {
    released.abort();
    await watching;
  }
}

async function claim(
  deps: CopilotDeps,
  job: Job<CopilotJob>,
): Promise<{ thread: Thread; turn: Turn } | null> {
  const where = { id: job.data.id };
  return deps.db.transaction(async (tx) => {
    const found = await tx.prisma.turn.findUnique({ where, select: { threadId: true } });
    if (!found) return null;
    const change = await ThreadChange.open(deps, tx, { id: found.threadId });
    const turn = await tx.prisma.turn.findUniqueOrThrow({ where });
    // The second test turns away a worker that froze before its claim, and whose job has since gone to another.
    if (change.thread.activeTurnId !== turn.id || job.retryCount < turn.attempts) return null;
    if (turn.attempts >= MAX_ATTEMPTS) {
      const error = {
        code: 'interrupted',
        message: 'This turn was interrupted too often. Send your message again.',
      };
      await endActiveTurn(deps, change, { kind: 'NOTE', text: error.message, data: { error } });
      return null;
    }
    await tx.prisma.turn.update({ where, data: { attempts: job.retryCount + 1 } });
    await change.set({ epoch: { increment: 1 } });
    if (turn.attempts > 0) {
      await closeOpenEntries(change);
      await change.show({
        kind: 'NOTE',
        text: 'The worker stopped in the middle of this turn. Another has taken it up.',
      });
    }
    return { thread: change.thread, turn };
  });
}

/** Hangs up on the model as soon as the person stops the turn or deletes the thread. */
async function abortWhenReleased(
  { db, feed }: CopilotDeps,
  thread: Thread,
  released: AbortController,
): Promise<void> {
  const where = { id: thread.id, epoch: thread.epoch };
  for await (const _hint of feed.watch(THREADS, thread.id, released.signal)) {
    // While the database is away the turn goes on. Its writes are fenced either way.
    if ((await db.prisma.thread.count({ where }).catch(() => 1)) === 0) released.abort();
  }
}

function failureFor({ log }: CopilotDeps, error: unknown): Failure {
  if (error instanceof AppError) return { code: error.code, message: error.message };
  log.error({ err: error }, 'a turn failed unexpectedly');
  return { code: 'internal_error', message: 'Something went wrong on the server. Send your message again.' };
}
