import type { Sql } from '../platform/database.ts';
import { parseJson } from '../platform/json.ts';
import { sinksThatMayNotify } from '../runs/result.ts';
import type { FailedCleanup } from '../runs/interpreter/shortfalls.ts';
import { lockAutomations } from './automation-rows.ts';
import { Changes } from './changes.ts';
import { parseDefinition } from './definition.ts';
import { type Deps, timeNow } from './deps.ts';
import { type OpenWait, readSpoken } from './notices/post.ts';
import { readNoticeRequests } from './notices/requests.ts';
import { waitNotice } from './notices/rules.ts';
import { readAttempts, readOutcomes, readServerResults, type RunOutcome } from './occurrence-rows.ts';
import { end } from './occurrences.ts';
import { type Automation, retryTime } from './progress.ts';
import { isRunning, type Slot, withSlot } from './slots.ts';
import { isScheduled } from './trigger.ts';
import { RESOLVED } from './resolving.ts';

/**
 * Brings automations up to date with their runs: ends occurrences, plans retries and tells people of waits.
 * It goes by what is stored and not by what it was told, so calling it again or early does no harm.
 */
export async function settle(
  deps: Deps,
  tx: Sql,
  automationIds: string[],
  untoldWaits: OpenWait[] = [],
): Promise<void> {
  const locked = await lockAutomations(tx, automationIds);
  const running = locked.flatMap(({ slots }) => slots.filter(isRunning));
  if (running.length === 0) return;
  const changes = new Changes(deps, tx, await timeNow(tx, deps.clock));
  const outcomes = await readOutcomes(
    tx,
    running.flatMap((slot) => slot.runId ?? []),
  );
  const occurrencesWhere = (test: (run: RunOutcome | undefined) => boolean) =>
    running.flatMap((slot) => (test(outcomes.get(slot.runId ?? '')) && slot.occurrenceId) || []);
  const attempts = await readAttempts(
    tx,
    occurrencesWhere((run) => run?.status === 'FAILED'),
  );
  const spoken = await readSpoken(
    tx,
    occurrencesWhere((run) => Boolean(run?.output ?? run?.sinks)),
  );
  // The success of a schedule speaks for every server, and schedules are most of what there is to settle.
  const servers = await readServerResults(
    tx,
    locked.flatMap(({ slots, definition }) =>
      slots.filter(isRunning).flatMap(({ runId }) => {
        const { id = '', status } = outcomes.get(runId ?? '') ?? {};
        return status === 'FAILED' || (status === 'SUCCEEDED' && !isScheduled(definition.trigger)) ? id : [];
      }),
    ),
  );
  const waitsOf = Map.groupBy(untoldWaits, ({ runId }) => runId);

  async function settled(automation: Automation, slot: Slot): Promise<Automation> {
    const run = outcomes.get(slot.runId ?? '');
    // A run that is gone must not keep its automation busy for good.
    const status = run?.status ?? 'CANCELLED';
    if (status !== 'SUCCEEDED' && status !== 'FAILED' && status !== 'CANCELLED') {
      for (const wait of waitsOf.get(slot.runId ?? '') ?? [])
        changes.notices.push(waitNotice(automation, slot, wait, changes.now));
      return automation;
    }
    if (run?.isResolved) return end(changes, automation, slot, { status, error: RESOLVED });
    const error = run?.errorCode ? { code: run.errorCode, message: failureTextOf(run) } : undefined;
    const attempt = attempts.get(slot.occurrenceId ?? '');
    const mayRetry =
      attempt && !attempt.resolvedAt && run?.repeatable && !slot.stopping && automation.state !== 'ARCHIVED';
    const retryAt =
      mayRetry && retryTime(parseDefinition(attempt.definition).retry, attempt.attempts, changes.now);
    if (retryAt) {
      changes.update({ id: attempt.id, status: 'RUNNING', error });
      return withSlot(automation, slot.runId, { retryAt: +retryAt });
    }
    const outputs = run?.sinks
      ? sinksThatMayNotify(tx, run.sinks)
      : run?.output
        ? [parseJson(run.output)]
        : [];
    const requests = await readNoticeRequests(tx, outputs);
    const hasSpoken = spoken.has(slot.occurrenceId ?? '');
    return end(changes, automation, slot, {
      status,
      error,
      failedPath: run?.failedPath,
      servers: servers.get(slot.runId ?? ''),
      tolerated: run,
      requests,
      hasSpoken,
    });
  }

  for (let automation of locked) {
    for (const slot of automation.slots.filter(isRunning))
      automation = changes.save(await settled(automation, slot));
  }
  await changes.write();
}

/** Whoever is told of a failure must also learn what was left half undone. */
function failureTextOf({ errorMessage, failedPath, failedCleanups }: RunOutcome): string {
  const cleanups = (JSON.parse(failedCleanups ?? '[]') as FailedCleanup[])
    .filter(({ path }) => path !== failedPath)
    .map(({ path, error }) => `The cleanup node ${path} did not finish: ${error.message}`);
  return [errorMessage, ...cleanups].join('\n');
}
