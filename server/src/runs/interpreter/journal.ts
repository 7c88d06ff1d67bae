import { v7 as uuid } from 'uuid';
import type {
  CalledServer,
  CallTurn,
  Journal,
  WaitAnswer,
  WaitOutcome,
  WaitRequest,
} from '../../agents/journal.ts';
import type { Store } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import { parseJson } from '../../platform/json.ts';
import { throughOutages } from '../../platform/outage.ts';
import { answerKey, type AnswerSignal } from '../answers.ts';
import { RunLostError } from '../ledger/ledger.ts';
import { isStillHeld } from '../ledger/write-sql.ts';
import type { Attempt } from './attempt.ts';
import type { Execution } from './execution.ts';
import { CANCELLED } from './scope.ts';

/** The journal of one attempt, or of one step inside it. Its entries are the run's checkpoints under `prefix`. */
export class NodeJournal implements Journal {
  readonly #attempt: Attempt;
  readonly #execution: Execution;
  readonly #prefix: string;
  #beganEffect = false;

  constructor(attempt: Attempt, prefix: string) {
    this.#attempt = attempt;
    this.#execution = attempt.task.execution;
    this.#prefix = prefix;
  }

  /** Whether this attempt did anything, in any step, that must not be repeated. */
  get hadEffect(): boolean {
    return this.#execution.progress.checkpoints.has(this.#anyEffectKey);
  }

  get heldUntil(): number {
    return this.#execution.ledger.hold.job.heldUntil;
  }

