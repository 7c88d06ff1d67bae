import { For, Show, type JSX } from 'solid-js';
import { CodeEditor } from '../code/CodeEditor.tsx';
import type { Draft } from '../editing/draft.ts';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { Select, TextField } from '../ui/Field.tsx';
import { LANGUAGES } from '../code/script-languages.ts';
import type { ScriptContent } from './script.ts';
import styles from './scripts.module.css';
import { FolderSelect } from '../editing/FolderSelect.tsx';

const Users = graphql(`
  query ScriptUsers($id: ID!) {
    script(id: $id) {
      usedBy {
        kind
        id
      }
    }
  }
`);

export function ScriptSource(props: { draft: Draft<ScriptContent>; mayEdit: boolean }): JSX.Element {
  const { content, change, base, saving } = props.draft;
  const users = createLiveQuery(Users, {
    variables: () => (base().id === undefined ? null : { id: base().content.id }),
    topics: ['workflows', 'agents'],
  });
  const usedBy = () => users.data?.script?.usedBy ?? [];
  const setter = (field: keyof ScriptContent) => (text: string) =>
    change({ ...content(), [field]: text }, field);
  return (
    <>
      <fieldset class={styles.fields} disabled={!props.mayEdit}>
        <Show when={base().id === undefined}>
          <TextField
            mono
            label="Id"
            placeholder="rotate-logs"
            readOnly={saving()}
            value={content().id}
            onChange={setter('id')}
          />
        </Show>
        <TextField
          class={styles.wide}
          label="Description"
          value={content().description}
          onChange={setter('description')}
        />
        <Select
          label="Language"
          value={content().language}
          options={LANGUAGES}
          onChange={setter('language')}
        />
        <FolderSelect value={content().folder ?? ''} disabled={!props.mayEdit} onChange={setter('folder')} />
      </fieldset>
      <CodeEditor
        label="Script source"
        language={content().language}
        value={content().source}
        onChange={props.mayEdit ? setter('source') : undefined}
        placeholder="Values reach a script through environment variables, such as $TARGET."
      />
      <Show when={usedBy().length > 0}>
        <p class={`muted small ${styles.users}`}>
          A saved change reaches the next run of{' '}
          <For each={usedBy()}>
            {({ kind, id }, index) => (
              <>
                {index() > 0 && ', '}
                the {kind} <a href={kind === 'agent' ? '/settings/agents' : hrefOf(kind, id)}>{id}</a>
              </>
            )}
          </For>
          .
        </p>
      </Show>
    </>
  );
}
