// The notices of messages and waits. Those of failures are in ../health/telling.ts.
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

/** What the output of a success asks people to be told. */
export function requestedNotices(automation: Automation, slot: Slot, ending: Ending): NewNotice[] {
  if (slot.stopping || ending.status !== 'SUCCEEDED') return [];
  return (ending.requests ?? [])
    .filter(({ plain }) => !(plain && ending.hasSpoken))
    .map(({ title, body }) =>
      messageNotice(subjectOf(automation, slot), title || automation.definition.title, body),
    );
}

function subjectOf({ id }: Automation, { occurrenceId, runId }: Slot): Subject {
  return { automationId: id, occurrenceId, runId };
}
