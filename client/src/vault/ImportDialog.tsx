import { createSignal, For, type JSX, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { graphql, type ResultOf, type VariablesOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextArea } from '../ui/Field.tsx';
import { plural } from '../ui/format.ts';
import { Callout } from '../ui/States.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { toast } from '../ui/toast.ts';
import { CredentialSelect } from './CredentialSelect.tsx';
import { FileButton } from './FileButton.tsx';
import { addressOf } from './server-test.ts';
import styles from './Vault.module.css';
import { DEFAULT_VAULT, VaultSelect } from './vaults.tsx';
import { useView } from './view.ts';
import { ImportChanges, type Ticks } from './ImportChanges.tsx';

const PreviewImport = graphql(`
  query PreviewServerImport($input: ServerImportInput!) {
    previewServerImport(input: $input) {
      etag
      warnings
      gone {
        name
        host
      }
      servers {
        name
        host
        port
        tags
        jumpHost
        credential
        action
        note
        losesTrust
        changes {
          field
          before
          after
        }
      }
    }
  }
`);
const ImportServers = graphql(`
  mutation ImportServers($input: ServerImportInput!, $force: Boolean, $expectedEtag: String) {
    importServers(input: $input, force: $force, expectedEtag: $expectedEtag) {
      servers {
        action
      }
    }
  }
`);

type Preview = ResultOf<typeof PreviewImport>['previewServerImport'];
type Row = Preview['servers'][number];

const ROWS_SHOWN = 300;
/** In the order that they are listed: what will not be imported comes first. */
const ACTIONS = {
  CHANGE: { word: 'Change', tone: 'warning' },
  SKIP: { word: 'Skip', tone: 'warning' },
  ADD: { word: 'Add', tone: 'success' },
  KEEP: { word: 'Keep', tone: 'neutral' },
} as const;

const countOf = (action: Row['action'], rows: Pick<Row, 'action'>[] = []) =>
  rows.filter((row) => row.action === action).length;

export function ImportDialog(props: { onClose: () => void }): JSX.Element {
  const [view] = useView();
  const [form, setForm] = createStore({ text: '', vault: view.vault ?? DEFAULT_VAULT, credential: '' });
  const [previewed, setPreviewed] = createSignal<VariablesOf<typeof PreviewImport> | null>(null);
  const previewing = createLiveQuery(PreviewImport, { variables: previewed });
  const importing = createMutation(ImportServers, { inlineError: true });
  const [ticks, setTicks] = createStore<Ticks>({ change: [], remove: [] });
  const ticked = () => ticks.change.length + ticks.remove.length;
  const preview = () => previewing.data?.previewServerImport;
  const additions = () => countOf('ADD', preview()?.servers);

  async function submit(): Promise<void> {
    const variables = { input: { ...form } };
    if (!preview()) {
      setTicks({ change: [], remove: [] });
      setPreviewed(variables);
      if (previewing.error) await previewing.refetch();
      return;
    }
    const imported = await importing.run({ input: { ...form, ...ticks }, expectedEtag: preview()?.etag });
    if (!imported) return;
    toast.success(
      `Added ${plural(countOf('ADD', imported.importServers.servers), 'server')}${ticked() > 0 ? `, and changed or deleted ${ticked()}` : ''}. Test them to trust their keys.`,
    );
    props.onClose();
  }

  function edit(change: Partial<typeof form>): void {
    setForm(change);
    setPreviewed(null);
  }

  return (
    <Dialog
      size="lg"
      title="Import servers"
      description="An existing server changes only if you tick it, and no password or key is imported."
      onClose={props.onClose}
      onSubmit={submit}
      submitLabel={
        !preview()
          ? 'Preview'
          : ticked() > 0
            ? `Apply ${plural(additions() + ticked(), 'change')}`
            : `Add ${plural(additions(), 'server')}`
      }
      submitDisabled={preview() && additions() + ticked() === 0}
      pending={previewing.loading || importing.pending}
      error={previewing.error ?? importing.error}
      footer={preview() && <Button onClick={() => setPreviewed(null)}>Back</Button>}
    >
      <Show
        when={!preview()}
        fallback={
          <Show when={preview()}>
            {(plan) => (
              <Plan preview={plan()}>
                <ImportChanges preview={plan()} ticks={ticks} onTick={setTicks} />
              </Plan>
            )}
          </Show>
        }
      >
        <div class="stack-sm">
          <TextArea
            label="OpenSSH config or Ansible inventory"
            hint="Your ~/.ssh/config, or the JSON that ansible-inventory --list prints. Ansible's groups become tags."
            placeholder={'Host web-1\n  HostName 10.0.0.11\n  User deploy'}
            mono
            required
            rows={10}
            value={form.text}
            onChange={(text) => edit({ text })}
          />
          <FileButton onText={(text) => edit({ text })} />
        </div>
        <VaultSelect value={form.vault} onChange={(vault) => edit({ vault })} />
        <CredentialSelect
          label="Fallback credential"
          hint="Each server gets the vault's credential for its user name, or else this one."
          vault={form.vault}
          value={form.credential}
          onChange={(credential) => edit({ credential })}
        />
      </Show>
    </Dialog>
  );
}

const COLUMNS: Column<Row>[] = [
  {
    header: 'Action',
    cell: ({ action }) => <Badge tone={ACTIONS[action].tone}>{ACTIONS[action].word}</Badge>,
  },
  {
    header: 'Server',
    cell: (row) => (
      <div class={styles.breakable}>
        <strong>{row.name}</strong>
        <div class="muted small">
          {addressOf(row)}
          {row.jumpHost && ` via ${row.jumpHost}`}
        </div>
        <div class="small">{row.note}</div>
      </div>
    ),
  },
  { header: 'Tags', hideOnPhone: true, cell: ({ tags }) => <span class="small">{tags.join(', ')}</span> },
  {
    header: 'Credential',
    hideOnPhone: true,
    cell: ({ credential }) => <span class="small">{credential}</span>,
  },
];

function Plan(props: { preview: Preview; children: JSX.Element }): JSX.Element {
  const rows = () =>
    Object.keys(ACTIONS).flatMap((action) => props.preview.servers.filter((row) => row.action === action));
  const count = (action: Row['action']) => countOf(action, props.preview.servers).toLocaleString('en');
  return (
    <>
      <p>
        {count('ADD')} to add, {count('KEEP')} already in the vault, {count('SKIP')} skipped.
      </p>
      <For each={props.preview.warnings}>{(warning) => <Callout tone="warning">{warning}</Callout>}</For>
      {props.children}
      <Table label="Servers to import" rows={rows().slice(0, ROWS_SHOWN)} columns={COLUMNS} />
      <Show when={rows().length > ROWS_SHOWN}>
        <p class="muted small">And {plural(rows().length - ROWS_SHOWN, 'other')}.</p>
      </Show>
    </>
  );
}
