// When people are told something, as pure functions.
import { durationMs } from '../../platform/duration.ts';
import type { Ending } from '../occurrences.ts';
import type { Automation } from '../progress.ts';
import type { Slot } from '../slots.ts';
import { fingerprintOf } from '../text.ts';
import type { NewNotice, OpenWait } from './post.ts';

export const RECALL_AFTER_MS = durationMs('1d');

type Subject = Pick<NewNotice, 'automationId' | 'occurrenceId' | 'runId'>;

/** Equal messages within one occurrence are told once, however many attempts it takes. */
export function messageNotice(subject: Subject, title: string, body: string, scope?: string): NewNotice {
  const within = scope ?? subject.occurrenceId ?? subject.runId;
  return {
    ...subject,
    kind: 'MESSAGE',
    title,
    body,
    key: `message ${within} ${fingerprintOf(`${title}\n${body}`)}`,
  };
}

export function waitNotice(automation: Automation, slot: Slot, wait: OpenWait, now: Date): NewNotice {
  return {
    ...subjectOf(automation, slot),
    key: `wait ${wait.id}`,
    kind: 'WAIT',
    title: `${automation.definition.title} is waiting for you`,
    body: [wait.message.trimEnd(), wait.surroundings.join('\n')].filter(Boolean).join('\n\n'),
    servers: wait.servers,
    waitId: wait.id,
    incident: `wait ${wait.id}`,
    recallAt: new Date(+now + RECALL_AFTER_MS),
  };
}

/** What to tell people as the occurrence in progress ends for good, and which failures they then know of. */
export function noticesOnEnd(
  automation: Automation,
  slot: Slot,
  ending: Ending,
  now: Date,
): { notices: NewNotice[]; failuresTold: Automation['failuresTold'] } {
  const { failuresTold, definition } = automation;
  const { stopping, occurrenceId } = slot;
  const subject = subjectOf(automation, slot);
  const key = `end ${occurrenceId}`;
  if (stopping || ending.status === 'CANCELLED') return { notices: [], failuresTold };

  if (ending.status === 'FAILED') {
    // Messages hold times and counts, so a failure is known by its kind and its top-level node.
    const failure = `${ending.error?.code} ${/^[\w-]*/.exec(ending.failedPath ?? '')?.[0]}`;
    const toldAt = failuresTold[failure];
    if (toldAt !== undefined && +now - toldAt < RECALL_AFTER_MS) return { notices: [], failuresTold };
    const title = `${definition.title} ${toldAt === undefined ? 'failed' : 'is still failing'}`;
    return {
      notices: [{ ...subject, key, kind: 'FAILURE', title, body: ending.error?.message ?? '' }],
      failuresTold: { ...failuresTold, [failure]: +now },
    };
  }

  const notices = (ending.requests ?? [])
    .filter(({ plain }) => !(plain && ending.hasSpoken))
    .map(({ title, body }) => messageNotice(subject, title || definition.title, body));
  if (Object.keys(failuresTold).length > 0) {
    const title = `${definition.title} has recovered`;
    notices.unshift({ ...subject, key, kind: 'RECOVERY', title, body: 'Its latest occurrence succeeded.' });
  }
  return { notices, failuresTold: {} };
}

function subjectOf({ id }: Automation, { occurrenceId, runId }: Slot): Subject {
  return { automationId: id, occurrenceId, runId };
}
