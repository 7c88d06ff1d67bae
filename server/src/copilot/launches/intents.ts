import type { Actor } from '../../access/actor.ts';
import type { Receipt } from '../../platform/commands.ts';
import type { Store } from '../../platform/database.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import type { RunIntent } from '../../platform/generated/prisma/client.ts';
import { type JsonObject, parseJson } from '../../platform/json.ts';
import type { RunPreview } from '../../runs/launch/preview.ts';
import type { CopilotDeps } from '../deps.ts';
import { requireMode } from '../modes.ts';
import { ThreadChange } from '../thread-change.ts';
import { addFinishedTurn } from '../turns/lifecycle.ts';
import { withdrawIntent } from './intent-endings.ts';
import { checkLaunch, commitLaunch, type Launch } from './launch.ts';

/** The side channel: passwords go from the secure form to the engine, and past the thread and the model. */
export interface Intents {
  pendingIntent(threadId: string): Promise<RunIntent | null>;
  /** The result is the run's id. A refusal leaves the intent as it was. */
  submitIntent(
    actor: Actor,
    commandId: string,
    intentId: string,
    inputs: JsonObject,
  ): Promise<Receipt<string>>;
  /** Returns the thread's id. */
  dismissIntent(actor: Actor, intentId: string): Promise<string>;
}

export function formOf(intent: RunIntent): RunPreview {
  return parseJson<RunPreview>(intent.form);
}

export function createIntents(deps: CopilotDeps): Intents {
  const { db, clock, commands } = deps;

  async function ownIntent(store: Store, actor: Actor, id: string): Promise<RunIntent> {
    const intent = await store.prisma.runIntent.findFirst({ where: { id, thread: { ownerId: actor.id } } });
    if (!intent) throw notFound('intent', id);
    return intent;
  }

  async function usableIntent(store: Store, actor: Actor, id: string): Promise<RunIntent> {
    const intent = await ownIntent(store, actor, id);
    if (intent.closed || intent.expiresAt <= clock.now()) {
      const why = intent.closed ? 'was already used or withdrawn' : 'expired after 5 minutes';
      throw new AppError('intent_expired', `This form ${why}. Ask the copilot to start the run again.`);
    }
    return intent;
  }

  return {
    pendingIntent: (threadId) =>
      db.prisma.runIntent.findFirst({ where: { threadId, closed: false, expiresAt: { gt: clock.now() } } }),

    submitIntent: (actor, commandId, intentId, inputs) =>
      commands.prepareAndApply(
        { personId: actor.id, commandId, name: 'submitRunIntent', payload: { intentId, inputs } },
        async () => {
          const intent = await usableIntent(db, actor, intentId);
          const thread = await db.prisma.thread.findUnique({ where: { id: intent.threadId } });
          // An MCP client brings its own model, so its person needs no key here.
          if (thread?.mcpTokenName === null) await requireMode(deps, actor, 'EXECUTION');
          const checked = await checkLaunch(deps, actor, parseJson<Launch>(intent.launch), inputs);
          if (checked.run?.planId !== formOf(intent).planId) {
            throw new AppError(
              'workflow_changed',
              'The workflow changed after this form said where each password goes. Ask the copilot to start it again.',
            );
          }
          return checked;
        },
        async (tx, checked) => {
          const change = await ThreadChange.open(deps, tx, { id: checked.launch.threadId });
          await usableIntent(tx, actor, intentId);
          await tx.prisma.runIntent.update({ where: { id: intentId }, data: { closed: true } });
          const outcome = await commitLaunch(deps, change, checked);
          if (outcome.status === 'needs_password') throw new Error('A submitted form asked for another.');
          return outcome.runId;
        },
      ),

    dismissIntent: (actor, intentId) =>
      db.transaction(async (tx) => {
        const { threadId } = await ownIntent(tx, actor, intentId);
        const change = await ThreadChange.open(deps, tx, { id: threadId });
        if (await withdrawIntent(change, 'cancelled', intentId)) {
          await addFinishedTurn(
            change,
            '[Watchbill] The person cancelled the secure form.',
            'Nothing was run.',
          );
        }
        return threadId;
      }),
  };
}
