import { setTimeout as sleep } from 'node:timers/promises';
import { sendJson } from '../http.ts';
import type { Route } from '../route.ts';

const PATIENCE_MS = 3000;

/** A warning that leaves the API working is listed and fails nothing, or a load balancer would take the API away too. */
export const healthRoute: Route = {
  method: 'GET',
  path: '/healthz',
  async handle({ services, response }) {
    const warnings = await Promise.race([
      services.health.warnings().catch(() => undefined),
      sleep(PATIENCE_MS, undefined, { ref: false }),
    ]);
    if (!warnings) return sendJson(response, 503, { ready: false });
    const ready = !warnings.some(({ stopsWrites }) => stopsWrites);
    const codes = warnings.map(({ code }) => code);
    sendJson(response, ready ? 200 : 503, { ready, ...(codes.length > 0 && { warnings: codes }) });
  },
};
