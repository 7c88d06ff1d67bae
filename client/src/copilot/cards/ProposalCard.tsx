import ChevronRight from 'lucide-solid/icons/chevron-right';
import FileDiff from 'lucide-solid/icons/file-diff';
import KeyRound from 'lucide-solid/icons/key-round';
import RotateCw from 'lucide-solid/icons/rotate-cw';
import { For, type JSX, Show } from 'solid-js';
import { BrokenAutomations } from '../../editing/BrokenAutomations.tsx';
import { graphql } from '../../graphql/graphql.ts';
import { createMutation } from '../../graphql/mutation.ts';
import { can } from '../../graphql/viewer.ts';
import { hrefOf } from '../../shell/hrefs.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { DiffView } from '../../ui/DiffView.tsx';
import { formatDateTime, plural } from '../../ui/format.ts';
import { Callout, ErrorNote } from '../../ui/States.tsx';
import { useChat } from '../chat-context.ts';
import type { EntryOf } from '../documents.ts';
import styles from './Cards.module.css';
import { ChatCard } from './ChatCard.tsx';

type Proposal = EntryOf<'ProposalCard'>['proposal'];

const ApplyProposal = graphql(`
  mutation ApplyProposal($commandId: ID!, $proposalId: ID!, $rerun: Boolean, $start: Boolean) {
    applyProposal(commandId: $commandId, proposalId: $proposalId, rerun: $rerun, start: $start) {
      duplicate
    }
  }
`);

const DiscardProposal = graphql(`
  mutation DiscardProposal($proposalId: ID!) {
    discardProposal(proposalId: $proposalId) {
      id
    }
  }
`);

const STATUSES = {
  PENDING: { word: 'Needs your review', tone: 'warning' },
  APPLIED: { word: 'Applied', tone: 'success' },
  DISCARDED: { word: 'Discarded', tone: 'neutral' },
  SUPERSEDED: { word: 'Replaced below', tone: 'neutral' },
} as const;

export function ProposalCard(props: { proposal: Proposal }): JSX.Element {
  const chat = useChat();
  const apply = createMutation(ApplyProposal, { inlineError: true });
  const discard = createMutation(DiscardProposal);
  const isPending = () => props.proposal.status === 'PENDING';
  const isLocked = () => chat.busy || apply.pending || discard.pending;
  // A run from outside the thread can overtake the failure without this card hearing of it.
  const failure = () =>
    (isPending() && apply.error?.code !== 'nothing_to_rerun' && props.proposal.fixesRun) || null;
  const canRerun = () => failure() !== null && chat.mode === 'EXECUTION';
  const canStart = () => props.proposal.changes.some(({ kind, isNew }) => kind === 'automation' && isNew);
  const decide = (rerun: boolean, start = false) =>
    void apply.run({ proposalId: props.proposal.id, rerun, start });

  return (
    <ChatCard
      kind="Proposal"
      icon={FileDiff}
      title={plural(props.proposal.changes.length, 'change')}
      badge={
        <Badge tone={STATUSES[props.proposal.status].tone}>{STATUSES[props.proposal.status].word}</Badge>
      }
      footer={
        <Show when={isPending() && can('AUTHOR')}>
          <span class="grow muted">
            Nothing is saved yet.
            {failure() && !canRerun() && ' In Execution mode you can also re-run.'}
          </span>
          <Button
            size="sm"
            variant="ghost"
            disabled={isLocked()}
            onClick={() => void discard.run({ proposalId: props.proposal.id })}
          >
            Discard
          </Button>
          <Button
            size="sm"
            variant={canRerun() || canStart() ? 'secondary' : 'primary'}
            disabled={isLocked()}
            onClick={() => decide(false)}
          >
            Apply
          </Button>
          <Show when={canStart()}>
            <Button
              size="sm"
              variant={canRerun() ? 'secondary' : 'primary'}
              disabled={isLocked()}
              onClick={() => decide(false, true)}
            >
              Apply and start
            </Button>
          </Show>
          <Show when={canRerun()}>
            <Button
              size="sm"
              variant="primary"
              icon={RotateCw}
              disabled={isLocked()}
              onClick={() => decide(true)}
            >
              Apply and re-run
            </Button>
          </Show>
        </Show>
      }
    >
      <For each={props.proposal.changes}>
        {(change) => <ChangeView change={change} status={props.proposal.status} />}
      </For>
      <Show when={isPending() && props.proposal.affectedAutomations.length > 0}>
        <Callout
          tone="warning"
          title={`This changes what ${plural(props.proposal.affectedAutomations.length, 'automation')} will run`}
        >
          <span class="row wrap">
            <For each={props.proposal.affectedAutomations}>
              {({ id, title, state }) => (
                <a class={styles.link} href={hrefOf('automation', id)}>
                  {state === 'PAUSED' ? `${title} (paused)` : title}
                </a>
              )}
            </For>
          </span>
        </Callout>
      </Show>
      <BrokenAutomations automations={props.proposal.brokenAutomations} />
      <Show when={canRerun() && failure()}>{(run) => <RunToRepeat run={run()} />}</Show>
      <ErrorNote error={isPending() ? apply.error : undefined} />
    </ChatCard>
  );
}

function RunToRepeat(props: { run: NonNullable<Proposal['fixesRun']> }): JSX.Element {
  const inputs = () => Object.entries(props.run.inputs ?? {});
  return (
    <div class="row wrap" role="group" aria-label="What would be re-run">
      <span>
        A re-run goes on with the failed run of{' '}
        <a class={styles.link} href={`/runs/${props.run.id}`}>
          {props.run.name}, {formatDateTime(props.run.createdAt)}
        </a>
        {inputs().length > 0 ? ', and its inputs:' : '.'}
      </span>
      <For each={inputs()}>
        {([id, value]) => (
          <code class={styles.chip}>
            {id} = {JSON.stringify(value)}
          </code>
        )}
      </For>
    </div>
  );
}

function ChangeView(props: { change: Proposal['changes'][number]; status: Proposal['status'] }): JSX.Element {
  // The first two lines name the file, which the summary does already.
  const lines = () => props.change.diff.split('\n').slice(2);
  const count = (sign: string) => lines().filter((line) => line.startsWith(sign)).length;
  return (
    <div class={styles.change}>
      <details open={props.status === 'PENDING'}>
        <summary>
          <ChevronRight size={14} />
          <span class="muted">{`${props.change.isNew ? 'New' : 'Edit'} ${props.change.kind}`}</span>
          <code class="truncate">{props.change.subjectId}</code>
          <span data-tone="success">+{count('+')}</span>
          <span data-tone="danger">−{count('-')}</span>
        </summary>
        <div class="stack-sm">
          <DiffView diff={lines().join('\n')} />
          <For each={props.change.secretUses}>
            {({ source, destination }) => (
              <p class="row wrap muted">
                <KeyRound size={13} />
                <code>{source}</code> goes to <code>{destination}</code>
              </p>
            )}
          </For>
        </div>
      </details>
      <Show when={props.status === 'APPLIED'}>
        <a href={hrefOf(props.change.kind, props.change.subjectId)}>Open</a>
      </Show>
    </div>
  );
}
