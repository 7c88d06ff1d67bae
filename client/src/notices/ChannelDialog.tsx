import { type JSX, Show } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { Checkbox, Segmented } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { splitEntries } from '../ui/format.ts';
import { SecretField } from '../ui/SecretField.tsx';

export const ChannelFields = graphql(`
  fragment ChannelFields on Channel {
    id
    etag
    kind
    target
    isDefault
    hasSecret
    pending
    lastDeliveredAt
    lastError
  }
`);

export type Channel = ResultOf<typeof ChannelFields>;

export const Channels = graphql(
  `
    query Channels {
      channels {
        ...ChannelFields
      }
    }
  `,
  [ChannelFields],
);

const SaveChannel = graphql(`
  mutation SaveChannel($input: ChannelInput!, $expectedEtag: String) {
    saveChannel(input: $input, expectedEtag: $expectedEtag) {
      id
    }
  }
`);

interface ChannelDialogProps {
  channel?: Channel;
  onClose(): void;
}

export function ChannelDialog(props: ChannelDialogProps): JSX.Element {
  const edit = createEditForm({
    row: props.channel,
    formOf: (channel) => ({
      id: channel?.id ?? '',
      kind: channel?.kind ?? 'SLACK',
      isDefault: channel?.isDefault ?? true,
      url: '',
      secret: '',
      removesSecret: false,
      recipients: channel?.kind === 'EMAIL' ? channel.target : '',
    }),
    reread: async ({ id }) =>
      (await query(Channels, {})).channels.find((channel) => channel.id === id.trim()),
    mutation: SaveChannel,
    writeOnly: ['url', 'secret'],
  });
  const { form, setForm: set } = edit;
  const unchanged = props.channel && 'Unchanged';

  async function submit(): Promise<void> {
    const destination =
      form.kind === 'EMAIL'
        ? { recipients: splitEntries(form.recipients) }
        : {
            url: form.url.trim() || undefined,
            secret: form.removesSecret ? '' : (form.kind === 'WEBHOOK' && form.secret) || undefined,
          };
    if (
      await edit.save({ input: { id: form.id, kind: form.kind, isDefault: form.isDefault, ...destination } })
    )
      props.onClose();
  }

  return (
    <Dialog
      title={props.channel ? `Edit ${props.channel.id}` : 'Add a channel'}
      onClose={props.onClose}
      onSubmit={submit}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <Show when={!props.channel}>
        <TextField
          label="Name"
          required
          placeholder="On call"
          value={form.id}
          onChange={(typed) => set('id', typed)}
        />
        <Segmented
          label="Kind"
          showLabel
          value={form.kind}
          onChange={(chosen) => set('kind', chosen)}
          options={[
            { value: 'SLACK', label: 'Slack' },
            { value: 'WEBHOOK', label: 'Webhook' },
            { value: 'EMAIL', label: 'Email' },
          ]}
        />
      </Show>
      <Show
        when={form.kind !== 'EMAIL'}
        fallback={
          <TextField
            label="Recipients"
            required
            hint={
              <>
                Separate them with commas. The mail server is set under <a href="/settings/email">Email</a>.
              </>
            }
            value={form.recipients}
            onChange={(typed) => set('recipients', typed)}
          />
        }
      >
        <SecretField
          label={form.kind === 'SLACK' ? 'Incoming webhook address' : 'Address'}
          type="url"
          mono
          required={!props.channel}
          placeholder={unchanged ?? 'https://…'}
          hint="It is stored encrypted, and only its host is shown again."
          value={form.url}
          onChange={(typed) => set('url', typed)}
        />
      </Show>
      <Show when={form.kind === 'WEBHOOK'}>
        <SecretField
          label="Signing secret"
          disabled={form.removesSecret}
          hint={
            props.channel?.hasSecret
              ? 'One is set. Type a new one to replace it.'
              : 'Optional. With one, each body is signed in X-Watchbill-Signature.'
          }
          value={form.secret}
          onChange={(typed) => set('secret', typed)}
        />
        <Show when={props.channel?.hasSecret}>
          <Checkbox
            label="Remove the signing secret"
            checked={form.removesSecret}
            onChange={(checked) => set('removesSecret', checked)}
          />
        </Show>
      </Show>
      <Checkbox
        label="Use by default"
        hint="It gets every notice whose automation names no channels of its own."
        checked={form.isDefault}
        onChange={(checked) => set('isDefault', checked)}
      />
    </Dialog>
  );
}
