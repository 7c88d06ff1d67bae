import { AppError } from '../../platform/errors.ts';

export const CANCELLED: AppError = new AppError('cancelled', 'The run was cancelled or stopped.');

/**
 * A node attempt, or a group of them, in the tree of what is in progress. Both ways of stopping reach all inside it.
 * Halted: nothing new starts and waits are withdrawn, but work in progress finishes. Aborted: that work stops too.
 */
export class Scope {
  halted: boolean;
  abortReason: AppError | undefined;
  /** The earliest timeout of this scope and those around it. */
  deadline: number;
  onHalt: (() => void) | undefined;
  onAbort: (() => void) | undefined;
  readonly #parent: Scope | undefined;
  #children: Set<Scope> | undefined;
  #controller: AbortController | undefined;

  constructor(parent?: Scope) {
    this.#parent = parent;
    this.halted = parent?.halted ?? false;
    this.abortReason = parent?.abortReason && CANCELLED;
    this.deadline = parent?.deadline ?? Infinity;
    if (parent) (parent.#children ??= new Set()).add(this);
  }

  /** Made on first use, because most nodes never ask. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.abortReason) this.#controller.abort(this.abortReason);
    return this.#controller.signal;
  }

  halt(): void {
    if (this.halted) return;
    this.halted = true;
    this.onHalt?.();
    this.#children?.forEach((child) => child.halt());
  }

  abort(reason: AppError): void {
    if (this.abortReason) return;
    this.abortReason = reason;
    this.#children?.forEach((child) => child.abort(CANCELLED));
    this.halt();
    this.#controller?.abort(reason);
    this.onAbort?.();
  }

  close(): void {
    if (this.#parent) this.#parent.#children?.delete(this);
  }
}
