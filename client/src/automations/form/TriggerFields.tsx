import { For, type JSX, Match, Show, Switch } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { Select } from '../../ui/Field.tsx';
import { formatDateTime } from '../../ui/format.ts';
import { Callout } from '../../ui/States.tsx';
import { PreviewTrigger } from '../definition.ts';
import { cadenceInOwnZone } from '../summary.ts';
import { kindOf, TRIGGER_KINDS, triggerProblem } from '../triggers/kinds.ts';
import { OWN_ZONE } from '../triggers/ZoneField.tsx';
import type { Choices } from './choices.ts';
import { type DraftProps, timingOf } from './draft.ts';
import styles from './form.module.css';

export function TriggerFields(
  props: DraftProps & { choices: Choices; hasWebhookSecret?: boolean; editedId?: string },
): JSX.Element {
  return (
    <>
      <Select
        label="Trigger"
        disabled={props.draft.what === 'heartbeat'}
        options={TRIGGER_KINDS.map(({ kind, label }) => ({ value: kind, label }))}
        value={props.draft.kind}
        onChange={(kind) => props.set('kind', kind)}
      />
      <Dynamic
        component={kindOf(props.draft).Fields}
        {...props}
        isHeartbeat={props.draft.what === 'heartbeat'}
      />
      <NextRuns {...props} />
    </>
  );
}

function NextRuns(props: DraftProps & { editedId?: string }): JSX.Element {
  const hasTicks = () => kindOf(props.draft).hasTicks?.(props.draft);
  const settings = () => kindOf(props.draft).inputOf(props.draft);
  const zone = () => (Object.values(settings())[0] as { timeZone?: string }).timeZone;
  const preview = createLiveQuery(PreviewTrigger, {
    variables: () => (hasTicks() ? { input: timingOf(props.draft), id: props.editedId } : null),
    topics: ['automations'],
    keepPrevious: true,
  });
  const problem = () => triggerProblem(props.draft) ?? preview.error?.message.replaceAll(/^[\w.]+: /gm, '');
  return (
    <Switch>
      <Match when={problem()}>
        <Callout tone="warning">{problem()}</Callout>
      </Match>
      <Match when={preview.data?.previewTrigger}>
        {(next) => (
          <div class={styles.nextRuns}>
            <strong>
              {cadenceInOwnZone({
                ...next(),
                trigger: { at: (settings() as { once?: string }).once ?? null },
              })}
            </strong>
            <Show when={next().paused}>
              <p class="muted">It is paused. If you resumed it now:</p>
            </Show>
            <Show when={zone() && zone() !== OWN_ZONE}>
              <p class="muted">In your own time zone, {OWN_ZONE}:</p>
            </Show>
            <ol aria-label="Next runs">
              <For
                each={next().nextRuns}
                fallback={<li>{props.editedId ? 'It would not run again.' : 'It would never run.'}</li>}
              >
                {(at) => <li>{formatDateTime(at)}</li>}
              </For>
            </ol>
          </div>
        )}
      </Match>
    </Switch>
  );
}
