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

/** The first line becomes the title of a new thread. */
export function investigationOf(
  { id, name, status }: Pick<Run, 'id' | 'name' | 'status'>,
  mode: Mode,
): string {
  const fix = mode === 'RESEARCH' ? '' : ' Propose a fix.';
  return status === 'FAILED'
    ? `Why did ${name} fail?\nIt is run ${id}.${fix}`
    : `What did ${name} do?\nIt is run ${id}.`;
}
