// Opens a session's channel apart from starting its command, which ssh2 only offers as one step. This reaches into
// ssh2, which is why its version is pinned.
import type { Client, ClientChannel } from 'ssh2';
import { SMALLEST_WINDOW_BYTES } from './output-window.ts';

const PACKET_BYTES = 32 * 1024;
/** An eighth of what OpenSSH grants. */
const ADVANCE_BYTES = 256 * 1024;

interface ClientInsides {
  _remoteVer: string;
  _chanMgr: { add(onOpen: (error: Error | undefined, channel: ClientChannel) => void): number };
  _protocol: {
    session(channel: number, window: number, packetSize: number): void;
    exec(channel: number, command: string, wantsReply: boolean): void;
  };
}

interface ChannelInsides {
  _client: ClientInsides;
  _callbacks: ((refusal: unknown) => void)[];
  outgoing: { id: number; state: string; window: number };
}

/** One round trip. Nothing runs on the server for it. */
export function openChannel(client: Client): Promise<ClientChannel> {
  const { _chanMgr: channels, _protocol: protocol } = client as unknown as ClientInsides;
  return new Promise((resolve, reject) => {
    const onOpen = (error: Error | undefined, channel: ClientChannel) =>
      error ? reject(error) : resolve(channel.on('error', () => {}));
    const id = channels.add(Object.assign(onOpen, { type: 'session' }));
    protocol.session(id, SMALLEST_WINDOW_BYTES, PACKET_BYTES);
  });
}

export function isOpen(channel: ClientChannel): boolean {
  return (channel as unknown as ChannelInsides).outgoing.state === 'open';
}

/** Sends the request at once, so input can follow it before the answer is in. A refusal closes the channel. */
export function startCommand(channel: ClientChannel, command: string): Promise<void> {
  const { _client: client, _callbacks: onReply, outgoing } = channel as unknown as ChannelInsides;
  return new Promise((resolve, reject) => {
    if (!isOpen(channel)) throw new Error('it closed the session');
    onReply.push((refusal) => {
      if (!refusal) return resolve();
      channel.close();
      reject(new Error('it would not start a command'));
    });
    client._protocol.exec(outgoing.id, command, true);
  });
}

/**
 * OpenSSH grants a session's input window only as it starts the command, which would hold input back for a round trip.
 * It reads messages in order, so the window is open by the time that this input arrives. Only for a short input.
 */
export function allowInputAhead(channel: ClientChannel): void {
  const { _client: client, outgoing } = channel as unknown as ChannelInsides;
  if (outgoing.window === 0 && client._remoteVer.startsWith('OpenSSH')) outgoing.window = ADVANCE_BYTES;
}
