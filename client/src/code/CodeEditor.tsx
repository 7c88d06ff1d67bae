import { lazy, Suspense, type JSX } from 'solid-js';
import type { CodeEditorProps } from './CodeMirrorView.tsx';
import './code.css';

const CodeMirrorView = lazy(() => import('./CodeMirrorView.tsx'));

/** Highlighted text, editable when given `onChange`. CodeMirror is fetched on first use; plain text shows meanwhile. */
export function CodeEditor(props: CodeEditorProps): JSX.Element {
  return (
    <Suspense fallback={<pre class={`code code-${props.shape ?? 'file'} code-loading`}>{props.value}</pre>}>
      <CodeMirrorView {...props} />
    </Suspense>
  );
}
