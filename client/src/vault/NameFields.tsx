import type { JSX } from 'solid-js';
import { TextField } from '../ui/Field.tsx';
import { VaultSelect } from './vaults.tsx';

interface NameFieldsProps {
  form: { name: string; vault: string };
  onChange: (change: { name?: string; vault?: string }) => void;
  /** Other things refer to a saved entry by its name and vault, so neither can change. */
  isSaved: boolean;
  placeholder: string;
  hint?: string;
}

export function NameFields(props: NameFieldsProps): JSX.Element {
  return (
    <>
      <TextField
        label="Name"
        placeholder={props.placeholder}
        hint={props.hint}
        required
        disabled={props.isSaved}
        value={props.form.name}
        onChange={(name) => props.onChange({ name })}
      />
      <VaultSelect
        disabled={props.isSaved}
        value={props.form.vault}
        onChange={(vault) => props.onChange({ vault })}
      />
    </>
  );
}
