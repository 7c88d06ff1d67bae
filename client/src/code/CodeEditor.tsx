import { createResource, Show, Suspense, type Component, type JSX } from 'solid-js';
import type { CodeEditorProps } from './CodeMirrorView.tsx';
import './code.css';

let loaded: Component<CodeEditorProps> | undefined;

/** Highlighted text, editable when given `onChange`. CodeMirror is fetched on first use; plain text shows meanwhile. */
export function CodeEditor(props: CodeEditorProps): JSX.Element {
  // With `lazy`, every editor would wait on the first one's request, and for ever if that one left the page meanwhile.
  const [view] = createResource(
    () => loaded ?? import('./CodeMirrorView.tsx').then((module) => (loaded = module.default)),
  );
  return (
    <Suspense fallback={<pre class={`code code-${props.shape ?? 'file'} code-loading`}>{props.value}</pre>}>
      <Show when={view()} keyed>
        {(View) => <View {...props} />}
      </Show>
    </Suspense>
  );
}
