// PagerDuty's Events API v2. It takes a summary of 1,024 characters, a `dedup_key` of 255 and an event of 512 KB.
// A notice's title and body are bounded well below those, and the key is a hash.
import { z } from 'zod';
import { serversInWords } from '../../../runs/words.ts';
import type { Deps } from '../../deps.ts';
import { fingerprintOf } from '../../text.ts';
import type { ChannelKind, Destination, Miss } from '../channel-kind.ts';
import { postJson, urlSchema } from './http.ts';

export const pagerDuty: ChannelKind = {
  name: 'PAGERDUTY',
  label: 'PagerDuty',
  fields: {
    url: {
      label: 'Integration URL',
      hint: 'The one for alert events, which PagerDuty shows beside the key. It depends on your region.',
      placeholder: 'https://events.pagerduty.com/v2/enqueue',
      required: true,
      schema: urlSchema.refine(
        (url) => !url.includes('/change/enqueue'),
        'Change events page nobody. Use the address for alert events, which ends in /v2/enqueue.',
      ),
    },
    secret: {
      label: 'Integration key',
      hint: 'Of an Events API v2 integration on the service to page.',
      required: true,
      schema: z.string().regex(/^\S{32}$/, 'An integration key has 32 characters. Copy it again.'),
    },
  },
  send(deps, to, { alert, kind, title, body, servers, createdAt, automationId, url }) {
    const where = serversInWords({ names: servers, undecidedWithin: [] });
    return enqueue(deps, to, alert, {
      event_action: 'trigger',
      payload: {
        summary: title || 'A notice from Watchbill',
        source: (servers.length === 1 && servers[0]) || 'Watchbill',
        severity: kind === 'WAIT' || kind === 'MESSAGE' ? 'warning' : 'error',
        timestamp: createdAt,
        component: automationId ?? undefined,
        class: kind.toLowerCase(),
        custom_details: { details: body, servers: where || undefined },
      },
      client: 'Watchbill',
      client_url: url,
      links: [{ href: url, text: 'Open in Watchbill' }],
    });
  },
  resolve: (deps, to, alert) => enqueue(deps, to, alert, { event_action: 'resolve' }),
};

function enqueue(deps: Deps, to: Destination, alert: string, event: object): Promise<Miss[]> {
  // With the channel in the key, staging's recovery cannot resolve production's incident on a shared service.
  const keys = { routing_key: to.secret, dedup_key: `watchbill-${fingerprintOf(`${to.uid} ${alert}`)}` };
  return postJson(deps, to, { json: JSON.stringify({ ...keys, ...event }) });
}
