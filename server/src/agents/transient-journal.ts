import type { Database } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Journal } from './journal.ts';

/** A journal that remembers nothing and cannot park, for tool calls outside a run. */
export function transientJournal(db: Database): Journal {
  const cannotPark = (): Promise<never> =>
    Promise.reject(new AppError('not_in_run', 'Only a run can wait or sleep.'));
  const journal: Journal = {
    step: (_key, work) => work(journal),
    transact: (_key, work) => db.transaction(work),
    beginEffect: () => Promise.resolve(),
    call: (work) => work({ hasQueued: false, whenFull: () => {} }),
    heldUntil: Infinity,
    wait: cannotPark,
    sleep: cannotPark,
  };
  return journal;
}
