import { createSignal, type JSX } from 'solid-js';
import { v7 as uuid } from 'uuid';
import { graphql, type VariablesOf } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Segmented } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Select, TextField } from '../ui/Field.tsx';

const CreateToken = graphql(`
  mutation CreateToken($id: ID!, $name: String!, $mode: TokenMode!, $expiresAt: DateTime) {
    createToken(id: $id, name: $name, mode: $mode, expiresAt: $expiresAt) {
      secret
    }
  }
`);

type Mode = VariablesOf<typeof CreateToken>['mode'];

const MODES: { value: Mode; label: string; hint: string }[] = [
  { value: 'RESEARCH', label: 'Research', hint: 'Reads only. Right for dashboards and /metrics.' },
  {
    value: 'GENERATION',
    label: 'Generation',
    hint: 'Reads, and over MCP proposes changes for you to apply.',
  },
  {
    value: 'EXECUTION',
    label: 'Execution',
    hint: 'Does all that your role allows. Right for scripts and the command line.',
  },
];

const LIFETIMES = [
  { value: '30', label: 'In 30 days' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
  { value: 'never', label: 'Never' },
];

const DAY_MS = 86_400_000;

export function TokenDialog(props: {
  onCreated: (secret: string) => void;
  onClose: () => void;
}): JSX.Element {
  const id = uuid();
  const [name, setName] = createSignal('');
  const [mode, setMode] = createSignal<Mode>('RESEARCH');
  const [days, setDays] = createSignal('90');
  const create = createMutation(CreateToken, { inlineError: true });

  async function submit(): Promise<void> {
    const expiresAt =
      days() === 'never' ? null : new Date(Date.now() + Number(days()) * DAY_MS).toISOString();
    const data = await create.run({ id, name: name(), mode: mode(), expiresAt });
    if (data) props.onCreated(data.createToken.secret);
  }

  return (
    <Dialog
      title="New token"
      onClose={props.onClose}
      onSubmit={submit}
      submitLabel="Create token"
      pending={create.pending}
      error={create.error}
    >
      <TextField
        label="Name"
        hint="What will use it. The audit log shows this."
        required
        value={name()}
        onChange={setName}
      />
      <div class="stack-sm">
        <Segmented label="Mode" showLabel options={MODES} value={mode()} onChange={setMode} />
        <p class="muted small">{MODES.find(({ value }) => value === mode())?.hint}</p>
      </div>
      <Select label="Expires" options={LIFETIMES} value={days()} onChange={setDays} />
    </Dialog>
  );
}
