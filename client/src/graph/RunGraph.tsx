import { createMemo, lazy, Suspense, type JSX } from 'solid-js';
import { Loading } from '../ui/States.tsx';
import { diagramOf } from './diagram.ts';
import type { NodeState } from './NodeCard.tsx';

const Canvas = lazy(async () => ({ default: (await import('./Canvas.tsx')).Canvas }));

interface RunGraphProps {
  /** A parsed workflow document. */
  document: unknown;
  /** Each card tracks only its own call, so read a store in it. */
  stateOf?: (id: string) => NodeState | undefined;
  selected?: string;
  onSelect?: (id: string | undefined) => void;
  onOpen?: (id: string) => void;
}

/** A read-only canvas that shows each node's status. It fills its parent, and X6 is fetched on first use. */
export function RunGraph(props: RunGraphProps): JSX.Element {
  const diagram = createMemo(() => diagramOf(props.document));
  return (
    <Suspense fallback={<Loading />}>
      <Canvas
        label="Graph"
        diagram={diagram()}
        stateOf={props.stateOf}
        selection={props.selected === undefined ? [] : [props.selected]}
        onSelect={([id]) => props.onSelect?.(id)}
        onOpen={props.onOpen}
      />
    </Suspense>
  );
}
