import { StringDecoder } from 'node:string_decoder';

/** Turns one stream of a script into text, and takes the end marker out of it, wherever the chunks are cut. */
export class OutputDecoder {
  /** True once all that the script itself wrote to this stream has been seen. */
  sawMarker = false;
  /** False once a byte has had to be shown as U+FFFD. */
  isUtf8 = true;
  readonly #marker: Buffer;
  readonly #decoder = new StringDecoder('utf8');
  readonly #validator = new TextDecoder('utf-8', { fatal: true });
  #held: Buffer = Buffer.alloc(0);

  constructor(marker: Buffer) {
    this.#marker = marker;
  }

  push(chunk: Buffer): string {
    const data = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    const at = data.indexOf(this.#marker);
    if (at >= 0) {
      this.sawMarker = true;
      this.#held = Buffer.alloc(0);
      return this.#decode(Buffer.concat([data.subarray(0, at), data.subarray(at + this.#marker.length)]));
    }
    const cut = this.#startOfPartialMarker(data);
    this.#held = data.subarray(cut);
    return this.#decode(data.subarray(0, cut));
  }

  end(): string {
    return this.#decode(this.#held, { stream: false }) + this.#decoder.end();
  }

  #decode(data: Buffer, options = { stream: true }): string {
    try {
      if (this.isUtf8) this.#validator.decode(data, options);
    } catch {
      this.isUtf8 = false;
    }
    return this.#decoder.write(data);
  }

  /** The marker's first byte is a control character that is nowhere else in it, so only the last one can start it. */
  #startOfPartialMarker(data: Buffer): number {
    const tail = data.subarray(-this.#marker.length);
    const at = tail.lastIndexOf(this.#marker.subarray(0, 1));
    const length = tail.length - at;
    return at >= 0 && tail.subarray(at).equals(this.#marker.subarray(0, length))
      ? data.length - length
      : data.length;
  }
}
