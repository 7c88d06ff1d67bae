import ShieldCheck from 'lucide-solid/icons/shield-check';
import { createSignal, type JSX, Show, onCleanup } from 'solid-js';
import { createStore } from 'solid-js/store';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { plural } from '../ui/format.ts';
import { Table } from '../ui/Table.tsx';
import type { Tone } from '../ui/types.ts';
import { testServers, type ServerTest, type TestedServer, type UntrustedKey } from './server-test.ts';
import styles from './Vault.module.css';
import { graphql } from '../graphql/graphql.ts';

const SERVERS_IN_A_REQUEST = 100;
const ROWS_SHOWN = 200;

const TrustHostKeys = graphql(`
  mutation TrustHostKeys($keys: [HostKeyInput!]!) {
    trustHostKeys(keys: $keys)
  }
`);

/** Tests many servers, as after an import. New keys can be trusted together; a changed key only one by one. */
export function TestAllDialog(props: { servers: TestedServer[]; onClose: () => void }): JSX.Element {
  const [results, setResults] = createStore<Record<string, ServerTest | undefined>>({});
  const [isBusy, setBusy] = createSignal(false);
  const trusting = createMutation(TrustHostKeys, { inlineError: true });
  let isOpen = true;
  onCleanup(() => (isOpen = false));

  const resultOf = (server: TestedServer) => results[server.qualifiedName];
  /** Servers behind one jump host all report its key. */
  function newKeys(): UntrustedKey[] {
    const keys = Object.values(results).flatMap((result) => result?.untrustedKey ?? []);
    return [
      ...new Map(keys.filter((key) => !key.pinnedFingerprint).map((key) => [key.server, key])).values(),
    ];
  }

  async function testTheRest(): Promise<void> {
    const untested = props.servers.filter((server) => !resultOf(server)?.ok);
    setBusy(true);
    for (const server of untested) setResults(server.qualifiedName, undefined);
    while (isOpen && untested.length > 0)
      setResults(await testServers(untested.splice(0, SERVERS_IN_A_REQUEST)));
    setBusy(false);
  }

  async function trustNewKeys(): Promise<void> {
    setBusy(true);
    await trusting.run({ keys: newKeys().map(({ server, publicKey }) => ({ server, hostKey: publicKey })) });
    await testTheRest();
  }

  const connected = () => props.servers.filter((server) => resultOf(server)?.ok).length;
  // Among thousands, those that need a look are the ones to show.
  const shown = () =>
    props.servers.length > ROWS_SHOWN
      ? props.servers.filter((server) => !resultOf(server)?.ok)
      : props.servers;

  void testTheRest();
  return (
    <Dialog
      size="lg"
      title={`Test ${plural(props.servers.length, 'server')}`}
      description="No credential is sent to a server until its host key is trusted."
      onClose={props.onClose}
      error={trusting.error}
      footer={
        <>
          <Button onClick={props.onClose}>Done</Button>
          <Show when={can('ADMINISTER') && newKeys().length > 0}>
            <Button
              variant="primary"
              icon={ShieldCheck}
              loading={isBusy()}
              onClick={() => void trustNewKeys()}
            >
              Trust {plural(newKeys().length, 'new key')}
            </Button>
          </Show>
        </>
      }
    >
      <p role="status">
        {connected().toLocaleString()} of {props.servers.length.toLocaleString()} connected.
      </p>
      <Table
        label="Results"
        rows={shown()}
        columns={[
          { header: 'Server', cell: (server) => <strong>{server.displayName}</strong> },
          { header: 'Result', cell: (server) => <Outcome server={server} result={resultOf(server)} /> },
        ]}
      />
    </Dialog>
  );
}

function Outcome(props: { server: TestedServer; result: ServerTest | undefined }): JSX.Element {
  function outcome(): { tone: Tone; word: string; detail?: string | null } {
    const key = props.result?.untrustedKey;
    if (!props.result) return { tone: 'neutral', word: 'Testing…' };
    if (props.result.ok) return { tone: 'success', word: 'Connected', detail: props.result.system };
    if (!key || key.pinnedFingerprint) {
      return { tone: 'danger', word: key ? 'Key changed' : 'Failed', detail: props.result.error?.message };
    }
    const owner = key.server === props.server.qualifiedName ? '' : `Jump host ${key.server}: `;
    return { tone: 'warning', word: 'New key', detail: owner + key.fingerprint };
  }
  return (
    <div class="row wrap">
      <Badge tone={outcome().tone}>{outcome().word}</Badge>
      <span class={`muted small ${styles.breakable}`}>{outcome().detail}</span>
    </div>
  );
}
