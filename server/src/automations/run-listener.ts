import type { Background } from '../platform/background.ts';
import type { Sql } from '../platform/database.ts';
import type { Job, Queue } from '../platform/jobs.ts';
import { isOutage } from '../platform/outage.ts';
import type { RunListener } from '../runs/run-request.ts';
import { anyListens, readRunsInUse } from './automation-rows.ts';
import type { Deps } from './deps.ts';
import { emitRunEvent, RUN_EVENT_TYPES } from './events.ts';
import { readUntoldWaits } from './notices/post.ts';
import { admitRerun } from './run-now.ts';
import { settle } from './settling.ts';
import { listeningKey } from './trigger.ts';

interface Settlement {
  automationIds: string[];
}

const RUN_EVENT_KEYS = Object.values(RUN_EVENT_TYPES).map((to) => listeningKey({ source: 'EVENT', to }));

/** The engine calls the listener inside its commits, so it only queues jobs, and the consumers do the work. */
export async function followRuns(deps: Deps): Promise<{ listener: RunListener; consumers: Background[] }> {
  const { db, jobs } = deps;
  const settlements = await jobs.queue<Settlement>('automation-settle');
  const runEvents = await jobs.queue<{ runId: string }>('automation-run-event');

  /** Does the work for the jobs that this worker still holds, in the transaction that removes them. */
  function finish<Data>(
    queue: Queue<Data>,
    taken: Job<Data>[],
    work: (tx: Sql, held: Data[]) => Promise<void>,
  ) {
    return db.sqlTransaction(async (tx) => {
      const held = await queue.complete(tx, taken);
      await work(
        tx,
        taken.flatMap(({ id, data }) => (held.has(id) ? [data] : [])),
      );
    });
  }

  const idsIn = (held: Settlement[]) => held.flatMap(({ automationIds }) => automationIds);

  async function settleAll(taken: Job<Settlement>[]): Promise<void> {
    const waits = await readUntoldWaits(deps, idsIn(taken.map(({ data }) => data)));
    await finish(settlements, taken, (tx, held) => settle(deps, tx, idsIn(held), waits));
  }

  /** One automation that cannot be settled must not keep the others of its batch busy, so each gets a job of its own. */
  async function settleApart(job: Job<Settlement>, error: unknown): Promise<void> {
    if (await isOutage(db, error)) throw error;
    if (job.data.automationIds.length === 1) return settleAll([job]);
    await finish(settlements, [job], (tx, held) =>
      settlements.add(
        tx,
        idsIn(held).map((id) => ({ data: { automationIds: [id] } })),
      ),
    );
  }

  return {
    listener: {
      admitRerun: (tx, rerun) => admitRerun(deps, tx, rerun),
      runsInUse: readRunsInUse,
      async runsChanged(tx, changes) {
        const automationIds = changes.flatMap(({ automationId }) => automationId ?? []);
        if (automationIds.length > 0) await settlements.add(tx, [{ data: { automationIds } }]);
        const finished = changes.filter(({ status }) => status in RUN_EVENT_TYPES);
        if (finished.length === 0 || !(await anyListens(tx, RUN_EVENT_KEYS))) return;
        await runEvents.add(
          tx,
          finished.map(({ runId }) => ({ data: { runId } })),
        );
      },
    },
    consumers: [
      settlements.consumer({
        slots: 20,
        handle(taken) {
          const together = settleAll(taken);
          return taken.map((job) => together.catch((error: unknown) => settleApart(job, error)));
        },
      }),
      runEvents.consumer({
        slots: 4,
        handle: (taken) =>
          taken.map((job) =>
            finish(runEvents, [job], async (tx, [held]) => held && emitRunEvent(deps, tx, held.runId)),
          ),
      }),
    ],
  };
}
