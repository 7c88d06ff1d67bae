import { createSignal, type Accessor } from 'solid-js';
import type { ApiError } from '../graphql/errors.ts';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createCredentialChoices } from '../vault/credential-choices.ts';
import { createVaults } from '../vault/vaults.tsx';

const Servers = graphql(`
  query ScriptServers($vault: String, $first: Int, $after: String) {
    servers(first: $first, after: $after, vault: $vault) {
      nodes {
        name
        credential {
          name
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

interface Binding {
  /** Empty until there is a choice that exists. */
  value: Accessor<string>;
  options: Accessor<{ value: string; label: string }[]>;
  choose: (value: string) => void;
}

export interface Bindings extends Record<'vault' | 'server' | 'credential', Binding> {
  isEmpty: Accessor<boolean>;
  error: Accessor<ApiError | undefined>;
}

/** Where a one-off run goes. A server is never chosen for the person; its own credential is. */
export function createBindings(): Bindings {
  const [chosen, setChosen] = createSignal<{ vault: string; server?: string; credential?: string }>({
    vault: 'default',
  });
  const live = { variables: () => ({ vault: chosen().vault }), topics: ['vault'], keepPrevious: true };
  const vaults = createVaults();
  const credentials = createCredentialChoices(() => chosen().vault);
  const servers = createLiveList(Servers, { ...live, connection: (data) => data.servers, whole: true });

  const server = () => servers.data?.find(({ name }) => name === chosen().server);
  return {
    vault: {
      value: () => chosen().vault,
      options: () => vaults.data?.map(({ name }) => ({ value: name, label: name })) ?? [],
      choose: (vault) => setChosen({ vault }),
    },
    server: {
      value: () => server()?.name ?? '',
      options: () => servers.data?.map(({ name }) => ({ value: name, label: name })) ?? [],
      choose: (name) => setChosen({ vault: chosen().vault, server: name }),
    },
    credential: {
      value: () =>
        credentials().find(({ name }) => name === (chosen().credential ?? server()?.credential?.name))
          ?.name ?? '',
      options: () =>
        credentials().map(({ name, username }) => ({ value: name, label: `${name} (${username})` })),
      choose: (credential) => setChosen({ ...chosen(), credential }),
    },
    isEmpty: () => servers.data?.length === 0,
    error: () => vaults.error ?? servers.error,
  };
}

/** Reads lines of `NAME=value`. A value is taken exactly as it is typed. */
export function parseEnvironment(text: string): { env: Record<string, string>; error?: string } {
  const env: Record<string, string> = {};
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const [, name, value] = /^\s*([A-Za-z_]\w*)=(.*)$/.exec(line) ?? [];
    if (name === undefined || value === undefined)
      return { env, error: `Write line ${index + 1} as NAME=value.` };
    env[name] = value;
  }
  return { env };
}
