import Server from 'lucide-solid/icons/server';
import { query } from '../graphql/client.ts';
import { graphql } from '../graphql/graphql.ts';
import type { Command } from '../shell/feature.ts';

const SearchServers = graphql(`
  query SearchServers($search: String!) {
    servers(search: $search, first: 5) {
      nodes {
        qualifiedName
        displayName
      }
    }
  }
`);

export async function search(text: string): Promise<Command[]> {
  const { servers } = await query(SearchServers, { search: text });
  return servers.nodes.map(({ qualifiedName, displayName }) => ({
    label: displayName,
    hint: 'Server',
    icon: Server,
    href: `/servers/${qualifiedName}`,
  }));
}
