import { createEffect, createSignal, type JSX } from 'solid-js';
import { TextField } from '../ui/Field.tsx';

const MIN_LENGTH = 12;

/** A new password, typed twice. The browser holds the form back until both agree. */
export function NewPasswordFields(props: { value: string; onChange: (value: string) => void }): JSX.Element {
  const [repeated, setRepeated] = createSignal('');
  let repeatInput: HTMLInputElement | undefined;

  createEffect(() => props.value === '' && setRepeated(''));
  createEffect(() =>
    repeatInput?.setCustomValidity(repeated() === props.value ? '' : 'The two passwords differ.'),
  );

  return (
    <>
      <TextField
        label="New password"
        hint={`At least ${MIN_LENGTH} characters.`}
        type="password"
        autocomplete="new-password"
        required
        minLength={MIN_LENGTH}
        value={props.value}
        onChange={props.onChange}
      />
      <TextField
        ref={(input) => (repeatInput = input)}
        label="Repeat it"
        type="password"
        autocomplete="new-password"
        required
        value={repeated()}
        onChange={setRepeated}
      />
    </>
  );
}
