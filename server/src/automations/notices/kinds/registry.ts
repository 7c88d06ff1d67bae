import { notFound } from '../../../platform/errors.ts';
import type { ChannelKind } from '../channel-kind.ts';
import { email } from './email.ts';
import { ntfy } from './ntfy.ts';
import { pagerDuty } from './pagerduty.ts';
import { slack } from './slack.ts';
import { webhook } from './webhook.ts';

/** In the order in which the form offers them. */
export const CHANNEL_KINDS: ChannelKind[] = [slack, email, pagerDuty, ntfy, webhook];

export function kindOf({ kind }: { kind: string }): ChannelKind {
  const found = CHANNEL_KINDS.find(({ name }) => name === kind);
  if (!found) throw notFound('kind of channel', kind);
  return found;
}
