import { useNavigate } from '@solidjs/router';
import Sparkles from 'lucide-solid/icons/sparkles';
import { createSignal, For, type JSX, onMount } from 'solid-js';
import { query } from '../graphql/client.ts';
import { asApiError } from '../graphql/errors.ts';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { toast } from '../ui/toast.ts';
import styles from './Chat.module.css';
import { investigationOf } from './chat-context.ts';
import { ChatHeader } from './ChatHeader.tsx';
import { Composer } from './Composer.tsx';
import type { Mode } from './documents.ts';
import { MODES } from './modes.ts';
import { CreateThread, SendMessage, SetMode } from './mutations.ts';
import { createDraft } from './unsent-text.ts';
import { OWN_ZONE } from '../automations/triggers/ZoneField.tsx';

const RunToInvestigate = graphql(`
  query RunToInvestigate($id: ID!) {
    run(id: $id) {
      id
      name
      status
    }
  }
`);

const ResourceToInvestigate = graphql(`
  query ResourceToInvestigate($kind: String!, $id: ID!) {
    resource(kind: $kind, id: $id) {
      id
    }
  }
`);

interface NewThreadProps {
  modes: Mode[];
  hasKey: boolean;
  /** What to start on at once: the id of a run, or `server:` or `automation:` and a name. */
  investigate?: string;
  onShowList: () => void;
}

/** The thread itself is made by the first message, so that looking at this page leaves nothing behind. */
export function NewThread(props: NewThreadProps): JSX.Element {
  const navigate = useNavigate();
  const draft = createDraft('new');
  const [mode, setMode] = createSignal<Mode>('RESEARCH');
  const create = createMutation(CreateThread, { inlineError: true });
  const changeMode = createMutation(SetMode, { inlineError: true });
  const send = createMutation(SendMessage, { inlineError: true });
  // Kept when the message is refused, so that trying again does not make a second thread.
  let threadId: string | undefined;

  async function start(text: string): Promise<boolean> {
    if (threadId && !(await changeMode.run({ threadId, mode: mode() }))) return false;
    threadId ??= (await create.run({ mode: mode() }))?.createThread.thread.id;
    if (!threadId || !(await send.run({ threadId, text, timeZone: OWN_ZONE }))) return false;
    navigate(`/chat/${threadId}`, { replace: Boolean(props.investigate) });
    return true;
  }

  async function investigate(subject: string): Promise<void> {
    // Generation can propose a fix, and still changes nothing by itself.
    if (props.modes.includes('GENERATION')) setMode('GENERATION');
    const text = await questionAbout(subject, mode());
    if (!text) return toast.error('There is nothing of that name. It may have been deleted.');
    if (!(props.hasKey && (await start(text)))) draft.fill(text);
  }

  onMount(() => {
    if (props.investigate)
      investigate(props.investigate).catch((thrown: unknown) => toast.error(asApiError(thrown).message));
  });

  return (
    <>
      <ChatHeader title="New thread" onShowList={props.onShowList} />
      <div class={styles.scroller}>
        <div class={styles.welcome}>
          <span class={styles.emblem}>
            <Sparkles size={22} />
          </span>
          <h2>What needs doing?</h2>
          <p class="muted">
            The copilot writes, runs and diagnoses workflows, within the mode that you choose. It never sees a
            password.
          </p>
          <div class={styles.suggestions}>
            <For each={MODES[mode()].suggestions}>
              {(text) => <button onClick={() => draft.fill(text)}>{text}</button>}
            </For>
          </div>
        </div>
      </div>
      <div class={styles.dock}>
        <Composer
          draft={draft}
          mode={mode()}
          modes={props.modes}
          hasKey={props.hasKey}
          error={create.error ?? changeMode.error ?? send.error}
          onMode={setMode}
          onSend={start}
        />
      </div>
    </>
  );
}

/** Anyone can send a link, so the question has only names that the server gives back. */
async function questionAbout(subject: string, mode: Mode): Promise<string | undefined> {
  const [, kind, name = subject] = /^(server|automation):(.+)$/.exec(subject) ?? [];
  if (!kind) {
    const { run } = await query(RunToInvestigate, { id: subject });
    return run ? investigationOf(run, mode) : undefined;
  }
  const { resource } = await query(ResourceToInvestigate, { kind, id: name });
  if (!resource) return undefined;
  return kind === 'server'
    ? `How is the server ${resource.id} doing?\nLook at it, and at its recent runs.`
    : `Why is the automation ${resource.id} unhealthy?`;
}
