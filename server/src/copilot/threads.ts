import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Actor } from '../access/actor.ts';
import type { Receipt } from '../platform/commands.ts';
import { AppError } from '../platform/errors.ts';
import type { ThreadMode } from '../platform/generated/prisma/enums.ts';
import { storableText } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { CopilotDeps } from './deps.ts';
import { withdrawIntent } from './launches/intent-endings.ts';
import { requireMode } from './modes.ts';
import { requireQuota } from './quotas.ts';
import { deleteThreads } from './retention.ts';
import { ThreadChange } from './thread-change.ts';
import { endActiveTurn, queueTurn } from './turns/lifecycle.ts';
import { closeOffers } from './offers/offers.ts';
import { timeZoneSchema } from '../automations/triggers/wall-clock.ts';

const TITLE_LENGTH = 80;

const messageText = z
  .string()
  .trim()
  .min(1, 'Write a message first.')
  .max(100_000, 'A message can have at most 100,000 characters.');
const titleText = z
  .string()
  .trim()
  .min(1, 'Give the thread a title.')
  .max(200, 'A title has at most 200 characters.');

/** What a person does to their own threads. Receipts hold the thread's id. */
export interface Threads {
  createThread(actor: Actor, commandId: string, mode: ThreadMode): Promise<Receipt<string>>;
  sendMessage(
    actor: Actor,
    commandId: string,
    threadId: string,
    text: string,
    timeZone?: string | null,
  ): Promise<Receipt<string>>;
  setMode(actor: Actor, threadId: string, mode: ThreadMode): Promise<void>;
  /** Ends the turn at once, whether or not its worker is alive. Runs that it started go on. */
  stopTurn(actor: Actor, threadId: string): Promise<void>;
  renameThread(actor: Actor, threadId: string, title: string): Promise<void>;
  deleteThread(actor: Actor, threadId: string): Promise<void>;
}

export function createThreads(deps: CopilotDeps): Threads {
  const { db, clock, commands, agents } = deps;

  function changeOwn(actor: Actor, id: string, work: (change: ThreadChange) => Promise<void>): Promise<void> {
    return db.transaction(async (tx) => work(await ThreadChange.open(deps, tx, { id, ownerId: actor.id })));
  }

  /** The worker checks all this again. Checking here too keeps a refused message in the composer. */
  async function requireTurnPossible(actor: Actor, id: string): Promise<void> {
    const thread = await db.prisma.thread.findFirst({ where: { id, ownerId: actor.id } });
    if (!thread) return;
    await requireMode(deps, actor, thread.mode);
    const { shared } = await agents.modelKeys.resolve(actor.id);
    if (shared) await requireQuota(db, clock.now(), actor.id, 'sharedKeyTurns');
  }

  return {
    createThread: (actor, commandId, mode) =>
      commands.prepareAndApply(
        { personId: actor.id, commandId, name: 'createThread', payload: { mode } },
        () => requireMode(deps, actor, mode),
        async (tx) =>
          (await ThreadChange.create(deps, tx, { id: uuid(), ownerId: actor.id, mode })).thread.id,
      ),

    async sendMessage(actor, commandId, threadId, written, zone) {
      // A browser may name a zone that this server has not heard of, which is no reason to refuse a message.
      const timeZone = timeZoneSchema.safeParse(zone).data;
      const text = parseOrRefuse(messageText, written).toWellFormed();
      return commands.prepareAndApply(
        { personId: actor.id, commandId, name: 'sendMessage', payload: { threadId, text } },
        () => requireTurnPossible(actor, threadId),
        async (tx) => {
          const change = await ThreadChange.open(deps, tx, { id: threadId, ownerId: actor.id });
          if (change.thread.activeTurnId !== null) {
            throw new AppError('thread_busy', 'The copilot is still answering. Wait for it, or stop it.');
          }
          // Once the person writes in a thread that an MCP call made, it is a thread like any other.
          await change.set({ title: change.thread.title ?? titleFrom(text), mcpTokenName: null, timeZone });
          await change.show({ kind: 'PERSON', text });
          await queueTurn(deps, change, { text });
          return threadId;
        },
      );
    },

    async setMode(actor, threadId, mode) {
      await requireMode(deps, actor, mode);
      await changeOwn(actor, threadId, async (change) => {
        await change.set({ mode });
        if (mode === 'EXECUTION') return;
        await withdrawIntent(change, 'leftExecution');
        await closeOffers(change, 'WITHDRAWN');
      });
    },

    stopTurn: (actor, threadId) =>
      changeOwn(actor, threadId, (change) => endActiveTurn(deps, change, { kind: 'NOTE', text: 'Stopped.' })),

    async renameThread(actor, threadId, written) {
      const title = storableText(parseOrRefuse(titleText, written).toWellFormed());
      await changeOwn(actor, threadId, (change) => change.set({ title }));
    },

    deleteThread: (actor, threadId) =>
      changeOwn(actor, threadId, ({ tx }) => deleteThreads(deps, tx, [threadId])),
  };
}

/** The first line, cut between words, so that a word which later has to be masked is either whole or absent. */
function titleFrom(text: string): string {
  const line = storableText(text.split('\n', 1).join()).trim().replaceAll(/\s+/g, ' ');
  if (line.length <= TITLE_LENGTH) return line;
  const lastSpace = line.lastIndexOf(' ', TITLE_LENGTH);
  return `${line.slice(0, lastSpace > 0 ? lastSpace : TITLE_LENGTH).toWellFormed()}…`;
}