  get #anyEffectKey(): string {
    return `${this.#attempt.task.record.startSeq} had an effect`;
  }

  /** Finished work is never entered again, so a mark found on entry means that its holder died in the middle. */
  refuseIfOutcomeUnknown(): void {
    if (!this.#execution.progress.checkpoints.has(`${this.#prefix} began an effect`)) return;
    throw new AppError(
      'outcome_unknown',
      'Its worker stopped while it was running, so it may or may not have taken effect. Check, then re-run. ' +
        'If running it twice is safe, set `repeatable: true`.',
    );
  }

  async beginEffect(): Promise<void> {
    const { ledger, progress } = this.#execution;
    const { scope } = this.#attempt;
    const isFirst = !this.#beganEffect;
    // An agent that is still at work must not go on to mend what has recovered.
    if (isFirst && progress.stops.isResolved && scope.halted) scope.abort(CANCELLED);
    this.#refuseIfAborted();
    this.#attempt.isInEffect = true;
    this.#beganEffect = true;
    if (isFirst && !this.#attempt.task.repeatable) {
      this.#execution.remember(`${this.#prefix} began an effect`, true);
      this.#execution.remember(this.#anyEffectKey, true);
      await ledger.committed();
    }
    // The database can fence a frozen worker's writes, but not what it does to a server once it thaws.
    await ledger.hold.job.leaseConfirmed();
    this.#refuseIfAborted();
  }

  call<T>(work: (turn: CallTurn) => Promise<T>, server?: CalledServer): Promise<T> {
    const { engine, run, ledger } = this.#execution;
    const { path, task } = this.#attempt;
    const node = `${ledger.hold.automationId} ${run.plan.root} ${path.replaceAll(/\[[^\]]*\]/g, '')}`;
    const markRunning = () => task.record.state.waitingFor !== undefined && this.#mark('RUNNING');
    let hasQueued = false;
    const wait = async (served: Promise<void>, what: string) => {
      hasQueued = true;
      await this.#queue(served, what);
      // A worker that is shutting down leaves the call to the next one.
      if (this.#execution.draining) await this.#queue(new Promise(() => {}), 'another worker');
    };
    return engine.calls.inTurn({ run: run.id, node, server }, wait, () => {
      markRunning();
      // The work itself ends when the node is aborted, so a rejection here has nothing to add.
      return work({
        hasQueued,
        whenFull: (served, what) => void this.#queue(served, what).then(markRunning, () => {}),
      });
    });
  }

  /** A halt withdraws the call and ends the node, unless the node has already done what must not be repeated. */
  async #queue(served: Promise<void>, what: string): Promise<void> {
    const { scope, signal } = this.#attempt;
    const { promise, resolve } = Promise.withResolvers<void>();
    const stop = () => resolve();
    const withdraw = () => scope.abort(CANCELLED);
    if (!this.hadEffect) {
      if (scope.halted) withdraw();
      scope.onHalt = withdraw;
    }
    this.#refuseIfAborted();
    signal.addEventListener('abort', stop);
    void served.then(stop);
    await this.#attempt.queuedDuring(promise, what);
    signal.removeEventListener('abort', stop);
    scope.onHalt = undefined;
    this.#refuseIfAborted();
  }

  async step<T>(key: string, work: (journal: Journal) => Promise<T>): Promise<T> {
    const stored = this.#execution.recall<T>(this.#keyOf(key));
    if (stored !== undefined) return stored;
    const inner = new NodeJournal(this.#attempt, this.#keyOf(key));
    inner.refuseIfOutcomeUnknown();
    this.#refuseIfAborted();
    const value = this.#execution.remember(this.#keyOf(key), (await work(inner)) ?? (null as T));
    if (inner.#beganEffect) this.#attempt.isInEffect = false;
    await this.#execution.ledger.committed();
    return value;
  }

  async transact<T>(key: string, work: (tx: Store) => Promise<T>): Promise<T> {
    const { engine, ledger, run } = this.#execution;
    const id = { runId: run.id, key: `${this.#keyOf(key)} committed` };
    const stored = this.#execution.recall<T>(id.key);
    if (stored !== undefined) return stored;
    this.#refuseIfAborted();
    const commit = (isRepeat: boolean) =>
      engine.db.transaction(async (tx) => {
        if (!(await isStillHeld(tx, ledger.hold))) ledger.fail(new RunLostError());
        if (ledger.failure) throw CANCELLED;
        const earlier = isRepeat && (await tx.prisma.runCheckpoint.findUnique({ where: { runId_key: id } }));
        if (earlier) return earlier.value;
        const value = JSON.stringify((await work(tx)) ?? null);
        await tx.prisma.runCheckpoint.createMany({ data: { ...id, value } });
        return value;
      });
    const value = await throughOutages(engine.db, () => !ledger.failure, commit);
    this.#execution.progress.checkpoints.set(id.key, value);
    return parseJson<T>(value);
  }

  async wait(key: string, request: WaitRequest): Promise<WaitOutcome> {
    const execution = this.#execution;
    const waitId = execution.recall<string>(`${this.#keyOf(key)} wait`) ?? this.#openWait(key, request);
    const { record } = this.#attempt.task;
    const wasStopped = () => record.seq < execution.progress.stops.lastSeq;
    const earlier: WaitAnswer[] = [];
    for (let number = 1; ; number++) {
      const signal = await this.#attempt.awaitSignal<AnswerSignal>(answerKey(waitId, number), wasStopped);
      const answer = this.#unseal(signal);
      const isOpen = record.state.waitId === waitId;
      if (isOpen) this.#noteAnswer(waitId, number, answer, signal.leavesOpen);
      if (!signal.leavesOpen) {
        if (isOpen) this.#mark('RUNNING');
        return { ...answer, earlier: earlier.filter((_, index) => signal.counted?.includes(index + 1)) };
      }
      earlier.push(answer);
    }
  }

  #unseal({ decision, answeredBy, value, sealedValue, sealedComment }: AnswerSignal): WaitAnswer {
    const { outputs } = this.#execution;
    const opened = sealedValue === undefined ? value : outputs.open<string>(sealedValue);
    if (opened === undefined) throw new AppError('secret_lost', 'The answer was lost with the master key.');
    return {
      decision,
      answeredBy,
      value: opened,
      comment: sealedComment && outputs.open<string>(sealedComment),
    };
  }

  /** Shows an answer to people, masked, and only once however often the node is replayed. */
  #noteAnswer(waitId: string, number: number, answer: WaitAnswer, leavesOpen: boolean | undefined): void {
    const { ledger, masker, progress } = this.#execution;
    const key = `${this.#prefix} noted ${answerKey(waitId, number)}`;
    if (progress.checkpoints.has(key)) return;
    this.#execution.remember(key, true);
    const value = answer.value && masker.text(answer.value);
    const comment = answer.comment && masker.text(answer.comment);
    ledger.append('answer', this.#attempt.path, { waitId, ...answer, value, comment, leavesOpen });
    if (comment) ledger.batch.comments.push({ waitId, number, comment });
  }

  async sleep(key: string, ms: number): Promise<void> {
    const execution = this.#execution;
    const untilKey = `${this.#keyOf(key)} until`;
    let until = execution.recall<number>(untilKey);
    if (until === undefined) {
      until = execution.remember(untilKey, execution.now() + ms);
      this.#mark('WAITING');
    }
    const rung = `${this.#keyOf(key)} rung`;
    const clearTimer = execution.signalAt(rung, until);
    await this.#attempt.awaitSignal(rung).finally(clearTimer);
    const { status, waitId } = this.#attempt.task.record.state;
    if (status === 'WAITING' && waitId === undefined) this.#mark('RUNNING');
  }

  #openWait(key: string, { kind, approval, rules, ...shown }: WaitRequest): string {
    const { scope, path } = this.#attempt;
    if (scope.halted) scope.abort(CANCELLED);
    this.#refuseIfAborted();
    const { ledger, masker } = this.#execution;
    const id = uuid();
    const message = masker.text(shown.message);
    this.#execution.remember(`${this.#keyOf(key)} wait`, id);
    ledger.batch.openedWaits.push({
      id,
      path,
      kind,
      approval,
      rules,
      message,
      payload: shown.payload ?? null,
    });
    ledger.append('wait', path, { waitId: id, kind, message });
    this.#mark('WAITING', id);
    return id;
  }

  #mark(status: 'RUNNING' | 'WAITING', waitId?: string): void {
    this.#execution.record(this.#attempt.task.record, this.#attempt.path, { status, waitId });
  }

  #keyOf(key: string): string {
    return `${this.#prefix}/${encodeURIComponent(key.toWellFormed())}`;
  }

  #refuseIfAborted(): void {
    if (this.#attempt.scope.abortReason) throw this.#attempt.scope.abortReason;
  }
}
