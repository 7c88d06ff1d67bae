import Sparkles from 'lucide-solid/icons/sparkles';
import { type JSX, Show } from 'solid-js';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import type { RunSummary } from './fragments.ts';

/** Opens a copilot thread about a failed run. It shows nothing for any other. */
export function InvestigateButton(props: { run: Pick<RunSummary, 'id' | 'status'> }): JSX.Element {
  return (
    <Show when={props.run.status === 'FAILED' && can('ACT')}>
      <Button size="sm" icon={Sparkles} href={`/chat?investigate=${props.run.id}`}>
        Investigate
      </Button>
    </Show>
  );
}
