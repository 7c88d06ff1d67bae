import TriangleAlert from 'lucide-solid/icons/triangle-exclamation-point';
import KeyRound from 'lucide-solid/icons/key-round';
import Undo2 from 'lucide-solid/icons/undo-2';
import { Show, type JSX } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { failuresInWords } from '../../../server/src/runs/words.ts';
import { plural } from '../ui/format.ts';
import { type StatusDetail, statusLook, type StatusName } from '../ui/Status.tsx';
import type { DiagramNode } from './diagram.ts';
import { KindIcon, lookOf } from './kinds.tsx';

/** What a page knows of a node beyond its document. */
export interface NodeState {
  status?: StatusName;
  detail?: StatusDetail;
  /** Follows the status, such as "1.2s" or "3/40". */
  note?: string;
  /** The label that a conditional chose. Its other edges are dimmed. */
  branch?: string;
  problems?: string[];
  usesSecret?: boolean;
}

interface NodeCardProps {
  id: string;
  node: DiagramNode;
  state: NodeState | undefined;
  selected: boolean;
  /** False leaves it an empty box in the colour of its state. */
  detailed: boolean;
}

export function NodeCard(props: NodeCardProps): JSX.Element {
  const status = () => props.state?.status && statusLook(props.state.status, props.state.detail);
  // A card has no room for "Succeeded" beside them.
  const failures = () => failuresInWords({ ...props.state?.detail, status: props.state?.status ?? '' });
  const problems = (): string[] => props.state?.problems ?? [];
  const line = (): string =>
    status()
      ? [failures() || status()?.word, props.state?.note].filter(Boolean).join(' · ')
      : (problems()[0] ?? (props.node.summary || lookOf(props.node.kind).label));
  const spoken = (): string =>
    [lookOf(props.node.kind).label, problems().length > 0 && plural(problems().length, 'problem')]
      .filter(Boolean)
      .join(', ');

  return (
    <div
      id={props.id}
      class="graph-card"
      role="button"
      aria-label={props.detailed ? undefined : `${props.node.title} ${line()}`}
      aria-description={spoken()}
      aria-pressed={props.selected}
      title={problems().join('\n') || (props.state?.detail?.waitingFor ? line() : undefined)}
      data-node-id={props.node.id}
      data-status={props.state?.status}
      data-problems={problems().length || undefined}
      data-tone={problems().length > 0 ? 'danger' : status()?.tone}
    >
      <Show when={props.detailed}>
        <KindIcon kind={props.node.kind} />
        <div class="grow">
          <div class="graph-card-title truncate">{props.node.title}</div>
          <div class="graph-card-line truncate">{line()}</div>
        </div>
        <Show when={props.node.cleanup}>
          <span class="graph-card-mark" title="Cleanup: it also runs after a failure">
            <Undo2 size={14} />
          </span>
        </Show>
        <Show when={props.state?.usesSecret}>
          <span class="graph-card-mark" title="It is given a password or secret">
            <KeyRound size={14} />
          </span>
        </Show>
        <Dynamic
          component={problems().length > 0 ? TriangleAlert : status()?.icon}
          size={17}
          class={props.state?.status === 'RUNNING' ? 'graph-card-status spin' : 'graph-card-status'}
        />
      </Show>
    </div>
  );
}
