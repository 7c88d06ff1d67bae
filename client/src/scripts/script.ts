import Download from 'lucide-solid/icons/download';
import { downloadText, withPlainLineEnds } from '../code/files.ts';
import { LANGUAGES } from '../code/script-languages.ts';
import type { Subject } from '../editing/draft.ts';
import { mutate, query } from '../graphql/client.ts';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { confirmDelete } from '../ui/confirm.tsx';
import { idFromName } from '../ui/ids.ts';
import { deleteItem, type MenuItem } from '../ui/Menu.tsx';

export type ScriptContent = {
  id: string;
  folder: string;
  description: string;
  language: string;
  source: string;
};

export const BLANK_SCRIPT: ScriptContent = {
  id: '',
  folder: '',
  description: '',
  language: 'bash',
  source: '',
};

/** The script with a file's text as its source. It keeps its language unless the file's name says another. */
export function withFile(script: ScriptContent, source: string, fileName: string): ScriptContent {
  const [, stem = fileName, extension] = /^(.+)\.(\w+)$/.exec(fileName) ?? [];
  const fitting = LANGUAGES.filter((known) => known.extension === extension?.toLowerCase()).map(
    ({ value }) => value,
  );
  const language = fitting.includes(script.language) ? script.language : (fitting[0] ?? script.language);
  return { ...script, id: script.id || idFromName(stem, 'script'), language, source };
}

const ScriptQuery = graphql(`
  query EditedScript($id: ID!) {
    script(id: $id) {
      etag
      version
      folder
      description
      language
      source
    }
  }
`);

const SaveScript = graphql(`
  mutation SaveScript($input: ScriptInput!, $expectedEtag: String) {
    saveScript(input: $input, expectedEtag: $expectedEtag) {
      id
      etag
      version
    }
  }
`);

export const SCRIPT: Subject<ScriptContent> = {
  kind: 'script',
  idOf: ({ id }) => id,
  asText: ({ description, language, source }) =>
    `Language: ${language}\nDescription: ${description}\n\n${source}`,
  async read(id) {
    const { script } = await query(ScriptQuery, { id });
    if (!script) return null;
    const { etag, version, description, language, source } = script;
    const content = {
      id,
      folder: script.folder ?? '',
      description: description ?? '',
      language,
      source: withPlainLineEnds(source),
    };
    return { id, etag, version, content };
  },
  write: async (input, expectedEtag) => (await mutate(SaveScript, { input, expectedEtag })).saveScript,
};

export function exportItem(script: () => ScriptContent): MenuItem {
  return {
    label: 'Export',
    icon: Download,
    onSelect() {
      const { id, language, source } = script();
      downloadText(
        `${id || 'script'}.${LANGUAGES.find(({ value }) => value === language)?.extension}`,
        source,
      );
    },
  };
}

const DeleteScript = graphql(`
  mutation DeleteScript($id: ID!) {
    deleteScript(id: $id)
  }
`);

export function createDeleteItem(onDeleted?: () => void): (id: string) => MenuItem {
  const deletion = createMutation(DeleteScript, { success: 'Script deleted' });

  async function remove(id: string): Promise<void> {
    const message = 'All its versions go with it. Its runs stay in the history.';
    if ((await confirmDelete(id, message, 'Delete script')) && (await deletion.run({ id }))) onDeleted?.();
  }

  return (id) => deleteItem(() => remove(id));
}
