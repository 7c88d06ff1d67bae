import { TextField } from '../../ui/Field.tsx';
import { bind } from '../form/parts.tsx';
import { defineTriggerKind } from './kind.ts';
import { OWN_ZONE, ZoneField } from './ZoneField.tsx';

export const cron = defineTriggerKind({
  kind: 'CRON',
  label: 'On a cron schedule',
  blank: { expression: '', timeZone: OWN_ZONE },
  Fields: (props) => (
    <div class="columns">
      <TextField
        label="Cron expression"
        mono
        required
        placeholder="*/5 8-18 * * 1-5"
        hint="Minute, hour, day, month and weekday. Or one such as @daily."
        {...bind(props, 'expression')}
      />
      <ZoneField {...bind(props, 'timeZone')} />
    </div>
  ),
  inputOf: ({ expression, timeZone }) => ({ cron: { expression, timeZone } }),
  hasTicks: ({ expression }) => expression.trim() !== '',
  factsOf: ({ expression }) => ({ 'Cron expression': expression }),
});
