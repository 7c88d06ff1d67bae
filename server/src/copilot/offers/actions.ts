// What can be offered. An action is checked twice, the same way: as it is offered, and as it is clicked. Each check gives
// its card, and a click goes ahead only if the card would still be the one that the person saw.
import type { Actor } from '../../access/actor.ts';
import type { RunPreview } from '../../runs/launch/preview.ts';
import type { CopilotDeps } from '../deps.ts';
import { checkLaunch, commitLaunch, type RunTarget } from '../launches/launch.ts';
import type { ThreadChange } from '../thread-change.ts';
import { demandOnRun } from '../../access/visible-rows.ts';
import { namesInWords } from '../../runs/words.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { spendQuota } from '../quotas.ts';
import { adHocNodeIn, isAdHoc } from '../../runs/launch/ad-hoc.ts';
import { documentIn } from '../../runs/paths.ts';
import { findServers } from '../../runs/targets/find-servers.ts';
import { usableVaults } from '../../access/policy.ts';
import { DEFAULT_PORT } from '../../vault/servers.ts';
import { audit } from '../../access/audit.ts';

export type Action = { launch: RunTarget } | { cancel: string } | { runNow: string };

export interface Card {
  /** In the server's words, such as "Run a script on web-2". */
  summary: string;
  /** In the model's. */
  reason?: string;
  script?: { source: string; sudo: boolean; servers: string[] };
  preview?: RunPreview;
  /** Something else that decides what it does, and is not drawn. */
  version?: number;
}

export interface Checked {
  card: Card;
  perform(change: ThreadChange): Promise<unknown>;
}

export function checkAction(
  deps: CopilotDeps,
  actor: Actor,
  threadId: string,
  action: Action,
): Promise<Checked> {
  if ('launch' in action) return checkLaunching(deps, actor, threadId, action.launch);
  return 'cancel' in action
    ? checkCancel(deps, actor, threadId, action.cancel)
    : checkRunNow(deps, actor, threadId, action.runNow);
}

async function checkLaunching(
  deps: CopilotDeps,
  actor: Actor,
  threadId: string,
  target: RunTarget,
): Promise<Checked> {
  const checked = await checkLaunch(deps, actor, {
    ownerId: actor.id,
    threadId,
    target,
    triesFix: false,
    hearsResult: true,
  });
  const { preview, run } = checked;
  const perform = (change: ThreadChange) => commitLaunch(deps, change, checked);
  const verb = 'rerunOf' in target ? `Re-run ${target.fromFailure ? 'what failed of ' : ''}` : 'Run ';
  if (!run || !isAdHoc(run.draft)) return { card: { summary: verb + preview.name, preview }, perform };

  const { run: source, sudo, servers: names } = adHocNodeIn(documentIn(run.draft.plan));
  const servers = await findServers(deps.vault.within(usableVaults(actor)), { servers: names });
  const where = namesInWords(
    servers.map(({ displayName }) => displayName),
    3,
  );
  // With their addresses, so that a server which has been pointed elsewhere is no longer the one that was shown.
  const script = {
    source,
    sudo,
    servers: servers.map(
      ({ displayName, host, port }) => `${displayName} (${host}${port === DEFAULT_PORT ? '' : `:${port}`})`,
    ),
  };
  return { card: { summary: `${verb}a script on ${where}${sudo ? ', as root' : ''}`, script }, perform };
}

async function checkCancel(
  { db, runs }: CopilotDeps,
  actor: Actor,
  threadId: string,
  id: string,
): Promise<Checked> {
  await demandOnRun(db, actor, 'RUN', id);
  const run = await db.prisma.run.findUnique({
    where: { id },
    select: { id: true, name: true, createdAt: true, finishedAt: true },
  });
  if (!run) throw notFound('run', id);
  if (run.finishedAt) throw new AppError('run_ended', 'That run has ended, so there is nothing to cancel.');
  return {
    card: {
      summary: `Cancel the run of ${run.name} that began at ${run.createdAt.toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    },
    async perform(change) {
      await runs.cancel(change.tx, id, { by: actor });
      await audit(change.tx, actor, {
        verb: 'cancelled',
        kind: 'run',
        target: run,
        detail: `through the copilot in thread ${threadId}`,
      });
      await change.show({ kind: 'RUN', subjectId: id });
    },
  };
}

async function checkRunNow(deps: CopilotDeps, actor: Actor, threadId: string, id: string): Promise<Checked> {
  const { run, title, revision, start, request } = await deps.automations.prepareRunNow(
    actor,
    { id },
    threadId,
  );
  return {
    card: {
      summary: `Run the automation ${title} now`,
      preview: await deps.runs.preview(actor, request),
      version: revision,
    },
    async perform(change) {
      await spendQuota(deps, change.tx, actor.id, 'launches');
      await start(change.tx);
      await change.tx.prisma.threadLaunch.create({
        data: { runId: run.id, threadId, triesFix: false, hearsResult: true },
      });
      await change.show({ kind: 'RUN', subjectId: run.id });
    },
  };
}
