import { type JSX } from 'solid-js';
import { createStore } from 'solid-js/store';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { SecretField } from '../ui/SecretField.tsx';
import { KEPT_SECRET_HINT, takenError } from './forms.ts';

const SaveMcpServer = graphql(`
  mutation SaveMcpServer($input: McpServerInput!, $force: Boolean) {
    saveMcpServer(input: $input, force: $force) {
      name
    }
  }
`);

export function McpServerDialog(props: {
  server?: { name: string; url: string; hasApiKey: boolean };
  takenNames: string[];
  onClose: () => void;
}): JSX.Element {
  const saving = createMutation(SaveMcpServer, { success: 'Server saved', inlineError: true });
  const [form, setForm] = createStore({
    name: props.server?.name ?? '',
    url: props.server?.url ?? '',
    apiKey: '',
  });
  const nameError = () => takenError(form.name, props.takenNames, saving);

  async function save(): Promise<void> {
    if (await saving.run({ input: { ...form, apiKey: form.apiKey || undefined } })) props.onClose();
  }

  return (
    <Dialog
      title={props.server ? `Edit ${props.server.name}` : 'Add an MCP server'}
      description="It must speak Streamable HTTP."
      onClose={props.onClose}
      onSubmit={save}
      submitLabel="Connect"
      submitDisabled={nameError() !== undefined}
      pending={saving.pending}
      error={saving.error}
    >
      <TextField
        label="Name"
        mono
        required
        disabled={props.server !== undefined}
        placeholder="tickets"
        hint={`Its tools are named ${form.name.trim() || 'tickets'}__<tool>.`}
        error={nameError()}
        value={form.name}
        onChange={(name) => setForm({ name })}
      />
      <TextField
        label="URL"
        type="url"
        mono
        required
        placeholder="https://tickets.example.com/mcp"
        hint={props.server && 'Changing it takes back the trust in its tools.'}
        value={form.url}
        onChange={(url) => setForm({ url })}
      />
      <SecretField
        label="Bearer token"
        hint={props.server?.hasApiKey ? KEPT_SECRET_HINT : 'Only if the server asks for one.'}
        value={form.apiKey}
        onChange={(apiKey) => setForm({ apiKey })}
      />
    </Dialog>
  );
}
