// What a kind of trigger is. Each kind is one file here and one line in ../trigger.ts, and the API's types, the CLI's
// options and the copilot's tool are all made from it. The web app has a file for each too, in automations/triggers/.
import { z } from 'zod';
import type { JsonObject } from '../../platform/json.ts';

export interface TriggerKind<Name extends string = string, Input = unknown, Settings = unknown> {
  /** Its field of a trigger's input. In capitals, it is the stored trigger's `kind`. */
  name: Name;
  /** What people write. Its descriptions are the API's. */
  schema: z.ZodType<Input>;
  /** The fields of its settings that its input lacks. */
  alsoStores?: z.ZodRawShape;
  /** What is stored. `earlier` is what an edit replaces, if that was of this kind. */
  settingsOf(input: Input, now: Date, earlier?: Settings): Settings;
  /** The input that gives these settings, where that is not the settings themselves. */
  inputOf?(settings: Settings): unknown;
  /** Such as "Every 5 minutes". */
  inWords(settings: Settings): string;
  /** For a kind that fires by the clock. */
  scheduleOf?(settings: Settings): Schedule;
  /** For a kind that fires on events. */
  listenerOf?(settings: Settings): Listener;
  option: CommandOption;
}

export interface Schedule {
  /** Ascending, and later than `after`. Times here are in milliseconds. */
  ticksAfter(after: number): Iterable<number>;
  /** Its first tick, if a person chose that. */
  start?: number;
  /** The time between its ticks, if that is always the same. */
  period?: number;
}

export interface Listener {
  source: 'EVENT' | 'SKILL';
  /** The event's type or the skill's id. */
  to: string;
}

/** How `watchbill schedule` takes it. The command's other options fill in the other fields of its input. */
export interface CommandOption {
  /** Such as `--every <interval>`. */
  flags: string;
  help: string;
  /** How a terminal offers it, and then asks for the option's value. */
  choice: string;
  question?: string;
  inputOf(value: string): JsonObject | string | true;
}

export function defineTriggerKind<const Name extends string, Input, Settings>(
  kind: TriggerKind<Name, Input, Settings>,
): TriggerKind<Name, Input, Settings> {
  return kind;
}

/** The API's name for a field's type, where it is not plain text, a whole number or a list of them. */
export const apiTypes = z.registry<{ name: string }>();

export const timeSchema = z.iso
  .datetime({ offset: true, error: 'Write a time with its zone, such as 2027-03-01T09:00:00Z.' })
  .transform((text) => new Date(text).toISOString())
  .register(apiTypes, { name: 'DateTime' });
