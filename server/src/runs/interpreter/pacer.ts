import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Ledger } from '../ledger/ledger.ts';

/** This many nodes may start together with no pacing, and this many go on in a turn once outputs are long. */
export const FEW_NODES = 8;
/** Fewer in a turn would make for many small commits. */
const MANY_NODES = 256;
const LONG_OUTPUT_BYTES = 64 * 1024;

/**
 * Nodes that start together would all make their outputs before the first was written. So they go on a few in each
 * turn of the event loop, and only while the database keeps up.
 */
export class Pacer {
  readonly #ledger: Ledger;
  readonly #waiting: (() => void)[] = [];
  #perTurn = MANY_NODES;
  #loading: LimitFunction | undefined;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  noteOutput(bytes: number): void {
    if (bytes > LONG_OUTPUT_BYTES) this.#perTurn = FEW_NODES;
  }

  turn(): Promise<void> {
    return new Promise((resolve) => {
      if (this.#waiting.push(resolve) === 1) void this.#letThrough();
    });
  }

  /** For a node that first loads outputs. It keeps its place for a turn afterwards, in which it can write its own. */
  afterLoading(load: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      void (this.#loading ??= pLimit(FEW_NODES))(async () => {
        await this.#ledger.backlog;
        await load().then(resolve, reject);
        await nextTurn();
      });
    });
  }

  async #letThrough(): Promise<void> {
    while (this.#waiting.length > 0) {
      await nextTurn();
      await this.#ledger.backlog;
      for (const resolve of this.#waiting.splice(0, this.#perTurn)) resolve();
    }
  }
}
