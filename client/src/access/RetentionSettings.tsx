import { type JSX, Show } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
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
    retention {
      days
      etag
    }
  }
`);

const SetRetention = graphql(`
  mutation SetRetention($days: Int, $expectedEtag: String) {
    setRetention(days: $days, expectedEtag: $expectedEtag)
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
      <Loaded query={retention}>{(data) => <RetentionForm saved={data().retention} />}</Loaded>
    </>
  );
}

function RetentionForm(props: { saved: { days: number | null; etag: string } }): JSX.Element {
  const edit = createEditForm({
    row: props.saved,
    stays: true,
    formOf: (saved) => ({
      deletesOldHistory: saved?.days != null,
      days: String(saved?.days ?? SUGGESTED_DAYS),
    }),
    reread: async () => (await query(RetentionQuery, {})).retention,
    mutation: SetRetention,
    success: 'Retention saved',
  });
  const { form, setForm } = edit;
  const chosen = (): number | null => (form.deletesOldHistory ? Number(form.days) : null);

  async function submit(): Promise<void> {
    const days = chosen();
    const keepsLess = days !== null && days < (props.saved.days ?? Infinity);
    const isSure =
      !keepsLess ||
      (await confirm({
        title: `Delete history older than ${plural(days, 'day')}?`,
        message: 'This starts now, and only a backup can bring it back.',
        confirmLabel: 'Delete old history',
        danger: true,
      }));
    if (isSure) await edit.save({ days });
  }

  return (
    <Card>
      <Form unsaved={edit.dirty} onSubmit={submit}>
        <Switch
          label="Delete old history"
          hint="While this is off, everything is kept. Workflows, scripts, automations and the vault are never deleted."
          checked={form.deletesOldHistory}
          onChange={(deletesOldHistory) => setForm({ deletesOldHistory })}
        />
        <Show when={form.deletesOldHistory}>
          <TextField
            label="Days to keep"
            type="number"
            min={1}
            max={36_500}
            required
            value={form.days}
            onChange={(days) => setForm({ days })}
          />
        </Show>
        <edit.Notice />
        <ErrorNote error={edit.error} />
        <div>
          <Button
            type="submit"
            variant="primary"
            loading={edit.pending}
            disabled={chosen() === props.saved.days}
          >
            Save
          </Button>
        </div>
      </Form>
    </Card>
  );
}
