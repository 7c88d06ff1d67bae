import { failureOf } from '../../platform/errors.ts';
import type { Channel } from '../../platform/generated/prisma/client.ts';
import type { Deps } from '../deps.ts';
import type { Destination, Miss } from './channel-kind.ts';
import { storedSettingsOf } from './channels.ts';
import { kindOf } from './kinds/registry.ts';
import type { Message } from './message.ts';

/** Sends one message, and gives the recipients that did not get it. A recovery pages nobody: it resolves. */
export function sendMessage(
  deps: Deps,
  channel: Channel,
  message: Message,
  recipients: string[] = channel.recipients,
): Promise<Miss[]> {
  const kind = kindOf(channel);
  if (kind.resolve && message.kind === 'RECOVERY') return resolveAlert(deps, channel, message.alert);
  return attempt(deps, channel, recipients, (to) => kind.send(deps, to, message));
}

/** Does nothing unless the channel is a pager. */
export function resolveAlert(deps: Deps, channel: Channel, alert: string): Promise<Miss[]> {
  return attempt(deps, channel, [''], async (to) => kindOf(channel).resolve?.(deps, to, alert) ?? []);
}

async function attempt(
  deps: Deps,
  channel: Channel,
  recipients: string[],
  send: (to: Destination) => Promise<Miss[]>,
): Promise<Miss[]> {
  try {
    const { url = '', sealedSecret } = storedSettingsOf(deps, channel);
    const secret = sealedSecret ? deps.keyring.open(sealedSecret) : '';
    return await send({ uid: channel.uid, url, secret, recipients });
  } catch (error) {
    // What is thrown may pass. A redirect, say, may end with an outage.
    return recipients.map((recipient) => ({ ...failureOf(error), recipient, final: false }));
  }
}
