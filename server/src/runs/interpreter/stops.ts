import type { Failure } from '../../platform/errors.ts';
import type { Stop } from '../ledger/events.ts';

/** The stops in a run's ledger, folded. A seq is 0 until there has been such an event. */
export class Stops {
  /** Any stop closes the waits that were opened before it, a cleanup node's too. */
  lastSeq = 0;
  firstCancelSeq = 0;
  /** Cleanup nodes that started before this are to stop. The first cancel spares them, and any later one does not. */
  cleanupStoppedSeq = 0;
  withoutCleanup = false;
  isResolved = false;
  /** What the first cancel said the run is to fail with. */
  failure: Failure | undefined;

  add({ resolved, withoutCleanup, failure }: Stop, seq: number): void {
    this.lastSeq = seq;
    if (resolved) return void (this.isResolved = true);
    if (withoutCleanup) this.withoutCleanup = true;
    if (this.withoutCleanup || this.firstCancelSeq > 0) this.cleanupStoppedSeq = seq;
    if (this.firstCancelSeq === 0) this.failure = failure;
    this.firstCancelSeq ||= seq;
  }
}
