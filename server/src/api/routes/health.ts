import { setTimeout as sleep } from 'node:timers/promises';
import { sendJson } from '../http.ts';
import type { Route } from '../route.ts';

const PATIENCE_MS = 3000;

export const healthRoute: Route = {
  method: 'GET',
  path: '/healthz',
  async handle({ services, response }) {
    const answered = services.db.query('SELECT 1').then(
      () => true,
      () => false,
    );
    const ready = await Promise.race([answered, sleep(PATIENCE_MS, false, { ref: false })]);
    sendJson(response, ready ? 200 : 503, { ready });
  },
};
