import CircleCheck from 'lucide-solid/icons/circle-check';
import { For, type JSX, Show } from 'solid-js';
import { Badge } from '../ui/Badge.tsx';
import { formatDateTime, plural } from '../ui/format.ts';
import { Names } from '../ui/Names.tsx';
import { Fact, Facts } from '../ui/Page.tsx';
import { Callout } from '../ui/States.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import type { Preview } from './fragments.ts';

const MOST_ANSWERS_SHOWN = 5;
const MOST_TARGETS_SHOWN = 50;

const TARGET_COLUMNS: Column<Preview['targets'][number]>[] = [
  {
    header: 'Node',
    cell: ({ path, field }) => <span class="mono">{field ? `${path} (${field})` : path}</span>,
  },
  {
    header: 'Servers',
    cell: (target) =>
      target.decidedAtRunTime && target.servers.length === 0 ? (
        <span class="muted">Decided at run time</span>
      ) : (
        <Names names={target.servers} />
      ),
  },
  { header: 'Credentials', cell: (target) => target.credentials.join(', ') },
  { header: 'Timeout', cell: (target) => target.timeout, hideOnPhone: true },
];

/** What a run would do, and what blocks it. Set `showInputs` where no form shows them. */
export function RunPreview(props: { preview: Preview; showInputs?: boolean }): JSX.Element {
  return (
    <div class="stack-sm">
      <div class="row wrap small">
        <strong>{props.preview.name}</strong>
        <span class="muted grow">{plural(props.preview.nodeCount, 'node')}</span>
        <Show when={props.preview.ready}>
          <Badge tone="success" icon={CircleCheck}>
            Ready
          </Badge>
        </Show>
      </div>
      <Facts>
        <Show when={props.preview.kept.length > 0}>
          <Fact label="Kept">
            <Names names={props.preview.kept} tone="success" />
          </Fact>
          <Fact label="Will run">
            <Names names={props.preview.toRun} tone="accent" />
          </Fact>
        </Show>
        <Show when={props.preview.earlierAnswers.length > 0}>
          <Fact label="Answers">
            <EarlierAnswers answers={props.preview.earlierAnswers} />
          </Fact>
        </Show>
        <For each={props.showInputs ? props.preview.fields : []}>
          {(field) => (
            <Fact label={field.label}>
              <span class="mono">
                {field.missing
                  ? 'not set'
                  : typeof field.value === 'string'
                    ? field.value
                    : JSON.stringify(field.value)}
              </span>
            </Fact>
          )}
        </For>
      </Facts>
      <Show when={props.preview.targets.length > 0}>
        <Table
          label="Servers that it will reach"
          rows={props.preview.targets.slice(0, MOST_TARGETS_SHOWN)}
          columns={TARGET_COLUMNS}
        />
      </Show>
      <Show when={props.preview.targets.length > MOST_TARGETS_SHOWN}>
        <p class="muted small">
          And {plural(props.preview.targets.length - MOST_TARGETS_SHOWN, 'more node')}.
        </p>
      </Show>
      <Show when={props.preview.blockers.length > 0}>
        <Callout tone="warning" title="Not ready to run">
          <For each={props.preview.blockers}>{(blocker) => <p class="prewrap">{blocker.message}</p>}</For>
        </Callout>
      </Show>
    </div>
  );
}

function EarlierAnswers(props: { answers: Preview['earlierAnswers'] }): JSX.Element {
  return (
    <div class="stack-sm">
      <For each={props.answers.slice(0, MOST_ANSWERS_SHOWN)}>
        {(answer) => (
          <p>
            <span class="mono">{answer.path}</span>{' '}
            {answer.askedAgainBecause ? 'asks again, in spite of' : 'keeps'} the answer
            {answer.answeredBy && ` of ${answer.answeredBy}`}
            {answer.answeredAt && ` (${formatDateTime(answer.answeredAt)})`}. {answer.askedAgainBecause}
          </p>
        )}
      </For>
      <Show when={props.answers.length > MOST_ANSWERS_SHOWN}>
        <span class="muted">and {props.answers.length - MOST_ANSWERS_SHOWN} more</span>
      </Show>
    </div>
  );
}
