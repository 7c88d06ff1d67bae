import type { Journal } from '../../agents/journal.ts';
import type { Destination, ToolContext } from '../../agents/tool.ts';
import { durationMs } from '../../platform/duration.ts';
import { AppError } from '../../platform/errors.ts';
import type { Json, JsonObject } from '../../platform/json.ts';
import { throughOutages } from '../../platform/outage.ts';
import type { Masker } from '../../vault/masker.ts';
import type { LogStream } from '../ledger/events.ts';
import {
  type ChosenServer,
  DEFAULT_TIMEOUT,
  type FanOut,
  Gathered,
  type NodeContext,
  type NodeDetails,
  type NodeKind,
} from '../node-kind.ts';
import { documentIn } from '../paths.ts';
import type { Sent } from '../signals.ts';
import type { NodeTarget } from '../targets/fields.ts';
import { chooseServers } from './chosen-servers.ts';
import { runFanOut } from './fan-out.ts';
import { subgraphFrame } from './frame.ts';
import { type Result, runGraph } from './graph.ts';
import { NodeJournal } from './journal.ts';
import { NodeLog } from './node-log.ts';
import { dropped, type NewOutput } from './outputs.ts';
import { Renderer } from './renderer.ts';
import { CANCELLED, Scope } from './scope.ts';
import type { Place, RunTask, Task } from './task.ts';
import { takeLock } from './locking.ts';

const DEFAULT_TIMEOUT_MS = durationMs(DEFAULT_TIMEOUT);
/** How long an aborted node has to stop its work before the run goes on without it. */
const STOP_GRACE_MS = 30_000;

/** One attempt at a node, and the context that its kind is handed. */
export class Attempt implements NodeContext {
  readonly task: Task;
  readonly scope: Scope;
  readonly details: NodeDetails = {};
  timedOut = false;
  lockAwaited: string | undefined;
  /** An outside effect has begun, and the step that holds it has not finished. */
  isInEffect = false;
  readonly #runTask: RunTask;
  readonly #renderer: Renderer;
  #journal: NodeJournal | undefined;
  #log: NodeLog | undefined;
  #sawMasks = false;
  #childrenHadEffect = false;
  #timeout: string | undefined;
  #clearDeadline: (() => void) | undefined;
  #workLeftMs = DEFAULT_TIMEOUT_MS;
  #workingSince = 0;
  #clearWorkTimer: (() => void) | undefined;

  constructor(task: Task, runTask: RunTask) {
    this.task = task;
    this.scope = new Scope(task.scope);
    this.#runTask = runTask;
    this.#renderer = new Renderer(task);
  }

  /** With `isOneOfMany`, so many nodes are starting at once that it must take its turn. */
  async execute(kind: NodeKind, timeout: string | undefined, isOneOfMany: boolean): Promise<Json | Gathered> {
    const { execution, node, record } = this.task;
    const outcome = Promise.withResolvers<Json | Gathered>();
    let graceTimer: NodeJS.Timeout | undefined;
    this.#timeout = timeout;
    if (timeout !== undefined) this.#workLeftMs = Infinity;
    this.#setDeadline();
    // A node with children waits for them instead, since their cleanup may take any time.
    this.scope.onAbort = () => {
      if (!record.children)
        graceTimer = setTimeout(outcome.reject, STOP_GRACE_MS, this.scope.abortReason).unref();
    };
    this.#startWorkClock();
    try {
      if (execution.progress.checkpoints.hasAnyOf(record.startSeq)) {
        this.details.serverId = execution.recall<string>(`${record.startSeq} target`);
        this.#ownJournal.refuseIfOutcomeUnknown();
      }
      // A node that lost the database starts again from its journal, unless it was in the middle of an effect.
      const mayRepeat = () => !this.isInEffect && !this.scope.abortReason;
      const begin = () =>
        node.lock === undefined || kind.takesOwnLock
          ? kind.execute(node, this)
          : this.takeLock().then(() => kind.execute(node, this));
      const work = () =>
        isOneOfMany || this.#renderer.hasOutputsToLoad ? this.#takeTurn().then(begin) : begin();
      throughOutages(execution.engine.db, mayRepeat, work).then(outcome.resolve, outcome.reject);
      return await outcome.promise;
    } finally {
      this.#clearDeadline?.();
      clearTimeout(graceTimer);
      this.#clearWorkTimer?.();
      this.scope.close();
      this.#log?.close();
    }
  }

