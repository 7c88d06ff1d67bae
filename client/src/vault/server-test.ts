import { mutate } from '../graphql/client.ts';
import { asApiError } from '../graphql/errors.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';

const TestServer = graphql(`
  mutation TestServer($name: String!) {
    testServer(name: $name) {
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

export type ServerTest = ResultOf<typeof TestServer>['testServer'];
export type UntrustedKey = NonNullable<ServerTest['untrustedKey']>;

export interface TestedServer {
  qualifiedName: string;
  displayName: string;
  host: string;
  port: number;
}

/** Never throws: a refused request reads as a failed test. */
export async function testServer({ qualifiedName }: TestedServer): Promise<ServerTest> {
  try {
    return (await mutate(TestServer, { name: qualifiedName })).testServer;
  } catch (thrown) {
    const { code, message } = asApiError(thrown);
    return { ok: false, system: null, fingerprint: null, untrustedKey: null, error: { code, message } };
  }
}

export function addressOf({ host, port }: { host: string; port: number | null }): string {
  if (port === null || port === 22) return host;
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
