import { useParams } from '@solidjs/router';
import { createMemo, Show, type JSX } from 'solid-js';
import type { Saved } from '../code/draft.ts';
import { withPlainLineEnds } from '../code/files.ts';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { NotFound } from '../shell/PageBoundary.tsx';
import { Loaded } from '../ui/States.tsx';
import { BLANK_SCRIPT, type ScriptContent } from './script.ts';
import { ScriptEditor } from './ScriptEditor.tsx';

const ScriptQuery = graphql(`
  query EditedScript($id: ID!) {
    script(id: $id) {
      id
      version
      description
      language
      source
      usedBy {
        kind
        id
      }
    }
  }
`);

export default function ScriptPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  return (
    <Show
      when={params.id !== 'new' && params.id}
      keyed
      fallback={<ScriptEditor latest={{ version: 0, content: BLANK_SCRIPT }} />}
    >
      {(id) => <StoredScript id={decodeURIComponent(id)} />}
    </Show>
  );
}

function StoredScript(props: { id: string }): JSX.Element {
  const stored = createLiveQuery(ScriptQuery, { variables: () => ({ id: props.id }), topics: ['scripts'] });
  // The last version is held on to, so that deleting the script does not close someone's editor.
  const latest = createMemo<Saved<ScriptContent> | undefined>((last) => {
    if (!stored.data?.script) return last;
    const { id, version, description, language, source } = stored.data.script;
    return {
      version,
      content: { id, description: description ?? '', language, source: withPlainLineEnds(source) },
    };
  });
  return (
    <Loaded query={stored}>
      {(data) => (
        <Show when={latest()} fallback={<NotFound what="script" />}>
          {(saved) => (
            <ScriptEditor
              id={props.id}
              latest={saved()}
              deleted={data().script === null}
              usedBy={data().script?.usedBy}
              refetch={stored.refetch}
            />
          )}
        </Show>
      )}
    </Loaded>
  );
}
