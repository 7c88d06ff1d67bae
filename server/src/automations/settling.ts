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
import { readAttempts, readOutcomes, type RunOutcome } from './occurrence-rows.ts';
import { end } from './occurrences.ts';
import { type Automation, retryTime } from './progress.ts';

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
  const running = locked.filter(({ runId, retryAt }) => runId && !retryAt);
  if (running.length === 0) return;
  const changes = new Changes(deps, tx, await timeNow(tx, deps.clock));
  const outcomes = await readOutcomes(
    tx,
    running.flatMap(({ runId }) => runId ?? []),
  );
  const pairs = running.map((automation) => ({ automation, run: outcomes.get(automation.runId ?? '') }));
  const occurrencesWhere = (test: (run: RunOutcome | undefined) => boolean) =>
    pairs.flatMap(({ automation, run }) => (test(run) && automation.occurrenceId) || []);
  const attempts = await readAttempts(
    tx,
    occurrencesWhere((run) => run?.status === 'FAILED'),
  );
  const spoken = await readSpoken(
    tx,
    occurrencesWhere((run) => Boolean(run?.output ?? run?.sinks)),
  );
  const unfinished = new Map<string, Automation>();

  for (const { automation, run } of pairs) {
    // A run that is gone must not keep its automation busy for good.
    const status = run?.status ?? 'CANCELLED';
    if (status !== 'SUCCEEDED' && status !== 'FAILED' && status !== 'CANCELLED') {
      unfinished.set(automation.runId ?? '', changes.save(automation));
      continue;
    }
    const error = run?.errorCode ? { code: run.errorCode, message: failureTextOf(run) } : undefined;
    const attempt = attempts.get(automation.occurrenceId ?? '');
    const mayRetry = attempt && run?.repeatable && !automation.stopping && automation.state !== 'ARCHIVED';
    const retryAt =
      mayRetry && retryTime(parseDefinition(attempt.definition).retry, attempt.attempts, changes.now);
    if (retryAt) {
      changes.update({ id: attempt.id, status: 'RUNNING', error });
      changes.save({ ...automation, retryAt });
      continue;
    }
    const outputs = run?.sinks
      ? sinksThatMayNotify(tx, run.sinks)
      : run?.output
        ? [parseJson(run.output)]
        : [];
    const requests = await readNoticeRequests(tx, outputs);
    const hasSpoken = spoken.has(automation.occurrenceId ?? '');
    changes.save(
      end(changes, automation, {
        status,
        error,
        failedPath: run?.failedPath,
        tolerated: run,
        requests,
        hasSpoken,
      }),
    );
  }

  for (const wait of untoldWaits) {
    const automation = unfinished.get(wait.runId);
    if (automation) changes.notices.push(waitNotice(automation, wait, changes.now));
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
