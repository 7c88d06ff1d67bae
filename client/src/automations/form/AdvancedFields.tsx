import { createUniqueId, For, type JSX, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { Checkbox } from '../../ui/Choice.tsx';
import { TextField } from '../../ui/Field.tsx';
import { kindOf } from '../triggers/kinds.ts';
import { type Choices, optionsOf } from './choices.ts';
import type { DraftProps } from './draft.ts';
import styles from './form.module.css';
import { bind, CheckboxGroup, TimeField } from './parts.tsx';

interface AdvancedProps extends DraftProps {
  choices: Choices;
  /** A workflow's defaults serve many automations, so they have no id or first run. */
  purpose: 'new' | 'edit' | 'defaults';
}

export function AdvancedCard(props: AdvancedProps): JSX.Element {
  return (
    <details class={`card ${styles.advanced}`} open={props.purpose === 'edit'}>
      <summary>Advanced</summary>
      <div class="card-body stack">
        <AdvancedFields {...props} />
      </div>
    </details>
  );
}

export function AdvancedFields(props: AdvancedProps): JSX.Element {
  const folders = createUniqueId();
  return (
    <>
      <div class="columns">
        <Show when={props.draft.what !== 'heartbeat'}>
          <TextField label="Title" placeholder="From the workflow or prompt" {...bind(props, 'title')} />
        </Show>
        <Show when={props.purpose !== 'defaults'}>
          <TextField
            label="Id"
            mono
            placeholder="From the title"
            disabled={props.purpose === 'edit'}
            {...bind(props, 'id')}
          />
        </Show>
        <TextField label="Folder" placeholder="None" list={folders} {...bind(props, 'folder')} />
      </div>
      <datalist id={folders}>
        <For each={props.choices.folders}>{({ path }) => <option value={path} />}</For>
      </datalist>
      <div class="columns">
        <Show when={props.purpose !== 'defaults'}>
          <Dynamic
            component={kindOf(props.draft).AdvancedFields}
            {...props}
            isEdit={props.purpose === 'edit'}
          />
        </Show>
        <TextField
          label="Stop after this many runs"
          type="number"
          min={1}
          placeholder="No limit"
          {...bind(props, 'maxRuns')}
        />
        <TimeField label="Stop at" {...bind(props, 'stopAt')} />
      </div>
      <div class="columns">
        <TextField
          label="Attempts"
          type="number"
          min={1}
          max={20}
          hint="1 means no retries."
          {...bind(props, 'attempts')}
        />
        <TextField label="First retry after" mono hint="It doubles each time." {...bind(props, 'delay')} />
        <TextField label="Longest wait" mono {...bind(props, 'maxDelay')} />
      </div>
      <div class="columns">
        <Show when={props.draft.what === 'workflow'}>
          <TextField
            label="Pin to workflow version"
            type="number"
            min={1}
            placeholder="Follow the current one"
            {...bind(props, 'workflowVersion')}
          />
        </Show>
        <TextField
          label="Share the workspace of"
          mono
          placeholder="Its own"
          hint="The id of another automation."
          {...bind(props, 'workspace')}
        />
        <TextField
          label="Keep quiet successes for"
          mono
          placeholder="As long as the rest"
          hint="Such as 7d. Older ones that told nobody anything are deleted for good."
          {...bind(props, 'keepQuietFor')}
        />
      </div>
      <Show when={props.choices.skills.length > 0}>
        <CheckboxGroup
          label="Skills for its agents"
          options={optionsOf(props.choices.skills)}
          value={props.draft.skills}
          onChange={(skills) => props.set('skills', skills)}
        />
      </Show>
      <Show when={props.draft.what !== 'heartbeat'}>
        <div class="columns">
          <TextField
            label="Expect a success within"
            mono
            placeholder="No expectation"
            hint="Such as 26h. After that long with none, it is overdue."
            {...bind(props, 'expectSuccessWithin')}
          />
          <TextField
            label="Tell after this many failures in a row"
            type="number"
            min={1}
            placeholder="1"
            hint="Home shows the first at once."
            {...bind(props, 'notifyAfterFailures')}
          />
        </div>
      </Show>
      <Checkbox
        label="Send its notices to the default channels"
        hint="They always reach the inbox."
        checked={props.draft.channels === null}
        onChange={(usesDefaults) => props.set('channels', usesDefaults ? null : [])}
      />
      <Show when={props.choices.channels.length > 0 && props.draft.channels}>
        {(chosen) => (
          <CheckboxGroup
            label="Channels"
            options={props.choices.channels.map(({ id }) => ({ value: id, label: id }))}
            value={chosen()}
            onChange={(channels) => props.set('channels', channels)}
          />
        )}
      </Show>
    </>
  );
}
