import { changeInWords, diffGroupsIn } from '../../../server/src/runs/diff-groups.ts';
import { createMemo, createSignal, For, Show, type JSX } from 'solid-js';
import { JsonView } from '../ui/Code.tsx';
import { DiffView } from '../ui/DiffView.tsx';
import { Button } from '../ui/Button.tsx';
import { plural } from '../ui/format.ts';
import { Names } from '../ui/Names.tsx';
import type { Json } from '../../../server/src/platform/json.ts';

const MOST_GROUPS = 20;

/** Data as JSON, unless it tells of changes to files. Those are drawn as diffs, the identical ones together. */
export function ResultView(props: { value: unknown; label?: string }): JSX.Element {
  const groups = createMemo(() => diffGroupsIn(props.value as Json));
  const [most, setMost] = createSignal(MOST_GROUPS);
  return (
    <Show when={groups()} fallback={<JsonView label={props.label} value={props.value} />}>
      {(all) => (
        <div class="stack-sm" role="group" aria-label={props.label}>
          <For each={all().slice(0, most())}>
            {(group) => (
              <>
                <div class="row wrap small">
                  <strong>{changeInWords(group)}</strong>
                  <Names names={group.names} most={12} />
                </div>
                <Show when={group.diff}>{(diff) => <DiffView diff={diff()} />}</Show>
              </>
            )}
          </For>
          <Show when={all().length > most()}>
            <Button onClick={() => setMost(Infinity)}>
              Show the {plural(all().length - most(), 'other diff')}
            </Button>
          </Show>
        </div>
      )}
    </Show>
  );
}
