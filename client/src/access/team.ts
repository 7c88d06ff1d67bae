import { createLiveList, type LiveList } from '../graphql/live-list.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import type { Option } from '../ui/Field.tsx';

const Everyone = graphql(`
  query Everyone($first: Int, $after: String) {
    people(first: $first, after: $after) {
      nodes {
        id
        name
        email
        revokedAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export const GroupFields = graphql(`
  fragment GroupFields on Group {
    name
    etag
    memberships {
      fromProvider
      person {
        id
        name
      }
    }
  }
`);

const EveryGroup = graphql(
  `
    query EveryGroup($first: Int, $after: String) {
      groups(first: $first, after: $after) {
        nodes {
          ...GroupFields
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [GroupFields],
);

export type Group = ResultOf<typeof GroupFields>;

/** Everyone who can sign in, each with their address, since two may share a name. */
export function createPeopleOptions(): () => Option[] {
  const people = createLiveList(Everyone, {
    connection: (data) => data.people,
    topics: ['people'],
    whole: true,
  });
  return () =>
    (people.data ?? [])
      .filter(({ email, revokedAt }) => email && !revokedAt)
      .map(({ id, name, email }) => ({ value: id, label: `${name} (${email})` }));
}

export function createGroups(): LiveList<Group> {
  return createLiveList(EveryGroup, { connection: (data) => data.groups, topics: ['rights'], whole: true });
}
