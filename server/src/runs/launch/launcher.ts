import { authorisedDraft, type AuthorityDeps, type Starter } from './authority.ts';
import { v7 as uuid } from 'uuid';
import type { Actor } from '../../access/actor.ts';
import { audit, auditAll } from '../../access/audit.ts';
import type { Deed } from '../../access/deeds.ts';
import { createBatcher } from '../../platform/batcher.ts';
import type { Command, Commands, Receipt } from '../../platform/commands.ts';
import type { Sql, Store } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import type { Queue } from '../../platform/jobs.ts';
import type { Platform } from '../../platform/platform.ts';
import type { Keyring } from '../../vault/keyring.ts';
import { insertKeptNodes } from '../ledger/write-sql.ts';
import { documentIn } from '../paths.ts';
import type { RunListener, RunRequest } from '../run-request.ts';
import { TOPICS } from '../topics.ts';
import type { Draft } from './draft.ts';
import { copyKeptWaits } from './kept-answers.ts';

/** A checked run that does not exist until it is inserted. */
export interface PreparedRun {
  id: string;
  planId: string;
  draft: Draft;
}

export interface Launcher {
  /** Checks a request without writing anything, and throws if it cannot run. Call it outside transactions. */
  prepare(starter: Starter, request: RunRequest): Promise<PreparedRun>;
  /** Creates the runs and queues their jobs, in a few statements however many there are. */
  insert(tx: Sql, runs: PreparedRun[]): Promise<void>;
  /** Like `insert`, for a re-run that a person asked for: listeners may refuse it. */
  insertRerun(tx: Store, run: PreparedRun): Promise<void>;
  /** `prepare` and `insert` as a command. The result is the run's id. */
  launch(actor: Actor, commandId: string, request: RunRequest): Promise<Receipt<string>>;
}

interface LauncherDeps extends Platform, AuthorityDeps {
  commands: Commands;
  queue: Queue<{ runId: string }>;
  listeners: RunListener[];
}

/** Small enough that workers start on the first launches of a burst while the later ones commit. */
const MAX_LAUNCH_BATCH = 250;

export function createLauncher(deps: LauncherDeps): Launcher {
  const { db, feed, keyring, commands, queue, plans, listeners } = deps;

  async function prepare(starter: Starter, request: RunRequest): Promise<PreparedRun> {
    const draft = await authorisedDraft(deps, starter, request);
    const { problems } = draft.inputs;
    if (problems[0]) throw new AppError(problems[0].code, problems.map(({ message }) => message).join('\n'));
    return { id: uuid(), planId: draft.plan.id, draft };
  }

  async function insert(tx: Sql, runs: PreparedRun[]): Promise<void> {
    if (runs.length === 0) return;
    await plans.store(
      tx,
      runs.map(({ draft }) => draft.plan),
    );
    await insertRuns(tx, runs, keyring);
    for (const { id, draft } of runs) {
      const { carryover, rerunOf } = draft;
      if (!carryover || !rerunOf) continue;
      await insertKeptNodes(tx, { runId: id, rerunOf }, carryover.kept);
      await copyKeptWaits(tx, id, carryover.keptWaitIds);
    }
    // A run's first job has the run's own id.
    await queue.add(
      tx,
      runs.map(({ id }) => ({ id, data: { runId: id } })),
    );
    feed.publish(tx, TOPICS.runs, ...runs.map(({ id }) => id));
  }

  async function insertRerun(tx: Store, run: PreparedRun): Promise<void> {
    const { rerunOf, origin, setting } = run.draft;
    if (rerunOf && origin.automationId) {
      const rerun = {
        runId: run.id,
        automationId: origin.automationId,
        repeats: setting.repeatsOccurrenceId,
      };
      for (const listener of listeners) await listener.admitRerun?.(tx, rerun);
    }
    await insert(tx, [run]);
  }

  const commitLaunch = createBatcher<{ actor: Actor; command: Command; run: PreparedRun }, Receipt<string>>(
    (launches) =>
      db.sqlTransaction(async (tx) => {
        const claims = launches.map(({ command, run }) => ({ command, result: run.id }));
        const receipts = await commands.claim(tx, claims);
        const isFirst = receipts.map((receipt) => !(receipt instanceof AppError) && !receipt.duplicate);
        const firsts = launches.filter((_, index) => isFirst[index]);
        await insert(
          tx,
          firsts.map(({ run }) => run),
        );
        await auditAll(
          tx,
          firsts.map(({ actor, run }) => ({ actor, deed: launchDeed(run) })),
        );
        return receipts;
      }),
    MAX_LAUNCH_BATCH,
  );

  function launch(actor: Actor, commandId: string, request: RunRequest): Promise<Receipt<string>> {
    // The same person may repeat a command from the browser and with a token.
    const command = {
      personId: actor.id,
      commandId,
      name: 'launch',
      payload: { ...request, source: undefined },
    };
    return commands.afterPreparing(
      command,
      () => prepare(actor, request),
      (run) =>
        run.draft.rerunOf
          ? commands.apply(command, async (tx) => {
              await insertRerun(tx, run);
              await audit(tx, actor, launchDeed(run));
              return run.id;
            })
          : commitLaunch({ actor, command, run }),
    );
  }

  return { prepare, insert, insertRerun, launch };
}

/** Inputs stay out of it: the audit log outlives the run, and is exported. */
export function launchDeed({ id, draft }: PreparedRun): Deed {
  return {
    verb: draft.rerunOf ? 're-ran' : 'ran',
    kind: draft.workflowId ? 'workflow' : draft.scriptId ? 'script' : 'ad-hoc command',
    target: { id: draft.workflowId ?? draft.scriptId ?? undefined, name: documentIn(draft.plan).name },
    detail: `run ${id}`,
  };
}

/** Who may see a run: those with a right on its automation's folder, else on its workflow's. A one-off is its starter's. */
const FILED_UNDER = `CASE
  WHEN given.automation_id IS NOT NULL THEN
    (SELECT folder.id FROM automation JOIN folder ON path = automation.folder WHERE automation.id = given.automation_id)
  WHEN given.workflow_id IS NOT NULL THEN
    (SELECT folder.id FROM workflow JOIN folder ON path = workflow.folder WHERE workflow.id = given.workflow_id)
  ELSE given.owner_id END`;

async function insertRuns(tx: Sql, runs: PreparedRun[], keyring: Keyring): Promise<void> {
  const rows = runs.map(({ id, draft: { plan, origin, inputs, ...draft } }) => ({
    id,
    name: documentIn(plan).name,
    workflow_id: draft.workflowId,
    script_id: draft.scriptId,
    plan_id: plan.id,
    source: origin.source,
    owner_id: origin.ownerId,
    inputs: JSON.stringify(inputs.values),
    sealed_passwords:
      Object.keys(inputs.typed).length > 0 ? keyring.seal(JSON.stringify(inputs.typed)) : undefined,
    trigger: JSON.stringify(draft.trigger),
    setting: JSON.stringify(draft.setting),
    automation_id: origin.automationId,
    occurrence_id: origin.occurrenceId,
    thread_id: origin.threadId,
    rerun_of: draft.rerunOf,
  }));
  const columns = Object.keys(rows[0] ?? {}).join();
  await tx.query(
    `INSERT INTO run (job_id, filed_under, ${columns})
     SELECT id::uuid, ${FILED_UNDER}, ${columns} FROM json_populate_recordset(NULL::run, $1::text::json) AS given`,
    [JSON.stringify(rows)],
  );
}
