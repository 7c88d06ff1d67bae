import { createSignal, For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { Button } from '../ui/Button.tsx';
import { Checkbox, Segmented } from '../ui/Choice.tsx';
import { confirm } from '../ui/confirm.tsx';
import { Card, Section } from '../ui/Page.tsx';
import { ErrorNote } from '../ui/States.tsx';
import { List, ListRow, LoadMore } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';

const HeldWorkQuery = graphql(`
  query HeldWork($first: Int, $after: String) {
    heldWork(first: $first, after: $after) {
      nodes {
        id
        kind
        name
        state
        at
        runId
        automationId
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const ReleaseHold = graphql(`
  mutation ReleaseHold($resume: [ID!], $cancel: [ID!], $others: HoldChoice, $runCleanup: Boolean) {
    releaseHold(resume: $resume, cancel: $cancel, others: $others, runCleanup: $runCleanup) {
      resumed
    }
  }
`);

const CHOICES = [
  { value: 'CANCEL', label: 'Cancel' },
  { value: 'RESUME', label: 'Resume' },
] as const;

type Choice = (typeof CHOICES)[number]['value'];

export function HeldWork(props: { hold: { backupMadeAt: string; workCount: number } }): JSX.Element {
  const work = createLiveList(HeldWorkQuery, {
    connection: (data) => data.heldWork,
    topics: ['runs', 'automations'],
  });
  const release = createMutation(ReleaseHold, { success: 'The hold is released', inlineError: true });
  // Rows that are not shown yet take the usual choice, so only the exceptions are kept.
  const [usual, setUsual] = createSignal<Choice>('CANCEL');
  const [chosen, setChosen] = createSignal<Record<string, Choice>>({});
  const [runCleanup, setRunCleanup] = createSignal(false);
  const idsChosen = (choice: Choice): string[] =>
    (work.data ?? []).flatMap(({ id }) => (chosen()[id] === choice ? id : []));
  const resumed = (): number =>
    usual() === 'RESUME' ? props.hold.workCount - idsChosen('CANCEL').length : idsChosen('RESUME').length;
  const summary = (): string => `${resumed()} to resume, ${props.hold.workCount - resumed()} to cancel.`;

  function chooseForAll(choice: Choice): void {
    setUsual(choice);
    setChosen({});
  }

  async function submit(): Promise<void> {
    const isSure = await confirm({
      title: 'Release the hold?',
      message: `${summary()} Automations then fire again, so the original must not be running.`,
      confirmLabel: 'Release',
    });
    if (!isSure) return;
    await release.run({
      resume: idsChosen('RESUME'),
      cancel: idsChosen('CANCEL'),
      others: usual(),
      runCleanup: runCleanup(),
    });
  }

  return (
    <Section
      title="On hold"
      description={
        <>
          The backup was made <RelativeTime at={props.hold.backupMadeAt} />. The original may have done this
          work since, and resuming it would do it again.
        </>
      }
    >
      <Show
        when={props.hold.workCount > 0}
        fallback={<Card>Nothing was unfinished, and nothing has come due.</Card>}
      >
        <Show when={can('ADMINISTER') && props.hold.workCount > 1}>
          <div class="row">
            <Button onClick={() => chooseForAll('CANCEL')}>Mark all to cancel</Button>
            <Button onClick={() => chooseForAll('RESUME')}>Mark all to resume</Button>
          </div>
        </Show>
        <List label="Held work">
          <For each={work.data}>
            {(row) => (
              <ListRow
                title={
                  <a
                    href={row.runId ? hrefOf('run', row.runId) : hrefOf('automation', row.automationId ?? '')}
                  >
                    {row.name}
                  </a>
                }
                description={
                  <>
                    {row.state} · <RelativeTime at={row.at} />
                  </>
                }
              >
                <Show when={can('ADMINISTER')}>
                  <Segmented
                    label={`${row.name}: ${row.state}`}
                    options={CHOICES}
                    value={chosen()[row.id] ?? usual()}
                    onChange={(choice) => setChosen({ ...chosen(), [row.id]: choice })}
                  />
                </Show>
              </ListRow>
            )}
          </For>
        </List>
        <LoadMore list={work} />
      </Show>
      <Show
        when={can('ADMINISTER')}
        fallback={<p class="muted small">Only an admin can release the hold.</p>}
      >
        <Show when={resumed() < props.hold.workCount}>
          <Checkbox
            label="Run the cleanup nodes of cancelled runs"
            hint="Choose this if the original stopped in the middle of them. If it finished them, it has cleaned up already."
            checked={runCleanup()}
            onChange={setRunCleanup}
          />
        </Show>
        <ErrorNote error={release.error} />
        <div class="row wrap">
          <Button variant="primary" loading={release.pending} onClick={() => void submit()}>
            Release the hold
          </Button>
          <span class="muted small">{summary()}</span>
        </div>
      </Show>
    </Section>
  );
}
