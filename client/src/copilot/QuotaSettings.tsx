import type { JSX } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { Button } from '../ui/Button.tsx';
import { TextField } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { Card, PageHeader } from '../ui/Page.tsx';
import { ErrorNote, Loaded } from '../ui/States.tsx';
import { Quotas, QuotaUse } from '../agents/QuotaUse.tsx';

const SetQuotas = graphql(`
  mutation SetQuotas($launches: Int!, $sharedKeyTurns: Int!, $expectedEtag: String) {
    setQuotas(launches: $launches, sharedKeyTurns: $sharedKeyTurns, expectedEtag: $expectedEtag) {
      __typename
    }
  }
`);

const WHOLE_NUMBER = { type: 'number', required: true, min: 0, max: 1_000_000, step: 1 } as const;

export default function QuotaSettings(): JSX.Element {
  const live = createLiveQuery(Quotas, { topics: ['settings'] });
  return (
    <>
      <PageHeader
        title="Quotas"
        description="How much each person may use the copilot in a day. A quota of 0 allows none."
      />
      <Loaded query={live}>{(data) => <QuotaForm saved={data().quotas} />}</Loaded>
      <QuotaUse />
    </>
  );
}

function QuotaForm(props: { saved: ResultOf<typeof Quotas>['quotas'] }): JSX.Element {
  const edit = createEditForm({
    row: props.saved,
    stays: true,
    formOf: (saved = props.saved) => ({
      launches: String(saved.launches.limit),
      sharedKeyTurns: String(saved.sharedKeyTurns.limit),
    }),
    reread: async () => (await query(Quotas, {})).quotas,
    mutation: SetQuotas,
    success: 'Quotas saved.',
  });
  const { form, setForm } = edit;

  const submit = () =>
    edit.save({ launches: Number(form.launches), sharedKeyTurns: Number(form.sharedKeyTurns) });

  return (
    <Card>
      <Form unsaved={edit.dirty} onSubmit={submit}>
        <div class="columns">
          <TextField
            {...WHOLE_NUMBER}
            label="Launches a day"
            hint="Runs that the copilot or an MCP client really creates. Runs started by hand are not counted."
            value={form.launches}
            onChange={(launches) => setForm({ launches })}
          />
          <TextField
            {...WHOLE_NUMBER}
            label="Shared-key turns a day"
            hint="Messages that are answered with the team's key, for people with none of their own."
            value={form.sharedKeyTurns}
            onChange={(sharedKeyTurns) => setForm({ sharedKeyTurns })}
          />
        </div>
        <edit.Notice />
        <ErrorNote error={edit.error} />
        <div class="row">
          <Button type="submit" variant="primary" loading={edit.pending}>
            Save quotas
          </Button>
        </div>
      </Form>
    </Card>
  );
}
