import type { DataOf } from './documents.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { asText } from '../../platform/json.ts';
import { EXIT } from './exit-codes.ts';
import { exitCodeFor, watchRun } from './follow.ts';
import { completeInputs, INPUT_FIELDS } from './inputs.ts';
import { choose } from './prompts.ts';
import type { Session } from './session.ts';
import { err, isInteractive, out, timeText } from './terminal.ts';
import { type Entry, ENTRY_FIELDS, Transcript } from './transcript.ts';

const UPDATES = `subscription ($threadId: ID!, $after: Int) {
  update: threadChanged(threadId: $threadId, after: $after) {
    revision
    entries { ${ENTRY_FIELDS} }
    thread {
      mode
      busy
      pendingProposal { id fixesRun { id name createdAt inputs } changes { kind isNew } }
      pendingOffer { id summary }
      pendingIntent { id preview { name fields { ${INPUT_FIELDS} missing destinations } } }
    }
  }
}` as const;

type ThreadState = DataOf<typeof UPDATES>['update']['thread'];
type FailedRun = NonNullable<NonNullable<ThreadState['pendingProposal']>['fixesRun']>;

/** One thread with the copilot: its turns, and the runs, forms and proposals that come of them. */
export class Conversation {
  readonly #session: Session;
  readonly #threadId: string;
  readonly #transcript = new Transcript();
  /** The runs, intents and proposals that have been dealt with. */
  readonly #handled = new Set<string>();
  /** The runs that have started, and whose cards do not yet say that they ended. */
  readonly #liveRuns = new Set<string>();
  #revision: number;
  /** The exit code that the last message earned. */
  outcome = 0;

  constructor(session: Session, threadId: string, revision: number) {
    this.#session = session;
    this.#threadId = threadId;
    this.#revision = revision;
  }

  async send(text: string): Promise<void> {
    this.outcome = 0;
    await this.#session.api.command(
      `mutation ($commandId: ID!, $threadId: ID!, $text: String!, $timeZone: String) {
        sendMessage(commandId: $commandId, threadId: $threadId, text: $text, timeZone: $timeZone) { duplicate }
      }`,
      { threadId: this.#threadId, text, timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone },
    );
    while (await this.#takeNextStep(await this.#untilIdle()));
  }

  /** A secure form that the thread was left with comes first, or its password would be typed as a message. */
  async resume(): Promise<void> {
    let state = await this.#untilIdle();
    if (!state.pendingIntent) return;
    while (await this.#takeNextStep(state)) state = await this.#untilIdle();
  }

  async #untilIdle(): Promise<ThreadState> {
    const { api, json } = this.#session;
    const threadId = this.#threadId;
    const stop = () => {
      this.outcome = EXIT.interrupted;
      void api
        .request(`mutation ($threadId: ID!) { stopTurn(threadId: $threadId) { id } }`, { threadId })
        .catch(() => {});
    };
    process.once('SIGINT', stop);
    try {
      for await (const { update } of api.subscribe(UPDATES, () => ({
        threadId,
        after: this.#revision,
      }))) {
        this.#revision = update.revision;
        for (const entry of update.entries) {
          this.#note(entry);
          if (!json) this.#transcript.print(entry);
          else if (!('streaming' in entry && entry.streaming) && !('running' in entry && entry.running))
            out.json(entry);
        }
        // The card of a run that has ended changes together with the start of the turn that explains a failure.
        const awaitsCard = [...this.#liveRuns].some((id) => this.#handled.has(id));
        if (!update.thread.busy && !awaitsCard) return update.thread;
      }
      throw notFound('thread', threadId);
    } finally {
      this.#transcript.endLine();
      process.off('SIGINT', stop);
    }
  }

  #note(entry: Entry): void {
    if (entry.type === 'ThreadNote' && entry.error) this.outcome = EXIT.failed;
    if (entry.type !== 'RunCard' || !entry.run) return;
    const { id, status } = entry.run;
    if (/QUEUED|RUNNING|WAITING/.test(status)) this.#liveRuns.add(id);
    else {
      this.#liveRuns.delete(id);
      this.outcome = exitCodeFor(status);
    }
  }

  /** False when the thread needs nothing more. */
  async #takeNextStep({ mode, pendingIntent, pendingProposal, pendingOffer }: ThreadState): Promise<boolean> {
    const [runId] = this.#liveRuns;
    const next = [runId, pendingIntent?.id, pendingProposal?.id, pendingOffer?.id].find(
      (id) => id && !this.#handled.has(id),
    );
    if (!next) return false;
    this.#handled.add(next);
    if (next === runId) await watchRun(this.#session.api, runId);
    else if (next === pendingIntent?.id) await this.#submit(pendingIntent);
    else if (next === pendingOffer?.id) await this.#answer(pendingOffer);
    else if (pendingProposal)
      await this.#decide(pendingProposal, mode === 'EXECUTION' ? pendingProposal.fixesRun : null);
    return true;
  }

  /** Passwords go straight to the server, and never into the thread. */
  async #submit({ id: intentId, preview }: NonNullable<ThreadState['pendingIntent']>): Promise<void> {
    const { api } = this.#session;
    err.line(
      `${preview.name} needs more to run. The copilot never sees a password, but can read the other inputs.`,
    );
    for (const { label, destinations } of preview.fields) {
      if (destinations.length > 0) err.line(err.paint('dim', `${label} goes to ${destinations.join(', ')}`));
    }
    // The form stays until it is used or cancelled, so that the prompt for a message never follows a password's.
    for (;;) {
      try {
        await api.command(
          `mutation ($commandId: ID!, $intentId: ID!, $inputs: JSON!) {
            submitRunIntent(commandId: $commandId, intentId: $intentId, inputs: $inputs) { duplicate }
          }`,
          { intentId, inputs: await completeInputs(api.url, {}, preview.fields) },
        );
        return;
      } catch (error) {
        if (!isInteractive || !(error instanceof AppError)) throw error;
        if (error.code === 'interrupted') break;
        if (error.code !== 'invalid_input' && error.code !== 'unreachable') throw error;
        err.line(err.paint('red', error.message));
      }
    }
    this.outcome = EXIT.interrupted;
    await api.request(`mutation ($intentId: ID!) { dismissRunIntent(intentId: $intentId) { id } }`, {
      intentId,
    });
  }

