import type { Attempt } from './attempt.ts';
import { AppError } from '../../platform/errors.ts';
import type { LockSignal } from '../locks/granting.ts';
import { asText, storableText } from '../../platform/json.ts';

const MAX_NAME_LENGTH = 200;
/** A free lock comes within moments, and parking for that would cost a replay. */
const STAY_MS = 250;

/** Resolves once the node holds its `lock`, which `runTask` releases when the node ends. */
export async function takeLock(attempt: Attempt): Promise<void> {
  const { execution, node, record, path } = attempt.task;
  if (node.lock === undefined) return;
  const signalKey = `${record.startSeq} lock`;
  const name = execution.recall<string>(`${signalKey} name`) ?? ask(attempt, signalKey);
  if (record.attempt === 1) attempt.details.unbegun = true;

  const markWaiting = () => {
    if (record.state.waitingForLock === undefined && !execution.recall(signalKey) && !attempt.scope.halted)
      execution.record(record, path, { status: 'WAITING', waitingForLock: name });
  };
  let isStaying = true;
  function leave(): void {
    if (isStaying) execution.activity.end();
    isStaying = false;
  }
  execution.activity.begin();
  const timer = setTimeout(
    () => {
      markWaiting();
      leave();
    },
    record.state.waitingForLock === undefined ? STAY_MS : 0,
  );
  attempt.lockAwaited = name;
  const { circle } = await attempt.awaitSignal<LockSignal>(signalKey).finally(() => {
    clearTimeout(timer);
    leave();
  });
  attempt.lockAwaited = undefined;
  if (circle) throw deadlock(circle);
  delete attempt.details.unbegun;
  if (record.state.waitingForLock !== undefined) execution.record(record, path, { status: 'RUNNING' });
}

function ask(attempt: Attempt, signalKey: string): string {
  const { execution, node, path } = attempt.task;
  // Host names come in any letter case, and two spellings must not be two locks.
  const name = storableText(asText(attempt.render(node.lock ?? '')))
    .toWellFormed()
    .trim()
    .toLowerCase();
  if (name === '' || name.length > MAX_NAME_LENGTH)
    throw new AppError('invalid_lock', '`lock` must give a name of 1 to 200 characters.', { final: true });
  execution.ledger.batch.askedLocks.push({ path, name, signalKey });
  return execution.remember(`${signalKey} name`, name);
}

function deadlock(circle: string[]): AppError {
  const steps = circle.map((name) => `"${name}"`).join(', whose holder waits for ');
  return new AppError(
    'deadlock',
    `It waits for the lock ${steps}, which is held around this node. Take locks in the same order everywhere.`,
  );
}
