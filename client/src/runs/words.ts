import type { StatusName } from '../ui/Status.tsx';
import type { RunSummary } from './fragments.ts';

export const SOURCE_WORDS: Record<RunSummary['source'], string> = {
  MANUAL: 'Manual',
  API: 'API',
  SCHEDULE: 'Schedule',
  EVENT: 'Event',
  SKILL: 'Skill',
  WEBHOOK: 'Webhook',
  COPILOT: 'Copilot',
};

/** "Schedule", or "Manual, by Sam" when a person asked for it. */
export function describeSource({ source, owner, automationId }: RunSummary): string {
  const isPersonal = source === 'MANUAL' || !automationId;
  return owner && isPersonal ? `${SOURCE_WORDS[source]}, by ${owner.name}` : SOURCE_WORDS[source];
}

export function hasEnded(status: StatusName): boolean {
  return !['QUEUED', 'PENDING', 'RUNNING', 'WAITING'].includes(status);
}
