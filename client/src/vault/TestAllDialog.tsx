import ShieldCheck from 'lucide-solid/icons/shield-check';
import pLimit from 'p-limit';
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
import {
  type ServerTest,
  type TestedServer,
  testServer,
  TrustHostKey,
  type UntrustedKey,
} from './server-test.ts';
import styles from './Vault.module.css';

/** Browsers keep six connections to a host, and the rest of the page needs some. */
const TESTS_AT_ONCE = 4;

/** Tests many servers, as after an import. New keys can be trusted together; a changed key only one by one. */
export function TestAllDialog(props: { servers: TestedServer[]; onClose: () => void }): JSX.Element {
  const [results, setResults] = createStore<Record<string, ServerTest | undefined>>({});
  const [isBusy, setBusy] = createSignal(false);
  const trusting = createMutation(TrustHostKey, { inlineError: true });
  const limit = pLimit(TESTS_AT_ONCE);
  onCleanup(() => limit.clearQueue());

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
    await limit.map(untested, async (server) => setResults(server.qualifiedName, await testServer(server)));
    setBusy(false);
  }

  async function trustNewKeys(): Promise<void> {
    setBusy(true);
    for (const { server, publicKey } of newKeys()) {
      if (!(await trusting.run({ name: server, hostKey: publicKey }))) break;
    }
    await testTheRest();
  }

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
      <Table
        label="Results"
        rows={props.servers}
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
