// How much output a server may send ahead of what has been read.
//
// ssh2 gives every channel a window of 2 MB, with no setting for it, and a few hundred scripts that print faster than
// the database stores would fill gigabytes. So the windows of a process share a budget, and are granted here. This
// reaches into ssh2, which is why its version is pinned.
import type { ClientChannel } from 'ssh2';

export const SMALLEST_WINDOW_BYTES: number = 128 * 1024;
/** Room for a copy from a distant server to flow without a pause. */
const LARGEST_BYTES = 8 * 1024 * 1024;
const BUDGET_BYTES = 32 * 1024 * 1024;

interface ClientInsides {
  _protocol: {
    channelWindowAdjust(channel: number, bytes: number): void;
  };
}

interface ChannelInsides {
  _client: ClientInsides;
  incoming: { window: number };
  outgoing: { id: number; state: string };
}

/** The windows that have had to be widened, and so are in use. */
const busy = new Set<OutputWindow>();

export class OutputWindow {
  readonly #channel: ChannelInsides;
  /** What has been granted and not yet read. */
  #aheadBytes = SMALLEST_WINDOW_BYTES;

  constructor(channel: ClientChannel) {
    this.#channel = channel as unknown as ChannelInsides;
    this.#channel.incoming.window = SMALLEST_WINDOW_BYTES;
  }

  noteRead(bytes: number): void {
    this.#aheadBytes -= bytes;
    const { _client: client, incoming, outgoing } = this.#channel;
    if (outgoing.state.startsWith('clos')) return;
    if (this.#aheadBytes <= SMALLEST_WINDOW_BYTES / 2) busy.add(this);
    if (!busy.has(this)) return;
    const share = Math.max(
      SMALLEST_WINDOW_BYTES,
      Math.min(Math.floor(BUDGET_BYTES / busy.size), LARGEST_BYTES),
    );
    if (this.#aheadBytes > share / 2) return;
    const granted = share - this.#aheadBytes;
    this.#aheadBytes = share;
    incoming.window += granted;
    client._protocol.channelWindowAdjust(outgoing.id, granted);
  }

  close(): void {
    busy.delete(this);
  }
}
