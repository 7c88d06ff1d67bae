import type { Actor } from '../access/actor.ts';
import type { Tool } from '../agents/tool.ts';
import type { Background } from '../platform/background.ts';
import type { Receipt } from '../platform/commands.ts';
import type { Store } from '../platform/database.ts';
import type { Failure } from '../platform/errors.ts';
import type { Channel } from '../platform/generated/prisma/client.ts';
import type { Json } from '../platform/json.ts';
import { longColumn, type LongText } from '../platform/long-column.ts';
import type { EarlierTurn } from '../runs/node-kind.ts';
import type { OldRuns } from '../runs/pruning.ts';
import type { RunListener } from '../runs/run-request.ts';
import { admitDue, createAdmission, scheduleLag } from './admission.ts';
import { type CheckedAutomation, checkNew, type CheckOptions } from './checking.ts';
import { followClockStep } from './clock-steps.ts';
import { control, controlIn, type Applied, type Control } from './controls.ts';
import type { AutomationsDeps, Delivery, Deps } from './deps.ts';
import {
  createAutomation,
  insertAutomation,
  prepareRevision,
  reviseAutomation,
  storeRevision,
  type Edit,
  type Revision,
  type Update,
} from './editing.ts';

import { type AutomationHealth, createHealth } from './health/health.ts';
import { type Cancelling, cancelHeld, type HeldWork, readHeldWork } from './held-work.ts';
import { readTurns, type Turn, turnsBefore, turnsWithinBudget } from './history.ts';
import { type Announcements, createAnnouncements } from './notices/announcements.ts';
import { type ChannelInput, deleteChannel, saveChannel } from './notices/channels.ts';
import { createDelivery, testChannel, wakeDueChannels } from './notices/delivery.ts';
import { createInbox, type Inbox } from './notices/inbox.ts';
import { createRecall, recall } from './recall.ts';
import { createPruning, deleteOldOccurrences } from './pruning.ts';
import { createQuietPruning, deleteQuietSuccesses } from './quiet-successes.ts';
import { deleteAutomation, deleteWorkspaceFile } from './removal.ts';
import { followRuns } from './run-listener.ts';
import { prepareRunNow, runNow, type PreparedRunNow, type RunNow } from './run-now.ts';
import { createEventTools } from './tools/events.ts';
import { createFileTools } from './tools/files.ts';
import { createNotifyTool } from './tools/notify.ts';
import { watchAutomations } from './watching.ts';
import { createWebhookVerifier, type VerifyWebhook } from './webhooks/receive.ts';
import type { Rows } from '../access/visible-rows.ts';
import { readAutomation } from './automation-rows.ts';
import { may } from '../access/policy.ts';
import type { Presets } from '../runs/launch/authority.ts';
import { emitEvent } from './events.ts';

export type { AutomationsDeps };

export interface Automations {
  create(actor: Actor, edit: Edit): Promise<Receipt<Applied>>;
  revise(actor: Actor, edit: Revision): Promise<Receipt<Applied>>;
  control(actor: Actor, request: { commandId: string; id: string; name: Control }): Promise<Receipt<Applied>>;
  runNow(actor: Actor, request: RunNow): Promise<Receipt<Applied>>;
  prepareRunNow(actor: Actor, request: { id: string }, threadId: string): Promise<PreparedRunNow>;
  delete(actor: Actor, request: { commandId: string; id: string }): Promise<Receipt<string>>;
  emitEvent(
    actor: Actor,
    request: { commandId: string; type: string; payload: Json },
  ): Promise<Receipt<void>>;
  verifyWebhook: VerifyWebhook;
  deleteFile(actor: Actor, automationId: string, path: string): Promise<void>;

  /** Checks a new automation against `automationInputSchema` and the store, and writes nothing. */
  check(actor: Actor, input: unknown, options?: CheckOptions): Promise<CheckedAutomation>;
  /** These three work in the caller's transaction, and see what it has saved. */
  insert(
    tx: Store,
    actor: Actor,
    input: unknown,
    options: { paused: boolean; webhookSecret?: string },
  ): Promise<unknown>;
  update(tx: Store, actor: Actor, edit: Update): Promise<void>;
  controlIn(tx: Store, actor: Actor, id: string, name: Control): Promise<void>;

  /** The finished occurrences numbered `upTo` or lower, newest first. */
  turns(automationId: string, upTo: number, limit: number): Promise<Turn[]>;
  /** The newest of those that fit the token budget, oldest first. The newest is always kept. */
  turnsWithinBudget(automationId: string, upTo: number): Promise<EarlierTurn[]>;
  /** What a restore's hold keeps back, of all that was there at the time `since`. */
  heldWork(since: Date): Promise<HeldWork[]>;
  cancelHeld(tx: Store, work: HeldWork, how: Cancelling): Promise<void>;
  /** As JSON text. */
  payloadOf(occurrenceId: string): Promise<LongText>;
  earlierTurns(occurrenceId: string): Promise<EarlierTurn[]>;
  presetsOf(automationId: string): Promise<Presets>;
  watch(id: string | null, rowsNow: () => Promise<Rows>): Promise<AsyncIterableIterator<string>>;

