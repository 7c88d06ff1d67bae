import { createSignal, For, type JSX, Show } from 'solid-js';
import { Badge } from './Badge.tsx';
import { Button } from './Button.tsx';
import type { Tone } from './types.ts';

const USUALLY_SHOWN = 24;

interface NamesProps {
  names: string[];
  tone?: Tone;
  /** How many show until someone asks for the rest. */
  most?: number;
  /** Makes each name a button. */
  onChoose?: (name: string) => void;
}

/** The first few of what may be thousands. */
export function Names(props: NamesProps): JSX.Element {
  const [showsAll, setShowsAll] = createSignal(false);
  const shown = () => (showsAll() ? props.names : props.names.slice(0, props.most ?? USUALLY_SHOWN));
  return (
    <div class="row wrap">
      <For each={shown()}>
        {(name) => (
          <Show when={props.onChoose} fallback={<Badge tone={props.tone}>{name}</Badge>}>
            <button type="button" onClick={() => props.onChoose?.(name)}>
              <Badge tone={props.tone}>{name}</Badge>
            </button>
          </Show>
        )}
      </For>
      <Show when={props.names.length > shown().length}>
        <Button size="sm" variant="ghost" onClick={() => setShowsAll(true)}>
          and {(props.names.length - shown().length).toLocaleString()} more
        </Button>
      </Show>
    </div>
  );
}
