import LayoutGrid from 'lucide-solid/icons/network';
import Plus from 'lucide-solid/icons/plus';
import { createMemo, createSignal, Show, type JSX } from 'solid-js';
import { chordOf } from '../../code/shortcuts.ts';
import { ARROWS, Canvas } from '../../graph/Canvas.tsx';
import type { Point } from '../../graph/diagram.ts';
import type { Outlet } from '../../graph/gestures.ts';
import { isAutomatic } from '../../graph/layout.ts';
import type { NodeState } from '../../graph/NodeCard.tsx';
import { Button } from '../../ui/Button.tsx';
import { Callout, EmptyState } from '../../ui/States.tsx';
import { starterOf } from '../model/schema.ts';
import * as actions from './actions.ts';
import { AddNodeDialog, ConnectDialog } from './choosers.tsx';
import { duplicateSelection, useClipboard } from './clipboard.ts';
import styles from './editor.module.css';
import { useEditor } from './editor.ts';
import { Inspector } from './Inspector.tsx';
import { Palette } from './Palette.tsx';
import { ProblemList } from './ProblemList.tsx';
import { edgeIdOf } from './validation.ts';
import { YamlPane } from './YamlPane.tsx';

/** The canvas, with either the palette and a form or the YAML beside it. */
export function Workbench(props: { showsYaml: boolean; onHelp: () => void }): JSX.Element {
  const editor = useEditor();
  const [adding, setAdding] = createSignal<actions.Placement>();
  const [connecting, setConnecting] = createSignal<Outlet>();
  const [side, setSide] = createSignal<HTMLElement>();
  const [cursor, setCursor] = createSignal<{ offset: number }>();

  const problems = createMemo(() => Map.groupBy(editor.problems(), (problem) => problem.node));
  const faultyEdges = createMemo(
    () => new Set(editor.problems().flatMap((problem) => edgeIdOf(editor.workflow(), problem) ?? [])),
  );
  const withSecrets = createMemo(() => new Set(editor.secretUses().map(({ nodeId }) => nodeId)));
  const stateOf = (id: string): NodeState => ({
    problems: problems()
      .get(id)
      // Away from its field, "This is required" would not say what is.
      ?.map(({ field, message }) =>
        message.replace(/^This(?= is )/, () => field ?? 'This').replaceAll('`', ''),
      ),
    usesSecret: withSecrets().has(id),
  });

  const add = (kind: string): void =>
    actions.addNode(editor, starterOf(kind), actions.placementOfNext(editor));
  const askForNode = (): void => void setAdding(actions.placementOfNext(editor));
  const askForEdge = (): void => void setConnecting(actions.openOutlet(editor));
  const focusForm = (): void => side()?.querySelector<HTMLElement>('input, select, .cm-content')?.focus();

  const keys: Record<string, () => void> = {
    a: askForNode,
    c: askForEdge,
    l: () => actions.tidy(editor),
    delete: () => actions.removeSelection(editor),
    backspace: () => actions.removeSelection(editor),
    'mod+a': () => editor.select(editor.diagram().nodes.map(({ id }) => id)),
    'mod+d': () => duplicateSelection(editor),
    ...Object.fromEntries(editor.catalog.nodeKinds.map(({ kind }, index) => [index + 1, () => add(kind)])),
    ...Object.fromEntries(
      Object.entries(ARROWS).map(([key, direction]) => [
        `shift+${key.toLowerCase()}`,
        () => actions.nudge(editor, direction),
      ]),
    ),
  };

  function onKeyDown(event: KeyboardEvent): void {
    const action = event.key === '?' ? props.onHelp : editor.editable() && keys[chordOf(event)];
    if (!action) return;
    event.preventDefault();
    action();
  }

  function drop(kind: string, at: Point): void {
    if (!stage()?.contains(document.elementFromPoint(at.x, at.y))) return;
    actions.addNode(editor, starterOf(kind), { position: editor.canvas?.positionAt(at) });
    editor.canvas?.focus();
  }

  const [stage, setStage] = createSignal<HTMLElement>();
  useClipboard(editor, () => stage()?.contains(document.activeElement) ?? false);

  return (
    <div class={styles.workbench} data-yaml={props.showsYaml || undefined}>
      <Show when={editor.mayEdit() && !props.showsYaml}>
        <Palette onAdd={add} onDrop={drop} onSearch={askForNode} />
      </Show>
      <div class={styles.middle}>
        <div ref={setStage} class={styles.stage} on:keydown={onKeyDown}>
          <Canvas
            ref={(handle) => (editor.canvas = handle)}
            label="Workflow canvas"
            diagram={editor.diagram()}
            stateOf={stateOf}
            faultyEdges={faultyEdges()}
            selection={editor.selection()}
            onSelect={editor.select}
            onOpen={focusForm}
            editing={
              editor.editable()
                ? {
                    onMove: (moved) => actions.move(editor, moved),
                    onConnect: (outlet, to) => actions.connect(editor, outlet, to),
                    onAskForNode: (position, outlet) => setAdding({ position, outlet }),
                  }
                : undefined
            }
          >
            <Show when={editor.editable() && !isAutomatic(editor.diagram())}>
              <Button class={styles.tidy} size="sm" icon={LayoutGrid} onClick={() => actions.tidy(editor)}>
                Lay out automatically
              </Button>
            </Show>
            <Show when={editor.editable() && editor.diagram().nodes.length === 0}>
              <div class={styles.blank}>
                <EmptyState
                  compact
                  title="Add the first node"
                  description="Pick one from the palette, or drag it here. Each new node follows the selected one."
                >
                  <Button icon={Plus} onClick={askForNode}>
                    Add a node
                  </Button>
                </EmptyState>
              </div>
            </Show>
            <Show when={!editor.source().data}>
              <div class={styles.paused}>
                <Callout tone="warning">The canvas waits until the YAML can be read again.</Callout>
              </div>
            </Show>
          </Canvas>
        </div>
        <Show when={editor.diagram().nodes.length > 0 || props.showsYaml || editor.draft.failure()}>
          <ProblemList onShowText={(offset) => setCursor({ offset })} />
        </Show>
      </div>
      <div
        ref={setSide}
        class={styles.side}
        onKeyDown={(event) =>
          event.key === 'Escape' && !event.defaultPrevented && !props.showsYaml && editor.canvas?.focus()
        }
      >
        <Show when={props.showsYaml} fallback={<Inspector onConnect={askForEdge} />}>
          <YamlPane cursor={cursor()} />
        </Show>
      </div>
      <Show when={adding()} keyed>
        {(placement) => <AddNodeDialog placement={placement} onClose={() => setAdding(undefined)} />}
      </Show>
      <Show when={connecting()} keyed>
        {(outlet) => <ConnectDialog outlet={outlet} onClose={() => setConnecting(undefined)} />}
      </Show>
    </div>
  );
}
