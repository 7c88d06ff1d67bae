import type { Message } from '../../agents/transcript.ts';
import type { Turn } from '../../platform/generated/prisma/client.ts';
import { parseJson } from '../../platform/json.ts';

export function messagesOf(turn: Pick<Turn, 'messages'>): Message[] {
  return parseJson<Message[]>(turn.messages);
}

export function storedMessages(messages: readonly Message[]): string {
  return JSON.stringify(messages);
}
