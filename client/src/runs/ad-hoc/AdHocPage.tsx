import { useNavigate, useSearchParams } from '@solidjs/router';
import Play from 'lucide-solid/icons/play';
import { type JSX, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { namesInWords } from '../../../../server/src/runs/words.ts';
import { CodeEditor } from '../../code/CodeEditor.tsx';
import { MOD, usePageShortcuts } from '../../code/shortcuts.ts';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveRead } from '../../graphql/live-query.ts';
import { createMutation } from '../../graphql/mutation.ts';
import { LANGUAGES } from '../../code/script-languages.ts';
import { Button } from '../../ui/Button.tsx';
import { Segmented, Switch } from '../../ui/Choice.tsx';
import { Field, Select, TextField } from '../../ui/Field.tsx';
import { plural } from '../../ui/format.ts';
import { Page, PageHeader } from '../../ui/Page.tsx';
import { Callout, ErrorNote, Loaded } from '../../ui/States.tsx';
import { createMatches, MatchingServers } from '../../choosing/MatchingServers.tsx';
import { Picker } from '../../choosing/Picker.tsx';
import { type AdHoc, readAdHoc } from './ad-hoc.ts';
import styles from './AdHocPage.module.css';

const RunAdHoc = graphql(`
  mutation RunAdHoc($commandId: ID!, $input: AdHocInput!) {
    runAdHoc(commandId: $commandId, input: $input) {
      run {
        id
      }
    }
  }
`);

const WAYS = [
  { value: 'tag', label: 'By tag' },
  { value: 'servers', label: 'By name' },
] as const;

const namesIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** `?tag=` or `?servers=a,b` fills in where it runs, and `?from=<run>` all of an earlier ad-hoc run. */
export default function AdHocPage(): JSX.Element {
  const [given] = useSearchParams<{ tag: string; servers: string; from: string }>();
  const start = createLiveRead(
    async ({ from, tag, servers = '' }: typeof given): Promise<Partial<AdHoc>> =>
      (from && (await readAdHoc(from))) || { tag, servers: namesIn(servers) },
    { variables: () => ({ ...given }) },
  );
  return (
    <Page width="narrow">
      <PageHeader
        title="Run a command"
        crumbs={[{ label: 'Runs', href: '/runs' }]}
        description="It reaches every server whatever fails, and groups those with the same result."
      />
      <Loaded query={start}>{(first) => <AdHocForm first={first()} />}</Loaded>
    </Page>
  );
}

function AdHocForm(props: { first: Partial<AdHoc> }): JSX.Element {
  const { first } = props;
  const navigate = useNavigate();
  const launch = createMutation(RunAdHoc, { inlineError: true });
  const [form, setForm] = createStore({
    way: (!first.tag && first.servers?.length ? 'servers' : 'tag') as (typeof WAYS)[number]['value'],
    tag: first.tag ?? '',
    servers: first.servers?.join(', ') ?? '',
    run: first.run ?? '',
    language: first.language ?? 'bash',
    sudo: first.sudo ?? false,
    concurrency: first.concurrency?.toString() ?? '',
    timeout: first.timeout ?? '',
  });
  const target = () => {
    if (form[form.way].trim() === '') return null;
    return form.way === 'tag' ? { tag: form.tag } : { servers: namesIn(form.servers) };
  };
  const matches = createMatches(target);
  const notReady = () => matches.servers.flatMap(({ ready, displayName }) => (ready ? [] : displayName));
  const concurrencyError = () =>
    /^\s*([1-9]\d{0,5})?\s*$/.test(form.concurrency) ? undefined : 'Use a whole number from 1.';
  const canRun = () =>
    matches.isCurrent && matches.servers.length > 0 && form.run.trim() !== '' && !concurrencyError();

  async function run(): Promise<void> {
    if (!canRun() || launch.pending) return;
    const receipt = await launch.run({
      input: {
        ...target(),
        expectedServers: matches.servers.map(({ qualifiedName }) => qualifiedName),
        run: form.run,
        language: form.language,
        sudo: form.sudo,
        concurrency: Number(form.concurrency) || null,
        timeout: form.timeout.trim() || null,
      },
    });
    if (receipt) navigate(`/runs/${receipt.runAdHoc.run.id}`);
    else await matches.refetch();
  }
  usePageShortcuts({ 'mod+enter': run });

  // It is no <form>, because Enter in a half-typed selector must not start a command.
  return (
    <div class="stack">
      <Segmented
        showLabel
        label="Where it runs"
        options={WAYS}
        value={form.way}
        onChange={(way) => setForm({ way })}
      />
      <Show
        when={form.way === 'tag'}
        fallback={
          <Picker
            label="Servers"
            picker="server"
            several
            hint="Names or aliases, with commas between them."
            value={form.servers}
            onChange={(servers) => setForm({ servers })}
          />
        }
      >
        <Picker
          label="Tag"
          picker="tag"
          several
          hint="A tag, or a selector such as web & !canary."
          value={form.tag}
          onChange={(tag) => setForm({ tag })}
        />
      </Show>
      <MatchingServers matches={matches} most={40} />
      <Show when={notReady().length > 0}>
        <Callout tone="warning">
          It will fail on {namesInWords(notReady(), 5)}, for lack of a trusted host key or a credential.
        </Callout>
      </Show>
      <Field label="Command" hint="One line or a whole script. A shell stops at its first error.">
        {(attributes) => (
          <CodeEditor
            label="Command"
            describedBy={attributes['aria-describedby']}
            shape="field"
            language={form.language}
            placeholder="uptime"
            value={form.run}
            onChange={(source) => setForm({ run: source })}
          />
        )}
      </Field>
      <div class={styles.options}>
        <Select
          label="Language"
          options={LANGUAGES}
          value={form.language}
          onChange={(language) => setForm({ language })}
        />
        <TextField
          label="Servers at a time"
          placeholder="50"
          error={concurrencyError()}
          value={form.concurrency}
          onChange={(concurrency) => setForm({ concurrency })}
        />
        <TextField
          label="Timeout for each"
          placeholder="1h"
          value={form.timeout}
          onChange={(timeout) => setForm({ timeout })}
        />
      </div>
      <Switch label="Run with sudo" checked={form.sudo} onChange={(sudo) => setForm({ sudo })} />
      <ErrorNote error={launch.error} />
      <div>
        <Button
          variant="primary"
          icon={Play}
          title={`${MOD}+Enter`}
          disabled={!canRun()}
          loading={launch.pending}
          onClick={() => void run()}
        >
          {matches.servers.length > 0 ? `Run on ${plural(matches.servers.length, 'server')}` : 'Run'}
        </Button>
      </div>
    </div>
  );
}
