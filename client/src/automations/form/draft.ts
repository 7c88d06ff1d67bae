// What the form holds while someone types, and how that maps to and from the API.
import type { SetStoreFunction } from 'solid-js/store';
import type { VariablesOf } from '../../graphql/graphql.ts';
import { splitEntries } from '../../ui/format.ts';
import type { Definition } from '../definition.ts';
import type { Create } from '../mutations.ts';
import { readDaysOfMonth, writeDaysOfMonth } from './days-of-month.ts';

export type AutomationInput = VariablesOf<typeof Create>['input'];
type TriggerInput = NonNullable<AutomationInput['trigger']>;
type Trigger = Definition['trigger'];
export type Weekday = NonNullable<Trigger['weekdays']>[number];

export interface Draft {
  what: 'workflow' | 'prompt';
  workflowId: string;
  agentId: string;
  prompt: string;
  kind: Trigger['kind'];
  every: string;
  /** Times are kept as the API has them, so that one left alone keeps its seconds. */
  startAt: string;
  at: string;
  times: string;
  days: 'daily' | 'weekly' | 'monthly';
  weekdays: Weekday[];
  daysOfMonth: string;
  timeZone: string;
  type: string;
  skillId: string;
  webhookSecret: string;
  cooldown: string;
  whenBusy: NonNullable<Trigger['whenBusy']>;
  when: string;
  dedupeKey: string;
  maxAge: string;
  context: Definition['context'];
  toolApproval: Definition['toolApproval'];
  id: string;
  title: string;
  folder: string;
  workflowVersion: string;
  maxRuns: string;
  stopAt: string;
  keepQuietFor: string;
  skills: string[];
  workspace: string;
  /** Null means the default channels. */
  channels: string[] | null;
  attempts: string;
  delay: string;
  maxDelay: string;
}

export interface DraftProps {
  draft: Draft;
  set: SetStoreFunction<Draft>;
}

export const OWN_ZONE: string = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function blankDraft(): Draft {
  return {
    what: 'workflow',
    workflowId: '',
    agentId: 'default',
    prompt: '',
    kind: 'INTERVAL',
    every: '1h',
    startAt: '',
    at: '',
    times: '09:00',
    days: 'daily',
    weekdays: ['MONDAY'],
    daysOfMonth: '1',
    timeZone: OWN_ZONE,
    type: '',
    skillId: '',
    webhookSecret: '',
    cooldown: '',
    whenBusy: 'SUPPRESS',
    when: '',
    dedupeKey: '',
    maxAge: '',
    context: 'INDEPENDENT',
    toolApproval: 'AUTO',
    id: '',
    title: '',
    folder: '',
    workflowVersion: '',
    maxRuns: '',
    stopAt: '',
    keepQuietFor: '',
    skills: [],
    workspace: '',
    channels: null,
    attempts: '3',
    delay: '30s',
    maxDelay: '10m',
  };
}

/** Takes the fields that a draft has, from anything that names them as the API does. */
function fieldsOf(source: Record<string, unknown>): Partial<Draft> {
  const { times, weekdays, daysOfMonth } = source as Partial<Trigger>;
  const known = blankDraft();
  const plain = Object.entries(source)
    .filter(([name, value]) => name in known && value != null)
    .map(([name, value]) => [
      name,
      Array.isArray(value) ? [...(value as unknown[])] : String(value as string | number),
    ]);
  const calendar = times && {
    times: [times].flat().join(', '),
    days: weekdays?.length ? 'weekly' : daysOfMonth?.length ? 'monthly' : 'daily',
    daysOfMonth: writeDaysOfMonth(daysOfMonth ?? []),
  };
  return { ...Object.fromEntries(plain), ...calendar } as Partial<Draft>;
}

export function draftOf(definition: Definition): Draft {
  return { ...blankDraft(), ...fieldsOf({ ...definition, ...definition.trigger, ...definition.retry }) };
}

/** A workflow's `automationDefaults` have the shape of an `AutomationInput`. */
export function prefillOf(defaults: unknown): Partial<Draft> {
  const {
    trigger = {},
    retry,
    id: _id,
    workflowId: _workflowId,
    ...rest
  } = (defaults ?? {}) as Record<string, object | undefined>;
  const [name, settings] = (Object.entries(trigger)[0] ?? []) as [string?, unknown?];
  const { id: skillId, ...fields } = (name === 'once' ? { at: settings } : Object(settings)) as Record<
    string,
    unknown
  >;
  return fieldsOf({ ...rest, ...retry, ...fields, skillId, kind: name?.toUpperCase() });
}

const given = (text: string) => text.trim() || undefined;
const numberOf = (text: string) => (text.trim() ? Number(text) : null);

export function triggerInputOf(draft: Draft): TriggerInput {
  const filters = {
    when: given(draft.when),
    dedupeKey: given(draft.dedupeKey),
    maxAge: given(draft.maxAge),
    cooldown: given(draft.cooldown),
  };
  switch (draft.kind) {
    case 'MANUAL':
      return { manual: true };
    case 'INTERVAL':
      return { interval: { every: draft.every, startAt: given(draft.startAt) } };
    case 'ONCE':
      return { once: draft.at };
    case 'CALENDAR':
      return {
        calendar: {
          times: splitEntries(draft.times),
          timeZone: draft.timeZone,
          weekdays: draft.days === 'weekly' ? [...draft.weekdays] : [],
          daysOfMonth: draft.days === 'monthly' ? readDaysOfMonth(draft.daysOfMonth).days : [],
        },
      };
    case 'EVENT':
      return { event: { type: draft.type, whenBusy: draft.whenBusy, ...filters } };
    case 'SKILL':
      return { skill: { id: draft.skillId, whenBusy: draft.whenBusy, ...filters } };
    case 'WEBHOOK':
      return { webhook: filters };
  }
}

/** The API reads no chosen days as every day, which is not what an empty or unreadable choice in the form means. */
export function missingDays({ kind, days, weekdays, daysOfMonth }: Draft): boolean {
  return (
    kind === 'CALENDAR' &&
    (days === 'weekly'
      ? weekdays.length === 0
      : days === 'monthly' && readDaysOfMonth(daysOfMonth).days.length === 0)
  );
}

export function timingOf(draft: Draft): AutomationInput {
  return {
    trigger: triggerInputOf(draft),
    maxRuns: numberOf(draft.maxRuns),
    stopAt: given(draft.stopAt) ?? null,
  };
}

export function inputOf(draft: Draft, inputs: unknown): AutomationInput {
  const what =
    draft.what === 'prompt'
      ? { agentId: draft.agentId }
      : { workflowId: draft.workflowId, workflowVersion: numberOf(draft.workflowVersion), inputs };
  return {
    ...what,
    ...timingOf(draft),
    id: given(draft.id),
    title: given(draft.title),
    folder: given(draft.folder) ?? null,
    prompt: given(draft.prompt) ?? null,
    webhookSecret: draft.kind === 'WEBHOOK' ? given(draft.webhookSecret) : undefined,
    context: draft.context,
    toolApproval: draft.toolApproval,
    skills: [...draft.skills],
    workspace: given(draft.workspace) ?? null,
    keepQuietFor: given(draft.keepQuietFor) ?? null,
    channels: draft.channels && [...draft.channels],
    retry: { attempts: numberOf(draft.attempts), delay: given(draft.delay), maxDelay: given(draft.maxDelay) },
  };
}
