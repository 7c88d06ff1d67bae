import type { Accessor } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';

const SecretNames = graphql(`
  query SecretNames($first: Int, $after: String) {
    secrets(first: $first, after: $after) {
      nodes {
        displayName
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

/** Every secret, as a document names it. */
export function createSecretNames(): Accessor<string[]> {
  const list = createLiveList(SecretNames, {
    connection: (data) => data.secrets,
    topics: ['vault'],
    whole: true,
  });
  return () => list.data?.map(({ displayName }) => displayName) ?? [];
}

export function secretReference(name: string): string {
  return `{{ secrets.${name} }}`;
}
