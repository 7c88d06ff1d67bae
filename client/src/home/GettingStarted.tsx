import ArrowRight from 'lucide-solid/icons/arrow-right';
import Check from 'lucide-solid/icons/check';
import { createSignal, For, Index, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { can, viewer } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Page.tsx';
import styles from './Home.module.css';

const SetUpQuery = graphql(`
  query SetUp {
    servers(first: 1) {
      nodes {
        id
      }
    }
    modelKeys {
      id
    }
    workflows(first: 2) {
      nodes {
        id
      }
    }
    examples {
      id
      name
      description
    }
  }
`);

/** First boot adds this workflow, so having it says nothing of the person's progress. */
const STARTER_WORKFLOW = 'host-health';

interface Step {
  title: string;
  description: string;
  isDone: boolean;
  href?: string;
}

function stepsOf({ servers, modelKeys, workflows }: ResultOf<typeof SetUpQuery>): Step[] {
  return [
    {
      title: 'Add a server',
      description: `Scripts reach it over SSH, with nothing to install.${can('ADMINISTER') ? '' : ' Ask an admin to add one.'}`,
      isDone: servers.nodes.length > 0,
      href: can('ADMINISTER') ? '/servers?add=server' : undefined,
    },
    {
      title: 'Add a model key',
      description: 'Agents and the copilot need one. Any OpenAI-compatible service will do.',
      isDone: modelKeys.length > 0,
      href: '/settings/model-keys',
    },
    {
      title: 'Make a workflow',
      description: 'Draw one on an empty canvas, or start from an example below.',
      isDone: workflows.nodes.some(({ id }) => id !== STARTER_WORKFLOW),
      href: '/workflows/new',
    },
  ];
}

/** Leads the way on a new install, until every step is done or the person hides it. */
export function GettingStarted(): JSX.Element {
  const storageKey = `watchbill.getting-started-hidden.${viewer()?.id}`;
  const [isHidden, setHidden] = createSignal(localStorage.getItem(storageKey) !== null);
  const setUp = createLiveQuery(SetUpQuery, {
    variables: () => (isHidden() ? null : {}),
    topics: ['vault', 'agents', 'workflows'],
  });
  const steps = (): Step[] => (setUp.data ? stepsOf(setUp.data) : []);

  function hide(): void {
    localStorage.setItem(storageKey, 'true');
    setHidden(true);
  }

  return (
    <Show when={steps().some((step) => !step.isDone)}>
      <Card
        flush
        title="Get started"
        actions={
          <Button size="sm" variant="ghost" onClick={hide}>
            Hide
          </Button>
        }
      >
        <ol class={styles.steps}>
          <Index each={steps()}>{(step, index) => <StepItem step={step()} number={index + 1} />}</Index>
        </ol>
        <Show when={!steps().at(-1)?.isDone}>
          <ul class={styles.examples} aria-label="Examples">
            <For each={setUp.data?.examples}>
              {(example) => (
                <li>
                  <a class="row-link" href={`/workflows/new?example=${encodeURIComponent(example.id)}`}>
                    {example.name}
                  </a>
                  <p class="muted">{example.description}</p>
                </li>
              )}
            </For>
          </ul>
        </Show>
      </Card>
    </Show>
  );
}

function StepItem(props: { step: Step; number: number }): JSX.Element {
  return (
    <li>
      <span class={styles.number} data-tone={props.step.isDone ? 'success' : 'accent'}>
        <Show when={props.step.isDone} fallback={props.number}>
          <Check size={14} />
          <span class="sr-only">Done</span>
        </Show>
      </span>
      <div>
        <Show when={!props.step.isDone && props.step.href} fallback={<strong>{props.step.title}</strong>}>
          <a class="row-link row" href={props.step.href}>
            {props.step.title}
            <ArrowRight size={14} class="muted" />
          </a>
        </Show>
        <p class="muted small">{props.step.description}</p>
      </div>
    </li>
  );
}
