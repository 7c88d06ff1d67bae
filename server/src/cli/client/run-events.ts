import { setTimeout as sleep } from 'node:timers/promises';
import type { DataOf } from './documents.ts';
import { type Api, RETRY_DELAY_MS } from './api.ts';
import type { Output } from './terminal.ts';

const EVENTS = `subscription ($runId: ID!, $after: Int) {
  events: runEventBatches(runId: $runId, after: $after) {
    type: __typename seq at
    ... on RunStatusChanged { runStatus }
    ... on NodeStatusChanged { path nodeStatus attempt kept waitingFor toleratedFailures toleratedOutOf error { code message } }
    ... on LogAppended { path stream text }
    ... on CancelRequested { cancelledBy }
    ... on WaitOpened { path waitId }
    ... on WaitWithdrawn { waitId }
    ... on WaitAnswered { path waitId decision answeredBy }
    ... on InterruptCancelled { path waitId decision answeredBy }
  }
}`;

export type RunEvent = DataOf<typeof EVENTS>['events'][number];
type LogEvent = Pick<Extract<RunEvent, { type: 'LogAppended' }>, 'type' | 'path' | 'stream' | 'text'>;

/** Each event once and in order, until the run ends. */
export async function* eventsOf(
  api: Api,
  runId: string,
  after = 0,
  signal?: AbortSignal,
): AsyncGenerator<RunEvent> {
  // A server that is shutting down may complete the stream early.
  for (; ; await sleep(RETRY_DELAY_MS)) {
    for await (const { events } of api.subscribe(EVENTS, () => ({ runId, after }), signal)) {
      for (const event of events) {
        after = event.seq;
        yield event;
        if (event.type === 'RunStatusChanged' && /SUCCEEDED|FAILED|CANCELLED/.test(event.runStatus)) return;
      }
    }
  }
}

/** Prints logs as they come, each line behind its node's path. Parallel nodes never share a line. */
export class LogPrinter {
  readonly #output: Output;
  /** Whose line is not finished yet. */
  #open: string | undefined;

  constructor(output: Output) {
    this.#output = output;
  }

  async print({ path, stream, text }: LogEvent): Promise<void> {
    if (text === '') return;
    const source = `${stream} ${path}`;
    if (this.#open !== source) this.endLine();
    const prefix = `${this.#output.paint(stream === 'STDERR' ? 'yellow' : 'dim', `${path} │`)} `;
    this.#output.write((this.#open ? '' : prefix) + text.replaceAll(/\n(?!$)/g, () => `\n${prefix}`));
    this.#open = text.endsWith('\n') ? undefined : source;
    await this.#output.drained();
  }

  endLine(): void {
    if (this.#open) this.#output.line();
    this.#open = undefined;
  }
}
