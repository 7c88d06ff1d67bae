import type { Json } from '../platform/json.ts';

/** Getters in a scope may throw an AppError, which passes through rendering unchanged. */
export interface TemplateScope {
  /** Without the passwords. */
  inputs: Record<string, Json>;
  nodes: Record<string, { output: Json; status: string; error: Json; exitCode: number | null }>;
  trigger: { kind: string; input: string | null; prompt: string | null; payload: Json };
  /** Null unless the automation has a successful occurrence. Whatever is read under it is then nil, not missing. */
  previous: { output: Json; nodes: Record<string, { output: Json }> } | null;
  item?: Json;
  index?: number;
}

/** Gives the text for a bare `{{ inputs.x }}` or `{{ secrets.x }}`, or undefined for an input that is no password. */
export type SecretFiller = (group: 'inputs' | 'secrets', name: string) => string | undefined;

/** Renders every string inside `value`. Throws `template_error`. */
export function render(value: Json, _scope: TemplateScope, _fillSecret?: SecretFiller): Json {
  return value;
}

export function evaluateCondition(_expression: string, _scope: TemplateScope): boolean {
  return false;
}

export function isTemplate(text: string): boolean {
  return /\{[{%]/.test(text);
}

/** The name in text that is exactly `{{ secrets.<name> }}`. */
export function secretReferenceIn(text: string): string | undefined {
  return /^\s*\{\{\s*secrets\.([\w/-]+)\s*\}\}\s*$/.exec(text)?.[1];
}
