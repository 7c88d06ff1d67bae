// The kinds of trigger, and all that the rest of the server may ask of a trigger without knowing its kind.
import { z } from 'zod';
import { calendar } from './triggers/calendar.ts';
import { cron } from './triggers/cron.ts';
import { event } from './triggers/event.ts';
import type { Intake } from './triggers/intake-options.ts';
import { interval } from './triggers/interval.ts';
import type { Listener, Schedule, TriggerKind } from './triggers/kind.ts';
import { manual } from './triggers/manual.ts';
import { once } from './triggers/once.ts';
import { skill } from './triggers/skill.ts';
import { webhook } from './triggers/webhook.ts';

const KINDS = [interval, calendar, cron, once, event, skill, webhook, manual] as const;

type Stored<Kind> =
  Kind extends TriggerKind<infer Name, infer _Input, infer Settings>
    ? { kind: Uppercase<Name> } & Settings
    : never;

/** As a definition stores it. */
export type Trigger = Stored<(typeof KINDS)[number]>;

export const TRIGGER_KINDS: readonly TriggerKind[] = KINDS;

const kindsByTag = new Map(TRIGGER_KINDS.map((kind) => [kind.name.toUpperCase(), kind]));
const CHOOSE_ONE = `Choose exactly one of ${TRIGGER_KINDS.map(({ name }) => name).join(', ')}.`;

export const triggerInputSchema = z
  .strictObject(Object.fromEntries(TRIGGER_KINDS.map(({ name, schema }) => [name, schema.optional()])))
  .refine((input) => Object.values(input).filter(Boolean).length === 1, CHOOSE_ONE);

type TriggerInput = z.output<typeof triggerInputSchema>;

function kindOf({ kind }: Trigger): TriggerKind {
  return kindsByTag.get(kind) as TriggerKind;
}

export function triggerOf(input: TriggerInput, now: Date, earlier?: Trigger): Trigger {
  const { name, settingsOf } = TRIGGER_KINDS.find(({ name }) => input[name]) as TriggerKind;
  const kind = name.toUpperCase();
  const settings = settingsOf(input[name], now, earlier?.kind === kind ? earlier : undefined);
  return { kind, ...(settings as object) } as Trigger;
}

/** The reverse of `triggerOf`. */
export function triggerInputOf(trigger: Trigger): TriggerInput {
  const { name, inputOf } = kindOf(trigger);
  const { kind: _tag, ...settings } = trigger;
  return { [name]: inputOf ? inputOf(settings) : settings };
}

/** A trigger in words, such as "Every 5 minutes". */
export function cadenceOf(trigger: Trigger): string {
  return kindOf(trigger).inWords(trigger);
}

export function isScheduled(trigger: Trigger): boolean {
  return kindOf(trigger).scheduleOf !== undefined;
}

export function scheduleOf(trigger: Trigger): Schedule {
  return kindOf(trigger).scheduleOf?.(trigger) ?? { ticksAfter: () => [] };
}

export function listenerOf(trigger: Trigger): Listener | undefined {
  return kindOf(trigger).listenerOf?.(trigger);
}

/** How the automation's row names what it listens to. */
export function listeningKey({ source, to }: Listener): string {
  return `${source.toLowerCase()}:${to}`;
}

/** How it treats what arrives, if it is fired from outside. */
export function intakeOf(trigger: Trigger): Intake | undefined {
  return 'whenBusy' in trigger ? trigger : undefined;
}

/** Whether each key has a cooldown and a past of its own. A key that only merges repeats has neither. */
export function keepsKeysApart(trigger: Trigger): boolean {
  const { splitBy, resolveWhen, maxParallel = 1 } = intakeOf(trigger) ?? {};
  return maxParallel > 1 || Boolean(splitBy) || Boolean(resolveWhen);
}
