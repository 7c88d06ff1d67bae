import { createSignal, type JSX, Show } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { can } from '../graphql/viewer.ts';
import { Checkbox } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Select, TextField } from '../ui/Field.tsx';
import { SecretField } from '../ui/SecretField.tsx';
import { KEPT_SECRET_HINT } from './forms.ts';
import { OPENAI, providerAt, PROVIDERS } from './providers.ts';

export const ModelKeyFields = graphql(`
  fragment ModelKeyFields on ModelKey {
    id
    etag
    name
    baseUrl
    model
    contextSize
    shared
    isDefault
    hasApiKey
  }
`);

export type ModelKey = ResultOf<typeof ModelKeyFields>;

export const ModelKeys = graphql(
  `
    query ModelKeys {
      modelKeys {
        ...ModelKeyFields
      }
    }
  `,
  [ModelKeyFields],
);

export const SaveModelKey = graphql(`
  mutation SaveModelKey($input: ModelKeyInput!, $expectedEtag: String) {
    saveModelKey(input: $input, expectedEtag: $expectedEtag) {
      id
    }
  }
`);

interface ModelKeyDialogProps {
  modelKey?: ModelKey;
  onSaved: (id: string) => void;
  onClose: () => void;
}

export function ModelKeyDialog(props: ModelKeyDialogProps): JSX.Element {
  const old = props.modelKey;
  const [provider, setProvider] = createSignal(old ? providerAt(old.baseUrl) : OPENAI);
  const edit = createEditForm({
    row: old,
    formOf: (key) => ({
      name: key?.name ?? '',
      baseUrl: key?.baseUrl ?? OPENAI.baseUrl,
      model: key?.model ?? '',
      contextSize: String(key?.contextSize ?? ''),
      apiKey: '',
      shared: key?.shared ?? false,
    }),
    reread: async ({ shared }) =>
      (await query(ModelKeys, {})).modelKeys.find((key) => key.name === name() && key.shared === shared),
    mutation: SaveModelKey,
    writeOnly: ['apiKey'],
  });
  const { form, setForm } = edit;
  const name = (): string => form.name.trim() || provider().label;

  function apiKeyHint(): string {
    if (old?.hasApiKey) return KEPT_SECRET_HINT;
    return provider().needsKey
      ? 'It is stored encrypted, and never shown again.'
      : 'Only if the server asks for one.';
  }

  function chooseProvider(label: string): void {
    const chosen = setProvider(PROVIDERS.find((candidate) => candidate.label === label) ?? OPENAI);
    setForm({ baseUrl: chosen.baseUrl });
  }

  async function save(): Promise<void> {
    const saved = await edit.save({
      input: {
        ...form,
        name: name(),
        contextSize: Number(form.contextSize),
        apiKey: form.apiKey || undefined,
      },
    });
    if (!saved) return;
    props.onSaved(saved.saveModelKey.id);
    props.onClose();
  }

  return (
    <Dialog
      title={old ? `Edit ${old.name}` : 'Add a model key'}
      description="Any provider with an OpenAI-compatible API works."
      onClose={props.onClose}
      onSubmit={save}
      submitLabel="Save and test"
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <div class="columns">
        <Select
          label="Provider"
          options={PROVIDERS.map(({ label }) => ({ value: label, label }))}
          value={provider().label}
          onChange={chooseProvider}
        />
        <TextField
          label="Name"
          disabled={old !== undefined}
          placeholder={provider().label}
          value={form.name}
          onChange={(typed) => setForm({ name: typed })}
        />
      </div>
      <TextField
        label="Base URL"
        type="url"
        mono
        required
        placeholder="https://models.example.com/v1"
        hint="As Watchbill's server reaches it, not your browser."
        value={form.baseUrl}
        onChange={(baseUrl) => setForm({ baseUrl })}
      />
      <TextField
        label="Model"
        mono
        required
        placeholder={provider().modelExample}
        hint="It must support tool calling."
        value={form.model}
        onChange={(model) => setForm({ model })}
      />
      <TextField
        label="Context size"
        type="number"
        required={provider().contextSetting !== undefined}
        placeholder={provider().contextSetting ? '16384' : 'Left to the provider'}
        hint={
          provider().contextSetting
            ? `In tokens, as the server's ${provider().contextSetting} has it. The copilot needs 16000.`
            : 'In tokens. Earlier turns are left out to fit it.'
        }
        value={form.contextSize}
        onChange={(contextSize) => setForm({ contextSize })}
      />
      <SecretField
        label="API key"
        required={provider().needsKey && !old?.hasApiKey}
        hint={apiKeyHint()}
        value={form.apiKey}
        onChange={(apiKey) => setForm({ apiKey })}
      />
      <Show when={can('ADMINISTER') && !old}>
        <Checkbox
          label="Share it with the team"
          hint="Everyone can use a shared key, and nobody can read it."
          checked={form.shared}
          onChange={(shared) => setForm({ shared })}
        />
      </Show>
    </Dialog>
  );
}
