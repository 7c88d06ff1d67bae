// What a trigger's expressions make of an event or a webhook delivery, as pure functions.
import { evaluateCondition, isTemplate, render } from '../library/templates.ts';
import { AppError } from '../platform/errors.ts';
import { asText, type Json, storableText } from '../platform/json.ts';
import { fingerprintOf, shortened } from './text.ts';
import type { Intake } from './triggers/intake-options.ts';

export interface Arrival {
  source: 'EVENT' | 'SKILL' | 'WEBHOOK';
  cause: string;
  /** An event's type, or the name that a webhook's sender gives to what happened. */
  event: string | null;
  headers?: Record<string, string>;
  payload: Json;
  /** The automations that it descends from, oldest first. */
  lineage: string[];
}

export interface Key {
  /** As people see it. Different keys have different texts. */
  text: string;
  fingerprint: string;
}

export interface Passed {
  payload: Json;
  key: Key | null;
  resolves: boolean;
}

type Screened = Passed | 'filtered' | AppError;

const MAX_ELEMENTS = 1000;
const MAX_KEY_LENGTH = 200;

/** `splitBy` is a bare path, but people who have just written `dedupeKey` put braces round it too. */
export function templateOfSplit(splitBy: string): string {
  return isTemplate(splitBy) ? splitBy : `{{ ${splitBy} }}`;
}

/** One result for each element, so that one bad alert does not cost the others. */
export function screen(intake: Intake, { source, event, headers = {}, payload: whole }: Arrival): Screened[] {
  const { splitBy, resolveWhen, when, dedupeKey } = intake;
  const scopeOf = (payload: Json) => ({
    trigger: { kind: source.toLowerCase(), input: null, prompt: null, event, headers, payload },
  });

  function judge(payload: Json): Screened {
    const scope = scopeOf(payload);
    // First, so that a `when` which lets only firing alerts through does not hide their end.
    const resolves = Boolean(resolveWhen && evaluateCondition(resolveWhen, scope));
    if (!resolves && when && !evaluateCondition(when, scope)) return 'filtered';
    return { payload, resolves, key: keyOf(dedupeKey ? asText(render(dedupeKey, scope)) : '') };
  }

  const elements = splitBy
    ? orError(() => listIn(render(templateOfSplit(splitBy), scopeOf(whole))))
    : [whole];
  return elements instanceof AppError ? [elements] : elements.map((payload) => orError(() => judge(payload)));
}

function listIn(value: Json): Json[] {
  if (!Array.isArray(value)) throw new AppError('filter_error', '`splitBy` did not give a list.');
  if (value.length <= MAX_ELEMENTS) return value;
  throw new AppError(
    'filter_error',
    `\`splitBy\` gave ${value.length} elements, and ${MAX_ELEMENTS} is the most.`,
  );
}

function keyOf(rendered: string): Key | null {
  if (!rendered) return null;
  const fingerprint = fingerprintOf(rendered);
  const text = storableText(rendered).toWellFormed();
  if (text.length <= MAX_KEY_LENGTH) return { text, fingerprint };
  return { text: `${shortened(text, MAX_KEY_LENGTH - 12)} ${fingerprint.slice(0, 10)}`, fingerprint };
}

function orError<Result>(work: () => Result): Result | AppError {
  try {
    return work();
  } catch (error) {
    if (error instanceof AppError) return error;
    throw error;
  }
}
