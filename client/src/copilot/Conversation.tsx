import ArrowDown from 'lucide-solid/icons/arrow-down';
import Plug from 'lucide-solid/icons/plug';
import { For, type JSX, Match, onCleanup, Show, Switch } from 'solid-js';
import { createMutation } from '../graphql/mutation.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { ErrorState, Loading } from '../ui/States.tsx';
import styles from './Chat.module.css';
import { type Chat, ChatContext, investigationOf } from './chat-context.ts';
import { ChatHeader } from './ChatHeader.tsx';
import { Composer } from './Composer.tsx';
import { DiscussedHistory } from './DiscussedHistory.tsx';
import type { Entry, Mode } from './documents.ts';
import { EntryView } from './EntryView.tsx';
import { createLiveThread } from './live-thread.ts';
import { SendMessage, SetMode, StopTurn } from './mutations.ts';
import { SecureForm } from './SecureForm.tsx';
import { createStickyScroll } from './sticky-scroll.ts';
import { ThreadFiles } from './ThreadFiles.tsx';
import { ThreadMenu } from './ThreadMenu.tsx';
import { createDraft } from './unsent-text.ts';
import { OWN_ZONE } from '../automations/triggers/ZoneField.tsx';

interface ConversationProps {
  id: string;
  modes: Mode[];
  hasKey: boolean;
  openRunId: string | undefined;
  onOpenRun: (runId: string) => void;
  onShowList: () => void;
}

/** Narrower than this, the Run Panel covers the chat, so it opens only when asked. */
const ROOM_FOR_PANEL = '(width > 1100px)';

export function Conversation(props: ConversationProps): JSX.Element {
  const threadId = props.id;
  const draft = createDraft(threadId);
  const scroll = createStickyScroll();
  const send = createMutation(SendMessage, { inlineError: true });
  const setMode = createMutation(SetMode);
  const stop = createMutation(StopTurn);
  const { state, reload, loadEarlier } = createLiveThread(threadId, (added) => {
    if (added.__typename === 'RunCard' && added.run && matchMedia(ROOM_FOR_PANEL).matches) {
      props.onOpenRun(added.run.id);
    }
  });

  // After a reload, someone may be typing a password for a form that turns out to have gone.
  let wasTypedAhead = false;
  const noteTyping = ({ key }: KeyboardEvent) => (wasTypedAhead ||= key.length === 1);
  document.addEventListener('keydown', noteTyping);
  onCleanup(() => document.removeEventListener('keydown', noteTyping));

  async function say(text: string): Promise<boolean> {
    scroll.toEnd();
    return (await send.run({ threadId, text, timeZone: OWN_ZONE })) !== undefined;
  }

  const chat: Chat = {
    get mode() {
      return state.thread?.mode ?? 'RESEARCH';
    },
    get busy() {
      return state.thread?.busy ?? false;
    },
    get openRunId() {
      return props.openRunId;
    },
    openRun: (runId) => props.onOpenRun(runId),
    fillComposer: draft.fill,
    investigate: (run) => void say(investigationOf(run, chat.mode)),
  };

  const lastQuestion = () => state.entries.findLast((entry) => entry.__typename === 'PersonMessage')?.text;

  return (
    <ChatContext.Provider value={chat}>
      <ChatHeader title={state.thread?.title ?? 'Thread'} onShowList={props.onShowList}>
        <Show when={state.thread?.mcpTokenName}>{(name) => <Badge icon={Plug}>MCP · {name()}</Badge>}</Show>
        <Show when={state.thread?.automation}>
          <ThreadFiles threadId={threadId} />
        </Show>
        <Show when={state.thread}>{(thread) => <ThreadMenu thread={thread()} />}</Show>
      </ChatHeader>
      <Switch fallback={<Loading />}>
        <Match when={state.error}>{(error) => <ErrorState error={error()} onRetry={reload} />}</Match>
        <Match when={state.thread}>
          {(thread) => (
            <>
              <div class={styles.scroller} ref={scroll.attach} tabIndex={0} role="group" aria-label="Thread">
                <div class={styles.entries} role="log" aria-label="Transcript" aria-busy={thread().busy}>
                  <Show when={!state.earlier && thread().automation}>
                    {(automation) => <DiscussedHistory threadId={threadId} automation={automation()} />}
                  </Show>
                  <Show when={state.earlier}>
                    <Button class={styles.earlier} size="sm" onClick={() => void loadEarlier()}>
                      Show earlier messages
                    </Button>
                  </Show>
                  <For each={state.entries}>{(entry) => <EntryView entry={entry} />}</For>
                  <Show when={thread().busy && !showsProgress(state.entries.at(-1))}>
                    <div class={styles.thinking} role="status" aria-label="The copilot is working">
                      <i />
                      <i />
                      <i />
                    </div>
                  </Show>
                </div>
              </div>
              <div class={styles.dock}>
                <Show when={!scroll.isAtEnd()}>
                  <Button class={styles.toEnd} size="sm" icon={ArrowDown} onClick={scroll.toEnd}>
                    Latest
                  </Button>
                </Show>
                <Show when={thread().pendingIntent} keyed>
                  {(intent) => <SecureForm intent={intent} />}
                </Show>
                <Composer
                  draft={draft}
                  mode={thread().mode}
                  modes={props.modes}
                  hasKey={props.hasKey || thread().mcpTokenName !== null}
                  busy={thread().busy}
                  awaitsPassword={thread().pendingIntent !== null}
                  wasTypedAhead={wasTypedAhead}
                  error={send.error}
                  lastQuestion={lastQuestion()}
                  onMode={(mode) => {
                    send.reset();
                    return setMode.run({ threadId, mode });
                  }}
                  onSend={say}
                  onStop={() => stop.run({ threadId })}
                />
              </div>
            </>
          )}
        </Match>
      </Switch>
    </ChatContext.Provider>
  );
}

function showsProgress(entry: Entry | undefined): boolean {
  if (entry?.__typename === 'CopilotMessage') return entry.streaming;
  return entry?.__typename === 'ToolActivity' && entry.running;
}
