import CircleCheck from 'lucide-solid/icons/circle-check';
import Alert from 'lucide-solid/icons/triangle-exclamation-point';
import { createEffect, createSignal, For, Show, type JSX } from 'solid-js';
import { plural } from '../../ui/format.ts';
import { Prose } from '../form/Prose.tsx';
import styles from './editor.module.css';
import { useEditor } from './editor.ts';
import { edgeIdOf, type Problem } from './validation.ts';

const MOST_LISTED = 100;

/** A strip under the canvas that counts the problems, and opens to lead to each. */
export function ProblemList(props: { onShowText: (offset: number) => void }): JSX.Element {
  const editor = useEditor();
  const [open, setOpen] = createSignal(false);
  const count = (): number => editor.problems().length;
  createEffect(() => editor.draft.failure() && setOpen(true));

  function show(problem: Problem): void {
    const { node, line } = problem;
    const edge = editor.diagram().edges.find(({ id }) => id === edgeIdOf(editor.workflow(), problem));
    editor.select(edge ? [edge.id] : node === null ? [] : [node]);
    if (node !== null) editor.canvas?.show(node);
    props.onShowText(
      editor
        .source()
        .text.split('\n', (line ?? 1) - 1)
        .reduce((offset, text) => offset + text.length + 1, 0),
    );
  }

  return (
    <section class={styles.problems} aria-label="Problems">
      <div class="row" aria-live="polite">
        <Show
          when={count() > 0}
          fallback={
            <Show when={editor.checked()} fallback={<span class="muted">Checking…</span>}>
              <span class="status" data-tone="success">
                <CircleCheck size={14} /> No problems
              </span>
            </Show>
          }
        >
          <button
            type="button"
            class="status"
            data-tone="danger"
            aria-expanded={open()}
            onClick={() => setOpen(!open())}
          >
            <Alert size={14} /> {plural(count(), 'problem')}
          </button>
        </Show>
      </div>
      <span class="muted">{plural(editor.diagram().nodes.length, 'node')}</span>
      <Show when={open() && count() > 0}>
        <ul>
          <For each={editor.problems().slice(0, MOST_LISTED)}>
            {(problem) => (
              <li>
                <button type="button" onClick={() => show(problem)}>
                  <span class="mono muted">
                    {[problem.node, problem.field].filter(Boolean).join(' › ') || `line ${problem.line ?? 1}`}
                  </span>{' '}
                  <Prose text={problem.message} />
                </button>
              </li>
            )}
          </For>
        </ul>
      </Show>
    </section>
  );
}
