import { ACCESS_WORDS, createPlaceOptions, keyOfPlace, type GrantTarget, placeOfKey } from './places.ts';
import { Select } from '../ui/Field.tsx';
import { Segmented } from '../ui/Choice.tsx';
import { Show, type JSX } from 'solid-js';
import { createGroups, createPeopleOptions } from './team.ts';
import { createStore } from 'solid-js/store';
import { createMutation } from '../graphql/mutation.ts';
import { Callout } from '../ui/States.tsx';
import { graphql } from '../graphql/graphql.ts';
import { Dialog } from '../ui/Dialog.tsx';

const SaveGrant = graphql(`
  mutation SaveGrant($input: GrantInput!) {
    saveGrant(input: $input) {
      id
    }
  }
`);

const HINTS = {
  VIEW: 'Read what is in the folder and beneath it, and its runs.',
  RUN: 'Also start its workflows and automations, and answer, cancel or re-run them. It needs no right to their servers.',
  EDIT: 'Also change them, using only the vaults that they may use and what they may run.',
  USE: "Run any command on the vault's servers, and use its credentials and secrets in what they edit.",
};
const ON_FOLDERS = ['VIEW', 'RUN', 'EDIT'] as const;

export function GrantDialog(props: { place: GrantTarget; onClose: () => void }): JSX.Element {
  const [people, groups, places] = [createPeopleOptions(), createGroups(), createPlaceOptions()];
  const [form, setForm] = createStore({
    holder: '',
    place: keyOfPlace(props.place),
    access: 'RUN' as (typeof ON_FOLDERS)[number],
  });
  const saving = createMutation(SaveGrant, { success: 'Grant saved', inlineError: true });
  const holders = () => [
    ...(groups.data ?? []).map(({ name }) => ({ value: `group ${name}`, label: `Group: ${name}` })),
    ...people(),
  ];
  const isVault = () => placeOfKey(form.place).vault !== undefined;

  async function save(): Promise<void> {
    const holder = form.holder.startsWith('group ')
      ? { group: form.holder.slice('group '.length) }
      : { personId: form.holder };
    if (
      await saving.run({
        input: { ...holder, ...placeOfKey(form.place), access: isVault() ? 'USE' : form.access },
      })
    )
      props.onClose();
  }

  return (
    <Dialog
      title="New grant"
      onClose={props.onClose}
      onSubmit={save}
      submitLabel="Grant"
      pending={saving.pending}
      error={saving.error}
    >
      <Select
        label="To"
        required
        placeholder="Choose a group or a person"
        options={holders()}
        value={form.holder}
        onChange={(holder) => setForm({ holder })}
      />
      <Select
        label="On"
        required
        placeholder="Choose a folder or a vault"
        options={places()}
        value={form.place}
        onChange={(place) => setForm({ place })}
      />
      <Show when={!isVault()} fallback={<Callout tone="warning">{HINTS.USE}</Callout>}>
        <Segmented
          label="Right"
          showLabel
          hint={HINTS[form.access]}
          options={ON_FOLDERS.map((value) => ({ value, label: ACCESS_WORDS[value] }))}
          value={form.access}
          onChange={(access) => setForm({ access })}
        />
      </Show>
    </Dialog>
  );
}
