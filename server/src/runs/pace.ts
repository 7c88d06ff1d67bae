// How fast a node works through its servers or items, and when it gives up. Each setting may come from a template, so
// the same readers check what is written in a document and what a template gives.
import { z } from 'zod';
import type { Survey } from '../library/node-shape.ts';
import { templatesIn } from '../library/validation/facts.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import { asText, type Json } from '../platform/json.ts';

const ADVICE = {
  concurrency: 'a whole number from 1',
  maxFailures: 'a whole number from 0, or a percentage such as "10%"',
  batches: 'a list of sizes, each a whole number from 1 or a percentage, such as [1, "25%"]',
};

export type PaceField = keyof typeof ADVICE;
export const PACE_FIELDS = Object.keys(ADVICE) as PaceField[];

/** As written in a node, or as its templates gave it. */
export type PaceSettings = { [Field in PaceField]?: Json };

export interface Pace {
  concurrency: number;
  maxFailures: number;
  /** The sizes of the batches, of which the last repeats. */
  batches: number[];
}

const amount = (field: PaceField, least: number) =>
  z.union([z.int().min(least), z.string()], `This must be ${ADVICE[field]}.`);

export const paceFields = {
  batches: z
    .union(
      [z.array(amount('batches', 1)).min(1), z.int().min(1), z.string()],
      `This must be ${ADVICE.batches}.`,
    )
    .optional()
    .meta({
      description:
        'Sizes, such as `[1, "25%"]`. Each batch ends before the next starts, and the last size repeats.',
      template: true,
    }),
  concurrency: amount('concurrency', 1).optional().meta({ template: true }),
  maxFailures: amount('maxFailures', 0).optional().meta({
    description: 'How many may fail before no more start: a number or a percentage. 0 by default.',
    template: true,
  }),
};

export function surveyPace(node: PaceSettings, survey: Survey): void {
  for (const field of PACE_FIELDS) {
    survey.template([field], node[field]);
    if (!templatesIn(node[field]).next().done) continue;
    try {
      paceOf({ [field]: node[field] }, 1, 1);
    } catch (error) {
      survey.problem([field], messageOf(error));
    }
  }
}

export function paceSettingsOf({ batches = null, concurrency = null, maxFailures = null }: PaceSettings): {
  [Field in PaceField]: Json;
} {
  return { batches, concurrency, maxFailures };
}

/** For `count` servers or items. Nil and empty text leave a setting at its default. Throws `invalid_pace`. */
export function paceOf(settings: PaceSettings, count: number, usualConcurrency: number): Pace {
  function read(field: PaceField, value: Json | undefined, least: number): number | undefined {
    const text = asText(value).trim();
    if (text === '') return undefined;
    const [, digits, percent] = /^(\d+(?:\.\d+)?)\s*(%?)$/.exec(text) ?? [];
    const number = Number(digits);
    if (!percent && Number.isInteger(number) && number >= least) return number;
    const isShare = percent && field !== 'concurrency' && number <= 100 && (number > 0 || least === 0);
    // Rounded down, so that a share is never exceeded. The margin is for fractions that a double holds just too low.
    if (isShare) return Math.max(least, Math.floor((count * number) / 100 + 1e-9));
    const message = `\`${field}\` must be ${ADVICE[field]}, not ${JSON.stringify(text.slice(0, 40))}.`;
    throw new AppError('invalid_pace', message, { final: true });
  }

  // A text input gives the list as `1, 25%`, with or without the brackets and quotes.
  const sizes = asText(settings.batches)
    .replaceAll(/[[\]"']/g, '')
    .split(',');
  const batches = sizes.flatMap((size) => read('batches', size, 1) ?? []);
  const isRolling = batches.length > 0;
  return {
    batches: isRolling ? batches : [Infinity],
    concurrency: read('concurrency', settings.concurrency, 1) ?? (isRolling ? Infinity : usualConcurrency),
    maxFailures: read('maxFailures', settings.maxFailures, 0) ?? 0,
  };
}

export function* inBatches<Item>(items: Item[], sizes: number[]): Generator<Item[]> {
  for (let start = 0, nth = 0; start < items.length; nth++) {
    const size = sizes[Math.min(nth, sizes.length - 1)] ?? Infinity;
    yield items.slice(start, (start += size));
  }
}
