import { useSearchParams } from '@solidjs/router';
import { createMemo, createSignal, on, Show, type JSX } from 'solid-js';
import { withPlainLineEnds } from '../../code/files.ts';
import type { Draft, Subject } from '../../editing/draft.ts';
import { DraftPage } from '../../editing/DraftPage.tsx';
import { textOf } from '../../graph/data.ts';
import { mutate, query } from '../../graphql/client.ts';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { Loaded, Loading } from '../../ui/States.tsx';
import { headerOf, readEntriesAhead, type ReadEntries } from '../model/source.ts';
import { queryOf, type Origin } from '../origin.ts';
import { WorkflowQuery } from '../workflow-query.ts';
import { CatalogQuery, type Catalog } from './catalog.ts';
import { createEditor, EditorContext, type WorkflowContent } from './editor.ts';
import { EditorPage } from './EditorPage.tsx';
import { startingPoint } from './starting-point.ts';
import { createAccess } from '../../graphql/access.ts';

const SaveWorkflow = graphql(`
  mutation SaveWorkflow($document: String!, $expectedEtag: String) {
    saveWorkflow(document: $document, expectedEtag: $expectedEtag) {
      id
      etag
      version
    }
  }
`);

const WORKFLOW: Subject<WorkflowContent> = {
  kind: 'workflow',
  idOf: ({ document }) => textOf(headerOf(document).id),
  asText: ({ document }) => document,
  async read(id) {
    const { workflow } = await query(WorkflowQuery, { id });
    if (!workflow) return null;
    const { document, ...head } = workflow;
    return { ...head, content: { document: withPlainLineEnds(document) } };
  },
  write: async (content, expectedEtag) =>
    (await mutate(SaveWorkflow, { ...content, expectedEtag })).saveWorkflow,
};

export default function WorkflowPage(): JSX.Element {
  const [origin] = useSearchParams<Origin>();
  const catalog = createLiveQuery(CatalogQuery, { topics: ['agents'] });
  return (
    <DraftPage subject={WORKFLOW} origin={queryOf(origin)} blank={() => startingPoint(origin)}>
      {(draft) => (
        <Loaded query={catalog}>{(loaded) => <WorkflowEditor draft={draft} catalog={loaded()} />}</Loaded>
      )}
    </DraftPage>
  );
}

function WorkflowEditor(props: { draft: Draft<WorkflowContent>; catalog: Catalog }): JSX.Element {
  const { draft } = props;
  const may = createAccess('workflow', () => draft.base().id);
  const [readAhead, setReadAhead] = createSignal<ReadEntries>();
  void readEntriesAhead(draft.content().document).then(setReadAhead);
  const editor = createMemo(
    on(readAhead, (entries) => entries && createEditor(draft, props.catalog, () => may('EDIT'), entries)),
  );

  return (
    <Show when={editor()} keyed fallback={<Loading />}>
      {(ready) => (
        <EditorContext.Provider value={ready}>
          <EditorPage />
        </EditorContext.Provider>
      )}
    </Show>
  );
}
