import Plus from 'lucide-solid/icons/plus';
import Send from 'lucide-solid/icons/send';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { confirmDelete } from '../ui/confirm.tsx';
import { deleteItem, editItem, Menu } from '../ui/Menu.tsx';
import { PageHeader } from '../ui/Page.tsx';
import { Callout, EmptyState, Loaded } from '../ui/States.tsx';
import { List, ListRow } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import { toast } from '../ui/toast.ts';
import { type Channel, ChannelDialog, type ChannelForm, Channels } from './ChannelDialog.tsx';

const TestChannel = graphql(`
  mutation TestChannel($id: ID!) {
    testChannel(id: $id) {
      message
    }
  }
`);
const DeleteChannel = graphql(`
  mutation DeleteChannel($id: ID!) {
    deleteChannel(id: $id)
  }
`);

export default function ChannelSettings(): JSX.Element {
  const page = createLiveQuery(Channels, { topics: ['settings'] });
  const channels = () => page.data?.channels ?? [];
  const forms = () => page.data?.channelForms ?? [];
  const [editing, setEditing] = createSignal<{ channel?: Channel }>();
  return (
    <>
      <PageHeader
        title="Channels"
        description="Where notices go besides the inbox. Each sends in order, folds a storm into a digest, and keeps trying for a day."
        actions={
          <Button variant="primary" icon={Plus} disabled={!page.data} onClick={() => setEditing({})}>
            Add a channel
          </Button>
        }
      />
      <For each={channels().filter(({ lastError }) => lastError)}>
        {(channel) => (
          <Callout tone="warning" title={`The last delivery to ${channel.id} failed`}>
            {channel.lastError}
          </Callout>
        )}
      </For>
      <Loaded query={page}>
        {() => (
          <Show
            when={channels().length > 0}
            fallback={
              <EmptyState
                icon={Send}
                title="No channels yet"
                description="Add one to hear of failures while the app is closed."
              />
            }
          >
            <List label="Channels">
              <For each={channels()}>
                {(channel) => (
                  <ChannelRow
                    channel={channel}
                    form={forms().find(({ kind }) => kind === channel.kind)}
                    onEdit={() => setEditing({ channel })}
                  />
                )}
              </For>
            </List>
          </Show>
        )}
      </Loaded>
      <Show when={editing()} keyed>
        {({ channel }) => <ChannelDialog channel={channel} forms={forms()} onClose={() => setEditing()} />}
      </Show>
    </>
  );
}

function ChannelRow(props: { channel: Channel; form?: ChannelForm; onEdit(): void }): JSX.Element {
  const test = createMutation(TestChannel);
  const remove = createMutation(DeleteChannel);

  async function sendTest(): Promise<void> {
    const reply = await test.run({ id: props.channel.id });
    if (reply?.testChannel) toast.error(reply.testChannel.message);
    else if (reply) toast.success('The test notice was delivered');
  }

  async function confirmAndDelete(): Promise<void> {
    const { id } = props.channel;
    if (await confirmDelete(id, 'Notices will no longer be sent there.')) await remove.run({ id });
  }

  return (
    <ListRow
      title={props.channel.id}
      description={
        <>
          {props.form?.label} · {props.channel.target}
          <Show when={props.channel.lastDeliveredAt}>
            {(at) => (
              <>
                {' '}
                · Delivered <RelativeTime at={at()} />
              </>
            )}
          </Show>
        </>
      }
    >
      <Show when={props.channel.lastError && props.channel.pending > 0}>
        <Badge tone="warning">{props.channel.pending} to send</Badge>
      </Show>
      <Show when={props.channel.hasSecret && props.form?.signs}>
        <Badge>Signed</Badge>
      </Show>
      <Show when={props.channel.isDefault}>
        <Badge>Default</Badge>
      </Show>
      <Button size="sm" loading={test.pending} onClick={() => void sendTest()}>
        Test
      </Button>
      <Menu
        label={`More for ${props.channel.id}`}
        items={[editItem(props.onEdit), deleteItem(confirmAndDelete)]}
      />
    </ListRow>
  );
}
