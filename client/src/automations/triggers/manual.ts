import { defineTriggerKind } from './kind.ts';

export const manual = defineTriggerKind({
  kind: 'MANUAL',
  label: 'Only by Run now',
  blank: {},
  inputOf: () => ({ manual: true }),
});
