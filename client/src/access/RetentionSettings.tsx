import { createEffect, createSignal, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Button } from '../ui/Button.tsx';
import { Switch } from '../ui/Choice.tsx';
import { confirm } from '../ui/confirm.tsx';
import { TextField } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { plural } from '../ui/format.ts';
import { Card, PageHeader } from '../ui/Page.tsx';
import { ErrorNote, Loaded } from '../ui/States.tsx';

const RetentionQuery = graphql(`
  query Retention {
    retentionDays
  }
`);

const SetRetention = graphql(`
  mutation SetRetention($days: Int) {
    setRetention(days: $days)
  }
`);

const SUGGESTED_DAYS = 90;

export default function RetentionSettings(): JSX.Element {
  const retention = createLiveQuery(RetentionQuery, { topics: ['settings'] });
  return (
    <>
      <PageHeader
        title="Retention"
        description="How long finished runs, their logs, occurrences, idle threads and the audit log are kept."
      />
      <Loaded query={retention}>{(data) => <RetentionForm saved={data().retentionDays} />}</Loaded>
    </>
  );
}

function RetentionForm(props: { saved: number | null }): JSX.Element {
  const [isLimited, setLimited] = createSignal(false);
  const [typedDays, setTypedDays] = createSignal('');
  const save = createMutation(SetRetention, { success: 'Retention saved', inlineError: true });
  const chosen = (): number | null => (isLimited() ? Number(typedDays()) : null);

  createEffect(() => {
    setLimited(props.saved !== null);
    setTypedDays(String(props.saved ?? SUGGESTED_DAYS));
  });

  async function submit(): Promise<void> {
    const days = chosen();
    const keepsLess = days !== null && days < (props.saved ?? Infinity);
    const isSure =
      !keepsLess ||
      (await confirm({
        title: `Delete history older than ${plural(days, 'day')}?`,
        message: 'This starts now, and only a backup can bring it back.',
        confirmLabel: 'Delete old history',
        danger: true,
      }));
    if (isSure) await save.run({ days });
  }

  return (
    <Card>
      <Form onSubmit={submit}>
        <Switch
          label="Delete old history"
          hint="While this is off, everything is kept. Workflows, scripts, automations and the vault are never deleted."
          checked={isLimited()}
          onChange={setLimited}
        />
        <Show when={isLimited()}>
          <TextField
            label="Days to keep"
            type="number"
            min={1}
            max={36_500}
            required
            value={typedDays()}
            onChange={setTypedDays}
          />
        </Show>
        <ErrorNote error={save.error} />
        <div>
          <Button type="submit" variant="primary" loading={save.pending} disabled={chosen() === props.saved}>
            Save
          </Button>
        </div>
      </Form>
    </Card>
  );
}
