import { type JSX, Show } from 'solid-js';
import { TextField } from '../ui/Field.tsx';
import { idFromName } from '../ui/ids.ts';
import styles from './agents.module.css';
import { FolderSelect } from '../editing/FolderSelect.tsx';
import { allows } from '../graphql/access.ts';

type Noun = 'agent' | 'skill';
type Saved = { name: string; access: string | null };

/** The title of a list's row, which opens the row for anyone who may see it. */
export function NameAndId(props: { name: string; id: string; onOpen: () => void }): JSX.Element {
  return (
    <>
      <button type="button" class={`row-link ${styles.opener}`} onClick={() => props.onOpen()}>
        {props.name}
      </button>{' '}
      <Show when={props.id !== props.name}>
        <span class="muted small mono">{props.id}</span>
      </Show>
    </>
  );
}

export function titleOf(noun: Noun, saved: Saved | undefined): string {
  if (!saved) return `New ${noun}`;
  return allows(saved, 'EDIT') ? `Edit ${saved.name}` : saved.name;
}

interface NameAndIdFieldsProps {
  noun: Noun;
  form: { id: string; name: string; folder: string };
  onChange: (change: { id?: string; name?: string; folder?: string }) => void;
  saved: Saved | undefined;
}

export function NameAndIdFields(props: NameAndIdFieldsProps): JSX.Element {
  /** Until it is saved, or given one by hand, the id follows the name. */
  function rename(name: string): void {
    const follows = !props.saved && props.form.id === idFromName(props.form.name, props.noun);
    props.onChange(follows ? { name, id: idFromName(name, props.noun) } : { name });
  }

  return (
    <div class="columns">
      <TextField
        label="Name"
        placeholder={props.form.id || 'Disk triage'}
        readOnly={!allows(props.saved, 'EDIT')}
        value={props.form.name}
        onChange={rename}
      />
      <TextField
        label="Id"
        mono
        required
        disabled={props.saved !== undefined}
        placeholder="disk-triage"
        value={props.form.id}
        onChange={(id) => props.onChange({ id })}
      />
      <FolderSelect
        value={props.form.folder}
        disabled={!allows(props.saved, 'EDIT')}
        onChange={(folder) => props.onChange({ folder })}
      />
    </div>
  );
}
