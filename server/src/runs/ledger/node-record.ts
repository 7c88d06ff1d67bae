import type { Failure } from '../../platform/errors.ts';
import { segmentsOf } from '../paths.ts';
import type { NodeState } from './events.ts';

const PENDING: NodeState = { status: 'PENDING' };

/** A node's events, folded. The records of a run form a tree whose root stands for the run. */
export class NodeRecord {
  state: NodeState = PENDING;
  /** The seq and time of the newest event. */
  seq = 0;
  at = 0;
  /** The current attempt, from 1, and when it started. */
  attempt = 0;
  startSeq = 0;
  startedAt = 0;
  #queuedMs = 0;
  earlierAttempts: { startedAt: number; finishedAt: number; error: Failure }[] | undefined;
  /** By path segment. */
  children: Map<string, NodeRecord> | undefined;

  apply(state: NodeState, seq: number, at: number): void {
    this.#queuedMs = this.queuedMsAt(at);
    this.state = state;
    this.seq = seq;
    this.at = at;
    if (state.attempt !== undefined) {
      this.attempt = state.attempt;
      this.startSeq = seq;
      this.startedAt = at;
      this.#queuedMs = 0;
    } else if (state.retryAt !== undefined && state.error) {
      (this.earlierAttempts ??= []).push({ startedAt: this.startedAt, finishedAt: at, error: state.error });
    } else if (state.status === 'PENDING') {
      this.attempt = 0;
      this.children = this.earlierAttempts = undefined;
    }
  }

  /** How long the current attempt has queued for outside calls, up to that time. */
  queuedMsAt(at: number): number {
    return this.#queuedMs + (this.state.waitingFor === undefined ? 0 : Math.max(0, at - this.at));
  }

  child(segment: string): NodeRecord {
    let child = this.children?.get(segment);
    if (!child) (this.children ??= new Map()).set(segment, (child = new NodeRecord()));
    return child;
  }

  /** All the records inside it, at any depth. */
  *descendants(): Generator<NodeRecord> {
    for (const child of this.children?.values() ?? []) {
      yield child;
      yield* child.descendants();
    }
  }

  descend(path: string): NodeRecord {
    return segmentsOf(path).reduce<NodeRecord>((record, segment) => record.child(segment), this);
  }
}
