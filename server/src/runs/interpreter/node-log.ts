import type { Masker, MaskingStream } from '../../vault/masker.ts';
import type { LogStream } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';

const MEGABYTE = 1024 * 1024;
const MAX_LOG_BYTES = 100 * MEGABYTE;
const TAIL_BYTES = MEGABYTE;

/** One attempt's log: masked, and past the limit cut down to its start and its last megabyte. */
export class NodeLog {
  readonly #ledger: Ledger;
  readonly #path: string;
  readonly #streams: Record<LogStream, MaskingStream>;
  readonly #tail: { stream: LogStream; text: string; bytes: number }[] = [];
  #totalBytes = 0;
  #tailBytes = 0;
  #droppedBytes = 0;
  #closed = false;

  constructor(ledger: Ledger, path: string, masker: Masker) {
    this.#ledger = ledger;
    this.#path = path;
    this.#streams = { stdout: masker.stream(), stderr: masker.stream() };
  }

  async write(stream: LogStream, text: string): Promise<void> {
    if (!this.#closed) await this.#keep(stream, this.#streams[stream].push(text));
  }

  close(): void {
    this.#closed = true;
    for (const stream of ['stdout', 'stderr'] as const) void this.#keep(stream, this.#streams[stream].end());
    if (this.#droppedBytes > 0) {
      const marker = `\n[The log passed its limit of 100 MB. ${this.#droppedBytes} bytes are left out here.]\n`;
      void this.#ledger.log('stderr', this.#path, marker);
    }
    for (const { stream, text } of this.#tail) void this.#ledger.log(stream, this.#path, text);
  }

  #keep(stream: LogStream, text: string): Promise<void> | undefined {
    if (text === '') return undefined;
    const bytes = Buffer.byteLength(text);
    this.#totalBytes += bytes;
    if (this.#totalBytes <= MAX_LOG_BYTES - TAIL_BYTES) return this.#ledger.log(stream, this.#path, text);

    this.#tail.push({ stream, text, bytes });
    this.#tailBytes += bytes;
    for (
      let oldest = this.#tail[0];
      oldest && this.#tailBytes - oldest.bytes >= TAIL_BYTES;
      oldest = this.#tail[0]
    ) {
      this.#tail.shift();
      this.#tailBytes -= oldest.bytes;
      this.#droppedBytes += oldest.bytes;
    }
    return undefined;
  }
}
