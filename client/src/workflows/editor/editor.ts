import { batch, createContext, createMemo, createSignal, useContext, type Accessor } from 'solid-js';
import type { Draft } from '../../editing/draft.ts';
import type { CanvasHandle } from '../../graph/Canvas.tsx';
import type { Fields } from '../../graph/data.ts';
import { diagramOf, type Diagram } from '../../graph/diagram.ts';
import { createSecretNames } from '../../choosing/secret-names.ts';
import { readSource, rewrite, type ReadEntries, type Source } from '../model/source.ts';
import type { Removed } from '../model/yaml-splice.ts';
import type { Catalog } from './catalog.ts';
import { createValidation, type Validation } from './validation.ts';

export type WorkflowContent = { document: string };

/** The state that the canvas, the forms and the YAML view share. All of it is derived from the draft's text. */
export interface Editor extends Validation {
  draft: Draft<WorkflowContent>;
  catalog: Catalog;
  source: Accessor<Source>;
  /** While the YAML is malformed, this stays as it last read. */
  workflow: Accessor<Fields>;
  diagram: Accessor<Diagram>;
  /** The vault's secrets, as a document names them. */
  secretNames: Accessor<string[]>;
  /** The person's role allows changes. */
  mayEdit: Accessor<boolean>;
  /** The canvas and forms can make changes: `mayEdit`, and the YAML is well formed. */
  editable: Accessor<boolean>;
  /** Ids of nodes and edges. */
  selection: Accessor<string[]>;
  select(ids: string[]): void;
  /** Makes one step of undo, or joins the last one when that has the same gesture. */
  apply(edit: (workflow: Fields) => Fields, options?: { gesture?: string; select?: string[] }): void;
  /** What was typed for a choice that has been switched away from, such as another tool, by its place in a form. */
  shelf: Map<string, Fields>;
  /** Set once the canvas is on the page. */
  canvas?: CanvasHandle;
}

export function createEditor(
  draft: Draft<WorkflowContent>,
  catalog: Catalog,
  mayEdit: Accessor<boolean>,
  readAhead: ReadEntries,
): Editor {
  const text = createMemo(() => draft.content().document);
  // An edit has already parsed the text that it made.
  let rewritten: Source | undefined;
  const removed: Removed = new Map();
  const source = createMemo<Source>((last) =>
    rewritten?.text === text() ? rewritten : readSource(text(), last?.entries ?? readAhead),
  );
  const workflow = createMemo<Fields>((last) => source().data ?? last, {});
  const diagram = createMemo(() => diagramOf(workflow()));
  const editable = createMemo(() => mayEdit() && source().data !== null);

  const [picked, setPicked] = createSignal<string[]>([]);
  const selection = createMemo(
    () => {
      const present = new Set([...diagram().nodes, ...diagram().edges].map(({ id }) => id));
      return picked().filter((id) => present.has(id));
    },
    [],
    { equals: (a, b) => a.join('\n') === b.join('\n') },
  );

  return {
    draft,
    catalog,
    source,
    workflow,
    diagram,
    ...createValidation(text),
    secretNames: createSecretNames(),
    mayEdit,
    editable,
    selection,
    select: setPicked,
    shelf: new Map(),
    apply(edit, { gesture, select } = {}) {
      if (!editable()) return;
      rewritten = rewrite(source(), edit(workflow()), removed);
      const document = rewritten.text;
      batch(() => {
        draft.change({ document }, gesture);
        if (select) setPicked(select);
      });
    },
  };
}

export const EditorContext = createContext<Editor>();

export function useEditor(): Editor {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error('This component belongs inside the workflow editor.');
  return editor;
}
