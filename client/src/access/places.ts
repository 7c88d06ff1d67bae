import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import type { Option } from '../ui/Field.tsx';

const Places = graphql(`
  query GrantablePlaces {
    folders {
      path
    }
    vaults(first: 500) {
      nodes {
        name
      }
    }
  }
`);

/** What a grant is on. */
export interface GrantTarget {
  folder?: string;
  vault?: string;
}

export const ACCESS_WORDS = { VIEW: 'View', RUN: 'Run', EDIT: 'Edit', USE: 'Use' } as const;

export function keyOfPlace({ folder, vault }: GrantTarget): string {
  return folder ? `folder ${folder}` : vault ? `vault ${vault}` : '';
}

export function placeOfKey(key: string): GrantTarget {
  const [, kind, name] = /^(\w+) (.*)$/s.exec(key) ?? [];
  return { folder: kind === 'folder' ? name : undefined, vault: kind === 'vault' ? name : undefined };
}

export function createPlaceOptions(): () => Option[] {
  const live = createLiveQuery(Places, { topics: ['folders', 'vault'] });
  return () => [
    ...(live.data?.folders ?? []).map(({ path }) => ({
      value: keyOfPlace({ folder: path }),
      label: `Folder: ${path}`,
    })),
    ...(live.data?.vaults.nodes ?? []).map(({ name }) => ({
      value: keyOfPlace({ vault: name }),
      label: `Vault: ${name}`,
    })),
  ];
}
