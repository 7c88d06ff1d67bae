import { AppError } from '../../platform/errors.ts';

const REASONS = {
  launched: 'This turn has already launched a run, and a turn launches at most one.',
  previewed: 'This turn previewed a run, so it cannot launch one.',
  proposed: 'This turn proposed a change, so it cannot launch a run.',
  offered: 'This turn made an offer, so it cannot launch a run.',
  readOutput: "This turn read a run's logs or output, so it cannot launch a run.",
  unprompted: 'You started this turn yourself, so it cannot launch a run.',
  interrupted: 'This turn was interrupted and taken up again, so it cannot launch a run.',
} as const;

export type GateReason = keyof typeof REASONS;

/**
 * A turn's one chance to launch a run. It can live in memory, because it starts out closed on any worker
 * but the first to hold the turn.
 */
export class LaunchGate {
  #closedBy: GateReason | null;

  constructor(closedBy: GateReason | null = null) {
    this.#closedBy = closedBy;
  }

  close(reason: GateReason): void {
    this.#closedBy ??= reason;
  }

  /** Once it is closed, it calls `offer` instead, which says whether the person now has a card for it. */
  async pass<T>(launch: () => Promise<T>, offer: () => Promise<boolean>): Promise<T> {
    if (this.#closedBy) {
      const advice = (await offer())
        ? 'The person now has a card that runs it on a click. Say so, and end your turn.'
        : 'Tell the person what you would run, and wait for their next message.';
      throw new AppError('confirmation_required', `${REASONS[this.#closedBy]} ${advice}`);
    }
    this.#closedBy = 'launched';
    try {
      return await launch();
    } catch (error) {
      // A refusal created nothing. After any other error, the commit may have gone through unheard.
      if (error instanceof AppError) this.#closedBy = null;
      throw error;
    }
  }
}
