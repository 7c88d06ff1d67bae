import Check from 'lucide-solid/icons/check';
import CircleSlash from 'lucide-solid/icons/circle-slash';
import Spinner from 'lucide-solid/icons/loader-circle';
import { type JSX, Show } from 'solid-js';
import { Markdown } from '../ui/Markdown.tsx';
import { Callout } from '../ui/States.tsx';
import { HistoryCard } from './cards/HistoryCard.tsx';
import { PreviewCard } from './cards/PreviewCard.tsx';
import { ProposalCard } from './cards/ProposalCard.tsx';
import { RunCard } from './cards/RunCard.tsx';
import styles from './Chat.module.css';
import type { Entry, EntryOf } from './documents.ts';
import { OfferCard } from './cards/OfferCard.tsx';

/** An entry never changes its type, so the choice is made once. */
export function EntryView({ entry }: { entry: Entry }): JSX.Element {
  switch (entry.__typename) {
    case 'PersonMessage':
      return <Question text={entry.text} />;
    case 'CopilotMessage':
      return <Answer text={entry.text} streaming={entry.streaming} />;
    case 'ToolActivity':
      return <ToolActivity activity={entry} />;
    case 'ThreadNote':
      return (
        <Show when={entry.error} fallback={<p class={styles.note}>{entry.text}</p>}>
          <Callout tone="danger">
            <span class="prewrap">{entry.text}</span>
          </Callout>
        </Show>
      );
    case 'PreviewCard':
      return <PreviewCard workflowId={entry.workflowId} preview={entry.preview} />;
    case 'ProposalCard':
      return <ProposalCard proposal={entry.proposal} />;
    case 'OfferCard':
      return <OfferCard offer={entry.offer} />;
    case 'RunCard':
      return (
        <Show when={entry.run} fallback={<p class={styles.note}>This run has been deleted.</p>}>
          {(run) => <RunCard run={run()} />}
        </Show>
      );
    case 'HistoryCard':
      return <HistoryCard runs={entry.runs} />;
  }
}

export function Question(props: { text: string }): JSX.Element {
  return (
    <div class={`${styles.question} prewrap`}>
      <span class="sr-only">You: </span>
      {props.text}
    </div>
  );
}

export function Answer(props: { text: string; streaming?: boolean }): JSX.Element {
  return (
    <div class={styles.answer} data-streaming={props.streaming ? '' : undefined}>
      <span class="sr-only">Copilot: </span>
      <Markdown text={props.text} />
    </div>
  );
}

function ToolActivity(props: { activity: EntryOf<'ToolActivity'> }): JSX.Element {
  return (
    <Show
      when={props.activity.error}
      fallback={
        <div class={styles.activity}>
          <Show when={props.activity.running} fallback={<Check size={14} />}>
            <Spinner size={14} class="spin" />
          </Show>
          <span class="truncate">{props.activity.summary}</span>
        </div>
      }
    >
      {(error) => (
        <details class={styles.refusal}>
          <summary class={styles.activity}>
            <CircleSlash size={14} />
            <span class="truncate">{props.activity.summary}</span>
            <code>{error().code}</code>
          </summary>
          <p class="prewrap">{error().message}</p>
        </details>
      )}
    </Show>
  );
}
