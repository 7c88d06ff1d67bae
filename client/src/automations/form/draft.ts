// What the form holds while someone types, and how that maps to and from the API.
import type { SetStoreFunction } from 'solid-js/store';
import type { VariablesOf } from '../../graphql/graphql.ts';
import type { Definition } from '../definition.ts';
import type { Create } from '../mutations.ts';
import { blankTrigger, kindOf, type TriggerDraft, triggerDraftOf } from '../triggers/kinds.ts';
import { fieldsLike, given, numberOf } from './fields.ts';

export type AutomationInput = VariablesOf<typeof Create>['input'];

export interface Draft extends TriggerDraft {
  what: 'workflow' | 'prompt' | 'heartbeat';
  workflowId: string;
  agentId: string;
  prompt: string;
  webhookSecret: string;
  context: Definition['context'];
  toolApproval: Definition['toolApproval'];
  id: string;
  title: string;
  folder: string;
  workflowVersion: string;
  maxRuns: string;
  stopAt: string;
  keepQuietFor: string;
  expectSuccessWithin: string;
  notifyAfterFailures: string;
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

export function blankDraft(): Draft {
  return {
    what: 'workflow',
    workflowId: '',
    agentId: 'default',
    prompt: '',
    ...blankTrigger(),
    webhookSecret: '',
    context: 'INDEPENDENT',
    toolApproval: 'AUTO',
    id: '',
    title: '',
    folder: '',
    workflowVersion: '',
    maxRuns: '',
    stopAt: '',
    keepQuietFor: '',
    expectSuccessWithin: '',
    notifyAfterFailures: '',
    skills: [],
    workspace: '',
    channels: null,
    attempts: '3',
    delay: '30s',
    maxDelay: '10m',
  };
}

export function draftOf({ trigger, retry, ...rest }: Definition): Draft {
  const blank = blankDraft();
  return {
    ...blank,
    what: rest.workflowId === null ? 'heartbeat' : 'workflow',
    ...fieldsLike(blank, { ...rest, ...retry }),
    ...triggerDraftOf(trigger.input),
  };
}

/** A workflow's `automationDefaults` have the shape of an `AutomationInput`. */
export function prefillOf(defaults: unknown): Partial<Draft> {
  const {
    trigger,
    retry,
    id: _id,
    workflowId: _workflowId,
    ...rest
  } = (defaults ?? {}) as Record<string, object | undefined>;
  return { ...fieldsLike(blankDraft(), { ...rest, ...retry }), ...triggerDraftOf(trigger) };
}

export function timingOf(draft: Draft): AutomationInput {
  return {
    trigger: kindOf(draft).inputOf(draft),
    maxRuns: numberOf(draft.maxRuns),
    stopAt: given(draft.stopAt) ?? null,
  };
}

export function inputOf(draft: Draft, inputs: unknown): AutomationInput {
  const what = {
    prompt: { agentId: draft.agentId },
    workflow: { workflowId: draft.workflowId, workflowVersion: numberOf(draft.workflowVersion), inputs },
    heartbeat: { prompt: null },
  }[draft.what];
  return {
    ...timingOf(draft),
    id: given(draft.id),
    title: given(draft.title),
    folder: given(draft.folder) ?? null,
    prompt: given(draft.prompt) ?? null,
    ...what,
    webhookSecret: draft.kind === 'WEBHOOK' ? given(draft.webhookSecret) : undefined,
    context: draft.context,
    toolApproval: draft.toolApproval,
    skills: [...draft.skills],
    workspace: given(draft.workspace) ?? null,
    keepQuietFor: given(draft.keepQuietFor) ?? null,
    expectSuccessWithin: given(draft.expectSuccessWithin) ?? null,
    notifyAfterFailures: numberOf(draft.notifyAfterFailures),
    channels: draft.channels && [...draft.channels],
    retry: { attempts: numberOf(draft.attempts), delay: given(draft.delay), maxDelay: given(draft.maxDelay) },
  };
}
