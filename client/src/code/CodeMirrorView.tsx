import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionKeymap,
  currentCompletions,
  type CompletionSource,
} from '@codemirror/autocomplete';
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  simplifySelection,
} from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { Annotation, Compartment, EditorState, Prec, type Extension } from '@codemirror/state';
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { createEffect, createMemo, on, onCleanup, type JSX } from 'solid-js';
import { highlighting } from './highlighting.ts';
import { languageNamed } from './languages.ts';

export interface CodeProblem {
  /** Counted from 1. */
  line: number;
  message: string;
}

export interface CodeEditorProps {
  /** Its name for screen readers. */
  label: string;
  value: string;
  /** Left out, the text is read-only. */
  onChange?: (value: string) => void;
  /** `yaml`, `json`, a script language, `template` or `condition`. */
  language?: string;
  /** `file` (the default) fills its parent and numbers its lines; `field` and `line` sit in a form. */
  shape?: 'file' | 'field' | 'line';
  placeholder?: string;
  invalid?: boolean;
  describedBy?: string;
  problems?: CodeProblem[];
  complete?: CompletionSource;

  /** The page around it handles undo and redo. */
  sharedHistory?: boolean;
  /** Puts the cursor at this offset, each time that a new object is given. */
  cursor?: { offset: number };
}

/** Marks changes that come from `value`, which must not be reported back. */
const fromOutside = Annotation.define<boolean>();

export default function CodeMirrorView(props: CodeEditorProps): JSX.Element {
  const shape = props.shape ?? 'file';
  const changing = new Compartment();
  const readOnly = createMemo(() => props.onChange === undefined);
  const settings = createMemo((): Extension => [
    languageNamed(props.language),
    placeholder(props.placeholder ?? ''),
    EditorState.readOnly.of(readOnly()),
    EditorView.contentAttributes.of({
      'aria-label': props.label,
      'aria-invalid': String(props.invalid ?? false),
      'aria-multiline': String(shape !== 'line'),
      'aria-describedby': props.describedBy ?? '',
      tabindex: '0',
    }),
  ]);

  const view = new EditorView({
    doc: props.value,
    extensions: [
      changing.of(settings()),
      highlighting,
      extensionsFor(shape),
      props.sharedHistory ? [] : [history(), keymap.of(historyKeymap)],
      autocompletion({
        override: [(context) => props.complete?.(context) ?? null],
        icons: false,
        defaultKeymap: false,
      }),
      Prec.highest(
        keymap.of([
          ...completionKeymap.filter(({ key }) => key !== 'Escape'),
          { key: 'Escape', run: closeOpenList },
        ]),
      ),
      // Escape is left to the page, unless it closes the list of completions.
      keymap.of(defaultKeymap.filter(({ run }) => run !== simplifySelection)),

      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const typed = transactions.some((transaction) => !transaction.annotation(fromOutside));
        if (docChanged && typed) props.onChange?.(state.doc.toString());
      }),
    ],
  });
  onCleanup(() => view.destroy());

  createEffect(
    on(settings, (next) => view.dispatch({ effects: changing.reconfigure(next) }), { defer: true }),
  );
  createEffect(() => {
    const [shown, wanted] = [view.state.doc.toString(), props.value.replaceAll(/\r\n?/g, '\n')];
    if (shown !== wanted)
      view.dispatch({ changes: difference(shown, wanted), annotations: fromOutside.of(true) });
  });
  createEffect(() => {
    if (!props.problems) return;
    const { doc } = view.state;
    const diagnostics = props.problems.map(({ line, message }) => {
      const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
      return { from: from + text.length - text.trimStart().length, to, message, severity: 'error' as const };
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  });
  createEffect(() => {
    if (!props.cursor) return;
    const anchor = Math.min(props.cursor.offset, view.state.doc.length);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
  });

  return (
    <div
      class={`code code-${shape}`}
      classList={{ 'is-invalid': props.invalid }}
      data-language={props.language}
    >
      {view.dom}
    </div>
  );
}

/** CodeMirror's own binding also takes the key while it is only thinking of opening the list. */
function closeOpenList(view: EditorView): boolean {
  const wasOpen = currentCompletions(view.state).length > 0;
  closeCompletion(view);
  return wasOpen;
}

function extensionsFor(shape: 'file' | 'field' | 'line'): Extension {
  const acceptWithTab = keymap.of([{ key: 'Tab', run: acceptCompletion }]);
  if (shape === 'file') {
    return [
      lineNumbers(),
      highlightActiveLineGutter(),
      lintGutter(),
      bracketMatching(),
      acceptWithTab,
      keymap.of([indentWithTab]),
    ];
  }
  const swallowEnter = keymap.of([{ key: 'Enter', run: () => true }]);
  return [EditorView.lineWrapping, acceptWithTab, shape === 'line' ? swallowEnter : []];
}

/** The one replacement that turns a text into another, so that the cursor stays put when it is elsewhere. */
function difference(before: string, after: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
