import { plural } from '../ui/format.ts';
import { query } from '../graphql/client.ts';
import { graphql } from '../graphql/graphql.ts';

/** Something that exists and can be named, as a picker or a search offers it. */
export interface Choice {
  value: string;
  detail?: string | null;
}

/** The long lists are searched on the server, so none has to be loaded whole. */
const SEARCHES = new Map(
  Object.entries({
    script: graphql(`
      query PickScript($search: String) {
        found: scripts(first: 50, search: $search) {
          nodes {
            value: id
            detail: description
          }
        }
      }
    `),
    workflow: graphql(`
      query PickWorkflow($search: String) {
        found: workflows(first: 50, search: $search) {
          nodes {
            value: id
            detail: name
          }
        }
      }
    `),
    agent: graphql(`
      query PickAgent($search: String) {
        found: agents(first: 50, search: $search) {
          nodes {
            value: id
            detail: name
          }
        }
      }
    `),
    server: graphql(`
      query PickServer($search: String) {
        found: servers(first: 50, search: $search) {
          nodes {
            value: displayName
            detail: host
          }
        }
      }
    `),
    credential: graphql(`
      query PickCredential($search: String) {
        found: credentials(first: 50, search: $search) {
          nodes {
            value: displayName
            detail: username
          }
        }
      }
    `),
  }),
);

const ShortLists = graphql(`
  query PickFromShortList($tool: Boolean = false, $tag: Boolean = false, $folder: Boolean = false) {
    tools @include(if: $tool) {
      value: name
      detail: description
    }
    serverTags @include(if: $tag) {
      name
      serverCount
    }
    folders @include(if: $folder) {
      value: path
    }
  }
`);

/** `kind` is a schema's `picker`: script, workflow, server, credential, agent, tool, tag or folder. */
export async function findChoices(kind: string, search: string): Promise<Choice[]> {
  const searchable = SEARCHES.get(kind);
  if (searchable) return (await query(searchable, { search })).found.nodes;
  const { tools, folders, serverTags } = await query(ShortLists, { [kind]: true });
  const tags = serverTags?.map(({ name, serverCount }) => ({
    value: name,
    detail: plural(serverCount, 'server'),
  }));
  return matching<Choice>(search, tools ?? folders ?? tags ?? []);
}

const WHOLE_LISTS = {
  agent: graphql(`
    query EveryAgent($after: String) {
      found: agents(first: 500, after: $after) {
        nodes {
          id
          name
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `),
  skill: graphql(`
    query EverySkill($after: String) {
      found: skills(first: 500, after: $after) {
        nodes {
          id
          name
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `),
};

/** Every one, for a control that cannot search. */
export async function findAll(
  kind: keyof typeof WHOLE_LISTS,
  after?: string | null,
): Promise<{ id: string; name: string }[]> {
  const { nodes, pageInfo } = (await query(WHOLE_LISTS[kind], { after })).found;
  return pageInfo.hasNextPage ? [...nodes, ...(await findAll(kind, pageInfo.endCursor))] : nodes;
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
