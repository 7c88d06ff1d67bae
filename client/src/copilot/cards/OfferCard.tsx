import MousePointerClick from 'lucide-solid/icons/mouse-pointer-click';
import { createSignal, For, type JSX, onCleanup, Show } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import type { EntryOf } from '../documents.ts';
import styles from './Cards.module.css';
import { ChatCard } from './ChatCard.tsx';
import { revealInvisible } from '../../../../server/src/platform/diff.ts';
import { RunPreview } from '../../runs/RunPreview.tsx';
import { createMutation } from '../../graphql/mutation.ts';
import { ErrorNote } from '../../ui/States.tsx';
import { Button } from '../../ui/Button.tsx';
import { RelativeTime } from '../../ui/Time.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { plural } from '../../ui/format.ts';

const Accept = graphql(`
  mutation AcceptOffer($commandId: ID!, $offerId: ID!) {
    acceptOffer(commandId: $commandId, offerId: $offerId) {
      duplicate
    }
  }
`);

const Decline = graphql(`
  mutation DeclineOffer($offerId: ID!) {
    declineOffer(offerId: $offerId) {
      id
    }
  }
`);

const STATUSES = {
  PENDING: { word: 'Needs your click', tone: 'warning' },
  ACCEPTED: { word: 'Accepted', tone: 'success' },
  DECLINED: { word: 'Declined', tone: 'neutral' },
  WITHDRAWN: { word: 'Withdrawn', tone: 'neutral' },
  EXPIRED: { word: 'Expired', tone: 'neutral' },
} as const;

/** A card may appear under a pointer that was about to press something else. */
const SETTLING_MS = 600;

export function OfferCard(props: { offer: EntryOf<'OfferCard'>['offer'] }): JSX.Element {
  const accept = createMutation(Accept, { inlineError: true });
  const decline = createMutation(Decline);
  const [isSettled, setSettled] = createSignal(false);
  const timer = setTimeout(() => setSettled(true), SETTLING_MS);
  onCleanup(() => clearTimeout(timer));
  const status = () => (accept.error?.code === 'offer_expired' ? 'EXPIRED' : props.offer.status);
  const isLocked = () => !isSettled() || accept.pending || decline.pending;
  return (
    <ChatCard
      kind="Offer"
      icon={MousePointerClick}
      title={props.offer.summary}
      badge={<Badge tone={STATUSES[status()].tone}>{STATUSES[status()].word}</Badge>}
      footer={
        <Show when={status() === 'PENDING'}>
          <span class="grow muted">
            Nothing is done yet. It expires <RelativeTime at={props.offer.expiresAt} />.
          </span>
          <Button
            size="sm"
            variant="ghost"
            disabled={isLocked()}
            onClick={() => void decline.run({ offerId: props.offer.id })}
          >
            Decline
          </Button>
          <Button
            size="sm"
            variant="primary"
            disabled={isLocked()}
            onClick={() => void accept.run({ offerId: props.offer.id })}
          >
            {props.offer.sudo
              ? 'Run as root'
              : props.offer.source || props.offer.preview
                ? 'Run it'
                : 'Cancel the run'}
          </Button>
        </Show>
      }
    >
      <Show when={props.offer.reason}>
        <p>{props.offer.reason}</p>
      </Show>
      <Show when={props.offer.source}>
        {/* Whole and wrapped, so that nothing which will run can lie out of sight. */}
        <div class={styles.source} role="group" aria-label="Script">
          {props.offer.source}
        </div>
        <div class={`row wrap ${styles.servers}`} role="group" aria-label="Servers" tabIndex={0}>
          <span class="muted">
            {props.offer.sudo ? 'As root on' : 'On'} {plural(props.offer.servers.length, 'server')}:
          </span>
          <For each={props.offer.servers}>{(server) => <code class={styles.chip}>{server}</code>}</For>
        </div>
      </Show>
      <Show when={props.offer.preview}>
        {(preview) => (
          <>
            <For each={Object.entries(preview().inputs ?? {})}>
              {([id, value]) => (
                <div class={styles.source}>
                  {id} = {revealInvisible(JSON.stringify(value))}
                </div>
              )}
            </For>
            <RunPreview preview={preview()} />
          </>
        )}
      </Show>
      <ErrorNote error={status() === 'PENDING' ? accept.error : undefined} />
    </ChatCard>
  );
}
