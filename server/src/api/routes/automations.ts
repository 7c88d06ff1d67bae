import { posix } from 'node:path';
import type { Actor } from '../../access/actor.ts';
import { readAutomation } from '../../automations/automation-rows.ts';
import { workspaceIdOf } from '../../automations/definition.ts';
import { readFile } from '../../automations/workspaces.ts';
import { sendJson } from '../http.ts';
import type { Route, RouteRequest } from '../route.ts';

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

/** Runs and models write these files, so a browser must save one and never show it as a page of this site. */
function downloadRoute(
  pattern: string,
  read: (request: RouteRequest, actor: Actor, path: string) => Promise<Buffer>,
): Route {
  return {
    method: 'GET',
    path: pattern,
    async handle(request) {
      const path = request.url.searchParams.get('path') ?? '';
      const content = await read(request, await request.authenticate(), path);
      const name = encodeURIComponent(posix.basename(path)).replaceAll("'", '%27');
      request.response.writeHead(200, {
        'content-type': 'application/octet-stream',
        'content-disposition': `attachment; filename*=UTF-8''${name}`,
        'x-content-type-options': 'nosniff',
      });
      request.response.end(content);
    },
  };
}

export const automationRoutes: Route[] = [
  webhook,
  downloadRoute('/automations/:id/file', async ({ services: { db }, params }, _actor, path) => {
    const { id, definition } = await readAutomation(db, params.id ?? '');
    return readFile(db, { id: workspaceIdOf(id, definition) }, path);
  }),
  downloadRoute('/chat/:id/file', ({ services, params }, actor, path) =>
    services.copilot.readFile(actor, params.id ?? '', path),
  ),
];