  async #answer({ id: offerId, summary }: NonNullable<ThreadState['pendingOffer']>): Promise<void> {
    const { api } = this.#session;
    if (!isInteractive) return err.line(`Accept or decline the offer at ${api.url}/chat/${this.#threadId}`);
    const choice = await choose(`${summary}?`, [
      { value: 'no', label: 'No' },
      { value: 'yes', label: 'Yes, do it' },
    ]);
    if (choice === 'no')
      await api.request('mutation ($offerId: ID!) { declineOffer(offerId: $offerId) { id } }', { offerId });
    else
      await api.command(
        'mutation ($commandId: ID!, $offerId: ID!) { acceptOffer(commandId: $commandId, offerId: $offerId) { duplicate } }',
        { offerId },
      );
  }

  async #decide(
    { id: proposalId, changes }: NonNullable<ThreadState['pendingProposal']>,
    toRerun: FailedRun | null,
  ): Promise<void> {
    const { api } = this.#session;
    if (toRerun) err.line(describeRerun(toRerun));
    const choices = [
      { value: 'later', label: 'Decide later' },
      { value: 'apply', label: 'Apply' },
      ...(toRerun ? [{ value: 'rerun', label: 'Apply and re-run' }] : []),
      ...(changes.some(({ kind, isNew }) => kind === 'automation' && isNew)
        ? [{ value: 'start', label: 'Apply and start' }]
        : []),
      { value: 'discard', label: 'Discard' },
    ];
    const choice = isInteractive
      ? await choose('This is a proposal. Nothing has changed yet.', choices)
      : 'later';
    if (choice === 'later') err.line(`Apply or discard the proposal at ${api.url}/chat/${this.#threadId}`);
    else if (choice === 'discard') {
      await api.request(`mutation ($proposalId: ID!) { discardProposal(proposalId: $proposalId) { id } }`, {
        proposalId,
      });
    } else {
      await api.command(
        `mutation ($commandId: ID!, $proposalId: ID!, $rerun: Boolean, $start: Boolean) {
          applyProposal(commandId: $commandId, proposalId: $proposalId, rerun: $rerun, start: $start) { duplicate }
        }`,
        { proposalId, rerun: choice === 'rerun', start: choice === 'start' },
      );
    }
  }
}

function describeRerun({ id, name, createdAt, inputs }: FailedRun): string {
  const values = Object.entries(inputs ?? {}).map(([input, value]) => `${input} = ${asText(value)}`);
  const given = values.length > 0 ? `, with ${values.join(', ')}` : '';
  return `A re-run would go on with ${name} of ${timeText(createdAt)} (${id})${given}.`;
}
