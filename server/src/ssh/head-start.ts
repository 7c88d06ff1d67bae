// Saves round trips to a distant server. A script takes three: one to open a channel, one to see its shell start, and one
// to run it. Here a channel is opened ahead of need, and a script that closely follows another is sent with its shell.
//
// The shell itself is never started ahead, because it would miss what the script before it did to the start-up files.
// A near server gets neither saving: there it costs nothing to prove the connection alive just before the effect.
import { randomUUID } from 'node:crypto';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Client, ClientChannel } from 'ssh2';
import { allowInputAhead, isOpen, openChannel, startCommand } from './channels.ts';

const DISTANT_MS = 10;
/** A connection that dies unnoticed after this proof of life turns a safe retry into an unknown outcome. */
const FRESH_MS = 1000;
const INPUT_TEST_MS = 2000;

/** What the server's clock said, no later than `at` on the clock of `performance.now()`. */
export interface ClockReading {
  uptime: string;
  at: number;
}

/** One for each connection. */
export class HeadStart {
  readonly #client: Client;
  #roundTripMs = Infinity;
  #spare: Promise<ClientChannel | undefined> | undefined;
  #allowsSpare = true;
  #reading: ClockReading | undefined;
  /** Whether input reaches a new shell. A start-up file that reads it would be given the script's secrets. */
  #passesInput: boolean | undefined;

  constructor(client: Client) {
    this.#client = client;
  }

  /** Defined while a script may be sent together with the request for its shell. */
  get freshReading(): ClockReading | undefined {
    const isFresh = this.#reading && performance.now() - this.#reading.at < FRESH_MS;
    return isFresh && this.#passesInput && this.#isDistant ? this.#reading : undefined;
  }

  get #isDistant(): boolean {
    return this.#roundTripMs >= DISTANT_MS;
  }

  async takeChannel({ hasRoom }: { hasRoom: boolean }): Promise<ClientChannel> {
    const pending = this.#spare;
    this.#spare = undefined;
    const spare = await pending;
    const channel = spare && isOpen(spare) ? spare : await this.#open();
    if (hasRoom && this.#isDistant && this.#allowsSpare) this.#spare ??= this.#openSpare();
    return channel;
  }

  noteShellStarted(reading: ClockReading): void {
    this.#reading = reading;
  }

  noteShellFailed(): void {
    this.#passesInput = false;
  }

  async #open(): Promise<ClientChannel> {
    const askedAt = performance.now();
    const channel = await openChannel(this.#client);
    this.#roundTripMs = Math.min(this.#roundTripMs, performance.now() - askedAt);
    return channel;
  }

  async #openSpare(): Promise<ClientChannel | undefined> {
    try {
      // Only a connection that is used twice is worth the test.
      if (this.#reading && this.#passesInput === undefined) await this.#testInput(await this.#open());
      return await this.#open();
    } catch {
      this.#allowsSpare = false;
      return undefined;
    }
  }

  async #testInput(channel: ClientChannel): Promise<void> {
    const word = randomUUID();
    const started = startCommand(channel, `exec sh -c 'read -r wb_word; echo "got $wb_word"'`);
    allowInputAhead(channel);
    channel.end(`${word}\n`).stderr.resume();
    // A start-up file that hangs must not hold up the script that is waiting for the spare.
    const printed = text(addAbortSignal(AbortSignal.timeout(INPUT_TEST_MS), channel));
    const [said] = await Promise.all([printed, started]).catch(() => ['']);
    this.#passesInput = said.includes(`got ${word}\n`);
  }
}