  deleteOldOccurrences(old: OldRuns): Promise<void>;
  /** In seconds. */
  scheduleLag(): Promise<number>;

  health: AutomationHealth;
  announcements: Announcements;
  inbox: Inbox;
  channels: {
    list(actor: Actor): Promise<Channel[]>;
    /** How many notices it has still to send. */
    pending(id: string): Promise<number>;
    /** In `tx`, or else in a transaction of its own. */
    save(actor: Actor, input: ChannelInput, tx?: Store): Promise<Channel>;
    delete(actor: Actor, id: string, tx?: Store): Promise<void>;
    test(id: string): Promise<Failure | null>;
  };

  /** Does one pass of what workers do as time goes by. A test that moves the clock need not wait for them. */
  catchUp(): Promise<void>;
  runListener: RunListener;
  tools: Tool[];
  background: Background[];
  /** For every process, so that a server can tell the channels that no worker is left. */
  delivery: Background[];
}

export async function createAutomations(lower: AutomationsDeps): Promise<Automations> {
  const deps: Deps = { ...lower, deliveries: await lower.jobs.queue<Delivery>('notice-delivery') };
  const { db } = deps;
  deps.clock.onStep((tx, step) => followClockStep(deps, tx, step));
  const { listener, consumers } = await followRuns(deps);
  const within = <T>(tx: Store | undefined, work: (tx: Store) => Promise<T>) =>
    tx ? work(tx) : db.transaction(work);

  return {
    create: (actor, edit) => createAutomation(deps, actor, edit),
    revise: (actor, edit) => reviseAutomation(deps, actor, edit),
    control: (actor, request) => control(deps, actor, request),
    runNow: (actor, request) => runNow(deps, actor, request),
    prepareRunNow: (actor, request, threadId) => prepareRunNow(deps, actor, request, threadId),
    delete: (actor, request) => deleteAutomation(deps, actor, request),
    emitEvent: (actor, request) => emitEvent(deps, actor, request),
    verifyWebhook: createWebhookVerifier(deps),
    deleteFile: (actor, automationId, path) => deleteWorkspaceFile(deps, actor, automationId, path),
    check: (actor, input, options) => checkNew(deps, actor, input, options),
    insert: async (tx, actor, input, options) =>
      insertAutomation(deps, tx, actor, await checkNew(deps, actor, input, { store: tx }), options),
    update: async (tx, actor, edit) =>
      storeRevision(deps, tx, actor, edit, await prepareRevision(deps, tx, actor, edit)),
    controlIn: (tx, actor, id, name) => controlIn(deps, tx, actor, id, name),
    payloadOf: longColumn(db, 'occurrence', 'payload'),
    turns: (automationId, upTo, limit) => readTurns(db, automationId, upTo, limit),
    turnsWithinBudget: (automationId, upTo) => turnsWithinBudget(db, automationId, upTo),
    heldWork: (since) => readHeldWork(deps, since),
    cancelHeld: (tx, work, how) => cancelHeld(deps, tx, work, how),
    earlierTurns: (occurrenceId) => turnsBefore(db, occurrenceId),
    async presetsOf(id) {
      const {
        definition: { workflowId, inputs, prompt },
        granteeId,
      } = await readAutomation(db, id);
      return { workflowId, inputs, prompt, granteeId };
    },
    watch: (id, rowsNow) => watchAutomations(deps, id, rowsNow),
    deleteOldOccurrences: (old) => deleteOldOccurrences(deps, old),
    scheduleLag: () => scheduleLag(deps),
    health: createHealth(deps),
    announcements: createAnnouncements(deps),
    inbox: createInbox(deps),
    channels: {
      list: async (actor) =>
        may(actor, 'observe') || may(actor, 'author')
          ? db.prisma.channel.findMany({ orderBy: { id: 'asc' } })
          : [],
      pending: (channelId) => db.prisma.notice.count({ where: { deliveries: { some: { channelId } } } }),
      save: (actor, input, tx) => within(tx, (store) => saveChannel(deps, store, actor, input)),
      delete: (actor, id, tx) => within(tx, (store) => deleteChannel(deps, store, actor, id)),
      test: (id) => testChannel(deps, id),
    },
    async catchUp() {
      await admitDue(deps);
      await recall(deps);
      await wakeDueChannels(deps);
      await deleteQuietSuccesses(deps);
    },

    runListener: listener,
    delivery: createDelivery(deps),
    tools: automationTools(deps),
    background: [
      createAdmission(deps),
      ...consumers,
      createRecall(deps),
      createPruning(deps),
      createQuietPruning(deps),
    ],
  };
}

export function automationTools(deps: Deps): Tool[] {
  return [createNotifyTool(deps), ...createEventTools(deps), ...createFileTools(deps)];
}
