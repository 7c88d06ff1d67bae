import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import type { Suggestion } from '../model/scope.ts';

/** Completes the reference under the cursor: anywhere in a condition, and after `{{` or `{%` in a template. */
export function completeReference(
  context: CompletionContext,
  scope: () => Suggestion[],
  language: 'template' | 'condition',
): CompletionResult | null {
  const before = context.state.sliceDoc(0, context.pos);
  const word = /[\w./-]*$/.exec(before)?.[0] ?? '';
  const lead = before.slice(0, before.length - word.length);
  const opener = /\{([{%])(?![^]*[}%]\})(?![^]*\{[{%])/.exec(before)?.[1];
  const inside = language === 'condition' || opener !== undefined;
  const startsExpression = /\{\{\s*$/.test(lead);
  // A number, a filter's name or a quoted string is no reference.
  const isOther = /^[\d-]/.test(word) || /(\|\s*|["'])$/.test(lead);
  if (!context.explicit && (!inside || isOther || (word === '' && !startsExpression))) return null;

  const closed = /^[^{]*\}\}/.test(context.state.sliceDoc(context.pos));
  const prefix = !inside ? '{{ ' : lead.endsWith('{{') ? ' ' : '';
  const suffix = !inside || (opener === '{' && !closed) ? ' }}' : '';
  const options = scope().map(({ reference, detail }, index): Completion => ({
    label: reference,
    detail,
    apply: prefix + reference + suffix,
    sortText: String(index).padStart(6, '0'),
  }));
  return { from: inside ? lead.length : context.pos, options, validFor: /^[\w./-]*$/ };
}