  /** Stored, because the time of day of the start no longer tells it once the clock has stepped. */
  #deadlineAfter(timeout: string): number {
    const { execution, record } = this.task;
    const key = `${record.startSeq} deadline`;
    const leftMs = durationMs(timeout) - Math.max(0, +execution.engine.clock.now() - record.startedAt);
    return execution.recall<number>(key) ?? execution.remember(key, execution.now() + leftMs);
  }

  #takeTurn(): Promise<void> {
    const { execution, record } = this.task;
    // Only a node with children goes on after a cancel, so that they can clean up.
    const endIfCancelled = () => {
      if (this.scope.abortReason === CANCELLED && !record.children) throw CANCELLED;
    };
    if (!this.#renderer.hasOutputsToLoad) return execution.pacer.turn().then(endIfCancelled);
    return execution.pacer.afterLoading(async () => {
      endIfCancelled();
      await this.#renderer.load();
    });
  }

  /**
   * Gives the value of the signal with this key, which may have come already. A halt withdraws the wait and ends the
   * node, and so does a stop once `isClosed` says so.
   */
  async awaitSignal<Value extends object>(key: string, isClosed = () => false): Promise<Sent<Value>> {
    const { scope } = this;
    const { execution } = this.task;
    // A signal can come in after the timeout, if no worker was there to withdraw the wait.
    const inTime = () => {
      const value = execution.recall<Sent<Value>>(key);
      return value && value.at <= scope.deadline ? value : undefined;
    };
    const early = inTime();
    if (early) return early;
    const { promise, resolve } = Promise.withResolvers<void>();
    const look = () => {
      if (scope.halted || isClosed()) scope.abort(CANCELLED);
      if (scope.abortReason || inTime()) resolve();
    };
    execution.waiters.set(key, look);
    scope.onHalt = look;
    look();
    await this.idleDuring(promise);
    scope.onHalt = undefined;
    execution.waiters.delete(key);
    if (scope.abortReason) throw scope.abortReason;
    return inTime() as Sent<Value>;
  }

  /** Awaits something that needs no worker. The default timeout does not count this time. */
  async idleDuring<T>(waiting: Promise<T>): Promise<T> {
    const { activity, engine } = this.task.execution;
    this.#clearWorkTimer?.();
    this.#workLeftMs -= engine.clock.steady() - this.#workingSince;
    activity.end();
    try {
      return await waiting;
    } finally {
      activity.begin();
      this.#startWorkClock();
    }
  }

  /** Awaits its turn for an outside call. No timeout of its own counts this time. */
  async queuedDuring(waiting: Promise<void>, waitingFor: string): Promise<void> {
    const { execution, record, path } = this.task;
    if (record.state.waitingFor !== waitingFor)
      execution.record(record, path, { status: 'WAITING', waitingFor });
    const leave = execution.activity.queue(record.at);
    this.#clearDeadline?.();
    await this.idleDuring(waiting);
    leave();
    if (!this.scope.abortReason && record.state.waitingFor !== undefined) this.#setDeadline();
  }

  #setDeadline(): void {
    const { execution, record, scope: around } = this.task;
    const timeout = this.#timeout;
    if (timeout === undefined) return;
    const deadline = this.#deadlineAfter(timeout) + record.queuedMsAt(+execution.engine.clock.now());
    this.scope.deadline = Math.min(around.deadline, deadline);
    if (deadline <= execution.now()) this.#timeOut(timeout);
    else this.#clearDeadline = execution.activity.at(deadline, () => this.#timeOut(timeout));
  }

  #startWorkClock(): void {
    const { clock } = this.task.execution.engine;
    this.#workingSince = clock.steady();
    if (this.#workLeftMs < Infinity)
      this.#clearWorkTimer = clock.at(this.#workingSince + this.#workLeftMs, () =>
        this.#timeOut(DEFAULT_TIMEOUT),
      );
  }

  #timeOut(timeout: string): void {
    if (this.scope.abortReason) return;
    this.timedOut = true;
    const unanswered = this.task.record.state.waitId !== undefined;
    const lock = this.lockAwaited ?? this.task.record.state.waitingForLock;
    const missed = lock === undefined ? 'finish' : `get the lock "${lock}"`;
    const message = unanswered
      ? `Nobody answered within ${timeout}.`
      : `It did not ${missed} within ${timeout}.`;
    this.scope.abort(new AppError('timeout', message, { final: unanswered }));
  }

  get #ownJournal(): NodeJournal {
    // An attempt is known by the seq of its start, so no other attempt or node shares its checkpoints.
    return (this.#journal ??= new NodeJournal(this, String(this.task.record.startSeq)));
  }

  get hadEffect(): boolean {
    return this.#childrenHadEffect || this.#journal?.hadEffect === true;
  }

  get journal(): Journal {
    return this.#ownJournal;
  }

  get nodeId(): string | undefined {
    return 'id' in this.task.node ? String(this.task.node.id) : undefined;
  }

  get path(): string {
    return this.task.path;
  }

  get run(): NodeContext['run'] {
    return this.task.execution.run;
  }

  get services(): NodeContext['services'] {
    return this.task.execution.engine.services;
  }

  get vault(): NodeContext['vault'] {
    return this.services.vault.within(this.task.frame.vaults);
  }

  get signal(): AbortSignal {
    return this.scope.signal;
  }

  get masker(): Masker {
    return this.task.execution.masker;
  }

  get inputs(): JsonObject {
    return this.task.frame.shownInputs;
  }

  render(value: Json, destination?: Destination): Json {
    return this.#renderer.render(value, destination);
  }

  test(condition: string): boolean {
    return this.#renderer.test(condition);
  }

  readonly log = (stream: LogStream, text: string): Promise<void> =>
    (this.#log ??= new NodeLog(this.task.execution.ledger, this.path, this.masker, this.#isSecret)).write(
      stream,
      text,
    );

  async printed(): Promise<string> {
    return this.#log?.printed(this.task.execution.engine.db) ?? '';
  }

  get readsStoredOutputs(): boolean {
    return this.#renderer.hasOutputsToLoad;
  }

  get #isSecret(): boolean {
    return 'secret' in this.task.node && this.task.node.secret === true;
  }

  noteMasks(): void {
    this.#sawMasks = true;
  }

  /** What its kind returned, made ready for the ledger. */
  outputOf(result: Json | Gathered): NewOutput {
    const { outputs } = this.task.execution;
    if (this.details.outputDropped) return dropped(this.details.outputDropped);
    if (result instanceof Gathered) return outputs.gather(result.output);
    return outputs.prepare(result ?? null, {
      isSecret: this.#isSecret,
      sawMasks: this.#sawMasks || this.#renderer.carried.masks === true,
      log: this.#log,
    });
  }

  report(details: NodeDetails): void {
    Object.assign(this.details, details);
  }

  readonly reach: NodeContext['reach'] = ({ serverId, displayName }, options) => {
    const { execution, record, repeatable } = this.task;
    execution.ledger.addVisit(serverId, displayName);
    if (!options?.isTarget || this.details.serverId === serverId) return;
    this.details.serverId = serverId;
    // After a crash the node is not entered again, and its unknown outcome must still be its server's.
    if (!repeatable) execution.remember(`${record.startSeq} target`, serverId);
  };

  toolContext(): ToolContext {
    const { scope, path, run } = this;
    const { automationId, occurrenceId } = this.task.execution.ledger.hold;
    const { workspaceId, lineage = [] } = run.setting;
    return {
      personId: run.ownerId,
      get signal() {
        return scope.signal;
      },
      journal: this.journal,
      masker: this.masker,
      log: this.log,
      run: {
        id: run.id,
        path,
        automationId,
        occurrenceId,
        lineage,
        granteeIds: [...(run.plan.granted ?? []), run.setting].flatMap(({ granteeId }) => granteeId ?? []),
        filedUnder: run.filedUnder,
        scripts: run.plan.scripts,
        reach: this.reach,
      },
      workspace: workspaceId ? { id: workspaceId } : null,
      grants: null,
      carriesSecrets: this.#renderer.sentSecrets,
    };
  }

  takeLock(): Promise<void> {
    return takeLock(this);
  }

  serversOf(target: NodeTarget): Promise<ChosenServer[]> {
    return chooseServers(this.task, this, target);
  }

  showServer(server: JsonObject): void {
    const { frame } = this.#renderer;
    this.#renderer.frame = { ...frame, templates: { ...frame.templates, server } };
  }

  fanOut(fanOut: FanOut): Promise<Gathered> {
    const { frame, carried } = this.#renderer;
    const marks = carried.secret || carried.masks ? new Map(frame.marks).set('item', carried) : frame.marks;
    return this.#gather(runFanOut(this.#inside, { ...frame, marks }, fanOut, this.#runTask));
  }

  async runSubgraph(workflowId: string, inputs: JsonObject, input: string | undefined): Promise<Gathered> {
    const document = documentIn(this.run.plan, workflowId);
    const frame = await subgraphFrame(this.task, this.#renderer, document, { inputs, input }, this.journal);
    return this.#gather(runGraph(this.#inside, frame, document, this.#runTask));
  }

  get #inside(): Place {
    return { ...this.task, scope: this.scope };
  }

  async #gather(children: Promise<Result>): Promise<Gathered> {
    const { output, outputDropped, hadEffect } = await this.idleDuring(children);
    this.#childrenHadEffect = hadEffect;
    if (outputDropped) this.report({ outputDropped });
    return new Gathered(output);
  }
}
