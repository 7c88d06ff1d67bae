import KeyRound from 'lucide-solid/icons/key-round';
import PlugZap from 'lucide-solid/icons/plug-zap';
import Plus from 'lucide-solid/icons/plus';
import Star from 'lucide-solid/icons/star';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { QuotaUse } from './QuotaUse.tsx';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { confirmDelete } from '../ui/confirm.tsx';
import { deleteItem, editItem, Menu } from '../ui/Menu.tsx';
import { Card, PageHeader, Section } from '../ui/Page.tsx';
import { Callout, EmptyState, Loaded } from '../ui/States.tsx';
import { List, ListRow } from '../ui/Table.tsx';
import type { Tone } from '../ui/types.ts';
import { type ModelKey, ModelKeyDialog, ModelKeys, SaveModelKey } from './ModelKeyDialog.tsx';

const TestModelKey = graphql(`
  mutation TestModelKey($id: ID!) {
    testModelKey(id: $id) {
      connected
      error {
        message
      }
    }
  }
`);

const DeleteModelKey = graphql(`
  mutation DeleteModelKey($id: ID!) {
    deleteModelKey(id: $id)
  }
`);

const GROUPS = [
  {
    title: 'Your keys',
    shared: false,
    description: "For your own runs and threads. The copilot's execution mode needs one.",
    empty: 'You have no key of your own',
  },
  {
    title: 'Shared keys',
    shared: true,
    description: 'For agents that name one, and for people who have no key of their own.',
    empty: 'No admin has shared a key',
  },
];

export default function ModelKeySettings(): JSX.Element {
  const keys = createLiveQuery(ModelKeys, { topics: ['agents'] });
  const testing = createMutation(TestModelKey);
  const [editing, setEditing] = createSignal<{ modelKey?: ModelKey }>();
  const [verdicts, setVerdicts] = createStore<Record<string, { tone: Tone; text: string } | undefined>>({});

  async function test(id: string): Promise<void> {
    setVerdicts(id, { tone: 'neutral', text: 'Testing the connection…' });
    const check = (await testing.run({ id }))?.testModelKey;
    const failedTone = check?.connected ? 'warning' : 'danger';
    const text =
      check?.error?.message ?? 'Connected. The model reads a long request whole, and can call tools.';
    setVerdicts(id, check && { tone: check.error ? failedTone : 'success', text });
  }

  return (
    <>
      <PageHeader
        title="Model keys"
        description="Agents and the copilot reach models with these. A key that fails never falls back to another."
        actions={
          <Show when={can('ACT')}>
            <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
              Add a key
            </Button>
          </Show>
        }
      />
      <Loaded query={keys}>
        {(data) => (
          <For each={GROUPS}>
            {(group) => {
              const members = (): ModelKey[] => data().modelKeys.filter((key) => key.shared === group.shared);
              return (
                <Section title={group.title} description={group.description}>
                  <Show
                    when={members().length > 0}
                    fallback={
                      <Card flush>
                        <EmptyState compact icon={KeyRound} title={group.empty} />
                      </Card>
                    }
                  >
                    <List label={group.title}>
                      <For each={members()}>
                        {(key) => (
                          <KeyRow
                            modelKey={key}
                            onTest={() => test(key.id)}
                            onEdit={() => setEditing({ modelKey: key })}
                          />
                        )}
                      </For>
                    </List>
                    <div class="stack-sm" aria-live="polite">
                      <For each={members()}>
                        {(key) => (
                          <Show when={verdicts[key.id]}>
                            {(verdict) => (
                              <Callout tone={verdict().tone} title={key.name}>
                                {verdict().text}
                              </Callout>
                            )}
                          </Show>
                        )}
                      </For>
                    </div>
                  </Show>
                </Section>
              );
            }}
          </For>
        )}
      </Loaded>
      <QuotaUse />
      <Show when={editing()} keyed>
        {({ modelKey }) => (
          <ModelKeyDialog modelKey={modelKey} onSaved={(id) => void test(id)} onClose={() => setEditing()} />
        )}
      </Show>
    </>
  );
}

function KeyRow(props: { modelKey: ModelKey; onTest: () => unknown; onEdit: () => void }): JSX.Element {
  const saving = createMutation(SaveModelKey, { success: 'Default changed' });
  const deletion = createMutation(DeleteModelKey, { success: 'Key deleted' });

  function makeDefault(): Promise<unknown> {
    const { name, model, shared, etag } = props.modelKey;
    return saving.run({ input: { name, model, shared, isDefault: true }, expectedEtag: etag });
  }

  async function remove(): Promise<void> {
    const { id, name, shared, isDefault } = props.modelKey;
    const consequence =
      shared && isDefault
        ? 'People with no key of their own cannot use a model until you choose another default.'
        : 'The stored API key is erased.';
    if (await confirmDelete(name, consequence)) await deletion.run({ id });
  }

  return (
    <ListRow
      title={props.modelKey.name}
      description={`${props.modelKey.model} at ${new URL(props.modelKey.baseUrl).host}`}
    >
      <Show when={props.modelKey.isDefault}>
        <Badge tone="accent">Default</Badge>
      </Show>
      <Show when={can(props.modelKey.shared ? 'ADMINISTER' : 'ACT')}>
        <Menu
          label={`Actions for ${props.modelKey.name}`}
          items={[
            { label: 'Test connection', icon: PlugZap, onSelect: props.onTest },
            editItem(props.onEdit),
            !props.modelKey.isDefault && { label: 'Make default', icon: Star, onSelect: makeDefault },
            deleteItem(remove),
          ]}
        />
      </Show>
    </ListRow>
  );
}
