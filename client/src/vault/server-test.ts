import { mutate } from '../graphql/client.ts';
import { asApiError } from '../graphql/errors.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';

const TestServers = graphql(`
  mutation TestServers($servers: [String!]) {
    testServers(servers: $servers) {
      server
      ok
      system
      fingerprint
      error {
        code
        message
      }
      untrustedKey {
        server
        type
        fingerprint
        publicKey
        pinnedFingerprint
      }
    }
  }
`);

export const TrustHostKey = graphql(`
  mutation TrustHostKey($name: String!, $hostKey: String!) {
    trustHostKey(name: $name, hostKey: $hostKey) {
      id
    }
  }
`);

export type ServerTest = Omit<ResultOf<typeof TestServers>['testServers'][number], 'server'>;
export type UntrustedKey = NonNullable<ServerTest['untrustedKey']>;

export interface TestedServer {
  qualifiedName: string;
  displayName: string;
  host: string;
  port: number;
}

/** By `vault/name`. Never throws: a refused request reads as failed tests. */
export async function testServers(tested: TestedServer[]): Promise<Record<string, ServerTest>> {
  const servers = tested.map(({ qualifiedName }) => qualifiedName);
  try {
    return Object.fromEntries(
      (await mutate(TestServers, { servers })).testServers.map((test) => [test.server, test]),
    );
  } catch (thrown) {
    const { code, message } = asApiError(thrown);
    return Object.fromEntries(
      servers.map((server) => [
        server,
        { ok: false, system: null, fingerprint: null, untrustedKey: null, error: { code, message } },
      ]),
    );
  }
}

export function addressOf({ host, port }: { host: string; port: number | null }): string {
  if (port === null || port === 22) return host;
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
