import { For, type JSX, Show } from 'solid-js';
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
      channelForms {
        kind
        label
        signs
        fields {
          name
          label
          hint
          placeholder
          required
        }
      }
    }
  `,
  [ChannelFields],
);

export type ChannelForm = ResultOf<typeof Channels>['channelForms'][number];

const SaveChannel = graphql(`
  mutation SaveChannel($input: ChannelInput!, $expectedEtag: String) {
    saveChannel(input: $input, expectedEtag: $expectedEtag) {
      id
    }
  }
`);

interface ChannelDialogProps {
  channel?: Channel;
  forms: ChannelForm[];
  onClose(): void;
}

/** The server says which kinds there are, and which fields each takes. */
export function ChannelDialog(props: ChannelDialogProps): JSX.Element {
  const fieldOf = (kind: string | undefined, name: string) =>
    props.forms.find((form) => form.kind === kind)?.fields.find((field) => field.name === name);
  const edit = createEditForm({
    row: props.channel,
    resource: { kind: 'channel', id: props.channel?.id },
    formOf: (channel) => ({
      id: channel?.id ?? '',
      kind: channel?.kind ?? (props.forms[0] as ChannelForm).kind,
      isDefault: channel?.isDefault ?? true,
      url: '',
      secret: '',
      removesSecret: false,
      recipients: channel && fieldOf(channel.kind, 'recipients') ? channel.target : '',
    }),
    reread: async ({ id }) =>
      (await query(Channels, {})).channels.find((channel) => channel.id === id.trim()),
    mutation: SaveChannel,
    writeOnly: ['url', 'secret'],
  });
  const { form, setForm: set } = edit;
  const field = (name: string) => fieldOf(form.kind, name);

  async function submit(): Promise<void> {
    const destination = {
      url: (field('url') && form.url.trim()) || undefined,
      secret: form.removesSecret ? '' : (field('secret') && form.secret) || undefined,
      recipients: field('recipients') && splitEntries(form.recipients),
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
          // What was typed for one service must not be sent to another.
          onChange={(kind) => set({ kind, url: '', secret: '' })}
          options={props.forms.map(({ kind, label }) => ({ value: kind, label }))}
        />
      </Show>
      <Show when={field('recipients')}>
        {(recipients) => (
          <TextField
            {...looksOf(recipients())}
            value={form.recipients}
            onChange={(typed) => set('recipients', typed)}
          />
        )}
      </Show>
      <Show when={field('url')}>
        {(url) => (
          <SecretField
            {...looksOf(url(), Boolean(props.channel))}
            type="url"
            mono
            value={form.url}
            onChange={(typed) => set('url', typed)}
          />
        )}
      </Show>
      <Show when={field('secret')}>
        {(secret) => (
          <>
            <SecretField
              {...looksOf(secret(), props.channel?.hasSecret)}
              disabled={form.removesSecret}
              value={form.secret}
              onChange={(typed) => set('secret', typed)}
            />
            <Show when={props.channel?.hasSecret && !secret().required}>
              <Checkbox
                label={`Remove the ${secret().label.toLowerCase()}`}
                checked={form.removesSecret}
                onChange={(checked) => set('removesSecret', checked)}
              />
            </Show>
          </>
        )}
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

/** `isStored` means that it has a value, which is never read back. */
function looksOf({ label, hint, placeholder, required }: ChannelForm['fields'][number], isStored = false) {
  return {
    label,
    hint: <Hint text={hint} />,
    placeholder: isStored ? 'Unchanged' : (placeholder ?? undefined),
    required: required && !isStored,
  };
}

function Hint(props: { text: string }): JSX.Element {
  return (
    <For each={props.text.split(/(\[.+?\]\(.+?\))/)}>
      {(part) => {
        const [, words, href] = /^\[(.+)\]\((.+)\)$/.exec(part) ?? [];
        return href ? <a href={href}>{words}</a> : part;
      }}
    </For>
  );
}
