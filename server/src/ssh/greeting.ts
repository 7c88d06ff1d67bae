import { randomBytes } from 'node:crypto';
import { READ_UPTIME } from './program.ts';
import type { Chunk, Stream } from './session.ts';

const MAX_NOISE_BYTES = 256 * 1024;
const NOTHING = Buffer.alloc(0);

/** The line with which a shell says on both streams that it has started. What comes before it is start-up noise. */
export class Greeting {
  readonly nonce: string = randomBytes(8).toString('hex');
  readonly #marker = `@watchbill-ready-${this.nonce}\n`;
  readonly #noise: Record<Stream, Buffer> = { stdout: NOTHING, stderr: NOTHING };
  readonly #heard = new Set<Stream>();

  get command(): string {
    const line = `@$wb_uptime${this.#marker.trim()}`;
    return `${READ_UPTIME}; echo ${line}; echo ${line} >&2`;
  }

  get isComplete(): boolean {
    return this.#heard.size === 2;
  }

  get isDrowned(): boolean {
    return this.#noise.stdout.length + this.#noise.stderr.length > MAX_NOISE_BYTES;
  }

  /** In whole seconds, and empty on a system other than Linux. */
  get uptime(): string {
    return /@(\d*)$/.exec(this.noiseOn('stdout'))?.[1] ?? '';
  }

  noiseOn(stream: Stream): string {
    return this.#noise[stream].toString();
  }

  /** Gives the part of the chunk that follows the greeting. */
  strip({ stream, data }: Chunk): Chunk {
    if (this.#heard.has(stream)) return { stream, data };
    const kept = Buffer.concat([this.#noise[stream].subarray(-2 * MAX_NOISE_BYTES), data]);
    const at = kept.indexOf(this.#marker);
    this.#noise[stream] = at < 0 ? kept : kept.subarray(0, at);
    if (at >= 0) this.#heard.add(stream);
    return { stream, data: at < 0 ? NOTHING : kept.subarray(at + this.#marker.length) };
  }
}
