import { fieldsLike } from '../form/fields.ts';
import { calendar } from './calendar.tsx';
import { cron } from './cron.tsx';
import { event } from './event.tsx';
import { interval } from './interval.tsx';
import type { TriggerKind } from './kind.ts';
import { manual } from './manual.ts';
import { once } from './once.tsx';
import { skill } from './skill.tsx';
import { webhook } from './webhook.tsx';

export const TRIGGER_KINDS: TriggerKind[] = [interval, calendar, cron, once, event, skill, webhook, manual];

/** It also holds the fields of every kind, which only that kind reads. */
export interface TriggerDraft {
  kind: TriggerKind['kind'];
}

export function kindOf({ kind }: TriggerDraft): TriggerKind {
  return TRIGGER_KINDS.find((known) => known.kind === kind) ?? manual;
}

export function blankTrigger(): TriggerDraft {
  const blanks = TRIGGER_KINDS.map(({ blank }) => structuredClone(blank));
  return Object.assign({ kind: interval.kind }, ...blanks) as TriggerDraft;
}

/** The fields that a `TriggerInput` sets. */
export function triggerDraftOf(input: unknown): Partial<TriggerDraft> {
  const [name, settings] = Object.entries(input ?? {})[0] ?? [];
  const found = TRIGGER_KINDS.find(({ kind }) => kind === name?.toUpperCase());
  if (!found) return {};
  return {
    kind: found.kind,
    ...fieldsLike(found.blank, Object(settings) as object),
    ...found.draftOf?.(settings),
  };
}

export function triggerProblem(draft: TriggerDraft): string | undefined {
  return kindOf(draft).problemIn?.(draft);
}
