import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { auditLines } from '../../access/audit-log.ts';
import { DOWNLOAD_COST, type Route } from '../route.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import { demand } from '../../access/policy.ts';

const querySchema = z.object({
  search: z.string().optional(),
  since: z.iso
    .datetime({ offset: true, error: 'Write a time such as 2027-03-01T00:00:00Z.' })
    .transform((at) => new Date(at))
    .optional(),
});

export const auditRoute: Route = {
  method: 'GET',
  path: '/audit.jsonl',
  cost: DOWNLOAD_COST,
  async handle({ services, response, url, authenticate }) {
    const actor = await authenticate();
    demand(actor, 'administer');
    const filter = parseOrRefuse(querySchema, Object.fromEntries(url.searchParams));
    response.writeHead(200, {
      'content-type': 'application/jsonl; charset=utf-8',
      'content-disposition': 'attachment; filename="audit.jsonl"',
    });
    await pipeline(auditLines(services.db, filter), response);
  },
};
