// When an automation fires, as `watchbill schedule` takes it: one option for each kind, and a few that they share.
import { type Command, Option } from 'commander';
import { z } from 'zod';
import { TRIGGER_KINDS } from '../../automations/trigger.ts';
import type { TriggerKind } from '../../automations/triggers/kind.ts';
import { AppError } from '../../platform/errors.ts';
import { isJsonObject, type JsonObject } from '../../platform/json.ts';
import type { Api } from './api.ts';
import { usageError } from './exit-codes.ts';
import { choiceOption } from './options.ts';
import { askText, choose } from './prompts.ts';
import { err, isInteractive } from './terminal.ts';

/** As commander gives them. */
type Given = Record<string, unknown>;

const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const PRESETS = {
  '5m': '5 minutes',
  '30m': '30 minutes',
  '1h': 'hour',
  '8h': '8 hours',
  '24h': '24 hours',
  '7d': '7 days',
};
const anyOf = new Intl.ListFormat('en-GB', { type: 'disjunction' });

const KIND_OPTIONS = new Map(
  TRIGGER_KINDS.map((kind) => [kind, new Option(kind.option.flags, kind.option.help)]),
);

/** By the field that each fills in, for the kinds that have it. */
const SHARED_OPTIONS = Object.entries({
  timeZone: new Option('--zone <zone>', "the IANA zone of its times (default: this machine's)"),
  splitBy: new Option('--split-by <list>', 'make each element an arrival, such as trigger.payload.alerts'),
  resolveWhen: new Option('--resolve-when <condition>', "such an arrival ends its key's open occurrence"),
  when: new Option('--when <condition>', 'ignore arrivals that fail this condition'),
  dedupeKey: new Option('--dedupe-key <template>', "an arrival's key; repeats of an open one merge"),
  maxParallel: new Option('--max-parallel <count>', 'how many keys run together').argParser(
    (text) => Number(text) || text,
  ),
  cooldown: new Option('--cooldown <duration>', 'the quiet time after a run'),
  maxAge: new Option('--max-age <duration>', 'how long an occurrence may stay queued'),
  whenBusy: choiceOption('--when-busy <policy>', 'for an event during a run or its cooldown', [
    'suppress',
    'queue',
  ]),
});

export function addTriggerOptions(command: Command): void {
  const kinds = [...KIND_OPTIONS.values()];
  command.optionsGroup('When:');
  for (const option of kinds)
    command.addOption(
      option.conflicts(kinds.flatMap((other) => (other === option ? [] : other.attributeName()))),
    );
  for (const [, option] of SHARED_OPTIONS) command.addOption(option);
}

/** The trigger that the options give, if they give one. */
export function triggerIn(given: Given): JsonObject | undefined {
  const [kind, option] = [...KIND_OPTIONS].find(([, it]) => given[it.attributeName()] !== undefined) ?? [];
  const fitting = kindsThatFit(given, kind ? [kind] : isInteractive ? TRIGGER_KINDS : []);
  return fitting[0] && option && inputOf(fitting[0], String(given[option.attributeName()]), given);
}

export async function askTrigger(api: Api, given: Given): Promise<JsonObject> {
  if (!isInteractive) throw usageError(`Say when: pass ${flagsOf(TRIGGER_KINDS)}.`);
  const kinds = kindsThatFit(given, TRIGGER_KINDS);
  const presets = kinds.some(({ name }) => name === 'interval') ? Object.entries(PRESETS) : [];
  const choice = await choose<string>('When?', [
    ...presets.map(([value, words]) => ({ value, label: `Every ${words}` })),
    ...kinds.map(({ name, option }) => ({ value: name, label: option.choice })),
  ]);
  const kind = kinds.find(({ name }) => name === choice);
  if (!kind) return { interval: { every: choice } };
  const { question } = kind.option;
  if (!question) return inputOf(kind, '', given);
  const zone = has(kind, 'timeZone') ? ` (${(given.zone as string | undefined) ?? OWN_ZONE})` : '';
  for (;;) {
    const trigger = inputOf(kind, await askText(question + zone), given);
    try {
      await api.request(`query ($input: AutomationInput!) { previewTrigger(input: $input) { cadence } }`, {
        input: { trigger },
      });
      return trigger;
    } catch (error) {
      if (!(error instanceof AppError) || error.code !== 'invalid_input') throw error;
      // No answer to this question can put a wrong option right.
      if (SHARED_OPTIONS.some(([field]) => error.message.includes(`.${field}:`))) throw error;
      err.line(err.paint('red', error.message.replaceAll(/^\S+: /gm, '')));
    }
  }
}

/** Those that take every shared option that was given. */
function kindsThatFit(given: Given, kinds: readonly TriggerKind[]): readonly TriggerKind[] {
  for (const [field, option] of SHARED_OPTIONS) {
    if (given[option.attributeName()] === undefined) continue;
    kinds = kinds.filter((kind) => has(kind, field));
    if (kinds.length === 0)
      throw usageError(`${option.long} needs ${flagsOf(TRIGGER_KINDS.filter((kind) => has(kind, field)))}.`);
  }
  return kinds;
}

function inputOf(kind: TriggerKind, value: string, given: Given): JsonObject {
  const input = kind.option.inputOf(value);
  if (!isJsonObject(input)) return { [kind.name]: input };
  if (has(kind, 'timeZone')) input.timeZone = OWN_ZONE;
  for (const [field, option] of SHARED_OPTIONS) {
    const setting = given[option.attributeName()] as string | number | undefined;
    if (setting !== undefined) input[field] = option.argChoices ? String(setting).toUpperCase() : setting;
  }
  return { [kind.name]: input };
}

function has({ schema }: TriggerKind, field: string): boolean {
  return schema instanceof z.ZodObject && field in schema.shape;
}

function flagsOf(kinds: readonly TriggerKind[]): string {
  return anyOf.format(kinds.map((kind) => KIND_OPTIONS.get(kind)?.long ?? ''));
}
