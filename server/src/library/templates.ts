import { toValue, toValueSync } from 'liquidjs';
import { LRUCache } from 'lru-cache';
import { AppError, messageOf } from '../platform/errors.ts';
import { asText, isJsonObject, type Json, type JsonObject } from '../platform/json.ts';
import { isTruthy } from './liquid/comparisons.ts';
import {
  type Compiled,
  compileCondition,
  compileTemplate,
  type Part,
  type Reference,
  SECRET_NAME,
} from './liquid/compile.ts';
import { liquid, ScopeContext, type Watcher } from './liquid/engine.ts';
import { causeOf } from './liquid/expression.ts';
import { fieldOf, followPath } from './liquid/fields.ts';
import { objectionToTest } from './validation/dead-tests.ts';
import { objectionToTriggerPath } from './validation/references.ts';

/** Getters in a scope may throw an AppError, which passes through rendering unchanged. */
export interface TemplateScope {
  /** Without the passwords. */
  inputs: Record<string, Json>;
  nodes: Record<
    string,
    { output: Json; status: string; error: Json; exitCode: number | null; answeredBy?: Json; answers?: Json }
  >;
  /** `startedBy` is an address, and null when no person started it. */
  run: { id: string; url: string; startedBy: string | null };
  trigger: {
    kind: string;
    input: string | null;
    prompt: string | null;
    event: string | null;
    headers: Record<string, string>;
    payload: Json;
  };
  /** Null unless the automation has a successful occurrence. Whatever is read under it is then nil, not missing. */
  previous: { output: Json; nodes: Record<string, { output: Json }> } | null;
  /** The vaults' variables that the workflow reads, by the names that it writes. */
  vars?: JsonObject;
  item?: Json;
  index?: number;
  server?: JsonObject | null;
}

/** Gives the text for a bare `{{ inputs.x }}` or `{{ secrets.x }}`, or undefined for an input that is no password. */
export type SecretFiller = (group: 'inputs' | 'secrets', name: string) => string | undefined;

/** Given what a template reads, says who is to see the data that passes through it, if anyone is. */
export type Watch = (references: Reference[]) => Watcher | undefined;

/** An automation's `when` and `dedupeKey` see only the trigger. */
type Scope = TemplateScope | Pick<TemplateScope, 'trigger'>;

const SECRET_REFERENCE = new RegExp(String.raw`^\s*\{\{\s*${SECRET_NAME.source}\s*\}\}\s*$`);
const LONGEST_TEXT = 50_000_000;

const templates = cacheOf(compileTemplate);
const conditions = cacheOf(compileCondition);

/** Renders every string inside `value`. Throws `template_error`. */
export function render(value: Json, scope: Scope, fillSecret?: SecretFiller, watch?: Watch): Json {
  if (typeof value === 'string') {
    if (!isTemplate(value)) return value;
    try {
      const { parts, references } = templates(value);
      return renderParts(parts, scope, fillSecret, watch?.(references));
    } catch (error) {
      throw templateError(error, value);
    }
  }
  if (Array.isArray(value)) return value.map((item) => render(item, scope, fillSecret, watch));
  if (!isJsonObject(value)) return value;
  const rendered: JsonObject = {};
  for (const key in value) rendered[key] = render(value[key] as Json, scope, fillSecret, watch);
  return rendered;
}

export function evaluateCondition(expression: string, scope: Scope, watch?: Watch): boolean {
  try {
    const { parts, references } = conditions(expression);
    return isTruthy(renderParts(parts, scope, undefined, watch?.(references)));
  } catch (error) {
    throw templateError(error, expression);
  }
}

/** What a template or condition reads. Throws `template_error` when it is malformed. */
export function referencesIn(type: 'template' | 'condition', source: string): Reference[] {
  try {
    return (type === 'template' ? templates : conditions)(source).references;
  } catch (error) {
    throw templateError(error, source);
  }
}

/** Throws `template_error` unless it is well formed, reads nothing but `trigger`, and can be true. */
export function checkTriggerExpression(type: 'template' | 'condition', source: string): void {
  for (const reference of referencesIn(type, source)) {
    const [root] = reference.path;
    const problem =
      root === 'trigger'
        ? (objectionToTriggerPath(reference.path) ?? objectionToTest(reference))
        : `Only \`trigger\` can be read here, as in \`trigger.payload.status\`, not \`${root}\`.`;
    if (problem) throw templateError(new Error(problem), source);
  }
}

export function isTemplate(text: string): boolean {
  return /\{[{%]/.test(text);
}

/** The name in text that is exactly `{{ secrets.<name> }}`. */
export function secretReferenceIn(text: string): string | undefined {
  return SECRET_REFERENCE.exec(text)?.[1];
}

/** Secrets go straight into the result. They never pass through Liquid, and the result is never parsed again. */
function renderParts(parts: Part[], scope: Scope, fillSecret?: SecretFiller, watcher?: Watcher): Json {
  let made: ScopeContext | undefined;
  const context = () => (made ??= new ScopeContext(scope, watcher));
  let text = '';
  for (const part of parts) {
    let value: unknown;
    if (part.type === 'text') value = part.text;
    else if (part.type === 'secret') {
      value = fillSecret?.('secrets', part.name);
      if (value === undefined) throw new Error('A secret cannot be used here.');
    } else if (part.type === 'tag') {
      value = toValueSync(liquid.renderer.renderTemplates([part.tag], context()));
    } else {
      value =
        (part.input && fillSecret?.('inputs', part.input)) ??
        (part.path
          ? followPath(fieldOf(scope, part.path[0] ?? ''), part.path)
          : toValue(part.evaluate(context())));
    }
    if (part.type === 'value') watcher?.onValue((value ?? null) as Json);
    if (parts.length === 1) return (value ?? null) as Json;
    text += asText(value as Json);
    if (text.length > LONGEST_TEXT) throw new Error('The result is too long.');
  }
  return text;
}

function cacheOf(compile: (source: string) => Compiled): (source: string) => Compiled {
  const cache = new LRUCache<string, Compiled>({
    max: 20_000,
    maxSize: 8_000_000,
    sizeCalculation: (_compiled, source) => source.length + 1,
  });
  return (source) => {
    let compiled = cache.get(source);
    if (!compiled) cache.set(source, (compiled = compile(source)));
    return compiled;
  };
}

function templateError(error: unknown, source: string): AppError {
  const cause = causeOf(error);
  if (cause instanceof AppError) return cause;
  const reason = messageOf(cause).replace(/, line:\d+, col:\d+$/, '');
  const excerpt = source.length > 80 ? `${source.slice(0, 80)}…` : source;
  return new AppError('template_error', `In \`${excerpt.trim()}\`: ${reason}`);
}
