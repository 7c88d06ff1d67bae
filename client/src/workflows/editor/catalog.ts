import { query } from '../../graphql/client.ts';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { plural } from '../../ui/format.ts';

export const CatalogQuery = graphql(`
  query EditorCatalog {
    nodeKinds {
      kind
      description
      schema
    }
    tools {
      name
      description
      parameters
    }
    secrets(first: 500) {
      nodes {
        displayName
      }
    }
  }
`);

/** What forms are made from. */
export type Catalog = ResultOf<typeof CatalogQuery>;

/** One thing that a picker offers. */
export interface Choice {
  value: string;
  detail?: string | null;
}

const Scripts = graphql(`
  query PickScript($search: String) {
    scripts(first: 50, search: $search) {
      nodes {
        id
        description
        language
      }
    }
  }
`);
const Workflows = graphql(`
  query PickWorkflow($search: String) {
    workflows(first: 50, search: $search) {
      nodes {
        id
        name
      }
    }
  }
`);
const Servers = graphql(`
  query PickServer($search: String) {
    servers(first: 50, search: $search) {
      nodes {
        displayName
        host
      }
    }
  }
`);
const Credentials = graphql(`
  query PickCredential($search: String) {
    credentials(first: 50, search: $search) {
      nodes {
        displayName
        username
      }
    }
  }
`);
const Agents = graphql(`
  query PickAgent {
    agents(first: 500) {
      nodes {
        id
        name
      }
    }
  }
`);
const Tools = graphql(`
  query PickTool {
    tools {
      name
      description
    }
  }
`);
const Tags = graphql(`
  query PickTag {
    serverTags {
      name
      serverCount
    }
  }
`);
const Folders = graphql(`
  query PickFolder {
    folders {
      path
    }
  }
`);

const SOURCES: Record<string, (search: string) => Promise<Choice[]>> = {
  script: async (search) =>
    (await query(Scripts, { search })).scripts.nodes.map(({ id, description, language }) => ({
      value: id,
      detail: description || language,
    })),
  workflow: async (search) =>
    (await query(Workflows, { search })).workflows.nodes.map(({ id, name }) => ({ value: id, detail: name })),
  server: async (search) =>
    (await query(Servers, { search })).servers.nodes.map(({ displayName, host }) => ({
      value: displayName,
      detail: host,
    })),
  credential: async (search) =>
    (await query(Credentials, { search })).credentials.nodes.map(({ displayName, username }) => ({
      value: displayName,
      detail: username,
    })),
  agent: async (search) =>
    matching(
      search,
      (await query(Agents, {})).agents.nodes.map(({ id, name }) => ({ value: id, detail: name })),
    ),
  tool: async (search) =>
    matching(
      search,
      (await query(Tools, {})).tools.map(({ name, description }) => ({ value: name, detail: description })),
    ),
  tag: async (search) =>
    matching(
      search,
      (await query(Tags, {})).serverTags.map(({ name, serverCount }) => ({
        value: name,
        detail: plural(serverCount, 'server'),
      })),
    ),
  folder: async (search) =>
    matching(
      search,
      (await query(Folders, {})).folders.map(({ path }) => ({ value: path })),
    ),
};

/** What exists of a picker's kind. The long lists are searched on the server, so none has to be loaded whole. */
export async function findChoices(picker: string, search: string): Promise<Choice[]> {
  return (await SOURCES[picker]?.(search)) ?? [];
}

/** The choices that hold the text: one that is exactly that, then those with it in their name, then the rest. */
export function matching<Item extends Choice>(search: string, choices: Item[]): Item[] {
  const wanted = search.trim().toLowerCase();
  const rankOf = ({ value, detail }: Choice): number =>
    [
      value.toLowerCase() === wanted,
      value.toLowerCase().includes(wanted),
      detail?.toLowerCase().includes(wanted),
    ].indexOf(true);
  return choices.filter((choice) => rankOf(choice) !== -1).sort((a, b) => rankOf(a) - rankOf(b));
}
