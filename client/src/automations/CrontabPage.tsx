import { useNavigate } from '@solidjs/router';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { Form } from '../ui/Form.tsx';
import { TextArea, TextField } from '../ui/Field.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Card, Page, PageHeader } from '../ui/Page.tsx';
import { DiffView } from '../ui/DiffView.tsx';
import { OWN_ZONE, ZoneField } from './triggers/ZoneField.tsx';
import { can } from '../graphql/viewer.ts';
import { Callout, ErrorNote } from '../ui/States.tsx';
import { Checkbox } from '../ui/Choice.tsx';
import { createMutation } from '../graphql/mutation.ts';
import type { ApiError } from '../graphql/errors.ts';
import { Button } from '../ui/Button.tsx';
import { query } from '../graphql/client.ts';
import { plural } from '../ui/format.ts';

const Read = graphql(`
  mutation ReadCrontab($server: String!) {
    readCrontab(server: $server)
  }
`);

const Convert = graphql(`
  query ConvertCrontab(
    $text: String!
    $server: String!
    $timeZone: String!
    $system: Boolean
    $folder: String
  ) {
    convertCrontab(text: $text, server: $server, timeZone: $timeZone, system: $system, folder: $folder) {
      jobs {
        id
        line
        title
        cadence
      }
      notes {
        line
        message
        skipped
      }
      files {
        path
        text
      }
    }
  }
`);

const Plan = graphql(`
  query PlanCrontab($sets: [FileSetInput!]!) {
    planFiles(sets: $sets) {
      valid
      etag
      changes {
        kind
        id
        effect
        diff
      }
      problems {
        path
        message
      }
      missing {
        kind
        name
      }
    }
  }
`);

const Apply = graphql(`
  mutation ApplyCrontab($sets: [FileSetInput!]!, $etag: String) {
    applyFiles(sets: $sets, expectedEtag: $etag) {
      applied
    }
  }
`);

type Review = ResultOf<typeof Convert>['convertCrontab'] & ResultOf<typeof Plan>['planFiles'];

export default function CrontabPage(): JSX.Element {
  const navigate = useNavigate();
  const [form, setForm] = createStore({
    text: '',
    server: '',
    timeZone: OWN_ZONE,
    system: false,
    folder: '',
  });
  const [review, setReview] = createSignal<Review>();
  const [error, setError] = createSignal<ApiError>();
  const [isReviewing, setReviewing] = createSignal(false);
  const read = createMutation(Read, { inlineError: true });
  const apply = createMutation(Apply, { inlineError: true });

  function change(fields: Partial<typeof form>): void {
    setForm(fields);
    setReview(undefined);
  }

  async function readFromServer(): Promise<void> {
    const data = await read.run({ server: form.server });
    if (data) change({ text: data.readCrontab, system: false });
  }

  async function plan(): Promise<void> {
    const asked = JSON.stringify(form);
    setError(undefined);
    setReviewing(true);
    try {
      const { convertCrontab: converted } = await query(Convert, { ...form });
      const { planFiles } = await query(Plan, { sets: setsOf(converted) });
      if (JSON.stringify(form) === asked) setReview({ ...converted, ...planFiles });
    } catch (failure) {
      setError(failure as ApiError);
    }
    setReviewing(false);
  }

  async function save(shown: Review): Promise<void> {
    const data = await apply.run({ sets: setsOf(shown), etag: shown.etag });
    if (data?.applyFiles.applied) navigate('/automations');
    else await plan();
  }

  return (
    <Page width="narrow">
      <PageHeader
        title="Import a crontab"
        crumbs={[{ label: 'Automations', href: '/automations' }]}
        description="Each job becomes a workflow and a paused automation. The server's own crontab is left as it is."
      />
      <Form onSubmit={plan}>
        <Card>
          <div class="columns">
            <TextField
              label="Server"
              mono
              required
              placeholder="db-1"
              value={form.server}
              onChange={(server) => change({ server })}
            />
            <ZoneField value={form.timeZone} onChange={(timeZone) => change({ timeZone })} />
            <TextField
              label="Folder"
              placeholder="None"
              value={form.folder}
              onChange={(folder) => change({ folder })}
            />
          </div>
          <TextArea
            label="Crontab"
            mono
            required
            rows={10}
            placeholder="30 2 * * * /usr/local/bin/backup"
            value={form.text}
            onChange={(text) => change({ text })}
          />
          <Checkbox
            label="It has a user column"
            hint="As /etc/crontab and the files in /etc/cron.d have."
            checked={form.system}
            onChange={(system) => change({ system })}
          />
          <ErrorNote error={error() ?? read.error} />
          <div class="row wrap">
            <Button type="submit" variant={review() ? undefined : 'primary'} loading={isReviewing()}>
              Review
            </Button>
            <Show when={can('CONNECT')}>
              <Button disabled={!form.server} loading={read.pending} onClick={() => void readFromServer()}>
                Read it from the server
              </Button>
            </Show>
          </div>
        </Card>
      </Form>
      <Show when={review()} keyed>
        {(shown) => (
          <>
            <Findings review={shown} />
            <ErrorNote error={apply.error} />
            <div class="row">
              <Button
                variant="primary"
                disabled={!shown.valid || shown.changes.length === 0}
                loading={apply.pending}
                onClick={() => void save(shown)}
              >
                Import {plural(shown.jobs.length, 'job')}, paused
              </Button>
            </div>
          </>
        )}
      </Show>
    </Page>
  );
}

function setsOf({ files }: Pick<Review, 'files'>) {
  return [{ files: files.map(({ path, text }) => ({ path, text })) }];
}

function Findings(props: { review: Review }): JSX.Element {
  const changesOf = (id: string) => props.review.changes.filter((change) => change.id === id);
  return (
    <>
      <For each={props.review.notes}>
        {({ line, message, skipped }) => (
          <Callout tone="warning" title={`Line ${line}${skipped ? ' is not imported' : ''}`}>
            {message}
          </Callout>
        )}
      </For>
      <For each={props.review.missing}>
        {({ kind, name }) => (
          <Callout tone="danger">
            Save the {kind} <span class="mono">{name}</span> in the{' '}
            <a href="/vault">
              <u>vault</u>
            </a>{' '}
            first.
          </Callout>
        )}
      </For>
      <For
        each={[
          ...new Set(
            props.review.missing.length > 0 ? [] : props.review.problems.map(({ message }) => message),
          ),
        ]}
      >
        {(message) => <Callout tone="danger">{message}</Callout>}
      </For>
      <For each={props.review.jobs}>
        {({ id, title, cadence }) => (
          <details class="card card-body">
            <summary>
              <strong>{title}</strong> <span class="muted">{cadence}</span>{' '}
              <Show when={changesOf(id).some(({ effect }) => effect === 'UPDATE')}>
                <Badge tone="warning">Replaces {id}</Badge>
              </Show>
            </summary>
            <div class="stack">
              <For each={changesOf(id)} fallback={<p class="muted">It is imported already.</p>}>
                {({ diff }) => <DiffView diff={diff} />}
              </For>
            </div>
          </details>
        )}
      </For>
    </>
  );
}
