import { bind, TimeField } from '../form/parts.tsx';
import { defineTriggerKind } from './kind.ts';
import { OWN_ZONE } from './ZoneField.tsx';

export const once = defineTriggerKind({
  kind: 'ONCE',
  label: 'Once',
  blank: { at: '' },
  Fields: (props) => (
    <TimeField label="At" required hint={`In your own time zone, ${OWN_ZONE}.`} {...bind(props, 'at')} />
  ),
  inputOf: ({ at }) => ({ once: at }),
  draftOf: (at) => ({ at: String(at) }),
  hasTicks: ({ at }) => at !== '',
});
