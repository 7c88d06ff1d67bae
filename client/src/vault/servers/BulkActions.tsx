import PlugZap from 'lucide-solid/icons/plug-zap';
import Pencil from 'lucide-solid/icons/pencil';
import SquareTerminal from 'lucide-solid/icons/square-terminal';
import Trash from 'lucide-solid/icons/trash';
import { toast } from '../../ui/toast.ts';
import { jsonIn } from '../typed-json.ts';
import { plural, splitEntries } from '../../ui/format.ts';
import { TestAllDialog } from '../TestAllDialog.tsx';
import { createStore } from 'solid-js/store';
import { createMutation } from '../../graphql/mutation.ts';
import { Dynamic } from 'solid-js/web';
import type { TestedServer } from '../server-test.ts';
import { createSignal, Show, type JSX } from 'solid-js';
import { can } from '../../graphql/viewer.ts';
import { confirmDelete } from '../../ui/confirm.tsx';
import { graphql } from '../../graphql/graphql.ts';
import { TextField } from '../../ui/Field.tsx';
import { Button } from '../../ui/Button.tsx';
import { Names } from '../../ui/Names.tsx';
import { Dialog } from '../../ui/Dialog.tsx';

const ChangeServers = graphql(`
  mutation ChangeServers($servers: [String!], $change: ServerChangeInput!) {
    changeServers(servers: $servers, change: $change)
  }
`);
const DeleteServers = graphql(`
  mutation DeleteServers($servers: [String!]) {
    deleteServers(servers: $servers)
  }
`);

interface BulkProps {
  count: number;
  isTicked: boolean;
  servers(): Promise<TestedServer[]>;
  execHref: string | undefined;
  onDone(): void;
}

/** For the ticked servers, or else all that match the filters, loaded or not. */
export function BulkActions(props: BulkProps): JSX.Element {
  const [open, setOpen] = createSignal<{ dialog: 'test' | 'change'; servers: TestedServer[] }>();
  const deletion = createMutation(DeleteServers, { success: 'Deleted' });
  const show = async (dialog: 'test' | 'change') => setOpen({ dialog, servers: await props.servers() });

  async function remove(): Promise<void> {
    const servers = (await props.servers()).map(({ qualifiedName }) => qualifiedName);
    if (
      (await confirmDelete(plural(servers.length, 'server'), 'Nothing changes on the servers themselves.')) &&
      (await deletion.run({ servers }))
    )
      props.onDone();
  }

  return (
    <div class="row wrap" role="group" aria-label="Several servers">
      <span class="muted grow">
        {plural(props.count, 'server')}
        {props.isTicked && ' ticked'}
      </span>
      <Show when={can('CONNECT')}>
        <Show when={props.execHref}>
          <Button size="sm" icon={SquareTerminal} href={props.execHref}>
            Run a command
          </Button>
        </Show>
        <Button size="sm" icon={PlugZap} onClick={() => void show('test')}>
          Test these {props.count.toLocaleString()}
        </Button>
      </Show>
      <Show when={can('ADMINISTER')}>
        <Button size="sm" icon={Pencil} onClick={() => void show('change')}>
          Change
        </Button>
        <Show when={props.isTicked}>
          <Button size="sm" variant="ghost" icon={Trash} onClick={() => void remove()}>
            Delete
          </Button>
        </Show>
      </Show>
      <Show when={open()} keyed>
        {({ dialog, servers }) => (
          <Dynamic
            component={dialog === 'test' ? TestAllDialog : ChangeDialog}
            servers={servers}
            onClose={() => setOpen()}
          />
        )}
      </Show>
    </div>
  );
}

function ChangeDialog(props: { servers: TestedServer[]; onClose: () => void }): JSX.Element {
  const [form, setForm] = createStore({
    addTags: '',
    removeTags: '',
    setVars: '',
    removeVars: '',
    credential: '',
    jumpHost: '',
    port: '',
  });
  const changing = createMutation(ChangeServers, { inlineError: true });
  const bound = (name: keyof typeof form) => ({
    get value() {
      return form[name];
    },
    onChange: (value: string) => setForm(name, value),
  });
  const setVars = () => jsonIn(form.setVars.trim() || '{}');

  async function save(): Promise<void> {
    const change = {
      addTags: splitEntries(form.addTags),
      removeTags: splitEntries(form.removeTags),
      setVars: setVars(),
      removeVars: splitEntries(form.removeVars),
      credential: form.credential.trim() || undefined,
      jumpHost: form.jumpHost.trim() || undefined,
      port: Number(form.port) || undefined,
    };
    const done = await changing.run({
      servers: props.servers.map(({ qualifiedName }) => qualifiedName),
      change,
    });
    if (!done) return;
    toast.success(`Changed ${plural(done.changeServers, 'server')}`);
    props.onClose();
  }

  return (
    <Dialog
      title={`Change ${plural(props.servers.length, 'server')}`}
      description="What you leave empty stays as it is."
      onClose={props.onClose}
      onSubmit={save}
      submitDisabled={setVars() === undefined}
      pending={changing.pending}
      error={changing.error}
    >
      <Names names={props.servers.map(({ displayName }) => displayName)} most={12} />
      <div class="columns">
        <TextField label="Add tags" {...bound('addTags')} />
        <TextField label="Remove tags" {...bound('removeTags')} />
      </div>
      <div class="columns">
        <TextField
          label="Set variables"
          mono
          placeholder='{ "workers": 8 }'
          error={setVars() === undefined ? 'This is not JSON.' : undefined}
          {...bound('setVars')}
        />
        <TextField label="Remove variables" {...bound('removeVars')} />
      </div>
      <div class="columns">
        <TextField label="Credential" {...bound('credential')} />
        <TextField label="Jump host" {...bound('jumpHost')} />
        <TextField label="Port" type="number" min={1} max={65_535} {...bound('port')} />
      </div>
    </Dialog>
  );
}
