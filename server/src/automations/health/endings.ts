// What the end of an occurrence, or of a person's re-run, says of an automation's health.
import { failuresInWords } from '../../runs/words.ts';
import type { Changes } from '../changes.ts';
import type { Ending } from '../occurrences.ts';
import type { Automation } from '../progress.ts';
import type { Slot } from '../slots.ts';
import { isScheduled } from '../trigger.ts';
import { type Finding, type Sighting, type Subject, subjectOf } from './key-state.ts';
import { watched } from './silence.ts';

export function withEnding(
  { findings, now }: Changes,
  before: Automation,
  ended: Slot,
  ending: Ending,
): Automation {
  const automation = watched(before, now, findings);
  if (ending.status !== 'SUCCEEDED') {
    if (isFailure(ended, ending)) findings.push(failureOf(automation, ended, ending));
    return automation;
  }
  findings.push(successOf(automation, ended, ending));
  // A success of any key ends the silence.
  if (automation.overdueNoted)
    findings.push({ ...subjectOf(automation.id, null), kind: 'mended', only: 'OVERDUE', cause: ended });
  return { ...automation, lastSuccessAt: now, expectingSince: now, overdueNoted: false };
}

/** Ends the troubles of one key, or of all, with no recovery. Says how many keys had any. */
export async function dismissTroubles(
  { tx, findings }: Changes,
  automationId: string,
  fingerprint?: string,
): Promise<number> {
  const subjects = await tx.query<Subject>(
    `SELECT automation_id AS "automationId", fingerprint, key FROM key_state
     WHERE automation_id = $1 AND health <> 'OK' AND coalesce(fingerprint = $2, true)`,
    [automationId, fingerprint ?? null],
  );
  for (const subject of subjects) findings.push({ ...subject, kind: 'dismissed' });
  return subjects.length;
}

/** What a person stopped, rejected or re-ran by hand is their own doing. */
function isFailure({ occurrenceId, stopping }: Slot, { status, error }: Ending): boolean {
  return status === 'FAILED' && occurrenceId !== null && !stopping && error?.code !== 'rejected';
}

function failureOf(
  { id }: Automation,
  { key, occurrenceId, runId }: Slot,
  { error, failedPath, servers }: Ending,
): Finding {
  // Messages hold times and counts, so a failure is known by its code, its top-level node and its server.
  const failure = {
    kind: runId === null ? 'CANNOT_START' : 'FAILING',
    code: error?.code ?? 'failed',
    node: /^[\w-]*/.exec(failedPath ?? '')?.[0] ?? '',
    message: error?.message ?? 'It failed.',
    occurrenceId,
    runId,
  } as const;
  const found = (servers?.failed.length ? servers.failed : [null]).map((server) => ({ ...failure, server }));
  return {
    ...subjectOf(id, key),
    kind: 'failed',
    cause: { occurrenceId, runId },
    found,
    soundServers: servers?.succeeded ?? [],
  };
}

function successOf(
  { id, definition: { trigger } }: Automation,
  { key, occurrenceId, runId }: Slot,
  { servers, tolerated }: Ending,
): Finding {
  const words = failuresInWords({ ...tolerated, status: 'SUCCEEDED' });
  const message = `It succeeded, but ${tolerated?.toleratedOutOf ? words : `with ${words}`}.`;
  const found: Sighting[] = words
    ? [{ kind: 'DEGRADED', code: 'tolerated', node: '', server: null, message, occurrenceId, runId }]
    : [];
  // A schedule or a key is about the same things every time. Any other occurrence may be about other servers.
  const speaksForAll = key !== null || isScheduled(trigger);
  const soundServers = speaksForAll ? undefined : (servers?.succeeded ?? []);
  return { ...subjectOf(id, key), kind: 'succeeded', cause: { occurrenceId, runId }, found, soundServers };
}
