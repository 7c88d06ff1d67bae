import { createUniqueId, For, type JSX } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { findChoices } from '../choosing/choices.ts';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveRead } from '../graphql/live-query.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextArea, TextField } from '../ui/Field.tsx';
import { splitEntries } from '../ui/format.ts';
import { CredentialSelect } from './CredentialSelect.tsx';
import type { TestedServer } from './server-test.ts';
import styles from './Vault.module.css';
import { NameFields } from './NameFields.tsx';
import { DEFAULT_VAULT } from './vaults.tsx';
import { useView } from './view.ts';
import { jsonIn } from './typed-json.ts';

export const ServerFields = graphql(`
  fragment ServerFields on Server {
    id
    etag
    vault
    name
    qualifiedName
    displayName
    host
    port
    tags
    aliases
    vars
    hostKey
    credential {
      id
      qualifiedName
      displayName
    }
    jumpHost {
      id
      qualifiedName
      displayName
    }
  }
`);

type Server = ResultOf<typeof ServerFields>;

const OneServer = graphql(
  `
    query OneServer($vault: String!, $name: String!) {
      server(vault: $vault, name: $name) {
        ...ServerFields
      }
    }
  `,
  [ServerFields],
);

const SaveServer = graphql(`
  mutation SaveServer($input: ServerInput!, $expectedEtag: String, $force: Boolean) {
    saveServer(input: $input, expectedEtag: $expectedEtag, force: $force) {
      qualifiedName
      displayName
      host
      port
      hostKey
    }
  }
`);
interface ServerDialogProps {
  server?: Server;
  onSaved: (server: TestedServer & { hostKey: string | null }) => void;
  onClose: () => void;
}

export function ServerDialog(props: ServerDialogProps): JSX.Element {
  const [view] = useView();
  const existing = props.server;
  const edit = createEditForm({
    row: existing,
    resource: { kind: 'server', id: existing ? `${existing.vault}/${existing.name}` : undefined },
    formOf: (saved) => ({
      vault: saved?.vault ?? view.vault ?? DEFAULT_VAULT,
      name: saved?.name ?? '',
      host: saved?.host ?? '',
      port: String(saved?.port ?? 22),
      credential: saved?.credential?.qualifiedName ?? '',
      tags: saved?.tags.join(', ') ?? '',
      aliases: saved?.aliases.join(', ') ?? '',
      vars: Object.keys(saved?.vars ?? {}).length > 0 ? JSON.stringify(saved?.vars, null, 2) : '',
      jumpHost: saved?.jumpHost?.displayName ?? '',
      hostKey: saved?.hostKey ?? '',
    }),
    reread: async ({ vault, name }) => (await query(OneServer, { vault, name: name.trim() })).server,
    mutation: SaveServer,
    success: 'Server saved',
  });
  const { form, setForm } = edit;
  const jumpHosts = createLiveRead((search: string) => findChoices('server', search), {
    variables: () => form.jumpHost,
    keepPrevious: true,
  });
  const vars = () => jsonIn(form.vars.trim() || '{}');
  const jumpHostList = createUniqueId();

  async function save(): Promise<void> {
    const input = {
      ...form,
      port: form.port ? Number(form.port) : null,
      tags: splitEntries(form.tags),
      aliases: splitEntries(form.aliases),
      vars: vars(),
      // Sending the bare fingerprint back would lose the type of the pinned key.
      hostKey: form.hostKey === edit.base.hostKey && !edit.isNew ? undefined : form.hostKey,
    };
    const saved = await edit.save({ input });
    if (saved) props.onSaved(saved.saveServer);
  }

  return (
    <Dialog
      title={existing ? `Edit ${existing.displayName}` : 'Add a server'}
      onClose={props.onClose}
      onSubmit={save}
      submitLabel={form.hostKey ? 'Save' : 'Save and test'}
      submitDisabled={vars() === undefined}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <NameFields form={form} onChange={setForm} isSaved={!!existing} placeholder="web-1" />
      <div class={styles.address}>
        <TextField
          label="Host"
          placeholder="web-1.example.com"
          required
          value={form.host}
          onChange={(host) => setForm({ host })}
        />
        <TextField
          label="Port"
          type="number"
          min={1}
          max={65_535}
          value={form.port}
          onChange={(port) => setForm({ port })}
        />
      </div>
      <CredentialSelect
        label="Credential"
        vault={form.vault}
        value={form.credential}
        onChange={(credential) => setForm({ credential })}
      />
      <TextField
        label="Tags"
        placeholder="web, production"
        hint="A script can run on every server with a tag."
        value={form.tags}
        onChange={(tags) => setForm({ tags })}
      />
      <TextField
        label="Aliases"
        placeholder="web-1.example.com"
        hint="Other names for it, such as those that alerts use."
        value={form.aliases}
        onChange={(aliases) => setForm({ aliases })}
      />
      <TextArea
        label="Variables"
        mono
        rows={2}
        placeholder='{ "workers": 8 }'
        hint="A JSON object, which nodes read as server.vars."
        error={vars() === undefined ? 'This is not JSON.' : undefined}
        value={form.vars}
        onChange={(text) => setForm({ vars: text })}
      />
      <TextField
        label="Jump host"
        placeholder="None"
        list={jumpHostList}
        value={form.jumpHost}
        onChange={(jumpHost) => setForm({ jumpHost })}
      />
      <datalist id={jumpHostList}>
        <For each={jumpHosts.data?.filter(({ value }) => value !== existing?.displayName)}>
          {({ value }) => <option value={value} />}
        </For>
      </datalist>
      <TextField
        label="Host key"
        mono
        placeholder="SHA256:…"
        hint="A fingerprint or a public key line. Leave it empty to read it from the server."
        value={form.hostKey}
        onChange={(hostKey) => setForm({ hostKey })}
      />
    </Dialog>
  );
}
