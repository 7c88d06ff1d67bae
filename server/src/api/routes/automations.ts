import { posix } from 'node:path';
import type { Actor } from '../../access/actor.ts';
import { readAutomation } from '../../automations/automation-rows.ts';
import { workspaceIdOf } from '../../automations/definition.ts';
import { readFile } from '../../automations/workspaces.ts';
import { AppError } from '../../platform/errors.ts';
import { sendJson } from '../http.ts';
import { DOWNLOAD_COST, type Route, type RouteRequest } from '../route.ts';
import { demandOn } from '../../access/visible-rows.ts';

/** For the rate limit, a webhook call counts once more for each this much of its body. */
const BYTES_PER_OPERATION = 10_000;

const webhook: Route = {
  method: 'POST',
  path: '/hooks/:id',
  async handle({ services, request, response, params: { id = '' }, address, body, limit }) {
    const headers = Object.fromEntries(
      Object.entries(request.headersDistinct).map(([name, values]) => [name, values?.[0]]),
    );
    const call = { automationId: id, headers, body: await body() };
    const verified = await services.automations.verifyWebhook(call);
    if (!verified) {
      await limit({ address, at: 'route' });
      throw new AppError(
        'unauthenticated',
        'Send the secret of this webhook as a bearer token or a Basic password, or sign the body with it as ' +
          '"X-Watchbill-Signature: sha256=<HMAC in hex>".',
      );
    }
    const cost = 1 + Math.floor(call.body.length / BYTES_PER_OPERATION);
    await limit({ webhookId: id }, cost).catch(({ code, message, details }: AppError) => {
      // Alertmanager drops an alert that gets any 4xx, 429 included, and sends it again after a 5xx.
      throw new AppError(code, message, { ...details, status: 503 });
    });
    const reply = await verified.receive();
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
    cost: DOWNLOAD_COST,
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
  downloadRoute('/automations/:id/file', async ({ services: { db }, params }, actor, path) => {
    await demandOn(db, actor, 'VIEW', { kind: 'automation', id: params.id ?? '' });
    const { id, definition } = await readAutomation(db, params.id ?? '');
    return readFile(db, { id: workspaceIdOf(id, definition) }, path);
  }),
  downloadRoute('/chat/:id/file', ({ services, params }, actor, path) =>
    services.copilot.readFile(actor, params.id ?? '', path),
  ),
];
