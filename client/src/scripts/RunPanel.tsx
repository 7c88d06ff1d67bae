import Play from 'lucide-solid/icons/play';
import SquareTerminal from 'lucide-solid/icons/square-terminal';
import X from 'lucide-solid/icons/x';
import { createSignal, Show, type JSX } from 'solid-js';
import { MOD, usePageShortcuts } from '../code/shortcuts.ts';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { LazyRunView } from '../runs/LazyRunView.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Select, TextArea } from '../ui/Field.tsx';
import { Callout, EmptyState, ErrorNote } from '../ui/States.tsx';
import { createBindings, parseEnvironment } from './bindings.ts';
import styles from './scripts.module.css';

const RunScript = graphql(`
  mutation RunScript(
    $commandId: ID!
    $scriptId: ID!
    $vault: String!
    $server: String!
    $credential: String!
    $env: JSON
  ) {
    runScript(
      commandId: $commandId
      scriptId: $scriptId
      vault: $vault
      server: $server
      credential: $credential
      env: $env
    ) {
      run {
        id
      }
    }
  }
`);

interface RunPanelProps {
  scriptId: string;
  runId: string | undefined;
  unsaved: boolean;
  /** A run uses the saved version, so what is on screen is saved first. */
  save: () => Promise<boolean>;
  /** Undefined closes the panel. */
  onShow: (runId: string | undefined) => void;
}

/** Runs a script once: its vault, server and credential above, and the run's live terminal below. */
export function RunPanel(props: RunPanelProps): JSX.Element {
  const { vault, server, credential, isEmpty, error } = createBindings();
  const [variables, setVariables] = createSignal('');
  const launch = createMutation(RunScript, { inlineError: true });
  const environment = () => parseEnvironment(variables());
  const ready = (): boolean => Boolean(server.value() && credential.value()) && !environment().error;

  async function run(): Promise<void> {
    if (!ready() || launch.pending || !(await props.save())) return;
    const bindings = {
      scriptId: props.scriptId,
      vault: vault.value(),
      server: server.value(),
      credential: credential.value(),
    };
    const receipt = await launch.run({ ...bindings, env: environment().env });
    if (receipt) props.onShow(receipt.runScript.run.id);
  }
  usePageShortcuts({ 'mod+enter': run });

  return (
    <section class={`card ${styles.pane}`} aria-label="Run the script">
      <div class="card-header">
        <h2 class="grow">Run {props.scriptId}</h2>
        <Button
          variant="primary"
          size="sm"
          icon={Play}
          title={`${MOD}+Enter`}
          disabled={!ready()}
          loading={launch.pending}
          onClick={() => void run()}
        >
          {props.unsaved ? 'Save and run' : 'Run'}
        </Button>
        <IconButton icon={X} label="Close the run panel" onClick={() => props.onShow(undefined)} />
      </div>
      <div class={styles.fields}>
        {Object.entries({ Vault: vault, Server: server, Credential: credential }).map(([label, binding]) => (
          <Select
            label={label}
            value={binding.value()}
            options={binding.options()}
            onChange={binding.choose}
          />
        ))}
        <details class={styles.whole}>
          <summary class="field-label">Environment</summary>
          <TextArea
            mono
            hideLabel
            label="Environment"
            rows={2}
            placeholder={'TARGET=/var/log\nTOKEN={{ secrets.deploy }}'}
            value={variables()}
            onChange={setVariables}
            error={environment().error}
          />
        </details>
        <div class={styles.whole}>
          <ErrorNote error={launch.error ?? error()} />
          <Show when={isEmpty()}>
            <Callout
              actions={
                <Button size="sm" href="/servers?add=server">
                  Add a server
                </Button>
              }
            >
              This vault has no servers yet.
            </Callout>
          </Show>
        </div>
      </div>
      <Show
        when={props.runId}
        keyed
        fallback={
          <EmptyState
            compact
            icon={SquareTerminal}
            title="Not run yet"
            description="Its output appears here as it is printed."
          />
        }
      >
        {(runId) => (
          <div class={styles.terminal}>
            <LazyRunView runId={runId} onRerun={props.onShow} />
          </div>
        )}
      </Show>
    </section>
  );
}
