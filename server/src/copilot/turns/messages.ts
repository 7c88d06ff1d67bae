import type { Message } from '../../agents/transcript.ts';
import type { Turn } from '../../platform/generated/prisma/client.ts';

export function messagesOf(turn: Pick<Turn, 'messages'>): Message[] {
  return JSON.parse(turn.messages) as Message[];
}

export function storedMessages(messages: readonly Message[]): string {
  return JSON.stringify(messages);
}
