import { type JSX, Show } from 'solid-js';
import { TextField } from '../ui/Field.tsx';

export function NameAndId(props: { name: string; id: string }): JSX.Element {
  return (
    <>
      {props.name}{' '}
      <Show when={props.id !== props.name}>
        <span class="muted small mono">{props.id}</span>
      </Show>
    </>
  );
}

interface NameAndIdFieldsProps {
  form: { id: string; name: string };
  onChange: (change: { id?: string; name?: string }) => void;
  isSaved: boolean;
  idPlaceholder: string;
  idError: string | undefined;
}

export function NameAndIdFields(props: NameAndIdFieldsProps): JSX.Element {
  return (
    <div class="columns">
      <TextField
        label="Id"
        mono
        required
        disabled={props.isSaved}
        placeholder={props.idPlaceholder}
        error={props.idError}
        value={props.form.id}
        onChange={(id) => props.onChange({ id })}
      />
      <TextField
        label="Name"
        placeholder={props.form.id}
        value={props.form.name}
        onChange={(name) => props.onChange({ name })}
      />
    </div>
  );
}
