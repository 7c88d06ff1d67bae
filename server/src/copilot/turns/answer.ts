import { may } from '../../access/policy.ts';
import { maskedMessage } from '../../agents/masked-message.ts';
import { runToolLoop } from '../../agents/tool-loop.ts';
import { transientJournal } from '../../agents/transient-journal.ts';
import { AppError } from '../../platform/errors.ts';
import type { Thread, Turn } from '../../platform/generated/prisma/client.ts';
import type { CopilotDeps } from '../deps.ts';
import { requireMode } from '../modes.ts';
import { spendQuota } from '../quotas.ts';
import type { CopilotTool, CopilotToolContext, TurnScope } from '../tools/copilot-tool.ts';
import { scrubCall } from '../tools/scrub.ts';
import { toolsetFor } from '../tools/toolset.ts';
import { earlierTurns, withResult } from './context.ts';
import { forgetPasswords, maskedMessages } from './forget.ts';
import { LaunchGate } from './launch-gate.ts';
import { messagesOf } from './messages.ts';
import { TurnRecorder } from './recorder.ts';
import { systemPrompt } from './system-prompt.ts';
import { demandSubject } from '../discussions.ts';
import type { Actor } from '../../access/actor.ts';

/** A turn in the hands of this worker. `turn` is its row as it was before the claim. */
export interface HeldTurn extends Pick<TurnScope, 'change'> {
  thread: Thread;
  turn: Turn;
  signal: AbortSignal;
}

/** Runs the tool loop for one turn, or for what is left of it. */
export async function answerTurn(deps: CopilotDeps, held: HeldTurn): Promise<void> {
  const { thread, turn, signal } = held;
  const messages = messagesOf(turn);
  const last = messages.at(-1);
  if (last?.role === 'assistant' && !last.calls?.length) return;

  const scope = await scopeOf(deps, held);
  await requireMode(deps, scope.actor, thread.mode);
  await demandSubject(deps.db, scope.actor, thread);
  const model = await deps.agents.modelKeys.resolve(thread.ownerId);
  if (model.shared && turn.attempts === 0) {
    await scope.change(({ tx }) => spendQuota(deps, tx, thread.ownerId, 'sharedKeyTurns'));
  }

  const context: CopilotToolContext = { ...deps, turn: scope, signal };
  const recorder = new TurnRecorder(scope, messages);
  const { masker } = recorder;
  const answer = await runToolLoop<CopilotToolContext, CopilotTool>({
    ...toolsetFor(thread.mode, { isDiscussion: thread.automationId !== null }),
    model: {
      ...model,
      reply: (request) => model.reply({ ...request, messages: maskedMessages(request.messages, masker) }),
    },
    system: await systemPrompt(deps, thread, scope.actor),
    earlierTurns: await earlierTurns(deps, thread, turn),
    transcript: await withResult(deps, scope.actor, turn),
    signal,
    journal: transientJournal(deps.db),
    contextFor: () => context,
    async scrub(call) {
      const { passwords, arguments: scrubbed } = await scrubCall(call, context);
      if (passwords.length > 0) {
        await recorder.flush();
        await scope.change((change) => forgetPasswords(change, masker, passwords));
      }
      return scrubbed;
    },
    mask: (message) => maskedMessage(message, masker),
    beforeCalls: (calls) => recorder.expectCalls(calls),
    onText: (delta) => recorder.addText(delta),
    onMessage: (message) => recorder.addMessage(message),
  }).finally(() => recorder.flush());
  if (!answer.trim()) throw new AppError('model_error', 'The model ended its turn without a reply.');
}

async function scopeOf({ db, access }: CopilotDeps, { thread, turn, change }: HeldTurn): Promise<TurnScope> {
  const trail = access.openTrail({ address: 'copilot', action: 'copilot', threadId: thread.id });

  async function readActor(): Promise<Actor> {
    const person = await access.actorOf(thread.ownerId);
    if (!person) throw new AppError('forbidden', 'Your access has ended, so the copilot cannot act for you.');
    return { ...person, trail };
  }

  const scope: TurnScope = {
    id: turn.id,
    actor: await readActor(),
    thread,
    gate: new LaunchGate(turn.diagnosedRunId ? 'unprompted' : turn.attempts > 0 ? 'interrupted' : null),
    async refresh() {
      scope.actor = await readActor();
      if (!may(scope.actor, 'act')) return 'RESEARCH';
      return (await db.prisma.thread.findUnique({ where: { id: thread.id } }))?.mode ?? 'RESEARCH';
    },
    change,
  };
  return scope;
}
