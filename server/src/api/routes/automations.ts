import { posix } from 'node:path';
import { readAutomation } from '../../automations/automation-rows.ts';
import { workspaceIdOf } from '../../automations/definition.ts';
import { readFile } from '../../automations/workspaces.ts';
import { sendJson } from '../http.ts';
import type { Route } from '../route.ts';

const webhook: Route = {
  method: 'POST',
  path: '/hooks/:id',
  async handle({ services, request, response, params, body }) {
    const header = (name: string) => request.headersDistinct[name]?.[0];
    const reply = await services.automations.receiveWebhook({
      automationId: params.id ?? '',
      body: await body(),
      contentType: header('content-type'),
      bearerToken: /^Bearer +(\S+)$/i.exec(header('authorization') ?? '')?.[1],
      signature: header('x-watchbill-signature') ?? header('x-hub-signature-256'),
      idempotencyKey: header('idempotency-key'),
    });
    sendJson(response, ['queued', 'merged'].includes(reply.outcome) ? 202 : 200, reply);
  },
};

const download: Route = {
  method: 'GET',
  path: '/automations/:id/file',
  async handle({ services: { db }, response, params, url, authenticate }) {
    await authenticate();
    const { id, definition } = await readAutomation(db, params.id ?? '');
    const path = url.searchParams.get('path') ?? '';
    const content = await readFile(db, { id: workspaceIdOf(id, definition) }, path);
    const name = encodeURIComponent(posix.basename(path)).replaceAll("'", '%27');
    // Runs write these files, so a browser must save one and never show it as a page of this site.
    response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename*=UTF-8''${name}`,
      'x-content-type-options': 'nosniff',
    });
    response.end(content);
  },
};

export const automationRoutes: Route[] = [webhook, download];
