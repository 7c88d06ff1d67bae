import { type JSX } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { SecretField } from '../ui/SecretField.tsx';
import { KEPT_SECRET_HINT } from './forms.ts';

export const McpServerFields = graphql(`
  fragment McpServerFields on McpServer {
    name
    etag
    url
    hasApiKey
  }
`);

const SavedMcpServers = graphql(
  `
    query SavedMcpServers {
      mcpServers {
        ...McpServerFields
      }
    }
  `,
  [McpServerFields],
);

const SaveMcpServer = graphql(`
  mutation SaveMcpServer($input: McpServerInput!, $expectedEtag: String, $force: Boolean) {
    saveMcpServer(input: $input, expectedEtag: $expectedEtag, force: $force) {
      name
    }
  }
`);

export function McpServerDialog(props: {
  server?: ResultOf<typeof McpServerFields>;
  onClose: () => void;
}): JSX.Element {
  const edit = createEditForm({
    row: props.server,
    formOf: (server) => ({ name: server?.name ?? '', url: server?.url ?? '', apiKey: '' }),
    reread: async ({ name }) =>
      (await query(SavedMcpServers, {})).mcpServers.find((server) => server.name === name.trim()),
    mutation: SaveMcpServer,
    success: 'Server saved',
    writeOnly: ['apiKey'],
  });
  const { form, setForm } = edit;

  async function save(): Promise<void> {
    if (await edit.save({ input: { ...form, apiKey: form.apiKey || undefined } })) props.onClose();
  }

  return (
    <Dialog
      title={props.server ? `Edit ${props.server.name}` : 'Add an MCP server'}
      description="It must speak Streamable HTTP."
      onClose={props.onClose}
      onSubmit={save}
      submitLabel="Connect"
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <TextField
        label="Name"
        mono
        required
        disabled={props.server !== undefined}
        placeholder="tickets"
        hint={`Its tools are named ${form.name.trim() || 'tickets'}__<tool>.`}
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
