import Hand from 'lucide-solid/icons/hand';
import { createSignal, For, type JSX, Show } from 'solid-js';
import type { JsonObject } from '../../../server/src/platform/json.ts';
import { approversInWords, inputsInWords, serversInWords } from '../../../server/src/runs/words.ts';
import { graphql, type ResultOf, type VariablesOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Button, type ButtonProps } from '../ui/Button.tsx';
import { JsonView } from '../ui/Code.tsx';
import { TextArea, TextField } from '../ui/Field.tsx';
import { Fact, Facts } from '../ui/Page.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import type { Wait } from './fragments.ts';
import styles from './WaitCard.module.css';
import { ResultView } from './ResultView.tsx';

const AnswerWait = graphql(`
  mutation AnswerWait(
    $commandId: ID!
    $waitId: ID!
    $decision: WaitDecision!
    $value: String
    $comment: String
  ) {
    answerWait(
      commandId: $commandId
      waitId: $waitId
      decision: $decision
      value: $value
      comment: $comment
    ) {
      duplicate
    }
  }
`);

const Surroundings = graphql(`
  query WaitSurroundings($id: ID!) {
    wait(id: $id) {
      nextServers {
        names
        undecidedWithin
      }
      title
      inputs
      startedBy {
        name
      }
      approvers
      notStarter
      required
      whyNotAnswerable
      answers {
        at
        comment
        person {
          name
        }
      }
      run {
        automationTitle
      }
    }
  }
`);

type Decision = VariablesOf<typeof AnswerWait>['decision'];

interface WaitCardProps {
  wait: Wait;
  /** Says whose wait it is, where the page does not. */
  context?: JSX.Element;
}

/** An open wait, with the controls that answer it. */
export function WaitCard(props: WaitCardProps): JSX.Element {
  const answer = createMutation(AnswerWait);
  const surroundings = createLiveQuery(Surroundings, {
    variables: () => ({ id: props.wait.id }),
    topics: ['vault', 'waits', 'rights'],
  });
  // Kept for the tab's life, so that a reload or a look at the run does not lose a long answer.
  const draftKey = `answer ${props.wait.id}`;
  const [value, setValue] = createSignal(sessionStorage.getItem(draftKey) ?? '');
  function type(text: string): void {
    setValue(text);
    sessionStorage.setItem(draftKey, text);
  }
  // It stays set after the reply, until the run takes the answer in and the card goes away.
  const [sent, setSent] = createSignal<Decision>();
  const whyNot = () => (sent() && !needsOthers() ? undefined : surroundings.data?.wait?.whyNotAnswerable);
  const needsOthers = () => (surroundings.data?.wait?.required ?? 1) > 1;
  const isQuestion = (): boolean => props.wait.kind === 'QUESTION';

  async function send(decision: Decision): Promise<void> {
    setSent(decision);
    const typed = decision === 'SKIP' || value() === '' ? null : value();
    const said = props.wait.approval ? { comment: typed } : { value: typed };
    if (!(await answer.run({ waitId: props.wait.id, decision, ...said }))) return setSent(undefined);
    sessionStorage.removeItem(draftKey);
    await surroundings.refetch();
  }

  const Choice = (choice: ButtonProps & { decision: Decision }): JSX.Element => (
    <Button
      variant={choice.variant}
      disabled={sent() !== undefined || surroundings.loading || choice.disabled}
      loading={sent() === choice.decision}
      onClick={() => void send(choice.decision)}
    >
      {choice.children}
    </Button>
  );

  return (
    <div class={styles.card} role="group" aria-label={`${headingOf(props.wait)}: ${props.wait.path}`}>
      <div class="row wrap small">
        <Hand size={15} class={styles.mark} />
        <strong class={styles.mark}>{headingOf(props.wait)}</strong>
        {props.context}
        <span class="mono muted truncate grow">{props.wait.path}</span>
        <span class="muted">
          <RelativeTime at={props.wait.createdAt} />
        </span>
      </div>
      <p class="prewrap">{props.wait.message}</p>
      <Show when={surroundings.data?.wait}>{(wait) => <WaitFacts {...wait()} />}</Show>
      <Payload wait={props.wait} />
      <Show when={!whyNot()} fallback={<p class="muted small">{whyNot()}</p>}>
        <Show
          when={!props.wait.approval}
          fallback={
            <TextField
              label="Comment"
              hideLabel
              placeholder="Add a comment (optional)"
              maxLength={2000}
              value={value()}
              onChange={type}
            />
          }
        >
          <TextArea
            label="Your answer"
            hideLabel
            rows={2}
            placeholder="Your answer"
            value={value()}
            onChange={type}
          />
        </Show>
        <div class="row wrap">
          <Choice decision="RESUME" variant="primary" disabled={isQuestion() && value().trim() === ''}>
            {props.wait.approval ? 'Approve' : isQuestion() ? 'Answer' : 'Resume'}
          </Choice>
          <Show when={!props.wait.approval}>
            <Choice decision="SKIP">Skip and go on</Choice>
          </Show>
          <Choice decision="REJECT" variant="danger">
            Reject
          </Choice>
        </div>
      </Show>
    </div>
  );
}

function WaitFacts(props: NonNullable<ResultOf<typeof Surroundings>['wait']>): JSX.Element {
  const inputs = () => inputsInWords(props.inputs as JsonObject);
  const servers = () => serversInWords(props.nextServers);
  return (
    <Facts>
      <Show when={props.run?.automationTitle}>
        <Fact label="Automation">
          <strong>{props.title}</strong>
        </Fact>
      </Show>
      <Show when={props.startedBy}>
        {(person) => (
          <Fact label="Started by">
            <strong>{person().name}</strong>
          </Fact>
        )}
      </Show>
      <Show when={inputs()}>
        <Fact label="Inputs">{inputs()}</Fact>
      </Show>
      <Show when={servers()}>
        <Fact label="Servers next">{servers()}</Fact>
      </Show>
      <Show when={approversInWords(props)}>{(words) => <Fact label="Needs">{words()}</Fact>}</Show>
      <Show when={props.required > 1 && props.answers.length > 0}>
        <Fact label={`Approved (${props.answers.length} of ${props.required})`}>
          <For each={props.answers}>
            {({ person, comment }) => (
              <div class="prewrap">
                <strong>{person?.name}</strong>
                {comment && `: ${comment}`}
              </div>
            )}
          </For>
        </Fact>
      </Show>
    </Facts>
  );
}

function headingOf({ kind, approval }: Wait): string {
  if (kind === 'TOOL_APPROVAL') return 'Tool approval';
  if (kind === 'QUESTION') return 'Question';
  return approval ? 'Approval needed' : 'Answer needed';
}

function Payload(props: { wait: Wait }): JSX.Element {
  const calls = () =>
    props.wait.kind === 'TOOL_APPROVAL' &&
    (props.wait.payload as { calls: { name: string; arguments: unknown }[] }).calls;
  return (
    <Show when={props.wait.payload != null}>
      <For each={calls()} fallback={<ResultView label="Payload" value={props.wait.payload} />}>
        {(call) => (
          <div>
            <strong class="mono">{call.name}</strong>
            <JsonView label={`Arguments of ${call.name}`} value={call.arguments} />
          </div>
        )}
      </For>
    </Show>
  );
}
