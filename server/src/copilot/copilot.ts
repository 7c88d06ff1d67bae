import type { Actor } from '../access/actor.ts';
import type { Background } from '../platform/background.ts';
import type { Receipt } from '../platform/commands.ts';
import type { Store } from '../platform/database.ts';
import type { Precondition } from '../platform/etag.ts';
import type { ThreadMode } from '../platform/generated/prisma/enums.ts';
import type { Job } from '../platform/jobs.ts';
import type { RunListener } from '../runs/run-request.ts';
import type { CopilotDeps, CopilotJob, LowerParts } from './deps.ts';
import { discuss, readThreadFile } from './discussions.ts';
import { createFollowThread, type FollowThread } from './follow.ts';
import { onIntentExpired } from './launches/intent-endings.ts';
import { createIntents, type Intents } from './launches/intents.ts';
import { createRunListener, onRunEnded } from './launches/run-ended.ts';
import { createMcpCalls, type McpCalls } from './mcp-calls.ts';
import { modesOpenTo } from './modes.ts';
import { createProposals, type Proposals, startDueRerun } from './proposals/apply.ts';
import { type Quota, type QuotaLimits, quotaLimits, type QuotaUse, quotaUse } from './quotas.ts';
import { createPruning } from './retention.ts';
import { createThreads, type Threads } from './threads.ts';
import { holdTurn } from './turns/hold.ts';
import { endWorkFromBefore } from './turns/restored.ts';
import { changesIn } from '../access/deeds.ts';
import { changeAsAdmin } from '../access/admin-setting.ts';
import { createOffers, type Offers } from './offers/offers.ts';

export interface Copilot extends Threads, Proposals, Intents, Offers {
  /** Starts or finds the person's thread on an automation's history up to a finished occurrence. The result is its id. */
  discuss(actor: Actor, commandId: string, occurrenceId: string): Promise<Receipt<string>>;
  readFile(actor: Actor, threadId: string, path: string): Promise<Buffer>;
  follow: FollowThread;
  modesOpenTo(actor: Actor): Promise<ThreadMode[]>;
  quotaUse(actor: Actor, quota: Quota): Promise<QuotaUse>;
  quotaLimits(): Promise<QuotaLimits>;
  setQuotas(actor: Actor, limits: QuotaLimits, precondition?: Precondition): Promise<QuotaLimits>;
  mcp: McpCalls;
  runListener: RunListener;
  /** Ends the turns and re-runs that a backup caught unfinished, since each could launch a run a second time. */
  endWorkFromBefore(tx: Store, time: Date): Promise<void>;
  background: Background[];
}

/** A turn spends nearly all its time waiting for a model. */
const JOB_SLOTS = 200;

export async function createCopilot(parts: LowerParts): Promise<Copilot> {
  const { db, clock, jobs } = parts;
  const deps: CopilotDeps = { ...parts, queue: await jobs.queue<CopilotJob>('copilot') };
  return {
    ...createThreads(deps),
    ...createProposals(deps),
    ...createIntents(deps),
    ...createOffers(deps),
    discuss: (actor, commandId, occurrenceId) => discuss(deps, actor, commandId, occurrenceId),
    readFile: (actor, threadId, path) => readThreadFile(deps, actor, threadId, path),
    follow: createFollowThread(deps),
    modesOpenTo: (actor) => modesOpenTo(deps, actor),
    quotaUse: (actor, quota) => quotaUse(db, clock.now(), actor.id, quota),
    quotaLimits: () => quotaLimits.read(db),
    setQuotas: (actor, limits, precondition) =>
      changeAsAdmin(deps, actor, {
        setting: quotaLimits,
        kind: "copilot's quotas",
        edit: () => limits,
        detail: (old) => changesIn(old, limits, ['launches', 'sharedKeyTurns']),
        precondition,
      }),
    endWorkFromBefore: (tx, time) => endWorkFromBefore(deps, tx, time),
    mcp: createMcpCalls(deps),
    runListener: createRunListener(deps),
    background: [
      deps.queue.consumer({
        slots: JOB_SLOTS,
        handle: (fetched, stopping) => fetched.map((job) => handleJob(deps, job, stopping)),
      }),
      createPruning(deps),
    ],
  };
}

/** Each task records that it is done with its effect, so a job that comes back does nothing twice. */
async function handleJob(deps: CopilotDeps, job: Job<CopilotJob>, stopping: AbortSignal): Promise<void> {
  const { task, id } = job.data;
  if (task === 'turn') await holdTurn(deps, job, stopping);
  else if (task === 'runEnded') await onRunEnded(deps, id);
  else if (task === 'intentExpired') await onIntentExpired(deps, id);
  else await startDueRerun(deps, id);
  await deps.queue.complete(deps.db, [job]);
}
