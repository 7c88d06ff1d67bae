import { createUniqueId, For, type JSX } from 'solid-js';
import { TextField } from '../../ui/Field.tsx';

export const OWN_ZONE: string = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function ZoneField(props: { value: string; onChange(value: string): void }): JSX.Element {
  const zones = createUniqueId();
  return (
    <>
      <TextField label="Time zone" required list={zones} {...props} />
      <datalist id={zones}>
        <For each={Intl.supportedValuesOf('timeZone')}>{(zone) => <option value={zone} />}</For>
      </datalist>
    </>
  );
}
