import { type JSX, Show } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { Button } from '../ui/Button.tsx';
import { TextArea } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { splitEntries } from '../ui/format.ts';
import { Card, PageHeader } from '../ui/Page.tsx';
import { Callout, ErrorNote, Loaded } from '../ui/States.tsx';

const AllowList = graphql(`
  query AllowListSettings {
    allowList {
      etag
      hosts
      fromEnvironment
    }
  }
`);

const SaveAllowList = graphql(`
  mutation SaveAllowList($hosts: [String!]!, $expectedEtag: String) {
    saveAllowList(hosts: $hosts, expectedEtag: $expectedEtag) {
      hosts
    }
  }
`);

export default function AllowListSettings(): JSX.Element {
  const list = createLiveQuery(AllowList, { topics: ['settings'] });

  return (
    <>
      <PageHeader
        title="Allow list"
        description="Outgoing HTTP refuses loopback, private and link-local addresses, except for these hosts."
      />
      <Loaded query={list}>{(data) => <AllowListForm saved={data().allowList} />}</Loaded>
    </>
  );
}

function AllowListForm(props: { saved: ResultOf<typeof AllowList>['allowList'] }): JSX.Element {
  const edit = createEditForm({
    row: props.saved,
    stays: true,
    formOf: (list) => ({ hosts: list?.hosts.join('\n') ?? '' }),
    reread: async () => (await query(AllowList, {})).allowList,
    mutation: SaveAllowList,
    success: 'Allow list saved',
  });
  return (
    <Card>
      <Form unsaved={edit.dirty} onSubmit={() => edit.save({ hosts: splitEntries(edit.form.hosts) })}>
        <TextArea
          label="Allowed hosts"
          mono
          rows={8}
          placeholder={'grafana.internal\n*.corp.example\n10.0.0.5:9090\n10.20.0.0/16'}
          hint="One to a line: a name, *.domain, an address or a range. Add :port to allow only that port. Every workflow, and every agent with http_request, can reach what you list."
          value={edit.form.hosts}
          onChange={(hosts) => edit.setForm({ hosts })}
        />
        <Show when={props.saved.fromEnvironment.length > 0}>
          <Callout title="Also allowed by WATCHBILL_ALLOW_HOSTS">
            <span class="mono">{props.saved.fromEnvironment.join(', ')}</span>
          </Callout>
        </Show>
        <edit.Notice />
        <ErrorNote error={edit.error} />
        <div class="row">
          <Button type="submit" variant="primary" disabled={!edit.dirty} loading={edit.pending}>
            Save
          </Button>
        </div>
      </Form>
    </Card>
  );
}
