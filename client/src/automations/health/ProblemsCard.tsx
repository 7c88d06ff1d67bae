import Eraser from 'lucide-solid/icons/eraser';
import { For, type JSX, Show } from 'solid-js';
import { serversInWords } from '../../../../server/src/runs/words.ts';
import { createExcerpt } from '../../graphql/excerpt.ts';
import { graphql } from '../../graphql/graphql.ts';
import { createMutation } from '../../graphql/mutation.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Card } from '../../ui/Page.tsx';
import { LoadMore } from '../../ui/Table.tsx';
import { ProblemFields } from './fragments.ts';
import { ProblemRow } from './ProblemRow.tsx';
import { createAccess } from '../../graphql/access.ts';

const Problems = graphql(
  `
    query ProblemsOfAutomation($id: ID!, $first: Int) {
      automation(id: $id) {
        totalCount: problemCount
        nodes: problems(first: $first) {
          ...ProblemFields
          servers
        }
      }
    }
  `,
  [ProblemFields],
);

const Clear = graphql(`
  mutation ClearAutomationProblems($commandId: ID!, $id: ID!, $problemId: ID) {
    clearAutomationProblems(commandId: $commandId, id: $id, problemId: $problemId) {
      duplicate
    }
  }
`);

/** All that is wrong with one automation. It shows nothing while that is well. */
export function ProblemsCard(props: { id: string }): JSX.Element {
  const may = createAccess('automation', () => props.id);
  const problems = createExcerpt(Problems, {
    excerpt: (data) => data.automation,
    variables: () => ({ id: props.id }),
    topics: ['automations'],
    step: 5,
  });
  const clear = createMutation(Clear, { success: 'Cleared' });

  async function confirmAndClear(what: string, problemId?: string): Promise<void> {
    const confirmed = await confirm({
      title: `Clear ${what}?`,
      message:
        'Use this for what will never run again, such as a retired host. The history stays, and a new failure shows as usual.',
      confirmLabel: 'Clear',
    });
    if (confirmed) await clear.run({ id: props.id, problemId });
  }

  return (
    <Show when={problems.total > 0}>
      <Card
        flush
        title={problems.total > 1 ? `What is wrong (${problems.total.toLocaleString()})` : 'What is wrong'}
        actions={
          <Show when={problems.total > 1 && may('EDIT')}>
            <Button size="sm" variant="ghost" onClick={() => void confirmAndClear('all its failures')}>
              Clear all
            </Button>
          </Show>
        }
      >
        <ul class="list" aria-label="What is wrong">
          <For each={problems.rows}>
            {(problem) => (
              <ProblemRow
                problem={problem}
                note={
                  <Show when={problem.servers.length > 0}>
                    <span class="muted small">
                      On {serversInWords({ names: problem.servers, undecidedWithin: [] })}
                    </span>
                  </Show>
                }
                actions={
                  <Show when={problem.health !== 'OVERDUE' && may('EDIT')}>
                    <IconButton
                      size="sm"
                      icon={Eraser}
                      label={problem.key ? `Clear ${problem.key}` : 'Clear'}
                      onClick={() => void confirmAndClear(problem.key ?? 'this failure', problem.id)}
                    />
                  </Show>
                }
              />
            )}
          </For>
        </ul>
        <LoadMore list={problems} />
      </Card>
    </Show>
  );
}
