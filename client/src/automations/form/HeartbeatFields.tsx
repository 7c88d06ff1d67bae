import type { JSX } from 'solid-js';
import type { DraftProps } from './draft.ts';
import { TextField } from '../../ui/Field.tsx';
import { bind } from './parts.tsx';

export function HeartbeatFields(props: DraftProps): JSX.Element {
  return (
    <>
      <p class="muted">
        A job that runs elsewhere calls this webhook each time it succeeds. You hear only when the calls stop.
      </p>
      <div class="columns">
        <TextField label="Title" required placeholder="Nightly backup on db-1" {...bind(props, 'title')} />
        <TextField
          label="Expect a call within"
          mono
          required
          placeholder="26h"
          hint="Leave room for the job's own time."
          {...bind(props, 'expectSuccessWithin')}
        />
      </div>
    </>
  );
}
