import { createContext, useContext } from 'solid-js';
import type { Mode, Run } from './documents.ts';

/** What a card can ask of the conversation around it. */
export interface Chat {
  readonly mode: Mode;
  readonly busy: boolean;
  /** The run that the Run Panel shows. */
  readonly openRunId: string | undefined;
  openRun(runId: string): void;
  /** Puts text in the composer. Sending it stays the person's own act. */
  fillComposer(text: string): void;
  investigate(run: Run): void;
}

export const ChatContext = createContext<Chat>();

export function useChat(): Chat {
  const chat = useContext(ChatContext);
  if (!chat) throw new Error('A card must be inside a conversation.');
  return chat;
}

export function investigationOf({ id, status }: Pick<Run, 'id' | 'status'>, mode: Mode): string {
  if (status !== 'FAILED') return `Investigate run ${id}: summarise what it did.`;
  const goal = mode === 'RESEARCH' ? 'explain why it failed' : 'explain why it failed and propose a fix';
  return `Investigate run ${id}: ${goal}.`;
}
