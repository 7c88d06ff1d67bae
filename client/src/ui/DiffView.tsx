import './Code.css';
import { createTwoFilesPatch, OMIT_HEADERS } from 'diff';
import { createMemo, For, type JSX } from 'solid-js';

/** Either a unified diff of one file, or the two texts to compare. */
type DiffViewProps = { diff: string } | { before: string; after: string };

export function DiffView(props: DiffViewProps): JSX.Element {
  const lines = createMemo(() => {
    const diff =
      'diff' in props
        ? props.diff
        : createTwoFilesPatch('', '', props.before, props.after, '', '', {
            context: 3,
            headerOptions: OMIT_HEADERS,
          });
    return diff.split('\n').filter((line) => line !== '' && !line.startsWith('\\'));
  });
  const firstHunk = createMemo(() => (lines()[0]?.startsWith('--- ') ? 2 : 0));
  return (
    <div class="code-block diff">
      <pre tabIndex={0} role="group" aria-label="Changes">
        <For each={lines()} fallback={<div class="muted">No changes</div>}>
          {(line, index) => <div data-change={index() < firstHunk() ? 'header' : changeOf(line)}>{line}</div>}
        </For>
      </pre>
    </div>
  );
}

function changeOf(line: string): string | undefined {
  if (line.startsWith('@@')) return 'header';
  if (line.startsWith('+')) return 'added';
  return line.startsWith('-') ? 'removed' : undefined;
}
