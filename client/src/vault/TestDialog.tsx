import ShieldCheck from 'lucide-solid/icons/shield-check';
import { createSignal, type JSX, Match, Show, Switch } from 'solid-js';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Fact, Facts } from '../ui/Page.tsx';
import { Callout, Loading } from '../ui/States.tsx';
import {
  addressOf,
  testServers,
  TrustHostKey,
  type ServerTest,
  type TestedServer,
  type UntrustedKey,
} from './server-test.ts';
import styles from './Vault.module.css';

export function TestDialog(props: { server: TestedServer; onClose: () => void }): JSX.Element {
  const [result, setResult] = createSignal<ServerTest>();
  const trusting = createMutation(TrustHostKey, { inlineError: true });

  async function test(): Promise<void> {
    setResult(undefined);
    setResult((await testServers([props.server]))[props.server.qualifiedName]);
  }

  /** Pins the very key that was shown, not whatever the server presents by now. */
  async function trust({ server, publicKey }: UntrustedKey): Promise<void> {
    if (await trusting.run({ name: server, hostKey: publicKey })) await test();
  }

  void test();
  return (
    <Dialog
      title={`Test ${props.server.displayName}`}
      description={addressOf(props.server)}
      onClose={props.onClose}
      error={trusting.error}
      footer={
        <>
          <Button disabled={!result()} onClick={() => void test()}>
            Test again
          </Button>
          <Button onClick={props.onClose}>Done</Button>
          <Show when={can('ADMINISTER') && result()?.untrustedKey}>
            {(key) => (
              <Button
                variant={key().pinnedFingerprint ? 'danger' : 'primary'}
                icon={ShieldCheck}
                loading={trusting.pending}
                onClick={() => void trust(key())}
              >
                {key().pinnedFingerprint ? 'Trust the new key' : 'Trust this key'}
              </Button>
            )}
          </Show>
        </>
      }
    >
      <Switch fallback={<Loading />}>
        <Match when={result()?.untrustedKey}>
          {(key) => <KeyToCheck key={key()} isJumpHost={key().server !== props.server.qualifiedName} />}
        </Match>
        <Match when={result()?.error}>
          {(error) => (
            <Callout tone="danger" title="The test failed">
              {error().message}
            </Callout>
          )}
        </Match>
        <Match when={result()}>
          {(passed) => (
            <>
              <Callout tone="success" title="Connected">
                Watchbill signed in and ran a script.
              </Callout>
              <Facts>
                <Fact label="System">{passed().system}</Fact>
                <Fact label="Host key">
                  <Code text={passed().fingerprint} />
                </Fact>
              </Facts>
            </>
          )}
        </Match>
      </Switch>
    </Dialog>
  );
}

function KeyToCheck(props: { key: UntrustedKey; isJumpHost: boolean }): JSX.Element {
  const whose = () =>
    props.isJumpHost ? `The key of the jump host ${props.key.server}` : "This server's host key";
  const keyFile = () => `/etc/ssh/ssh_host_${/ed25519|ecdsa|rsa/.exec(props.key.type)?.[0]}_key.pub`;
  return (
    <>
      <Show
        when={props.key.pinnedFingerprint}
        fallback={
          <Callout tone="warning" title={`${whose()} is not pinned yet`}>
            No credential is sent to it until {can('ADMINISTER') ? 'you trust' : 'an admin trusts'} its key.
          </Callout>
        }
      >
        <Callout tone="danger" title={`${whose()} has changed`}>
          Either the server was rebuilt, or something else is answering in its place. No credential was sent.
        </Callout>
      </Show>
      <Facts>
        <Show when={props.key.pinnedFingerprint}>
          <Fact label="Pinned">
            <Code text={props.key.pinnedFingerprint} />
          </Fact>
        </Show>
        <Fact label="It presents">
          <Code text={props.key.fingerprint} />
        </Fact>
      </Facts>
      <p class="muted small">
        To check it, run <Code text={`ssh-keygen -lf ${keyFile()}`} /> on that server.
      </p>
    </>
  );
}

function Code(props: { text: string | null }): JSX.Element {
  return <span class={`mono small ${styles.breakable}`}>{props.text}</span>;
}
