import { createHash, hash } from 'node:crypto';
import type { Sql } from '../../platform/database.ts';
import { storableText } from '../../platform/json.ts';
import { throughOutages } from '../../platform/outage.ts';
import type { Masker, MaskingStream } from '../../vault/masker.ts';
import { learnSecret, MAX_SECRET_OUTPUT_BYTES } from '../../vault/secret-values.ts';
import type { LogStream } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { selectStdout } from '../ledger/read-sql.ts';
import { MAX_OUTPUT_BYTES } from '../node-kind.ts';
import { PrintedText } from './printed-text.ts';

/** All that a node printed, and where in the ledger that is. */
interface Stdout {
  path: string;
  after: number;
  text: string;
}

const MEGABYTE = 1024 * 1024;
const MAX_LOG_BYTES = 100 * MEGABYTE;
const TAIL_BYTES = MEGABYTE;

/** One attempt's log: masked, and past the limit cut down to its start and its last megabyte. */
export class NodeLog {
  readonly #ledger: Ledger;
  readonly #masker: Masker;
  readonly #path: string;
  readonly #streams: Record<LogStream, MaskingStream>;
  readonly #tail: { stream: LogStream; text: string; bytes: number }[] = [];
  readonly #after: number;
  /** For a `secret: true` node: what it has printed, none of which can be masked until its stdout is known. */
  readonly #withheld: Record<LogStream, string> | undefined;
  /** Undefined once it is too long to be an output. */
  #stdout: PrintedText | undefined = new PrintedText();
  readonly #loggedStdout = createHash('sha1');
  #totalBytes = 0;
  #tailBytes = 0;
  #droppedBytes = 0;
  #closed = false;

  constructor(ledger: Ledger, path: string, masker: Masker, isSecret: boolean) {
    this.#ledger = ledger;
    this.#masker = masker;
    this.#after = ledger.lastSeq;
    this.#withheld = isSecret ? { stdout: '', stderr: '' } : undefined;
    this.#path = path;
    this.#streams = { stdout: masker.stream(), stderr: masker.stream() };
  }

  async write(stream: LogStream, text: string): Promise<void> {
    if (this.#closed) return;
    if (this.#withheld) {
      if (this.#withheld[stream].length <= MEGABYTE) this.#withheld[stream] += text;
      return;
    }
    if (stream === 'stdout' && this.#stdout) {
      this.#stdout.add(text);
      if (this.#stdout.length > MAX_OUTPUT_BYTES) {
        this.#stdout.close();
        this.#stdout = undefined;
      }
    }
    await this.#keep(stream, this.#streams[stream].push(text));
  }

  /** Its stdout so far, unmasked. Ask only for one that is short enough to be an output. */
  async printed(db: Sql): Promise<string> {
    if (this.#withheld || !this.#stdout) return this.#withheld?.stdout ?? '';
    const ledger = this.#ledger;
    return this.#stdout.read(async () => {
      const node = { path: this.#path, after: this.#after, seq: ledger.lastSeq + 1 };
      await ledger.committed();
      const read = () => selectStdout(db, ledger.hold.runId, [node]);
      return (await throughOutages(db, () => !ledger.failure, read)).get(node.seq) ?? '';
    });
  }

  /** Its stdout as the log has it, if that is known exactly. Call it once, when the log is closed. */
  loggedStdout(): Stdout | undefined {
    const printed = this.#stdout?.held;
    if (!printed) return undefined;
    const text = storableText(this.#masker.text(printed)).toWellFormed();
    const isExact = hash('sha1', text) === this.#loggedStdout.digest('hex');
    return isExact ? { path: this.#path, after: this.#after, text } : undefined;
  }

  close(): void {
    this.#closed = true;
    if (this.#withheld) return this.#logWithheld(this.#withheld);
    for (const stream of ['stdout', 'stderr'] as const) void this.#keep(stream, this.#streams[stream].end());
    this.#stdout?.close();
    if (this.#droppedBytes > 0) {
      const marker = `\n[The log passed its limit of 100 MB. ${this.#droppedBytes} bytes are left out here.]\n`;
      void this.#ledger.log('stderr', this.#path, marker);
    }
    for (const { stream, text } of this.#tail) void this.#ledger.log(stream, this.#path, text);
  }

  /** Stdout is a secret whether or not the node succeeded. Stderr can be shown only if all of that can be masked. */
  #logWithheld({ stdout, stderr }: Record<LogStream, string>): void {
    if (stdout.length > MAX_SECRET_OUTPUT_BYTES) return;
    learnSecret(this.#masker, stdout);
    void this.#keep('stderr', this.#masker.message(stderr));
    if (stderr.length > MEGABYTE) void this.#keep('stderr', '\n[With `secret: true`, the log keeps 1 MB.]\n');
  }

  #keep(stream: LogStream, text: string): Promise<void> | undefined {
    if (text === '') return undefined;
    const bytes = Buffer.byteLength(text);
    this.#totalBytes += bytes;
    if (this.#totalBytes <= MAX_LOG_BYTES - TAIL_BYTES) {
      if (stream === 'stdout' && this.#stdout) {
        this.#loggedStdout.update(text);
        this.#stdout.logged(text);
      }
      return this.#ledger.log(stream, this.#path, text);
    }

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
